#pragma once

#include "control/controller_data.h"
#include "world/state.h"

namespace bunshin::detail {

/// Checks every count, index and list of a state that came from outside, and works out what follows from its lists.
Status validate(State& state);

// Parts of that.

/// It needs no controllers. After it, lists can be walked and erased from.
Status validate_lists(State& state);
/// Whether a group's rows are as wide as the controller's.
bool has_shape_of(const Group& group, const ControllerData& rules);
bool sound_constraint(const ModelData& model, const Constraint& constraint);

}  // namespace bunshin::detail
