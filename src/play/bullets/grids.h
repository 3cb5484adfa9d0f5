#pragma once

// Two uniform grids around a set of boxes. Their fineness changes the cost of a step, never its result.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bunshin/math.h"

namespace bunshin::detail {

inline bool contains(const Bounds& box, Vec3 p) {
    return p.x >= box.min.x && p.x <= box.max.x && p.y >= box.min.y && p.y <= box.max.y && p.z >= box.min.z &&
           p.z <= box.max.z;
}

/// With no branches, since for a bullet near a body each comparison is a toss of a coin.
inline bool meet(const Bounds& a, const Bounds& b) {
    const auto on_axis = [](float a_min, float a_max, float b_min, float b_max) {
        return static_cast<int>(a_min <= b_max) & static_cast<int>(b_min <= a_max);
    };
    return (on_axis(a.min.x, a.max.x, b.min.x, b.max.x) & on_axis(a.min.y, a.max.y, b.min.y, b.max.y) &
            on_axis(a.min.z, a.max.z, b.min.z, b.max.z)) != 0;
}

inline Bounds widened(const Bounds& box, float by) {
    return {{box.min.x - by, box.min.y - by, box.min.z - by}, {box.max.x + by, box.max.y + by, box.max.z + by}};
}

struct CellLayout {
    Bounds bounds = widened({}, -1);  ///< As it starts, it holds nothing.
    float cells_a_metre = 0;
    std::int32_t row = 1, layer = 1, count = 1;  ///< The cells between neighbours along z, along y, and in all.

    /// At most `most` cells around the boxes and their margins, and at most `fineness` along an average one of them.
    void fit(std::span<const Bounds> boxes, float margin, float fineness, std::size_t most);

    /// Rounding keeps this rising with the coordinate, so a point in a box lies between the cells of its corners.
    std::int32_t along(float coordinate, float least) const {
        return static_cast<std::int32_t>((coordinate - least) * cells_a_metre);
    }
    /// For a point in `bounds`.
    std::int32_t cell(Vec3 p) const {
        return along(p.y, bounds.min.y) * layer + along(p.z, bounds.min.z) * row + along(p.x, bounds.min.x);
    }
};

/// One bit for each cell: whether any box comes near it.
struct Occupancy {
    CellLayout layout;
    std::vector<std::uint32_t> words{0};

    /// Marks all within `margin` of the boxes.
    void build(std::span<const Bounds> boxes, float margin, std::size_t most_cells);
    void mark_everything();

    bool marked(Vec3 point) const {
        if (!contains(layout.bounds, point)) return false;
        const auto bit = static_cast<std::uint32_t>(layout.cell(point));
        return (words[bit / 32] >> bit % 32 & 1) != 0;
    }
};

/// For each cell, the boxes that reach into it. Unlike BoxGrid, it answers for a small box from a single cell.
class CellLists {
public:
    /// The boxes must stay as they are for as long as `find` is called.
    void build(std::span<const Bounds> boxes);
    /// Replaces `out` with the indices of those that overlap `box`, rising.
    void find(const Bounds& box, std::vector<std::uint32_t>& out) const;

private:
    std::span<const Bounds> boxes_;
    CellLayout layout_;
    std::vector<std::uint32_t> starts_, entries_;  // cell i has the entries from starts_[i] to starts_[i + 1]
};

}  // namespace bunshin::detail
