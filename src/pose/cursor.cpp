#include "pose/cursor.h"

#include "clips/clip_source.h"

namespace bunshin::detail {
namespace {

std::span<const Patch> patches_in(const std::vector<Patch>& patches, std::uint32_t first_lane, std::uint32_t count) {
    const auto before = [](const Patch& patch, std::uint32_t lane) { return patch.lane < lane; };
    const auto first = std::lower_bound(patches.begin(), patches.end(), first_lane, before);
    return {first, std::lower_bound(first, patches.end(), first_lane + count, before)};
}

float between(const Cursor& cursor, std::int16_t key, std::int16_t next) {
    return static_cast<float>(key * (cursor.shares & 0xFFFF) + next * (cursor.shares >> 16));
}

}  // namespace

void decode_rotation(const PackedSet& set, const Cursor& cursor, std::uint32_t bone, float* q) {
    const auto [held, keys] = rotation_span(set, *cursor.patched, place_in(*cursor.patched, cursor.time).frame, bone);
    const bool keyed = set.rotation_blocks.is_keyed(set.lanes[bone].rotation);
    const float constant[] = {held.x, held.y, held.z, held.w};
    for (std::size_t i = 0; i < 4; ++i) q[i] = keyed ? between(cursor, keys[0][i], keys[1][i]) : constant[i];
}

void decode_vector(const PackedSet& set, const Cursor& cursor, std::uint32_t bone, Channel channel, float* v) {
    const PackedClip& clip = *cursor.patched;
    const auto [offset, step, keys] = vector_span(set, clip, place_in(clip, cursor.time).frame, bone, channel);
    const float offsets[] = {offset.x, offset.y, offset.z}, steps[] = {step.x, step.y, step.z};
    for (std::uint32_t i = 0; i < 3; ++i) {
        v[i] = offsets[i];
        if (set.scalar_blocks.is_keyed(set.lanes[bone].of(channel) + i))
            v[i] += steps[i] * (between(cursor, keys[0][i], keys[1][i]) * (1.0f / whole_share));
    }
}

void SpareKeys::reserve_compact(const PackedSet& set, std::size_t cursors) {
    reserve_working_memory(set);
    if (set.working->holds_all) return;
    if (frames_.size() < cursors * 2 * set.frame_size()) frames_.resize(cursors * 2 * set.frame_size());
    if (constants_.size() < cursors * set.constants_size()) constants_.resize(cursors * set.constants_size());
}

void SpareKeys::supply(const PackedSet& set, Cursor& cursor) {
    const PackedClip& clip = *cursor.patched;
    if (try_to_unpack(set, clip)) {
        locate(clip, {0, cursor.time, cursor.weight}, set.frame_size(), cursor);
        return;
    }
    const std::size_t slot = used_++, pair_size = 2 * set.frame_size();
    std::int16_t* const frames = frames_.data() + slot * pair_size;
    Earlier& earlier = earlier_[clip.source_index % earlier_.size()];
    if (earlier.clip == &clip) {
        std::copy_n(frames_.data() + earlier.slot * pair_size, pair_size, frames);
    } else {
        earlier = {&clip, slot};
        unpack_still(set, clip, 2, frames, constants_.data() + slot * set.constants_size());
    }
    decoder_(set, clip, place_in(clip, cursor.time).frame, wanted_, frames);
    cursor.frame = frames;
    cursor.constants = constants_.data() + earlier.slot * set.constants_size();
    if (!clip.patched) cursor.patched = nullptr;
}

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
