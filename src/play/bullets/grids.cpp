#include "play/bullets/grids.h"

#include <algorithm>
#include <numeric>

namespace bunshin::detail {
namespace {

constexpr float everywhere = 1e30f;

/// Calls `visit(first, last)` for each row of cells that a box reaches into. The box must meet the layout's bounds.
template <class Visit>
void for_each_row(const CellLayout& layout, const Bounds& box, const Visit& visit) {
    const Vec3 least = layout.bounds.min, most = layout.bounds.max;
    const auto range = [&](float Vec3::*axis) {
        return std::pair(layout.along(std::max(box.min.*axis, least.*axis), least.*axis),
                         layout.along(std::min(box.max.*axis, most.*axis), least.*axis));
    };
    const auto [first_x, last_x] = range(&Vec3::x);
    const auto [first_y, last_y] = range(&Vec3::y);
    const auto [first_z, last_z] = range(&Vec3::z);
    for (std::int32_t y = first_y; y <= last_y; ++y) {
        for (std::int32_t z = first_z; z <= last_z; ++z) {
            const std::int32_t start = y * layout.layer + z * layout.row;
            visit(static_cast<std::uint32_t>(start + first_x), static_cast<std::uint32_t>(start + last_x));
        }
    }
}

}  // namespace

void CellLayout::fit(std::span<const Bounds> boxes, float margin, float fineness, std::size_t most) {
    *this = {};
    if (boxes.empty()) return;
    bounds = boxes[0];
    float sides = 0;
    for (const Bounds& box : boxes) {
        bounds = merge(bounds, box);
        sides += std::max({box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z}) + 2 * margin;
    }
    bounds = widened(bounds, margin);
    const Vec3 size = bounds.max - bounds.min;
    if (!(size.x + size.y + size.z < everywhere)) return;  // one cell, since cells_a_metre stays 0
    cells_a_metre = fineness / std::max(sides / static_cast<float>(boxes.size()), 1e-3f);
    const auto cells = [&](float side) { return double{side} * cells_a_metre + 1; };
    while (cells(size.x) * cells(size.y) * cells(size.z) > static_cast<double>(most)) cells_a_metre *= 0.875f;
    row = along(bounds.max.x, bounds.min.x) + 1;
    layer = row * (along(bounds.max.z, bounds.min.z) + 1);
    count = layer * (along(bounds.max.y, bounds.min.y) + 1);
}

void Occupancy::mark_everything() {
    layout = {widened({}, everywhere)};
    words.assign(1, 1);
}

void Occupancy::build(std::span<const Bounds> boxes, float margin, std::size_t most_cells) {
    layout.fit(boxes, margin, 4, most_cells);
    words.assign(layout.count / 32 + 1, 0);
    for (const Bounds& box : boxes) {
        for_each_row(layout, widened(box, margin), [&](std::uint32_t first, std::uint32_t last) {
            for (std::uint32_t word = first / 32; word <= last / 32; ++word) {
                const std::uint32_t from = word == first / 32 ? ~0u << first % 32 : ~0u;
                words[word] |= from & (word == last / 32 ? ~0u >> (31 - last % 32) : ~0u);
            }
        });
    }
}

void CellLists::build(std::span<const Bounds> boxes) {
    boxes_ = boxes;
    layout_.fit(boxes, 0, 1, std::min<std::size_t>(32 * boxes.size(), 1 << 20));
    const auto for_each_cell = [&](const Bounds& box, const auto& visit) {
        for_each_row(layout_, box, [&](std::uint32_t first, std::uint32_t last) {
            for (std::uint32_t cell = first; cell <= last; ++cell) visit(cell);
        });
    };
    // A counting sort. Filling from the back leaves each list rising, and its end turned into its start.
    starts_.assign(layout_.count + 1, 0);
    for (const Bounds& box : boxes) for_each_cell(box, [&](std::uint32_t cell) { ++starts_[cell]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(starts_.back());
    for (auto index = static_cast<std::uint32_t>(boxes.size()); index-- > 0;) {
        for_each_cell(boxes[index], [&](std::uint32_t cell) { entries_[--starts_[cell]] = index; });
    }
}

void CellLists::find(const Bounds& box, std::vector<std::uint32_t>& out) const {
    out.clear();
    if (boxes_.empty() || !meet(layout_.bounds, box)) return;
    for_each_row(layout_, box, [&](std::uint32_t first, std::uint32_t last) {
        for (std::uint32_t entry = starts_[first]; entry < starts_[last + 1]; ++entry) {
            if (meet(boxes_[entries_[entry]], box)) out.push_back(entries_[entry]);
        }
    });
    if (out.size() < 2) return;
    std::sort(out.begin(), out.end());
    out.erase(std::unique(out.begin(), out.end()), out.end());
}

}  // namespace bunshin::detail
