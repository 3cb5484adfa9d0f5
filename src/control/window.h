#pragma once

// Stretches of clips that have a name.

#include <cstdint>
#include <string>
#include <vector>

#include "bunshin/model.h"

namespace bunshin::detail {

/// Of a controller: the names of windows that warp.
inline constexpr std::uint32_t max_warps = 16;

struct NamedWindow {
    std::string name;
    std::uint32_t warp = no_index;  ///< Its target, in a clone's row of them.
};

struct Window {
    std::uint32_t name = 0;  ///< In ControllerData::windows.
    double from = 0, to = 0;
    /// If it warps: how far the root has gone, at even times from `from` to `to`.
    std::vector<double> distances;

    /// Whether a clock that went from `before` to `now` is inside, or passed all of it. Only `now` lies within the
    /// clip: `before` counts laps.
    bool is_open(double before, double now, double duration) const;
    /// Of a correction that is still to make at the time `start`, the share that falls before `end`. It follows the
    /// root's own travel, so that feet do not slide while they stand, and is even in time where no travel is left.
    double warp_share(double start, double end) const;
};

}  // namespace bunshin::detail
