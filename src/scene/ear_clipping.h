#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bunshin/math.h"

namespace bunshin::scene {

/// Cuts polygons into triangles. It keeps its working memory from one polygon to the next.
class EarClipper {
public:
    /// Three indices into `corners` for each of n - 2 triangles, wound as the polygon is, even if it is degenerate or
    /// crosses itself. Valid until the next call.
    std::span<const std::uint32_t> cut(std::span<const Vec3> corners);

private:
    struct Corner {
        double x = 0, y = 0;
        std::uint32_t previous = 0, next = 0;
    };

    void flatten(std::span<const Vec3> corners);
    double turn(std::uint32_t corner) const;
    bool is_ear(std::uint32_t corner) const;
    void clip(std::uint32_t corner);

    std::vector<Corner> corners_;
    std::vector<std::uint32_t> reflex_;
    std::vector<std::uint32_t> triangles_;
};

}  // namespace bunshin::scene
