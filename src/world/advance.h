#pragma once

#include <cstdint>
#include <vector>

#include "world/clone_view.h"

namespace bunshin::detail {

/// A step that passes more laps of a clip reports the events of only this many, and of the last.
inline constexpr std::uint32_t max_event_laps = 1024;

/// Steps some rows of a group, apart from the transitions of their state machines. It adds to `events`, and to `untidy`
/// the rows that need `tidy`. It touches no other clone, so other threads may step those.
void advance_rows(State& state, Group& group, std::uint32_t begin, std::uint32_t end, double seconds,
                  std::vector<Event>& events, std::vector<std::uint32_t>& untidy);

}  // namespace bunshin::detail
