#pragma once

#include "world/traveller.h"

namespace bunshin::detail {

/// The crowd's path for clones that have a controller. It steps rows from the clone's on while all that happens is that
/// clips run on and carry the clone along, with the bits of the general step. It returns the first row that has more:
/// a change, a blend space, an event or an end. `traveller` is null without root motion.
std::uint32_t take_quiet_steps(const Clone& first, std::uint32_t end, double seconds, Traveller* traveller);

}  // namespace bunshin::detail
