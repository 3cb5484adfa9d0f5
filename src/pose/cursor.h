#pragma once

#include <algorithm>
#include <cstdint>

#include "base/compiler.h"
#include "pose/recipe.h"

namespace bunshin::detail {

/// Keys are interpolated in integers, with shares that sum to this, so decoding loses nothing.
inline constexpr std::int32_t whole_share = 1 << 14;

/// A Sample, found in its clip. These structs have no defaults, since arrays of them are made for every few clones.
struct Cursor {
    const std::int16_t* frame;  ///< The one before the time; the next follows it.
    const float* constants;
    const PackedClip* patched;  ///< The clip, if it has patches.
    std::int32_t shares;        ///< This frame's in the low half, the next one's in the high half.
    float weight;
    float time;

    std::int32_t blend(std::size_t key, std::size_t frame_size) const {
        return frame[key] * (shares & 0xFFFF) + frame[key + frame_size] * (shares >> 16);
    }
};

/// A blend of samples. Most are a pair: one or two cursors, without patches.
struct LocatedBlend {
    const Cursor* cursors;
    std::uint32_t count;
    bool pair;
};

/// A PoseLayer of one clone of a batch. The cursor of an additive layer's reference follows those of its blend.
struct LocatedLayer {
    LocatedBlend blend;
    const float* rotation_mask;  ///< Both null for every bone.
    const float* scalar_mask;
    float weight;
    std::uint8_t clone;
    bool additive;
};

/// A clone whose base is a pair, under at most one layer that is a pair too and is not additive. A pair of one sample
/// repeats it with no weight, and a missing layer has no weight.
struct LocatedStack {
    Cursor base[2], above[2];
    const float* rotation_mask;
    const float* scalar_mask;
    float weight;
};

/// Writes the clip's sparse values over `count` lanes from `first_lane`. Rotations have a row for each component.
void patch_rotations(const Cursor& cursor, std::uint32_t first_lane, std::uint32_t count, float* rows);
void patch_scalars(const Cursor& cursor, std::uint32_t first_lane, std::uint32_t count, float* row);

/// Fills `cursor` in place: built elsewhere and copied, it would stall the processor.
BUNSHIN_INLINE void locate(const PackedClip& clip, const Sample& sample, std::size_t frame_size, Cursor& cursor) {
    const float time = sample.time;
    const auto halves =
        static_cast<std::uint64_t>(static_cast<std::int64_t>(double{time} * clip.rate * (2 * whole_share)));
    const std::uint64_t ticks = std::min((halves + 1) / 2, std::uint64_t{clip.frame_count - 1} * whole_share);
    // A time right on a frame counts as the end of the interval before it, so the last frame needs no next one.
    const std::uint64_t frame = (ticks - (ticks != 0 ? 1 : 0)) / whole_share;
    const auto next_share = static_cast<std::int32_t>(ticks - frame * whole_share);
    cursor.frame = clip.frames.data() + frame * frame_size;
    cursor.constants = clip.constants.data();
    cursor.patched = clip.patched ? &clip : nullptr;
    cursor.shares = next_share * 0xFFFF + whole_share;
    cursor.weight = sample.weight;
    cursor.time = time;
}

inline void locate(const PackedSet& set, const Sample& sample, Cursor& cursor) {
    locate(set.clips[sample.clip], sample, set.frame_size(), cursor);
}

}  // namespace bunshin::detail
