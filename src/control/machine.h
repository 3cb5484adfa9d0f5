#pragma once

// A layer's state machine. What a clone has of it is only a state's index and the time in it.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "bunshin/controller.h"

namespace bunshin::detail {

/// What ends within this many seconds has ended. Otherwise rounding would often add a tick to a clip, fade or wait
/// that lasts a whole number of them.
inline constexpr double time_slack = 1e-6;

enum class Comparison : std::uint8_t { less_equal, greater_equal, equal, unequal, less, greater };

struct Condition {
    std::uint32_t parameter = 0;
    Comparison comparison = Comparison::unequal;
    float value = 0;
};

struct Transition {
    std::uint32_t to = 0;
    std::vector<Condition> conditions;
    double after = 0, fade = 0;
    bool at_end = false;
    Ease ease = Ease::linear;
};

struct MachineState {
    std::string name;
    std::uint32_t motion = no_index;
    Playback playback = Playback::loop;
    float speed = 1;
    std::vector<Transition> transitions;
};

inline bool holds(const Condition& condition, const float* parameters) {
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

/// The first transition out of the state whose conditions hold after that time in it, or null.
template <class PlayedThrough>
const Transition* first_due(const MachineState& state, double time, const float* parameters,
                            const PlayedThrough& played_through) {
    const auto met = [parameters](const Condition& each) { return holds(each, parameters); };
    for (const Transition& transition : state.transitions) {
        if (time >= transition.after - time_slack &&
            std::all_of(transition.conditions.begin(), transition.conditions.end(), met) &&
            (!transition.at_end || played_through())) {
            return &transition;
        }
    }
    return nullptr;
}

}  // namespace bunshin::detail
