#include "world/machine.h"

#include "world/tracks.h"

namespace bunshin::detail {

const Transition* due_transition(const CloneView& clone, std::uint32_t layer) {
    const std::vector<MachineState>& states = clone.rules->layers[layer].states;
    if (states.empty()) return nullptr;
    const LayerState& now = clone.layers()[layer];
    return first_due(states[now.state], now.time, clone.parameters(), [&] {
        const TrackState* track = clone.leading_track(layer);
        return track == nullptr || track->is(TrackState::completed);
    });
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
