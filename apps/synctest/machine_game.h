#pragma once

// What Game::machines adds to the random game: every feature of state machines and blend spaces.

#include "bunshin/world.h"
#include "synctest/dice.h"

namespace bunshin::synctest {

/// Adds to a controller that has parameters "x" and "y", a trigger "act", and machines in its first two layers.
void add_machine_rules(ControllerDef& def, const ModelPtr& model, std::span<const Clip* const> clips, Dice& dice);

/// The same rules after an edit: lists in another order, a state renamed, and a new speed.
ControllerDef edited_rules(ControllerDef def);

/// Makes one random call on clones of that controller. What it is told goes into `digest`.
Status direct_machines(World& world, std::span<const CloneId> clones, Dice& dice, std::uint64_t& digest);

}  // namespace bunshin::synctest
