#pragma once

#include <cstdint>

#include "bunshin/executor.h"
#include "world/backlog.h"
#include "world/clone_view.h"

namespace bunshin::detail {

/// A step that passes more laps of a clip reports the events of only this many, and of the last.
inline constexpr std::uint32_t max_event_laps = 1024;

/// Steps a group's rows from `first` to `end`, apart from the transitions of their state machines. It adds to `events`,
/// and to `untidy` the rows that need `tidy`. It touches no other clone, so other threads may step those.
void advance_rows(const Clone& first, std::uint32_t end, double seconds, Simd simd, OwnedVector<Event>& events,
                  OwnedVector<std::uint32_t>& untidy, BacklogMemory& backlogs);

}  // namespace bunshin::detail
