#pragma once

// A set of clips as the kernels read it. Channels that differ anywhere get a lane in a block of 16; those
// that no clip touches stay in the skeleton. Blocks that no clip animates are stored once a clip, not once a frame.

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/aligned.h"
#include "bunshin/result.h"
#include "clips/tracks.h"
#include "rig/rig.h"

namespace bunshin::detail {

inline constexpr std::uint32_t block_lanes = 16;

constexpr std::uint32_t blocks_for(std::uint32_t lanes) { return (lanes + block_lanes - 1) / block_lanes; }

/// Where a bone's channels are sampled, or `no_index` where they keep their rest value. Rotations count in rotation
/// lanes. Translations and scales count in scalar lanes and take three in a row.
struct BoneLanes {
    std::uint32_t rotation = no_index, translation = no_index, scale = no_index;
    bool operator==(const BoneLanes&) const = default;

    std::uint32_t of(Channel channel) const {
        return channel == Channel::rotation ? rotation : channel == Channel::scale ? scale : translation;
    }
};

enum class Storage : std::uint8_t { rest, held, keyed };

/// What decides a bone's lanes.
struct LaneNeeds {
    std::array<Storage, 3> storage{};  ///< By Channel.
    std::uint8_t levels = 0;           ///< As Rig::levels, but 0 for a bone that is not drawn.
};

/// Rotation or scalar blocks. Keyed blocks come first and have frames; the held ones after them have none.
/// In both groups, the lanes that the palette depends on come first, and the kernels sample no further.
struct BlockCounts {
    std::uint32_t keyed = 0, held = 0;

    std::uint32_t total() const { return keyed + held; }
    bool is_keyed(std::uint32_t lane) const { return lane < keyed * block_lanes; }
};

/// A sparse track's claim on a lane. The lane's own frames are ignored.
struct Patch {
    std::uint32_t lane = 0;
    std::uint32_t track = 0;
    std::uint32_t component = 0;  ///< Of a translation or scale.
};

struct ClipSource;
struct WorkingMemory;

/// Null until a clip has its frames and constants. A thread that sees it set sees those too.
class FirstFrame {
public:
    FirstFrame() = default;
    FirstFrame(const FirstFrame& other) noexcept : keys_(other.get()) {}
    FirstFrame& operator=(const FirstFrame& other) noexcept {
        if (this != &other) keys_ = other.get();
        return *this;
    }

    const std::int16_t* get() const { return keys_.load(std::memory_order_acquire); }
    /// Frames that have no keys may be null.
    void publish(const std::int16_t* frames) {
        static constexpr std::int16_t no_keys = 0;
        keys_.store(frames == nullptr ? &no_keys : frames, std::memory_order_release);
    }

private:
    std::atomic<const std::int16_t*> keys_ = nullptr;
};

/// What a clip that is not compact owns.
struct PackedKeys {
    AlignedVector<std::int16_t> frames;
    AlignedVector<float> constants;
};

/// The mutable members of a compact clip are filled once, by `try_to_unpack`.
struct PackedClip {
    float duration = 0;
    float rate = 0;
    std::uint32_t frame_count = 2;
    bool patched = false;
    /// Each frame has its keyed rotation blocks (see `rotation_key_index`), then its keyed scalar lanes in order.
    mutable FirstFrame first_frame{};
    /// Each scalar lane's offset, each keyed scalar lane's step, then each held rotation block's x, y, z and w planes.
    mutable const float* constants = nullptr;
    std::shared_ptr<const PackedKeys> keys{};
    std::vector<SparseTrack> sparse;
    std::vector<Patch> rotation_patches, scalar_patches;  ///< By lane.
    const ClipSource* source = nullptr;                   ///< Of a compact clip.
    std::uint32_t source_index = 0;

    std::size_t bytes() const;
};

/// From the first held rotation, for a lane that counts from there too.
constexpr std::size_t held_rotation_offset(std::uint32_t lane, std::uint32_t component) {
    return (std::size_t{lane} / block_lanes * 4 + component) * block_lanes + lane % block_lanes;
}

struct PackedSet {
    std::vector<BoneLanes> lanes;  ///< For each bone.
    std::vector<LaneNeeds> needs;  ///< Likewise, unless the set joins the clips of several.
    BlockCounts rotation_blocks, scalar_blocks;
    std::vector<PackedClip> clips;  ///< The model's clips, then the rest pose.
    /// These two are empty unless the clips are compact.
    std::vector<std::shared_ptr<const ClipSource>> sources;
    std::shared_ptr<WorkingMemory> working;

    std::uint32_t rest_clip() const { return static_cast<std::uint32_t>(clips.size()) - 1; }

    /// Offsets into a frame, and into PackedClip::constants.
    std::size_t first_scalar_key() const { return std::size_t{rotation_blocks.keyed} * block_lanes * 4; }
    std::size_t frame_size() const { return first_scalar_key() + std::size_t{scalar_blocks.keyed} * block_lanes; }
    std::size_t first_step() const { return std::size_t{scalar_blocks.total()} * block_lanes; }
    std::size_t first_held_rotation() const { return first_step() + std::size_t{scalar_blocks.keyed} * block_lanes; }
    std::size_t constants_size() const {
        return first_held_rotation() + std::size_t{rotation_blocks.held} * block_lanes * 4;
    }
    std::size_t unpacked_bytes(std::uint32_t frame_count) const {
        return frame_count * frame_size() * sizeof(std::int16_t) + constants_size() * sizeof(float);
    }
    std::size_t held_rotation_index(std::uint32_t lane, std::uint32_t component) const {
        return first_held_rotation() + held_rotation_offset(lane - rotation_blocks.keyed * block_lanes, component);
    }
};

/// A keyed rotation block is an xy plane, then a zw plane. Each 16 bytes of a plane hold four lanes of its first
/// component, then the same four of its second, so that one layout serves vectors of every width.
constexpr std::size_t rotation_key_index(std::uint32_t lane, std::uint32_t component) {
    const std::size_t plane = lane / block_lanes * 2 + component / 2;
    return plane * block_lanes * 2 + lane % block_lanes / 4 * 8 + component % 2 * 4 + lane % 4;
}

struct Packing {
    std::size_t max_bytes = SIZE_MAX;  ///< Of all the clips; see `check_size`.
    bool compact = false;
    std::size_t working_bytes = 0;
};

/// The tracks have passed `check_tracks`. The last of `clips` is the rest pose: usually without tracks, it can carry
/// sparse keys where 16 bits are too few.
Result<PackedSet> pack_clips(const Rig& rig, std::span<const ClipTracks> clips, const Packing& packing);

/// The parts of `pack_clips`, for a set that is laid out. Compact clips are never all unpacked, so a frame of theirs
/// counts as one block at most, for the tables that others make of it.
Status check_size(const PackedSet& set, std::span<const ClipTracks> clips, const Packing& packing);
PackedClip pack_clip(const PackedSet& set, const Skeleton& skeleton, const ClipTracks& tracks);
void add_patches(const PackedSet& set, PackedClip& clip);

/// The same clips, for a skeleton that has more bones at its end, which none of them moves.
PackedSet with_more_bones(const PackedSet& set, std::size_t bones);

/// Tracks that `pack_clips`, given those of every clip, turns into the same set again.
ClipTracks unpack(const PackedSet& set, std::uint32_t clip);

}  // namespace bunshin::detail
