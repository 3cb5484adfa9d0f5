#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "bunshin/math.h"

namespace bunshin::detail {

inline bool overlaps(const Bounds& a, const Bounds& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y && a.min.z <= b.max.z &&
           b.min.z <= a.max.z;
}

/// Finds boxes by place: a hashed grid, in which each box is filed once, under its lowest corner.
class BoxGrid {
public:
    /// The boxes must stay as they are for as long as `find` is called.
    void build(std::span<const Bounds> boxes);
    /// Replaces `out` with the indices of those that overlap `box`, rising.
    void find(const Bounds& box, std::vector<std::uint32_t>& out) const;

private:
    using Cell = std::array<std::int32_t, 3>;
    Cell cell_of(Vec3 point) const;
    std::uint32_t bucket_of(const Cell& cell) const;

    std::span<const Bounds> boxes_;
    float cell_size_ = 1;
    std::vector<std::uint32_t> heads_, next_;  // a list for each bucket
    std::vector<std::uint32_t> oversized_;
};

}  // namespace bunshin::detail
