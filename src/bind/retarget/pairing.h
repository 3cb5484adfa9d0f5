#pragma once

// Which joints of a motion drive each joint of a character.

#include <span>

#include "bind/retarget/body.h"

namespace bunshin::bind {

/// Joints that a map pairs by hand, each from its first to its last.
struct ChainPair {
    Nodes ours, theirs;
};

struct Drive {
    enum class Kind : std::uint8_t {
        none,      ///< It keeps its stored pose.
        carried,   ///< It turns with its carrier.
        blend,     ///< Its turn is `share` of the way from `from`'s to `to`'s.
        relative,  ///< It turns and moves on its carrier as `to` does on `from`.
        limb,  ///< It turns with bone `to` of limb `from`, and takes `share` of the twist at that bone's outer or inner
               ///< end.
    };
    Kind kind = Kind::none;
    std::uint32_t from = 0, to = 0;
    double share = 0;
};

struct Pairing {
    std::vector<Drive> drives;  ///< For each of the character's joints.
    Nodes order;                ///< Those that have one, carriers first.
    /// For each limb, the motion's joint that has all of the upper bone's twist.
    std::array<std::uint32_t, 4> uppers{};
    double scale = 1;  ///< Of the character, over the motion's.
};

/// `namesakes` gives the motion's joint of the same name for each of the character's, or `no_index`.
Pairing pair_joints(const Body& ours, const Body& theirs, std::span<const ChainPair> chains, const Nodes& namesakes);

/// As many of a joint's children as are worth comparing each with each.
inline Nodes first_few(const Nodes& nodes) {
    return {nodes.begin(), nodes.begin() + std::min<std::ptrdiff_t>(std::ssize(nodes), 256)};
}

/// The one of `candidates` whose offset, once scaled by axis, is nearest to `offset` and within `tolerance` of it.
std::uint32_t joint_at(const Body& body, std::span<const std::uint32_t> candidates, const Vector& scale,
                       const Vector& offset, double tolerance);

}  // namespace bunshin::bind
