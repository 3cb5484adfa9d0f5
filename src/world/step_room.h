#pragma once

// All the memory that a step can need, taken before it changes anything.

#include "world/world_data.h"

namespace bunshin::detail {

/// Whether a step of the group can report anything but transitions. If not, it needs no `survey_block`.
inline bool may_report(const Group& group) {
    return group.may_play_once || !group.controller->data().densities.empty();
}

/// Fills in the result's `most_events` and `plays_once`. It changes no clone, so blocks can run in parallel.
void survey_block(const WorldData& world, const Block& block, double seconds, BlockResult& result);

/// Once every block that needs it has been surveyed, and has listed the rows whose transitions are due.
void make_room_to_step(WorldData& world, double seconds);

}  // namespace bunshin::detail
