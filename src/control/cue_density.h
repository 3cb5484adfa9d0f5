#pragma once

// How many events a track can fire in a step, so that the step can make room for them before it changes anything.

#include <cstddef>
#include <cstdint>

namespace bunshin::detail {

struct ControllerData;

/// Of one motion, whose lap is cut into a few windows.
struct CueDensity {
    double windows_a_second = 0;  ///< The most that a track passes at a speed of 1.
    double window = 0;            ///< In the track's positions.
    std::uint32_t burst = 0;      ///< The most cues in a window, wherever it lies.
    std::uint32_t lap = 0;        ///< All of them.
    /// A blend space with a clip of no length runs the faster the more weight that has, so no rate holds for it.
    bool unbounded = false;
};

/// Fills ControllerData::densities and `densest`, once the motions are complete.
void measure_cue_densities(ControllerData& rules);

}  // namespace bunshin::detail
