#pragma once

// Rewrites groups of a state for other controllers.

#include <optional>
#include <span>

#include "bunshin/reload.h"
#include "world/legend.h"
#include "world/state.h"

namespace bunshin::detail {

struct Move {
    std::uint32_t group = 0;
    ControllerPtr to;
    /// Without one, indices keep their numbers.
    std::optional<Legend> legend;
};

/// The state may have come from outside, and the groups that move need no controller. It is validated. After an error
/// it is of no use.
Result<ReloadReport> migrate(State& state, std::span<const Move> moves);

}  // namespace bunshin::detail
