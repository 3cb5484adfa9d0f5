#pragma once

// From a clone's state to the Recipe that both the kernels and the joint queries evaluate.

#include <span>

#include "pose/recipe.h"
#include "world/clock.h"
#include "world/clone_view.h"

namespace bunshin::detail {

/// Two for each constraint, and the root.
using EditList = FixedList<BoneEdit, 2 * max_constraints + 1>;

/// Room for all that any clone's Recipe points at.
struct RecipeBuffer {
    RecipeBuffer() {}  // so that not even a vector of them is zeroed

    FixedList<Sample, 3 * max_tracks + 1> samples;
    FixedList<PoseLayer, max_layers> layers;
    EditList edits;
};

/// At a fraction of the last step.
Recipe describe(const CloneView& clone, float fraction, RecipeBuffer& buffer);

/// Whether `describe_pair` says all there is to say about a clone of a bare controller.
inline bool is_plain_pair(const TrackPair& pair, const Header& header) {
    return (header.tracks | header.constraints | ((pair[0].flags | pair[1].flags) & TrackState::high)) == 0;
}

/// The crowd's path: the samples that `describe` would give, in `out`, which has room for two.
inline std::span<const Sample> describe_pair(const TrackPair& pair, const ControllerData& rules, Sample* out) {
    const auto weight = [](const TrackState& track) { return track.is(TrackState::enabled) ? track.weight : 0; };
    const float total = weight(pair[0]) + weight(pair[1]);
    std::size_t count = 0;
    for (const TrackState& track : pair) {
        if (weight(track) == 0) continue;
        double time = track.position;
        if (track.playback == Playback::ping_pong) time = fold(time, track.playback, rules.lengths[track.motion]);
        out[count] = {track.motion, static_cast<float>(time), track.weight / total};
        if (out[count].weight > 0) ++count;
    }
    if (count == 0) out[count++] = {rules.rest_motion(), 0, 1};
    return {out, count};
}

}  // namespace bunshin::detail
