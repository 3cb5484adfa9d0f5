#include "world/windows.h"

#include <algorithm>

#include "base/trig.h"
#include "world/clock.h"
#include "world/placement.h"

namespace bunshin::detail {
namespace {

bool has_open(const Motion& clip, std::uint32_t name, double before, double now, double duration) {
    return std::ranges::any_of(clip.windows, [&](const Window& window) {
        return window.name == name && window.is_open(before, now, duration);
    });
}

bool track_in_window(const CloneView& clone, const TrackState& track, std::uint32_t name) {
    const Motion& motion = clone.rules->motions[track.motion];
    const double length = clone.rules->lengths[track.motion], before = track.position - track.advance;
    if (!motion.space) {
        return has_open(motion, name, fold(before, track.playback, length),
                        fold(track.position, track.playback, length), length);
    }
    const SpaceWeights weights = weigh(*motion.space, clone.parameters());
    const SpaceMember& member = heaviest(weights);
    const double time = member.time_at(track.position), now = fit(time, Playback::loop, member.duration);
    return has_open(clone.rules->motions[member.clip], name, member.time_at(before) - (time - now), now,
                    member.duration);
}

/// The target in the clone's own space, as root motion is.
Stride seen_from(const Transform& place, const WarpState& target, const RootHold& root) {
    const Quat back = conjugate(place.rotation);
    const Vec3 offset = rotate(back, target.position - place.position), scale = place.scale;
    const auto unscaled = [](float value, float by) { return std::abs(by) > 1e-9f ? value / by : 0; };
    const Vec3 way{unscaled(offset.x, scale.x), unscaled(offset.y, scale.y), unscaled(offset.z, scale.z)};
    const Quat turn = mirrored(back * target.rotation, scale);
    return normalized(
        {dot(way, root.side), dot(way, root.front), dot(way, root.up), turn.w, dot({turn.x, turn.y, turn.z}, root.up)});
}

/// Adds a share of the turn that `end` lacks of `goal`, by the shorter way.
void turn_towards(Stride& travel, const Stride& end, const Stride& goal, double share) {
    const Stride lack = then({.cos = end.cos, .sin = -end.sin}, {.cos = goal.cos, .sin = goal.sin});
    const float half =
        arc_tan2(static_cast<float>(lack.cos < 0 ? -lack.sin : lack.sin), static_cast<float>(std::abs(lack.cos)));
    const SinCos part = sin_cos(static_cast<float>(half * share));
    travel = normalized(then(travel, {.cos = part.cos, .sin = part.sin}));
}

/// Each step corrects a share of how far the rest of the clip would miss by. The last corrects all of it, so neither a
/// fade nor a target that moves leaves an error. Whether the track is still in the window.
bool warp_within(const Clone& clone, const TrackState& track, const Window& window, WarpState& target, Stride& travel) {
    const RootPath& path = clone.rules->root->paths[track.motion];
    double now = std::min(track.position, path.duration), before = track.position - track.advance;
    if (before < window.to - path.duration - time_slack) {  // it began in the window of the lap before
        now += path.duration;
        before += path.duration;
    }
    if (now <= window.from + time_slack || before >= window.to - time_slack) return false;
    if (track.advance <= 0) return true;
    const bool ends = now >= window.to - time_slack;
    const double start = std::max(before, window.from);
    const Stride goal = seen_from(clone.transform(), target, *clone.rules->root), rest = path.between(now, window.to);
    if ((target.flags & WarpState::turns) != 0) {
        turn_towards(travel, then(travel, rest), goal, ends ? 1 : (now - start) / (window.to - start));
    }
    const Stride end = then(travel, rest);
    const double share = ends ? 1 : window.warp_share(start, now);
    travel.side += (goal.side - end.side) * share;
    travel.front += (goal.front - end.front) * share;
    travel.up += (goal.up - end.up) * share;
    target.flags |= WarpState::begun;
    return !ends;
}

}  // namespace

bool is_in_window(const CloneView& clone, std::uint32_t name) {
    for (std::uint32_t layer = 0; layer < clone.layers().size(); ++layer) {
        const TrackState* track = clone.layers()[layer].weight > 0 ? clone.leading_track(layer) : nullptr;
        if (track != nullptr && track_in_window(clone, *track, name)) return true;
    }
    return false;
}

Stride warp_travel(const Clone& clone, Stride travel) {
    const TrackState* track = parent_link(clone) == nullptr ? clone.leading_track(0) : nullptr;
    const std::span<const Window> windows =
        track != nullptr ? clone.rules->motions[track->motion].windows : std::span<const Window>();
    std::uint32_t under_way = 0;
    for (const Window& window : windows) {
        if (window.distances.empty()) continue;
        const std::uint32_t index = clone.rules->windows[window.name].warp;
        WarpState& target = clone.warps()[index];
        if (target.flags != 0 && warp_within(clone, *track, window, target, travel)) under_way |= 1u << index;
    }
    for (std::uint32_t index = 0; index < clone.warps().size(); ++index) {
        WarpState& target = clone.warps()[index];
        if ((target.flags & WarpState::begun) != 0 && (under_way >> index & 1) == 0) target = {};
    }
    return travel;
}

}  // namespace bunshin::detail
