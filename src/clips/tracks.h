#pragma once

// Clips track by track: what the baker makes and a file stores. `pack` lays them out for the kernels.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "rig/skeleton.h"

namespace bunshin::detail {

/// Unit quaternions times 32767, x y z w for each frame, each on the previous one's side of the sphere.
struct RotationTrack {
    std::uint32_t bone = 0;
    Quat constant{};  ///< The value where there are no frames.
    std::vector<std::array<std::int16_t, 4>> frames;
};

/// The value at a frame is `offset + step * frame`, for each axis.
struct VectorTrack {
    std::uint32_t bone = 0;
    Vec3 offset{}, step{};
    std::vector<std::array<std::int16_t, 3>> frames;  ///< Empty for a constant.
};

/// Whether a translation or scale needs frames.
inline bool varies(const VectorTrack& track) { return !track.frames.empty() && track.step != Vec3{}; }

enum class Channel : std::uint8_t { rotation, translation, scale, morph };

/// Float keys at any times, interpolated linearly and held outside them. Two keys at one time make a step: from that
/// time on the second applies. Rotations are unit quaternions, each on the previous one's side of the sphere.
struct SparseTrack {
    Channel channel = Channel::rotation;
    std::uint32_t target = 0;   ///< A bone, or a morph.
    std::vector<float> times;   ///< At least one; never falling.
    std::vector<float> values;  ///< `width(channel)` for each key.
};

constexpr std::uint32_t width(Channel channel) {
    return channel == Channel::rotation ? 4 : channel == Channel::morph ? 1 : 3;
}

/// A bone's channel has at most one track, uniform or sparse; with none it keeps the bone's rest value.
/// A channel is cheapest when no clip has a track for it, then when every clip holds it constant. Once one clip gives a
/// rotation frames, the constant and rest values of that rotation in all other clips are quantised too.
struct ClipTracks {
    float duration = 0;
    float rate = 0;                 ///< Frame k is at k / rate seconds. The last lies at or after `duration`.
    std::uint32_t frame_count = 2;  ///< At least 2.
    std::vector<RotationTrack> rotations;
    std::vector<VectorTrack> translations, scales;
    std::vector<SparseTrack> sparse;

    std::vector<VectorTrack>& vectors(Channel channel) { return channel == Channel::scale ? scales : translations; }
    const std::vector<VectorTrack>& vectors(Channel channel) const {
        return channel == Channel::scale ? scales : translations;
    }
};

/// One value makes a constant track; more make one frame each.
RotationTrack quantise(std::uint32_t bone, std::span<const Quat> values);
VectorTrack quantise(std::uint32_t bone, std::span<const Vec3> values);

/// The key that stands for a constant rotation in a lane that has frames.
std::array<std::int16_t, 4> constant_key(Quat q);

/// The track's value at `time`; components beyond its width are 0. A rotation is not normalised.
std::array<float, 4> evaluate(const SparseTrack& track, float time);

}  // namespace bunshin::detail
