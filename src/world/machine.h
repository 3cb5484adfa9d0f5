#pragma once

#include <cstdint>

#include "world/clone_view.h"

namespace bunshin::detail {

/// The first transition out of the layer's state whose conditions hold, or null. It changes nothing.
const Transition* due_transition(const CloneView& clone, std::uint32_t layer);

/// False, with nothing changed, if other layers have all the tracks.
bool enter_state(const Clone& clone, std::uint32_t layer, std::uint32_t state, double fade, Ease ease);

}  // namespace bunshin::detail
