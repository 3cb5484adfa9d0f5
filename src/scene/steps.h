#pragma once

// Stepped keys: a value that holds, and then jumps.

#include <vector>

#include "bunshin/load_options.h"
#include "scene/scene.h"

namespace bunshin::scene {

/// When the motion jumps by more than noise during the take, rising. Each is the first time that has the new value.
std::vector<double> find_steps(const Signal<Trs>& motion, const Take& take, const Limits& limits);

/// Only the frames of a baked take count, which would turn a step into a slide. So one that has steps ceases to be
/// baked, and its motions without steps become straight lines between their frames.
void keep_steps(Take& take, const Limits& limits);

}  // namespace bunshin::scene
