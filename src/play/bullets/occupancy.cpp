#include "play/bullets/occupancy.h"

#include <algorithm>

namespace bunshin::detail {
namespace {

constexpr float everywhere = 1e30f;

void set_bits(std::vector<std::uint32_t>& words, std::uint32_t first, std::uint32_t last) {
    for (std::uint32_t word = first / 32; word <= last / 32; ++word) {
        const std::uint32_t from = word == first / 32 ? ~0u << first % 32 : ~0u;
        const std::uint32_t to = word == last / 32 ? ~0u >> (31 - last % 32) : ~0u;
        words[word] |= from & to;
    }
}

}  // namespace

void Occupancy::fill(bool near_all) {
    bounds = widened({}, near_all ? everywhere : -1);
    cells_a_metre = 0;
    words.assign(1, 1);
}

void Occupancy::build(std::span<const Bounds> boxes, float margin, std::size_t cells) {
    if (boxes.empty()) return fill(false);
    bounds = boxes[0];
    float sides = 0;
    for (const Bounds& box : boxes) {
        bounds = merge(bounds, box);
        sides += std::max({box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z}) + 2 * margin;
    }
    bounds = widened(bounds, margin);
    const Vec3 size = bounds.max - bounds.min;
    if (!(size.x + size.y + size.z < everywhere)) return fill(true);

    // Cells much smaller than the boxes would take longer to mark than they save.
    cells_a_metre = 4 / std::max(sides / static_cast<float>(boxes.size()), 1e-3f);
    const auto along = [&](float side) { return double{side} * cells_a_metre + 1; };
    while (along(size.x) * along(size.y) * along(size.z) > static_cast<double>(cells)) cells_a_metre *= 0.875f;
    const Vec3 least = bounds.min;
    row = cell(bounds.max.x, least.x) + 1;
    layer = row * (cell(bounds.max.z, least.z) + 1);
    words.assign(layer * (cell(bounds.max.y, least.y) + 1) / 32 + 1, 0);

    for (const Bounds& tight : boxes) {
        const Bounds box = widened(tight, margin);
        const std::int32_t first_x = cell(box.min.x, least.x), last_x = cell(box.max.x, least.x);
        const std::int32_t first_z = cell(box.min.z, least.z), last_z = cell(box.max.z, least.z);
        const std::int32_t last_y = cell(box.max.y, least.y);
        for (std::int32_t y = cell(box.min.y, least.y); y <= last_y; ++y) {
            for (std::int32_t z = first_z; z <= last_z; ++z) {
                set_bits(words, y * layer + z * row + first_x, y * layer + z * row + last_x);
            }
        }
    }
}

}  // namespace bunshin::detail
