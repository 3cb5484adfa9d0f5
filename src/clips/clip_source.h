#pragma once

// Compact clips in the lanes of a PackedSet. A clip is unpacked when a kernel first plays it, if the working memory has
// room; until then, or for good, readers decode just what they need. Every way gives the same keys.

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "clips/compact.h"
#include "clips/packed_set.h"
#include "clips/working_memory.h"

namespace bunshin::detail {

/// What models share.
struct CompactClips {
    /// Their bits are padded further, so that 16 bytes can be read at any code.
    std::vector<CompactClip> clips;
    mutable std::mutex mutex;  ///< Guards the shelves and what is on them.
    mutable std::vector<std::weak_ptr<FrameShelf>> shelves;
};

/// What becomes of a translation or scale in the model that plays it. By default it keeps its bits, even a zero's sign.
struct VectorFit {
    Vec3 gain{1, 1, 1}, bias{-0.0f, -0.0f, -0.0f};

    Vec3 step(Vec3 v) const { return {v.x * gain.x, v.y * gain.y, v.z * gain.z}; }
    Vec3 value(Vec3 v) const { return {v.x * gain.x + bias.x, v.y * gain.y + bias.y, v.z * gain.z + bias.z}; }
};

/// Where the tracks of one of the clips' bones go.
struct BoneFit {
    std::uint32_t bone = no_index;  ///< In the model, unless that lacks it.
    VectorFit translation{}, scale{};

    const VectorFit& of(Channel channel) const { return channel == Channel::scale ? scale : translation; }
};

struct ClipSource {
    std::shared_ptr<const CompactClips> compact;
    std::vector<BoneFit> fits;          ///< For each of the clips' bones; empty if those are the model's.
    std::vector<std::uint32_t> morphs;  ///< For each of their morphs, the model's or `no_index`.
    /// Constant tracks on the model's bones, for the clips that have no track there.
    std::vector<ConstantCode> defaults;

    // Set by `seat`.
    std::shared_ptr<FrameShelf> shelf;
    AlignedVector<float> blank_constants;
    std::vector<std::uint32_t> owners;  ///< For each of the model's bones, the clips' or `no_index`; empty with `fits`.

    std::uint32_t bone_for(std::uint32_t own) const { return fits.empty() ? own : fits[own].bone; }
    std::uint32_t owner_of(std::uint32_t bone) const { return fits.empty() ? bone : owners[bone]; }
    const VectorFit& fit(std::uint32_t own, Channel channel) const {
        static constexpr VectorFit none;
        return fits.empty() ? none : fits[own].of(channel);
    }
};

std::shared_ptr<const CompactClips> make_compact(std::span<const ClipTracks> clips);

/// For clips that were made for the model's own bones and morphs.
ClipSource own_source(std::shared_ptr<const CompactClips> compact, std::size_t morphs);

/// Gives the clips' bones their `lanes` in a set that is laid out and has its working memory. `blank` is one frame of a
/// clip that has no tracks.
std::shared_ptr<const ClipSource> seat(ClipSource source, const PackedSet& set, std::vector<BoneLanes> lanes,
                                       const PackedClip& blank);

/// The set holds the source already.
void add_clip(PackedSet& set, const ClipSource& source, std::size_t index);
/// Appends the source's clips from `first` up to `end` to the set.
void add_clips(PackedSet& set, const std::shared_ptr<const ClipSource>& source, std::size_t first, std::size_t end);

/// A clip as the model plays it.
ClipTracks fitted_tracks(const ClipSource& source, std::size_t clip);

/// Writes a compact clip as a PackedClip has it: its constants, and what is the same in all of `count` frames.
void unpack_still(const PackedSet& set, const PackedClip& clip, std::size_t count, std::int16_t* frames,
                  float* constants);
/// The rest of each of its frames.
void unpack_moving(const PackedSet& set, const PackedClip& clip, std::int16_t* frames);

/// One channel of a compact clip at a frame and the next: what those two give its lanes.
struct RotationSpan {
    Quat held;
    std::array<RotationKey, 2> keys;
};
struct VectorSpan {
    Vec3 offset, step;
    std::array<std::array<std::int16_t, 3>, 2> keys{};
};
RotationSpan rotation_span(const PackedSet& set, const PackedClip& clip, std::size_t frame, std::uint32_t bone);
VectorSpan vector_span(const PackedSet& set, const PackedClip& clip, std::size_t frame, std::uint32_t bone,
                       Channel channel);

}  // namespace bunshin::detail
