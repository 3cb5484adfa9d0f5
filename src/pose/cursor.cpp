#include "pose/cursor.h"

namespace bunshin::detail {
namespace {

std::span<const Patch> patches_in(const std::vector<Patch>& patches, std::uint32_t first_lane, std::uint32_t count) {
    const auto before = [](const Patch& patch, std::uint32_t lane) { return patch.lane < lane; };
    const auto first = std::lower_bound(patches.begin(), patches.end(), first_lane, before);
    return {first, std::lower_bound(first, patches.end(), first_lane + count, before)};
}

}  // namespace

void patch_rotations(const Cursor& cursor, std::uint32_t first_lane, std::uint32_t count, float* rows) {
    for (const Patch& patch : patches_in(cursor.patched->rotation_patches, first_lane, count)) {
        const std::array<float, 4> value = evaluate(cursor.patched->sparse[patch.track], cursor.time);
        const Quat q = normalize(Quat{value[0], value[1], value[2], value[3]});
        float* lane = rows + (patch.lane - first_lane);
        lane[0] = q.x;
        lane[count] = q.y;
        lane[2 * count] = q.z;
        lane[3 * count] = q.w;
    }
}

void patch_scalars(const Cursor& cursor, std::uint32_t first_lane, std::uint32_t count, float* row) {
    std::array<float, 4> value{};
    std::uint32_t evaluated = no_index;
    for (const Patch& patch : patches_in(cursor.patched->scalar_patches, first_lane, count)) {
        if (patch.track != evaluated) value = evaluate(cursor.patched->sparse[patch.track], cursor.time);
        evaluated = patch.track;
        row[patch.lane - first_lane] = value[patch.component];
    }
}

}  // namespace bunshin::detail
