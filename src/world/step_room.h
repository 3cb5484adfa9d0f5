#pragma once

// All the memory that a step can need, taken before it changes anything.

#include "world/world_data.h"

namespace bunshin::detail {

/// Whether a step of the group can report anything. If not, it needs no `survey_block`.
inline bool needs_survey(const Group& group) {
    const ControllerData& rules = group.controller->data();
    return group.may_play_once || rules.has_machines || !rules.densities.empty();
}

/// Lists the rows whose transitions are due, and fills in the result's `most_events` and `plays_once`. It changes no
/// clone, so blocks can run in parallel.
void survey_block(const WorldData& world, const Block& block, double seconds, BlockResult& result);

/// Once every block that needs it has been surveyed.
void make_room_to_step(WorldData& world, double seconds);

}  // namespace bunshin::detail
