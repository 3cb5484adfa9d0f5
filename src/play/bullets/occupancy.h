#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bunshin/math.h"

namespace bunshin::detail {

/// One bit for each cell of a grid: whether any box comes near it. Its fineness changes the cost, never the result.
struct Occupancy {
    Bounds bounds{{1, 1, 1}, {-1, -1, -1}};  ///< Nothing outside is near.
    float cells_a_metre = 0;
    std::int32_t row = 1, layer = 1;  ///< The cells between neighbours along z, and along y.
    std::vector<std::uint32_t> words{0};

    /// Marks all within `margin` of the boxes, in a grid of at most about `cells`.
    void build(std::span<const Bounds> boxes, float margin, std::size_t cells);
    /// Counts every point as near or, with false, none.
    void fill(bool near_all);

    /// Rounding keeps this rising with the coordinate, so a point in a box lies between the cells of its corners.
    std::int32_t cell(float coordinate, float least) const {
        return static_cast<std::int32_t>((coordinate - least) * cells_a_metre);
    }
    bool marked(Vec3 point) const;
};

inline bool contains(const Bounds& box, Vec3 p) {
    return p.x >= box.min.x && p.x <= box.max.x && p.y >= box.min.y && p.y <= box.max.y && p.z >= box.min.z &&
           p.z <= box.max.z;
}

inline Bounds widened(const Bounds& box, float by) {
    return {{box.min.x - by, box.min.y - by, box.min.z - by}, {box.max.x + by, box.max.y + by, box.max.z + by}};
}

inline bool Occupancy::marked(Vec3 point) const {
    if (!contains(bounds, point)) return false;
    const std::int32_t bit =
        cell(point.y, bounds.min.y) * layer + cell(point.z, bounds.min.z) * row + cell(point.x, bounds.min.x);
    return (words[bit / 32] >> bit % 32 & 1) != 0;
}

}  // namespace bunshin::detail
