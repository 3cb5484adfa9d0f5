#pragma once

// How a joint's axes in a character differ from those in a clip file.
//
// The stored poses cannot simply be compared, because a clip file's is often a frame of its motion. What does not
// depend on the pose is the direction of each bone in its joint's own axes, so that is the evidence trusted most.

#include <cstdint>
#include <vector>

#include "scene/doubles.h"

namespace bunshin::scene {

/// From a joint to one of its children, in the world of each file's stored pose. Both are of unit length.
struct BonePair {
    Vector ours, theirs;
};

/// A joint that both files have. Parents come first.
struct JointPair {
    std::uint32_t parent = 0;     ///< `no_index` at the top.
    Quaternion ours, theirs;      ///< In the world of each file's stored pose.
    std::vector<BonePair> bones;  ///< Those that keep their length and direction; the longest first.
    bool moves = false;           ///< Through the world, in the clip file.
};

struct AxisFit {
    std::vector<Quaternion> turns;  ///< For each joint: its axes are to be the clip file's, times this.
    bool estimated = false;         ///< The twist of some joints is a guess.
};

AxisFit fit_axes(const std::vector<JointPair>& joints);

}  // namespace bunshin::scene
