#include "world/machine.h"

#include <algorithm>

#include "control/checks.h"
#include "control/phase.h"
#include "world/changes.h"
#include "world/clock.h"
#include "world/tracks.h"
#include "world/windows.h"

namespace bunshin::detail {
namespace {

constexpr std::uint32_t dice_step = 0x9E3779B9;

/// Every bit of the result depends on every bit of the value.
std::uint32_t scrambled(std::uint32_t value) {
    value = (value ^ (value >> 16)) * 0x85EBCA6B;
    value = (value ^ (value >> 13)) * 0xC2B2AE35;
    return value ^ (value >> 16);
}

std::uint32_t draw_motion(const MachineState& state, std::uint32_t dice) {
    if (state.choices.empty()) return state.motion;
    const double drawn = scrambled(dice) * 0x1p-32 * state.choices.back().up_to;
    return std::ranges::upper_bound(state.choices, drawn, {}, &MotionChoice::up_to)->motion;
}

float bounded_speed(double speed) { return static_cast<float>(std::clamp(speed, -largest, largest)); }

/// A track that a fade is about to leave, and how the new one fits it.
struct Handover {
    PhaseMatch match;
    std::uint32_t number = 0;
};

std::optional<Handover> find_handover(const Clone& clone, std::uint32_t layer, std::uint32_t motion) {
    const TrackState* old = clone.leading_track(layer);
    if (old == nullptr || motion == no_index) return std::nullopt;
    const double position = fold(old->position, old->playback, clone.rules->lengths[old->motion]);
    const std::optional<PhaseMatch> match =
        match_phase(*clone.rules, old->motion, position, motion, clone.parameters());
    if (!match) return std::nullopt;
    return Handover{*match, old->number};
}

/// The new track starts at the old one's pace, and both come to the new one's over the fade.
void fade_in_step(const Clone& clone, TrackState& next, const Handover& handover, const Entrance& entrance) {
    const TrackState* old = clone.track(handover.number);
    if (old == nullptr || !old->is(TrackState::leaving) || old->playback == Playback::ping_pong) return;
    if (!(double{old->speed} * next.speed > 0 && handover.match.ratio > 0 && std::isfinite(handover.match.ratio)))
        return;
    const double ratio =
        std::clamp(handover.match.ratio * next.speed / old->speed, 1 / most_phase_stretch, most_phase_stretch);
    const Timing timing{.duration = entrance.fade, .ease = entrance.ease};
    const float speed = std::exchange(next.speed, bounded_speed(next.speed / ratio));
    schedule(clone, ChangeProperty::speed, next.number, speed, timing);
    schedule(clone, ChangeProperty::speed, old->number, bounded_speed(old->speed * ratio), timing);
}

/// The states around the new one keep their clocks if the clone was in them already, and does not enter them anew.
void carry_times(const Clone& clone, const Machine& machine, const LayerState& old, std::uint32_t to) {
    double* const times = clone.machine_times().data() + machine.first_time;
    std::uint32_t kept = machine.states[to].parent;
    while (!machine.within(old.state, kept)) kept = machine.states[kept].parent;
    for (std::uint32_t depth = 0; depth < machine.depth; ++depth) {
        times[depth] = kept != no_index && depth <= machine.states[kept].depth ? times[depth] + old.time : 0;
    }
}

}  // namespace

Facts facts_of(const CloneView& clone, const float* parameters) {
    const auto asks = [](const void* view, std::uint32_t window) {
        return is_in_window(*static_cast<const CloneView*>(view), window);
    };
    return {parameters, asks, &clone};
}

double time_waited(const CloneView& clone, std::uint32_t layer, const Transition& transition) {
    const Machine& machine = clone.rules->layers[layer].machine;
    const LayerState& now = clone.layers()[layer];
    if (transition.from_any || transition.from == now.state) return now.time;
    return clone.machine_times()[machine.first_time + machine.states[transition.from].depth] + now.time;
}

bool has_played_through(const CloneView& clone, std::uint32_t layer) {
    const TrackState* track = clone.leading_track(layer);
    return track == nullptr || track->is(TrackState::completed);
}

bool is_due(const CloneView& clone, std::uint32_t layer, const Transition& transition, const float* parameters) {
    return (!transition.at_end || has_played_through(clone, layer)) &&
           clone.rules->layers[layer].machine.leaves(transition, clone.layers()[layer].state) &&
           time_waited(clone, layer, transition) >= transition.after - time_slack &&
           holds(transition.condition.front(), facts_of(clone, parameters));
}

std::uint32_t choose_transition(const CloneView& clone, std::uint32_t layer, float* parameters) {
    const ControllerData& rules = *clone.rules;
    const Machine& machine = rules.layers[layer].machine;
    if (machine.states.empty()) return no_index;
    const std::uint32_t due = due_transition(clone, layer, machine, clone.layers()[layer].state, parameters);
    if (due == no_index || rules.first_waiting == rules.parameters.size()) return due;
    std::array<bool, max_parameters> spent{};
    for_each_deciding_flag(machine.transitions[due].condition.front(), facts_of(clone, parameters),
                           [&](std::uint32_t flag) { spent[flag] = true; });
    for (std::size_t i = rules.first_waiting; i < rules.parameters.size(); ++i) {
        if (spent[i]) parameters[i] = 0;
    }
    return due;
}

std::optional<std::uint32_t> enter_state(const Clone& clone, std::uint32_t layer, const Entrance& entrance) {
    const Machine& machine = clone.rules->layers[layer].machine;
    const std::uint32_t state = machine.innermost(entrance.to);
    const MachineState& next = machine.states[state];
    LayerState& now = clone.layers()[layer];
    const std::uint32_t motion = draw_motion(next, now.dice);
    const std::optional<Handover> handover = entrance.in_phase ? find_handover(clone, layer, motion) : std::nullopt;
    PlayOptions options{.playback = next.playback,
                        .speed = speed_of(next, clone.parameters()),
                        .ease = entrance.ease,
                        .blend = entrance.blend};
    if (handover) options.start = handover->match.start;
    if (!fade_to(clone, layer, motion, entrance.fade, options)) return std::nullopt;
    if (TrackState* track = clone.leading_track(layer)) {
        track->set(TrackState::completed, false);
        if (handover) fade_in_step(clone, *track, *handover, entrance);
    }
    carry_times(clone, machine, now, entrance.to);
    if (!next.choices.empty()) now.dice += dice_step;
    now.state = state;
    now.time = 0;
    return motion;
}

void seed_machines(const Clone& clone, std::uint32_t seed) {
    for (std::uint32_t layer = 0; layer < clone.layers().size(); ++layer) {
        if (clone.rules->layers[layer].machine.has_choices) {
            clone.layers()[layer].dice = scrambled(scrambled(seed + dice_step) + layer);
        }
    }
}

float speed_of(const MachineState& state, const float* parameters) {
    if (state.speed_parameter == no_index) return state.speed;
    return bounded_speed(double{state.speed} * parameters[state.speed_parameter]);
}

void follow_speed(const Clone& clone, std::uint32_t layer) {
    const MachineState& state = clone.rules->layers[layer].machine.states[clone.layers()[layer].state];
    TrackState* track = clone.leading_track(layer);
    if (track == nullptr || !state.plays(track->motion)) return;
    const auto has_it = [&](const ChangeState& change) {
        return change.property == ChangeProperty::speed && change.index == track->number &&
               change.stage == ChangeState::running;
    };
    if (clone.state->changes.find(clone.header().changes, has_it) == nullptr) {
        track->speed = speed_of(state, clone.parameters());
    }
}

}  // namespace bunshin::detail
