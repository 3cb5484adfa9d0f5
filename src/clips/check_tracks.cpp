#include "clips/check_tracks.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/finite.h"
#include "base/text.h"

namespace bunshin::detail {
namespace {

/// What is wrong, or null.
using Fault = const char*;

template <class A, class B>
float dot4(const A& a, const B& b) {
    float sum = 0;
    for (std::size_t i = 0; i < 4; ++i) sum += static_cast<float>(a[i]) * static_cast<float>(b[i]);
    return sum;
}

/// Whether a key has the length `unit` and lies on the side of the one before it: the kernels divide by their mix.
template <class Key>
bool follows(const Key& previous, const Key& key, float unit) {
    return std::abs(dot4(key, key) / (unit * unit) - 1) < 1e-3f && dot4(previous, key) / (unit * unit) > -1e-2f;
}

bool is_unit(Quat q) {
    const std::array<float, 4> key = {q.x, q.y, q.z, q.w};
    return follows(key, key, 1);
}

Fault fault_in(const Skeleton& skeleton) {
    if (skeleton.palette.empty()) return "the palette is empty";
    if (skeleton.palette.size() > 0x10000) return "the palette has more than 65,536 entries";
    if (skeleton.bones.size() > 0x20000) return "there are more than 131,072 bones";
    for (std::size_t index = 0; index < skeleton.bones.size(); ++index) {
        const Bone& bone = skeleton.bones[index];
        if (bone.parent != no_index && bone.parent >= index) return "a bone comes before its parent";
        if (!is_finite(bone.rest) || !is_unit(bone.rest.rotation)) return "a bone's rest pose is not a transform";
    }
    std::uint32_t previous = 0;
    for (const PaletteEntry& entry : skeleton.palette) {
        if (entry.bone >= skeleton.bones.size() || entry.bone < previous) return "a palette entry has a wrong bone";
        if (!is_finite(entry.inverse_bind)) return "an inverse bind matrix is not finite";
        previous = entry.bone;
    }
    return nullptr;
}

Fault fault_in(const RotationTrack& track, std::uint32_t frame_count) {
    if (track.frames.empty()) return is_unit(track.constant) ? nullptr : "a rotation is not of unit length";
    if (track.frames.size() != frame_count) return "a rotation track has the wrong number of frames";
    for (std::size_t frame = 0; frame < frame_count; ++frame) {
        if (!follows(track.frames[frame == 0 ? 0 : frame - 1], track.frames[frame], 32767))
            return "a rotation key is damaged";
    }
    return nullptr;
}

Fault fault_in(const VectorTrack& track, std::uint32_t frame_count) {
    if (!track.frames.empty() && track.frames.size() != frame_count) return "a track has the wrong number of frames";
    return is_finite(track.offset) && is_finite(track.step) ? nullptr : "a track's range is not finite";
}

Fault fault_in(const SparseTrack& track) {
    if (track.times.empty() || track.values.size() != track.times.size() * width(track.channel)) {
        return "a sparse track's times and values do not match";
    }
    if (!all_finite(track.times) || !all_finite(track.values)) return "a sparse key is not finite";
    if (!std::is_sorted(track.times.begin(), track.times.end())) return "a sparse track's times fall";
    for (std::size_t key = 0; track.channel == Channel::rotation && key < track.times.size(); ++key) {
        if (!follows(&track.values[(key == 0 ? 0 : key - 1) * 4], &track.values[key * 4], 1))
            return "a sparse rotation key is damaged";
    }
    return nullptr;
}

Fault fault_in(const ClipTracks& clip, std::size_t bone_count, std::uint32_t morph_count) {
    if (!(clip.duration >= 0 && clip.rate >= 0 && clip.duration * clip.rate < 1e10f) || clip.frame_count < 2) {
        return "its duration, rate or frame count is impossible";
    }
    std::vector<std::uint64_t> channels;
    Fault fault = nullptr;
    const auto note = [&](Channel channel, std::uint32_t target, Fault found) {
        const bool exists =
            channel <= Channel::morph && target < (channel == Channel::morph ? morph_count : bone_count);
        if (fault == nullptr) fault = exists ? found : "a track's target does not exist";
        channels.push_back(std::uint64_t{target} << 8 | static_cast<std::uint8_t>(channel));
    };
    for (const RotationTrack& track : clip.rotations)
        note(Channel::rotation, track.bone, fault_in(track, clip.frame_count));
    for (const VectorTrack& track : clip.translations)
        note(Channel::translation, track.bone, fault_in(track, clip.frame_count));
    for (const VectorTrack& track : clip.scales) note(Channel::scale, track.bone, fault_in(track, clip.frame_count));
    for (const SparseTrack& track : clip.sparse) note(track.channel, track.target, fault_in(track));
    if (fault != nullptr) return fault;
    std::sort(channels.begin(), channels.end());
    return std::adjacent_find(channels.begin(), channels.end()) == channels.end() ? nullptr
                                                                                  : "a channel has two tracks";
}

}  // namespace

Status check_tracks(const Skeleton& skeleton, std::span<const ClipTracks> clips, std::uint32_t morph_count) {
    if (const Fault fault = fault_in(skeleton)) return Error{ErrorCode::bad_data, fault};
    if (clips.empty()) return Error{ErrorCode::bad_data, "the rest pose is missing"};
    for (std::size_t index = 0; index < clips.size(); ++index) {
        if (const Fault fault = fault_in(clips[index], skeleton.bones.size(), morph_count)) {
            return Error{ErrorCode::bad_data, concat("clip ", index, ": ", fault)};
        }
    }
    return {};
}

}  // namespace bunshin::detail
