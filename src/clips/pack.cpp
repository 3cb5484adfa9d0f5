#include "clips/packed_set.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "clips/clip_source.h"
#include "clips/layout.h"

namespace bunshin::detail {
namespace {

std::array<float, 3> components(Vec3 v) { return {v.x, v.y, v.z}; }
std::array<float, 4> components(Quat q) { return {q.x, q.y, q.z, q.w}; }

/// Writes tracks into a clip's lanes. A constant rotation goes into the first frame only.
class ClipWriter {
public:
    ClipWriter(const PackedSet& set, PackedKeys& keys) : set_(set), frames_(keys.frames), constants_(keys.constants) {}

    void write(std::uint32_t lane, const RotationTrack& track) {
        if (!set_.rotation_blocks.is_keyed(lane)) {
            const std::array<float, 4> value = components(track.constant);
            for (std::uint32_t i = 0; i < 4; ++i) constants_[set_.held_rotation_index(lane, i)] = value[i];
            return;
        }
        for (std::size_t frame = 0; frame < std::max<std::size_t>(track.frames.size(), 1); ++frame) {
            const auto key = track.frames.empty() ? constant_key(track.constant) : track.frames[frame];
            std::int16_t* keys = &frames_[frame * set_.frame_size()];
            for (std::uint32_t i = 0; i < 4; ++i) keys[rotation_key_index(lane, i)] = key[i];
        }
    }

    void write(std::uint32_t lane, const VectorTrack& track) {
        std::copy_n(components(track.offset).data(), 3, &constants_[lane]);
        if (!varies(track)) return;
        std::copy_n(components(track.step).data(), 3, &constants_[set_.first_step() + lane]);
        for (std::size_t frame = 0; frame < track.frames.size(); ++frame) {
            const std::size_t first = frame * set_.frame_size() + set_.first_scalar_key() + lane;
            std::copy_n(track.frames[frame].data(), 3, &frames_[first]);
        }
    }

private:
    const PackedSet& set_;
    AlignedVector<std::int16_t>& frames_;
    AlignedVector<float>& constants_;
};

RotationTrack read_rotation(const PackedSet& set, const PackedClip& clip, std::uint32_t bone) {
    const std::uint32_t lane = set.lanes[bone].rotation;
    if (!set.rotation_blocks.is_keyed(lane)) {
        const auto at = [&](std::uint32_t i) { return clip.constants[set.held_rotation_index(lane, i)]; };
        return {.bone = bone, .constant = {at(0), at(1), at(2), at(3)}};
    }
    RotationTrack track{.bone = bone};
    track.frames.resize(clip.frame_count);
    for (std::size_t frame = 0; frame < clip.frame_count; ++frame) {
        const std::int16_t* keys = &clip.keys->frames[frame * set.frame_size()];
        for (std::uint32_t i = 0; i < 4; ++i) track.frames[frame][i] = keys[rotation_key_index(lane, i)];
    }
    return track;
}

VectorTrack read_vector(const PackedSet& set, const PackedClip& clip, std::uint32_t bone, std::uint32_t lane) {
    const auto at = [&](std::size_t i) {
        return Vec3{clip.constants[i], clip.constants[i + 1], clip.constants[i + 2]};
    };
    VectorTrack track{.bone = bone, .offset = at(lane)};
    if (set.scalar_blocks.is_keyed(lane + 2)) track.step = at(set.first_step() + lane);
    if (track.step == Vec3{}) return track;
    track.frames.resize(clip.frame_count);
    for (std::size_t frame = 0; frame < clip.frame_count; ++frame) {
        const std::size_t first = frame * set.frame_size() + set.first_scalar_key() + lane;
        std::copy_n(&clip.keys->frames[first], 3, track.frames[frame].data());
    }
    return track;
}

}  // namespace

void add_patches(const PackedSet& set, PackedClip& clip) {
    for (std::uint32_t index = 0; index < clip.sparse.size(); ++index) {
        const SparseTrack& track = clip.sparse[index];
        if (track.channel == Channel::morph) continue;
        const BoneLanes& lanes = set.lanes[track.target];
        if (track.channel == Channel::rotation) {
            clip.rotation_patches.push_back({lanes.rotation, index});
        } else {
            const std::uint32_t lane = track.channel == Channel::translation ? lanes.translation : lanes.scale;
            for (std::uint32_t i = 0; i < 3; ++i) clip.scalar_patches.push_back({lane + i, index, i});
        }
        clip.patched = true;
    }
    for (std::vector<Patch>* patches : {&clip.rotation_patches, &clip.scalar_patches}) {
        std::sort(patches->begin(), patches->end(), [](const Patch& a, const Patch& b) { return a.lane < b.lane; });
    }
}

PackedClip pack_clip(const PackedSet& set, const Skeleton& skeleton, const ClipTracks& tracks) {
    PackedClip clip{.duration = tracks.duration, .rate = tracks.rate, .frame_count = tracks.frame_count};
    const auto keys = std::make_shared<PackedKeys>();
    AlignedVector<std::int16_t>& frames = keys->frames;
    frames.resize(set.frame_size() * clip.frame_count);
    keys->constants.resize(set.constants_size());
    clip.keys = keys;
    clip.first_frame.publish(frames.data());
    clip.constants = keys->constants.data();
    clip.sparse = tracks.sparse;
    add_patches(set, clip);

    // Lanes without a track hold the rest pose; spare ones hold the identity, which the kernels can normalise.
    ClipWriter writer(set, *keys);
    std::vector<RotationTrack> untracked(std::size_t{set.rotation_blocks.total()} * block_lanes);
    for (std::uint32_t bone = 0; bone < set.lanes.size(); ++bone) {
        const BoneLanes& lanes = set.lanes[bone];
        const Transform& rest = skeleton.bones[bone].rest;
        if (lanes.rotation != no_index) untracked[lanes.rotation].constant = rest.rotation;
        if (lanes.translation != no_index) writer.write(lanes.translation, VectorTrack{.offset = rest.position});
        if (lanes.scale != no_index) writer.write(lanes.scale, VectorTrack{.offset = rest.scale});
    }
    for (std::uint32_t lane = 0; lane < untracked.size(); ++lane) writer.write(lane, untracked[lane]);
    for (const RotationTrack& track : tracks.rotations) {
        if (track.frames.empty()) writer.write(set.lanes[track.bone].rotation, track);
    }
    for (std::size_t at = set.frame_size(); at < frames.size(); at += set.frame_size())
        std::copy_n(frames.data(), set.frame_size(), frames.data() + at);
    for (const RotationTrack& track : tracks.rotations) {
        if (!track.frames.empty()) writer.write(set.lanes[track.bone].rotation, track);
    }
    for (const VectorTrack& track : tracks.translations) writer.write(set.lanes[track.bone].translation, track);
    for (const VectorTrack& track : tracks.scales) writer.write(set.lanes[track.bone].scale, track);
    return clip;
}

std::size_t PackedClip::bytes() const {
    if (source != nullptr) return source->compact->clips[source_index].bytes();
    std::size_t total = std::span(keys->frames).size_bytes() + std::span(keys->constants).size_bytes() +
                        (rotation_patches.size() + scalar_patches.size()) * sizeof(Patch);
    for (const SparseTrack& track : sparse) total += (track.times.size() + track.values.size()) * sizeof(float);
    return total;
}

Status check_size(const PackedSet& set, std::span<const ClipTracks> clips, const Packing& packing) {
    const std::size_t least_frame = std::min<std::size_t>(set.frame_size(), block_lanes * 4) * sizeof(std::int16_t);
    std::uint64_t bytes = 0;
    for (const ClipTracks& clip : clips) {
        bytes += packing.compact ? clip.frame_count * least_frame : set.unpacked_bytes(clip.frame_count);
        if (bytes > packing.max_bytes) {
            return Error{ErrorCode::limit_exceeded, concat("its clips need more than the limit of ", packing.max_bytes,
                                                           " bytes (expanded_bytes)")};
        }
    }
    return {};
}

Result<PackedSet> pack_clips(const Rig& rig, std::span<const ClipTracks> clips, const Packing& packing) {
    PackedSet set;
    lay_out(set, needs_of(rig, clips));
    if (const Status fits = check_size(set, clips, packing); !fits) return fits.error();
    set.clips.reserve(clips.size());
    if (!packing.compact) {
        for (const ClipTracks& clip : clips) set.clips.push_back(pack_clip(set, rig, clip));
        return set;
    }
    if (rig.bones.size() > most_compact_bones)
        return Error{ErrorCode::limit_exceeded, concat("compact clips move at most ", most_compact_bones, " bones")};
    std::size_t morphs = 0;
    for (const ClipTracks& clip : clips) {
        for (const SparseTrack& track : clip.sparse) {
            if (track.channel == Channel::morph) morphs = std::max(morphs, track.target + std::size_t{1});
        }
    }
    set.working = std::make_shared<WorkingMemory>(packing.working_bytes);
    ClipSource source = own_source(make_compact(clips), morphs);
    add_clips(set, seat(std::move(source), set, set.lanes, pack_clip(set, rig, {.frame_count = 1})), 0, clips.size());
    return set;
}

PackedSet with_more_bones(const PackedSet& set, std::size_t bones) {
    PackedSet more{set.lanes, set.needs, set.rotation_blocks, set.scalar_blocks};
    more.lanes.resize(bones);
    if (!more.needs.empty()) more.needs.resize(bones);
    if (!set.working) {
        more.clips = set.clips;
        return more;
    }
    more.working = std::make_shared<WorkingMemory>(set.working->limit);
    more.sources = set.sources;
    more.clips.reserve(set.clips.size());
    for (const PackedClip& clip : set.clips) add_clip(more, *clip.source, clip.source_index);
    return more;
}

ClipTracks unpack(const PackedSet& set, std::uint32_t clip) {
    const PackedClip& packed = set.clips[clip];
    if (packed.source != nullptr) return fitted_tracks(*packed.source, packed.source_index);
    ClipTracks tracks{.duration = packed.duration, .rate = packed.rate, .frame_count = packed.frame_count};
    tracks.sparse = packed.sparse;
    std::vector<BoneLanes> uniform = set.lanes;
    for (const SparseTrack& track : packed.sparse) {
        if (track.channel == Channel::rotation) uniform[track.target].rotation = no_index;
        if (track.channel == Channel::translation) uniform[track.target].translation = no_index;
        if (track.channel == Channel::scale) uniform[track.target].scale = no_index;
    }
    for (std::uint32_t bone = 0; bone < uniform.size(); ++bone) {
        const BoneLanes& lanes = uniform[bone];
        if (lanes.rotation != no_index) tracks.rotations.push_back(read_rotation(set, packed, bone));
        if (lanes.translation != no_index)
            tracks.translations.push_back(read_vector(set, packed, bone, lanes.translation));
        if (lanes.scale != no_index) tracks.scales.push_back(read_vector(set, packed, bone, lanes.scale));
    }
    return tracks;
}

}  // namespace bunshin::detail
