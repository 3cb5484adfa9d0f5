#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/compiler.h"
#include "base/heap.h"
#include "pose/decode_pair.h"
#include "pose/recipe.h"

namespace bunshin::detail {

/// Keys are interpolated in integers, with shares that sum to this, so decoding loses nothing.
inline constexpr std::int32_t whole_share = 1 << 14;

/// A Sample, found in its clip. These structs have no defaults, since arrays of them are made for every few clones.
struct Cursor {
    const std::int16_t* frame;  ///< The one before the time; the next follows it. See `locate` for null.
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

/// For a cursor that has no frame: what its lanes would give for the bone, before any patches.
void decode_rotation(const PackedSet& set, const Cursor& cursor, std::uint32_t bone, float* q);
void decode_vector(const PackedSet& set, const Cursor& cursor, std::uint32_t bone, Channel channel, float* v);

/// The frame before a time, and the share of the next.
struct FramePlace {
    std::uint64_t frame;
    std::int32_t next_share;
};

BUNSHIN_INLINE FramePlace place_in(const PackedClip& clip, float time) {
    const auto halves =
        static_cast<std::uint64_t>(static_cast<std::int64_t>(double{time} * clip.rate * (2 * whole_share)));
    const std::uint64_t ticks = std::min((halves + 1) / 2, std::uint64_t{clip.frame_count - 1} * whole_share);
    // A time right on a frame counts as the end of the interval before it, so the last frame needs no next one.
    const std::uint64_t frame = (ticks - (ticks != 0 ? 1 : 0)) / whole_share;
    return {frame, static_cast<std::int32_t>(ticks - frame * whole_share)};
}

/// Fills `cursor` in place: built elsewhere and copied, it would stall the processor. For a compact clip that is not
/// unpacked it returns false, and the cursor has no frame or constants but always the clip.
BUNSHIN_INLINE bool locate(const PackedClip& clip, const Sample& sample, std::size_t frame_size, Cursor& cursor) {
    const std::int16_t* const frames = clip.first_frame.get();
    const float time = sample.time;
    const auto [frame, next_share] = place_in(clip, time);
    cursor.shares = next_share * 0xFFFF + whole_share;
    cursor.weight = sample.weight;
    cursor.time = time;
    if (frames == nullptr) [[unlikely]] {
        cursor.frame = nullptr;
        cursor.constants = nullptr;
        cursor.patched = &clip;
        return false;
    }
    cursor.frame = frames + frame * frame_size;
    cursor.constants = clip.constants;
    cursor.patched = clip.patched ? &clip : nullptr;
    return true;
}

/// Gives the kernels' cursors the keys of compact clips that are not unpacked.
class SpareKeys {
public:
    /// Takes the set's working memory and, unless that holds all its clips, room for that many cursors.
    void reserve(const PackedSet& set, std::size_t cursors) {
        if (set.working) reserve_compact(set, cursors);
    }
    /// For compact clips: the same, and takes back the keys of all earlier cursors. Later ones have moving keys only in
    /// the wanted lanes.
    void begin(const PackedSet& set, std::size_t cursors, const LaneCounts& wanted, Simd simd) {
        reserve_compact(set, cursors);
        decoder_ = find_pair_decoder(simd);
        wanted_ = wanted;
        used_ = 0;
        earlier_ = {};
    }
    /// For a cursor that `locate` left without a frame. Unpacks its clip if there is room, or else just two frames.
    void supply(const PackedSet& set, Cursor& cursor);

private:
    void reserve_compact(const PackedSet& set, std::size_t cursors);

    OwnedVector<std::int16_t> frames_;
    OwnedVector<float> constants_;
    std::size_t used_ = 0;
    /// Cursors since `begin`, by their clip's number: another of the same clip takes what does not move from there.
    struct Earlier {
        const PackedClip* clip = nullptr;
        std::size_t slot = 0;
    };
    std::array<Earlier, 16> earlier_{};
    PairDecoder decoder_ = nullptr;
    LaneCounts wanted_;
};

inline void locate(const PackedSet& set, const Sample& sample, Cursor& cursor) {
    locate(set.clips[sample.clip], sample, set.frame_size(), cursor);
}

}  // namespace bunshin::detail
