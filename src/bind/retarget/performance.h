#pragma once

// A motion file's takes, sampled in its body space.

#include <map>
#include <span>

#include "bind/retarget/body.h"
#include "scene/source.h"

namespace bunshin::bind {

struct Performance {
    const scene::Take* take = nullptr;
    double rate = 30;
    std::vector<double> times;  ///< From 0 to the take's duration.
    std::size_t joints = 0;
    std::vector<Placed> poses;                           ///< For each frame, each joint.
    std::map<std::uint32_t, std::vector<double>> steps;  ///< For the joints that jump, when they do on their signals.

    std::size_t frames() const { return times.size(); }
    const Placed* pose(std::size_t frame) const { return &poses[frame * joints]; }
    Placed* pose(std::size_t frame) { return &poses[frame * joints]; }
    /// At least one.
    std::size_t frames_in(double seconds) const {
        return static_cast<std::size_t>(std::max(std::round(seconds * rate), 1.0));
    }
};

/// Where a rest pose does not tell which way is up, where the ground is, or how a flat foot lies, the frames do, and
/// `body` is corrected to suit. Frames are added until no limb turns more than `longest_step` radians between two. The
/// memory is counted against `source`.
std::vector<Performance> perform(Body& body, std::span<const scene::Take* const> takes, const AxesChoice& axes,
                                 double longest_step, scene::Source& source);

/// Where the ball of the foot or the middle of the hand is.
inline Vector pad_of(const BodyLimb& limb, const Placed* pose) {
    return limb.end == no_index ? tip_of(limb, pose) : pose[limb.end].place + pose[limb.end].turn * limb.pad;
}

/// The point that travels: between the hip joints, or a creature's hips.
inline Vector seat_of(const Body& body, const Placed* pose) {
    if (body.limbs.empty()) return pose[body.hips()].place;
    return (pose[body.leg(left).upper].place + pose[body.leg(right).upper].place) / 2.0;
}

/// A point's velocity around a frame, over long enough to hide a capture's jitter.
template <class Point>
Vector velocity_at(const Performance& performance, std::size_t frame, const Point& point) {
    const std::size_t reach = performance.frames_in(1.0 / 40);
    const std::size_t from = frame - std::min(frame, reach), to = std::min(frame + reach, performance.frames() - 1);
    if (from == to) return Vector(0);
    return (point(performance.pose(to)) - point(performance.pose(from))) /
           (performance.times[to] - performance.times[from]);
}

/// The value that this share of them lie below. There must be one.
double quantile(std::vector<double> values, double share);

}  // namespace bunshin::bind
