#include "world/machine.h"

#include <algorithm>

#include "world/clock.h"
#include "world/tracks.h"

namespace bunshin::detail {
namespace {

bool holds(const Condition& condition, const float* parameters) {
    const float value = parameters[condition.parameter];
    switch (condition.comparison) {
        case Comparison::less_equal:
            return value <= condition.value;
        case Comparison::greater_equal:
            return value >= condition.value;
        case Comparison::equal:
            return value == condition.value;
        case Comparison::less:
            return value < condition.value;
        case Comparison::greater:
            return value > condition.value;
        default:
            return value != condition.value;
    }
}

bool has_played_through(const Clone& clone, std::uint32_t layer) {
    const TrackState* track = clone.leading_track(layer);
    return track == nullptr || track->is(TrackState::completed);
}

}  // namespace

const Transition* due_transition(const Clone& clone, std::uint32_t layer) {
    const std::vector<MachineState>& states = clone.rules->layers[layer].states;
    if (states.empty()) return nullptr;
    const LayerState& now = clone.layers()[layer];
    const auto met = [parameters = clone.parameters()](const Condition& each) { return holds(each, parameters); };
    for (const Transition& transition : states[now.state].transitions) {
        if (now.time >= transition.after - time_slack &&
            std::all_of(transition.conditions.begin(), transition.conditions.end(), met) &&
            (!transition.at_end || has_played_through(clone, layer))) {
            return &transition;
        }
    }
    return nullptr;
}

bool enter_state(const Clone& clone, std::uint32_t layer, std::uint32_t state, double fade, Ease ease) {
    const MachineState& next = clone.rules->layers[layer].states[state];
    if (!fade_to(clone, layer, next.motion, fade, {.playback = next.playback, .speed = next.speed, .ease = ease})) {
        return false;
    }
    if (TrackState* track = clone.leading_track(layer)) track->set(TrackState::completed, false);
    clone.layers()[layer].state = state;
    clone.layers()[layer].time = 0;
    return true;
}

}  // namespace bunshin::detail
