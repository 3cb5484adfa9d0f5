#include "bake/coarsen.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "bake/measure.h"
#include "clips/compact.h"

namespace bunshin::bake {
namespace {

constexpr double key_length = 32767;
/// A component that gets smaller than this magnifies the others' rounding too much to be left out.
constexpr double least_left_out = 0.2;
/// Where all four are stored, a wider grid would take keys too far from their length.
constexpr double widest_grid_of_four = 12;
constexpr double widest_grid = 255;

/// The fewest cells, a power of two, that cover the range with none wider than `widest`.
double cells_for(double range, double widest) {
    double cells = 1;
    while (cells * widest < range && cells < 0x10000) cells *= 2;
    return cells;
}

/// Rounds one component of each rotation to the middle of its cell.
void snap(std::span<const glm::dvec4> exact, int component, double widest, std::span<detail::RotationKey> keys) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (const glm::dvec4& q : exact) low = std::min(low, q[component]), high = std::max(high, q[component]);
    const double cells = cells_for(high - low, widest);
    const double step = std::max(std::ceil((high - low) / cells), 1.0);
    const double base = std::round((low + high - step * (cells - 1)) / 2);
    const double first = std::max(std::ceil((-key_length - base) / step), 0.0);
    const double last = std::min(std::floor((key_length - base) / step), cells - 1);
    for (std::size_t frame = 0; frame < keys.size(); ++frame) {
        const double cell = std::clamp(std::round((exact[frame][component] - base) / step), first, last);
        keys[frame][component] = static_cast<std::int16_t>(base + step * cell);
    }
}

void coarsen(detail::RotationTrack& track, double radians) {
    if (track.frames.empty()) return;
    std::vector<glm::dvec4> exact;
    exact.reserve(track.frames.size());
    glm::dvec4 low(HUGE_VAL), high(-HUGE_VAL);
    for (const auto& [x, y, z, w] : track.frames) {
        exact.push_back(glm::normalize(glm::dvec4(x, y, z, w)) * key_length);
        low = glm::min(low, exact.back());
        high = glm::max(high, exact.back());
    }
    const glm::dvec4 clearance = glm::max(low, -high) / key_length;  // from 0, over the whole track
    int fourth = 3;
    for (int component = 0; component < 3; ++component) {
        if (clearance[component] > clearance[fourth]) fourth = component;
    }
    const bool left_out = clearance[fourth] >= least_left_out;
    const double wanted = radians / 2 * key_length * (left_out ? std::sqrt(clearance[fourth]) : 1);
    if (wanted < (clearance[fourth] > 0.7 ? 0.25 : 1)) return;  // a large fourth can go at little cost even then
    const double widest = std::floor(std::clamp(wanted, 1.0, left_out ? widest_grid : widest_grid_of_four));
    if (!left_out) fourth = 3;
    for (int component = 0; component < 4; ++component)
        snap(exact, component, component == fourth ? 1 : widest, track.frames);
    for (std::size_t frame = 0; left_out && frame < exact.size(); ++frame) {
        detail::RotationKey& key = track.frames[frame];
        const int size = detail::fourth_component(key[(fourth + 1) % 4], key[(fourth + 2) % 4], key[(fourth + 3) % 4]);
        key[fourth] = static_cast<std::int16_t>(low[fourth] < 0 ? -size : size);
    }
}

void coarsen(detail::VectorTrack& track, double widest) {
    if (track.frames.empty()) return;
    constexpr std::array axes = {&Vec3::x, &Vec3::y, &Vec3::z};
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        float &offset = track.offset.*axes[axis], &step = track.step.*axes[axis];
        int low = track.frames[0][axis], high = low;
        for (const auto& key : track.frames) low = std::min<int>(low, key[axis]), high = std::max<int>(high, key[axis]);
        const double range = double{step} * (high - low), cells = cells_for(range, widest);
        if (cells > 0x8000) continue;
        for (auto& key : track.frames) {
            const double cell = std::floor((key[axis] - low) * cells / std::max(high - low, 1));
            key[axis] = static_cast<std::int16_t>(std::min(cell, cells - 1));
        }
        offset = static_cast<float>(offset + double{step} * low + range / cells / 2);
        step = cells > 1 ? static_cast<float>(range / cells) : 0;
    }
    if (track.step == Vec3{}) track.frames.clear();
}

}  // namespace

detail::ClipTracks coarsen(detail::ClipTracks clip, std::span<const double> levers, double reach) {
    using detail::Channel;
    const auto widest = [&](std::uint32_t bone, Channel channel) {
        return reach / levers[std::size_t{bone} * bone_channels + static_cast<std::size_t>(channel)];
    };
    for (detail::RotationTrack& track : clip.rotations) coarsen(track, widest(track.bone, Channel::rotation));
    for (const Channel channel : {Channel::translation, Channel::scale}) {
        for (detail::VectorTrack& track : clip.vectors(channel)) coarsen(track, widest(track.bone, channel));
    }
    return clip;
}

}  // namespace bunshin::bake
