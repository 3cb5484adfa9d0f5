#pragma once

// Values that change over time. A step is cut wherever a change begins or ends, so its size does not alter the outcome.

#include <cstdint>

#include "world/backlog.h"
#include "world/clone_view.h"

namespace bunshin::detail {

/// With no delay it begins now. A track must be in use.
void schedule(const Clone& clone, ChangeProperty property, std::uint32_t index, float value, const Timing& timing);
bool is_of_track(ChangeProperty property);
/// What a gradual change changes, and the value that it gives that.
float& value_of(const Clone& clone, const ChangeState& change);
float present_value(const ChangeState& change);
bool matches(const ChangeState& change, const ChangeFilter& filter);
void cancel_changes(const Clone& clone, const ChangeFilter& filter);

// These free nothing, so that clones can run them in parallel. `backlog` has the clone's waiting changes, or is null.

/// Empty unless the clone has so many waiting changes that its step needs a Backlog.
std::span<WaitingChange> room_for_backlog(const Clone& clone, BacklogMemory& memory);
/// The time until a change next begins or ends, or `most` if that is sooner.
double time_to_next_change(const Clone& clone, const Backlog* backlog, double most);
/// Brings values to the end of such a stretch, but speeds to their mean over it, for the clocks to run on.
void run_changes(const Clone& clone, Backlog* backlog, double seconds);
/// Brings speeds to the end too, and begins the changes that are due. Whether any is over.
bool settle_changes(const Clone& clone, Backlog* backlog);

}  // namespace bunshin::detail
