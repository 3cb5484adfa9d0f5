#pragma once

// Starts one motion where its feet are as another's.

#include <cstdint>
#include <optional>

#include "control/controller_data.h"

namespace bunshin::detail {

struct PhaseMatch {
    double start = 0;  ///< A position in the new motion.
    /// At a speed of 1, how many times as long the old motion takes over this part of its cycle as the new one.
    double ratio = 1;
};

/// The same share of the way between the same two markers or, if neither motion has any, of the whole. Nothing if they
/// have no marker in common, or one has no length.
std::optional<PhaseMatch> match_phase(const ControllerData& rules, std::uint32_t from, double position,
                                      std::uint32_t to, const float* parameters);

}  // namespace bunshin::detail
