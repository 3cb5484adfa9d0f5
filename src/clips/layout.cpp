#include "clips/layout.h"

#include <algorithm>
#include <utility>

namespace bunshin::detail {

std::vector<LaneNeeds> needs_of(const Rig& rig, std::span<const ClipTracks> clips) {
    std::vector<LaneNeeds> bones(rig.bones.size());
    const std::vector<bool> drawn = find_drawn(rig);
    for (std::size_t bone = 0; bone < bones.size(); ++bone) bones[bone].levels = drawn[bone] ? rig.levels[bone] : 0;
    const auto need = [&](std::uint32_t bone, Channel channel, bool keyed) {
        Storage& storage = bones[bone].storage[static_cast<std::size_t>(channel)];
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

void lay_out(PackedSet& set, std::vector<LaneNeeds> needs) {
    set.lanes.assign(needs.size(), {});
    std::uint32_t rotations = 0;
    std::uint32_t scalars = 0;
    const auto assign = [&](Storage wanted) {
        // A coarse level of detail samples only the first rotations, and no level those of bones that are not drawn.
        for (std::size_t levels = detail_levels + 1; levels-- > 0;) {
            for (std::size_t bone = 0; bone < needs.size(); ++bone) {
                if (needs[bone].storage[0] != wanted || needs[bone].levels != levels) continue;
                set.lanes[bone].rotation = rotations++;
            }
        }
        for (const bool drawn : {true, false}) {
            for (std::size_t bone = 0; bone < needs.size(); ++bone) {
                if ((needs[bone].levels > 0) != drawn) continue;
                if (needs[bone].storage[1] == wanted) set.lanes[bone].translation = (scalars += 3) - 3;
                if (needs[bone].storage[2] == wanted) set.lanes[bone].scale = (scalars += 3) - 3;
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
    set.needs = std::move(needs);
}

}  // namespace bunshin::detail
