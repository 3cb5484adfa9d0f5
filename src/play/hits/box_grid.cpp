#include "play/hits/box_grid.h"

#include <algorithm>
#include <bit>

#include "bunshin/model.h"

namespace bunshin::detail {
namespace {

float longest_side(const Bounds& box) {
    return std::max({box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z});
}

}  // namespace

BoxGrid::Cell BoxGrid::cell_of(Vec3 point) const {
    // Adding the limit makes truncation round down. Whatever lies beyond it, or is no number, shares the last cell.
    constexpr double limit = 1 << 29;
    const auto index = [&](double at) {
        return static_cast<std::int32_t>(std::max(-limit, std::min(limit, at / cell_size_)) + limit);
    };
    return {index(point.x), index(point.y), index(point.z)};
}

std::uint32_t BoxGrid::bucket_of(const Cell& cell) const {
    const auto [x, y, z] = std::bit_cast<std::array<std::uint32_t, 3>>(cell);
    return (x + y * 19349663 + z * 83492791) & static_cast<std::uint32_t>(heads_.size() - 1);
}

void BoxGrid::build(std::span<const Bounds> boxes) {
    boxes_ = boxes;
    double total = 0;
    for (const Bounds& box : boxes) total += longest_side(box);
    // A few giants must not make the cells large for everyone.
    const double most = 3 * total / static_cast<double>(std::max<std::size_t>(boxes.size(), 1));
    cell_size_ = 1e-3f;
    for (const Bounds& box : boxes) {
        if (longest_side(box) <= most) cell_size_ = std::max(cell_size_, longest_side(box));
    }
    heads_.assign(std::bit_ceil(boxes.size()), no_index);
    next_.resize(boxes.size());
    oversized_.clear();
    for (std::uint32_t index = 0; index < boxes.size(); ++index) {
        if (longest_side(boxes[index]) > cell_size_) {
            oversized_.push_back(index);
            continue;
        }
        std::uint32_t& head = heads_[bucket_of(cell_of(boxes[index].min))];
        next_[index] = head;
        head = index;
    }
}

void BoxGrid::find(const Bounds& box, std::vector<std::uint32_t>& out) const {
    out.clear();
    const auto test = [&](std::uint32_t index) {
        if (overlaps(boxes_[index], box)) out.push_back(index);
    };
    const Cell low = cell_of(box.min - Vec3{cell_size_, cell_size_, cell_size_});
    const Cell high = cell_of(box.max);
    const double cells = (high[0] - low[0] + 1.0) * (high[1] - low[1] + 1.0) * (high[2] - low[2] + 1.0);
    if (cells >= static_cast<double>(boxes_.size())) {
        for (std::uint32_t index = 0; index < boxes_.size(); ++index) test(index);
        return;
    }
    for (const std::uint32_t index : oversized_) test(index);
    for (Cell cell = low; cell[2] <= high[2]; ++cell[2]) {
        for (cell[1] = low[1]; cell[1] <= high[1]; ++cell[1]) {
            for (cell[0] = low[0]; cell[0] <= high[0]; ++cell[0]) {
                for (std::uint32_t index = heads_[bucket_of(cell)]; index != no_index; index = next_[index])
                    test(index);
            }
        }
    }
    std::sort(out.begin(), out.end());
    out.erase(std::unique(out.begin(), out.end()), out.end());  // two cells may share a bucket
}

}  // namespace bunshin::detail
