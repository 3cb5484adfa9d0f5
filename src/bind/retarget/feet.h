#pragma once

// Keeps planted feet planted.

#include "bind/retarget/poser.h"

namespace bunshin::bind {

/// What to add, in one frame, to a pose that only copies the motion's bones.
struct Footwork {
    double rise = 0;                                     ///< Of the hips.
    std::array<Vector, 2> ankles{Vector(0), Vector(0)};  ///< From where they were before that.
    std::array<Quaternion, 2> tilts{no_turn, no_turn};   ///< Of the feet.
};

/// One for each frame. All are zero where the character is the motion's own skeleton at another size, and a take that
/// loops still does.
std::vector<Footwork> plan_footwork(const Body& ours, const Body& theirs, const Performance& performance, Poser& poser);

}  // namespace bunshin::bind
