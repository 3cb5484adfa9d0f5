#pragma once

// Motion that comes without a skeleton, as in a Maya .anim file. It gives the numbers that an animator types, and only
// the character's own file knows the joint orientations, rotation orders and pivots that make a transform of them.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/signal.h"

namespace bunshin::scene {

struct NodeMotion;

/// Curves for x, y and z, in the axes of the character's file. One that is null keeps the character's stored value.
struct NodeChannels {
    std::uint32_t node = 0;
    std::array<SignalPtr<double>, 3> translation;  ///< Metres.
    std::array<SignalPtr<double>, 3> rotation;     ///< Radians.
    std::array<SignalPtr<double>, 3> scale;
};

/// How a file builds its nodes' transforms from their channels. It keeps nothing of the file's bytes.
class Rig {
public:
    virtual ~Rig() = default;
    /// Each `node` is an index into the scene that has this rig, and occurs once. Gives the motion of every node that
    /// the curves move, helpers included.
    virtual std::vector<NodeMotion> animate(std::span<const NodeChannels> channels) const = 0;
};

}  // namespace bunshin::scene
