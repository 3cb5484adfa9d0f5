#pragma once

// Why a state machine does what it does. This is for tools and logs: it allocates, and its words may change.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/world.h"

namespace bunshin {

enum class Verdict : std::uint8_t {
    fires,
    waits,      ///< For a condition, its time or the clip's end.
    outranked,  ///< It is ready, but so is an earlier one.
    elsewhere,  ///< It does not leave the state that the clone is in.
};

struct TransitionReport {
    std::string_view from;  ///< Empty for any state of the layer.
    std::string_view to;
    std::string_view cause;  ///< As in Event.
    Verdict verdict = Verdict::waits;
    std::string reason;  ///< As in "window 'cancel' is closed, and 'speed' (0) is not > 0.1".
};

/// Its views last as long as the controller.
struct MachineReport {
    std::vector<std::string_view> states;       ///< Those that the clone is in, from the outermost.
    double time = 0;                            ///< In the innermost.
    std::vector<std::string_view> triggers;     ///< Those that are set.
    std::vector<TransitionReport> transitions;  ///< All of the layer's, by Event::transition.
};

/// What the next step will do with each transition of a layer. Call it after setting parameters and triggers.
Result<MachineReport> explain_machine(const World& world, CloneId clone, Ref layer = 0);

}  // namespace bunshin
