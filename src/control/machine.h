#pragma once

// A layer's state machine, with the machines within its states laid out flat. A clone is always in a state that holds
// no machine, and so in all the states around that one.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/compiler.h"
#include "bunshin/controller.h"
#include "control/condition.h"

namespace bunshin::detail {

/// What ends within this many seconds has ended. Otherwise rounding would often add a tick to a clip, fade or wait
/// that lasts a whole number of them.
inline constexpr double time_slack = 1e-6;

/// Of machines within the layer's own.
inline constexpr std::uint32_t max_machine_depth = 8;

/// A way into a state.
struct Entrance {
    std::uint32_t to = 0;
    double fade = 0;
    Ease ease = Ease::linear;
    Blend blend = Blend::cross_fade;
    bool in_phase = false;
};

struct Transition : Entrance {
    /// The state that it leaves or, with `from_any`, the one that lists it: `no_index` for the layer.
    std::uint32_t from = no_index;
    bool from_any = false;
    bool at_end = false;
    double after = 0;
    Condition condition;
    std::string cause;  ///< All that it waits for, in words.
};

/// A transition, in the list of the state that it leaves.
struct Exit {
    Guard guard;
    std::uint32_t transition = 0;  ///< The lower one wins.
};

struct MotionChoice {
    std::uint32_t motion = 0;
    double up_to = 0;  ///< The sum of its weight and of those before it.
};

struct MachineState {
    std::vector<Exit> exits;
    std::uint32_t parent = no_index;
    std::uint32_t speed_parameter = no_index;
    std::uint32_t end = 0;  ///< The states within it follow it, up to this one.
    std::uint32_t depth = 0;
    std::uint32_t motion = no_index;
    Playback playback = Playback::loop;
    float speed = 1;
    std::vector<MotionChoice> choices;  ///< In place of `motion`.
    std::string name;

    bool plays(std::uint32_t any) const {
        return any == motion || std::ranges::find(choices, any, &MotionChoice::motion) != choices.end();
    }
};

struct Machine {
    std::vector<MachineState> states;
    std::vector<Exit> exits;  ///< From any state.
    std::vector<Transition> transitions;
    /// A clone has a time for each level of machines within states. These are the layer's, in its row of them.
    std::uint32_t first_time = 0, depth = 0;
    bool has_choices = false, follows_speeds = false;

    bool holds_machine(std::uint32_t state) const { return states[state].end != state + 1; }
    /// Whether a state is `outer` or within it. All are within `no_index`.
    bool within(std::uint32_t state, std::uint32_t outer) const {
        return outer == no_index || (state >= outer && state < states[outer].end);
    }
    /// Where entering a state leads.
    std::uint32_t innermost(std::uint32_t state) const {
        while (state < states.size() && holds_machine(state)) ++state;
        return state;
    }
    /// Whether the transition leaves that state. One that leads further in does not leave its own goal.
    bool leaves(const Transition& transition, std::uint32_t state) const {
        return within(state, transition.from) &&
               !(within(state, transition.to) && (transition.from_any || transition.from < transition.to));
    }
};

/// The first transition out of the state for which `is_due` holds, or `no_index`. `parameters` has at least one.
template <class IsDue>
BUNSHIN_INLINE std::uint32_t first_due(const Machine& machine, std::uint32_t state, const float* parameters,
                                       const IsDue& is_due) {
    std::uint32_t first = no_index;
    const auto search = [&](const std::vector<Exit>& exits) BUNSHIN_INLINE_LAMBDA {
        for (const auto& [guard, transition] : exits) {
            const float value = parameters[guard.parameter];
            if (value < guard.least || value > guard.most) [[likely]]
                continue;
            if (transition < first && is_due(transition)) first = transition;
        }
    };
    search(machine.exits);
    for (; state != no_index; state = machine.states[state].parent) search(machine.states[state].exits);
    return first;
}

}  // namespace bunshin::detail
