#pragma once

// What Game::motion adds to the game of machines: inertial transitions, ragdolls, springs and declared goals.

#include "bunshin/world.h"
#include "synctest/dice.h"

namespace bunshin::synctest {

/// `movable` are joints that can be found by their names. There is at least one.
void add_motion_rules(ControllerDef& def, const Model& model, std::span<const std::uint32_t> movable, Dice& dice);

/// Makes one random call on a clone, which may lack that controller. What it is told goes into `digest`.
Status direct_motion(World& world, CloneId clone, const Controller& controller, Dice& dice, std::uint64_t& digest);

}  // namespace bunshin::synctest
