#pragma once

// A clone's state machines: which transitions are due, and entering states.

#include <array>
#include <cstdint>
#include <optional>

#include "world/clone_view.h"

namespace bunshin::detail {

/// Fading in phase changes a track's speed by at most this factor.
inline constexpr double most_phase_stretch = 4;

/// They refer to `clone`.
Facts facts_of(const CloneView& clone, const float* parameters);

/// What the transition's `after` is held against.
double time_waited(const CloneView& clone, std::uint32_t layer, const Transition& transition);
bool has_played_through(const CloneView& clone, std::uint32_t layer);
/// Whether the transition leaves the layer's state, and waits for nothing.
bool is_due(const CloneView& clone, std::uint32_t layer, const Transition& transition, const float* parameters);

/// The first transition that is due in a layer that has states, or `no_index`.
BUNSHIN_INLINE std::uint32_t due_transition(const CloneView& clone, std::uint32_t layer, const Machine& machine,
                                            std::uint32_t state, const float* parameters) {
    static constexpr float none = 0;
    return first_due(machine, state, parameters != nullptr ? parameters : &none,
                     [&](std::uint32_t index) { return is_due(clone, layer, machine.transitions[index], parameters); });
}

/// The same for any layer. It spends the transition's waiting triggers in `parameters`, the clone's or a copy of them.
std::uint32_t choose_transition(const CloneView& clone, std::uint32_t layer, float* parameters);

/// The motion that the state plays, which is `no_index` for a silent one. Nothing, with nothing changed, if other
/// layers have all the tracks.
std::optional<std::uint32_t> enter_state(const Clone& clone, std::uint32_t layer, const Entrance& entrance);

/// Seeds the layers' choices.
void seed_machines(const Clone& clone, std::uint32_t seed);
inline std::uint32_t seed_of(CloneId id) { return id.slot + (id.generation << 24); }

/// With its parameter's present value.
float speed_of(const MachineState& state, const float* parameters);
/// Gives the track of the layer's state that speed, unless a timed change has it. It frees nothing.
void follow_speed(const Clone& clone, std::uint32_t layer);

}  // namespace bunshin::detail
