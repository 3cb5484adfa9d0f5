#include "clips/tracks.h"

#include <algorithm>
#include <cmath>

namespace bunshin::detail {
namespace {

constexpr float largest_key = 32767;

std::int16_t to_key(float value) {
    if (std::isnan(value)) return 0;  // from a range that overflows, which sealing the model refuses
    return static_cast<std::int16_t>(std::clamp(value + std::copysign(0.5f, value), -largest_key, largest_key));
}

}  // namespace

RotationTrack quantise(std::uint32_t bone, std::span<const Quat> values) {
    RotationTrack track{.bone = bone};
    if (values.size() == 1) {
        track.constant = values[0];
        return track;
    }
    track.frames.reserve(values.size());
    Quat previous;
    float sign = 1;
    for (const Quat& q : values) {
        if (previous.x * q.x + previous.y * q.y + previous.z * q.z + previous.w * q.w < 0) sign = -sign;
        const float scale = sign * largest_key;
        track.frames.push_back({to_key(q.x * scale), to_key(q.y * scale), to_key(q.z * scale), to_key(q.w * scale)});
        previous = q;
    }
    return track;
}

std::array<std::int16_t, 4> constant_key(Quat q) {
    const float scale = q.w < 0 ? -largest_key : largest_key;
    return {to_key(q.x * scale), to_key(q.y * scale), to_key(q.z * scale), to_key(q.w * scale)};
}

VectorTrack quantise(std::uint32_t bone, std::span<const Vec3> values) {
    if (values.size() == 1) return {.bone = bone, .offset = values[0]};
    Bounds range{values[0], values[0]};
    for (const Vec3& value : values) range = merge(range, {value, value});
    VectorTrack track{bone, (range.min + range.max) * 0.5f, (range.max - range.min) * (0.5f / largest_key)};
    const auto key = [](float distance, float step) { return step > 0 ? to_key(distance / step) : std::int16_t{0}; };
    track.frames.reserve(values.size());
    for (const Vec3& value : values) {
        const Vec3 distance = value - track.offset;
        track.frames.push_back(
            {key(distance.x, track.step.x), key(distance.y, track.step.y), key(distance.z, track.step.z)});
    }
    return track;
}

std::array<float, 4> evaluate(const SparseTrack& track, float time) {
    const std::vector<float>& times = track.times;
    const auto next = static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
    const std::size_t from = next == 0 ? 0 : next - 1;
    const std::size_t to = std::min(next, times.size() - 1);
    const float t = from == to ? 0 : (time - times[from]) / (times[to] - times[from]);
    const std::uint32_t size = width(track.channel);
    std::array<float, 4> value{};
    for (std::uint32_t i = 0; i < size; ++i) {
        const float start = track.values[from * size + i];
        value[i] = start + (track.values[to * size + i] - start) * t;
    }
    return value;
}

}  // namespace bunshin::detail
