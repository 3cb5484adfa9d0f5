#include "clips/layout.h"

#include <algorithm>
#include <array>

namespace bunshin::detail {
namespace {

enum class Storage : std::uint8_t { rest, held, keyed };

/// By Channel: rotation, translation, scale.
using BoneStorage = std::array<Storage, 3>;

std::vector<BoneStorage> classify(std::size_t bone_count, std::span<const ClipTracks> clips) {
    std::vector<BoneStorage> bones(bone_count, BoneStorage{});
    const auto need = [&](std::uint32_t bone, Channel channel, bool keyed) {
        Storage& storage = bones[bone][static_cast<std::size_t>(channel)];
        storage = std::max(storage, keyed ? Storage::keyed : Storage::held);
    };
    for (const ClipTracks& clip : clips) {
        for (const RotationTrack& track : clip.rotations) need(track.bone, Channel::rotation, !track.frames.empty());
        for (const VectorTrack& track : clip.translations) need(track.bone, Channel::translation, varies(track));
        for (const VectorTrack& track : clip.scales) need(track.bone, Channel::scale, varies(track));
        for (const SparseTrack& track : clip.sparse) {
            if (track.channel != Channel::morph) need(track.target, track.channel, false);
        }
    }
    return bones;
}

void assign_lanes(PackedSet& set, const std::vector<BoneStorage>& storage, const Rig& rig) {
    set.lanes.assign(storage.size(), {});
    const std::vector<bool> drawn = find_drawn(rig);
    std::uint32_t rotations = 0;
    std::uint32_t scalars = 0;
    const auto assign = [&](Storage wanted) {
        // A coarse level of detail samples only the first rotations, and no level those of bones that are not drawn.
        for (std::size_t levels = detail_levels + 1; levels-- > 0;) {
            for (std::size_t bone = 0; bone < storage.size(); ++bone) {
                if (storage[bone][0] != wanted || (drawn[bone] ? rig.levels[bone] : 0u) != levels) continue;
                set.lanes[bone].rotation = rotations++;
            }
        }
        for (const bool first : {true, false}) {
            for (std::size_t bone = 0; bone < storage.size(); ++bone) {
                if (drawn[bone] != first) continue;
                if (storage[bone][1] == wanted) set.lanes[bone].translation = (scalars += 3) - 3;
                if (storage[bone][2] == wanted) set.lanes[bone].scale = (scalars += 3) - 3;
            }
        }
    };
    assign(Storage::keyed);
    set.rotation_blocks.keyed = blocks_for(rotations);
    set.scalar_blocks.keyed = blocks_for(scalars);
    // Held scalars fill up the last keyed block, where a step of 0 keeps them exact. A rotation would lose bits there.
    rotations = set.rotation_blocks.keyed * block_lanes;
    assign(Storage::held);
    set.rotation_blocks.held = blocks_for(rotations) - set.rotation_blocks.keyed;
    set.scalar_blocks.held = blocks_for(scalars) - set.scalar_blocks.keyed;
}

}  // namespace

void lay_out(PackedSet& set, const Rig& rig, std::span<const ClipTracks> clips) {
    assign_lanes(set, classify(rig.bones.size(), clips), rig);
}

}  // namespace bunshin::detail
