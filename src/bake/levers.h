#pragma once

#include <span>
#include <vector>

#include "bake/gauge.h"
#include "bake/samples.h"

namespace bunshin::bake {

/// A number for each channel of a local transform.
struct PerChannel {
    double rotation = 0, translation = 0, scale = 0;
};

/// What the takes do to a node, and how much that matters.
struct NodeLevers {
    PerChannel change;  ///< The farthest that any take moves it from its stored value.
    /// How far a change of 1 can move what hangs on the node, in any pose, as a share of the model's size.
    PerChannel lever;
    double parent_lever = 0;  ///< Likewise for a strain of 1 in its parent's space.
    double prop_reach = 0;    ///< In its own space.
};

/// Even a joint that holds nothing may be given something this far from it, as a share of the model's size.
inline constexpr double shortest_lever = 0.05;

/// For each node.
std::vector<NodeLevers> find_levers(const Job& job, std::span<const Skin> skins, std::span<const TakeSamples> takes,
                                    const Gauge& gauge);

}  // namespace bunshin::bake
