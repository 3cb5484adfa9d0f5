#pragma once

// The bones that stand in for a scene's nodes.
//
// A bone's model-space matrix is its node's times a constant of our choice. That freedom is what makes rigs fast: the
// constant cancels the node's scale, and turns its axes to those of the bind pose.

#include <cstdint>
#include <span>
#include <vector>

#include "bake/levers.h"
#include "model/model_data.h"

namespace bunshin::bake {

struct RigBone {
    std::uint32_t parent = no_index;
    std::uint32_t node = no_index;  ///< `no_index` for a constant bone that only holds a transform.
    Trs stored;                     ///< The node's local transform, or that constant.
    Trs before;                     ///< These three are those of detail::JointPlacement.
    Quaternion after{1, 0, 0, 0};
    Vector scale_factor{1};
    bool unscaled = true;  ///< Whether its scale is exactly 1 in every pose.

    /// The bone's local transform, given the node's.
    Trs local(const Trs& node_local) const;
    Trs rest() const { return local(stored); }
};

/// A node's model-space matrix is this bone's times `offset`.
struct Placement {
    std::uint32_t bone = no_index;
    Matrix offset{1};
};

/// What counts as an exporter's noise and is dropped: changes that move nothing farther than these shares of the
/// model's size.
struct Noise {
    double motion = 0;
    double shape = 0;  ///< Scales and shears, and differences between binds.
};

struct Rig {
    std::vector<RigBone> bones;         ///< Parents first.
    std::vector<Placement> placements;  ///< For each node.

    std::uint32_t add_constant_bone(std::uint32_t parent, const Trs& local);
    std::vector<Matrix> rest_matrices() const;
    /// Multiplies each bone's model-space matrix by its turn, and leaves every node where it was.
    /// A bone that is turned must be unscaled.
    void turn(std::span<const Quaternion> turns);
    /// Puts the bones in depth-first order, and returns each one's new index.
    std::vector<std::uint32_t> sort_depth_first();

    std::vector<detail::Bone> model_bones() const;
    std::vector<detail::JointPlacement> model_placements() const;
};

Rig make_rig(const Job& job, std::span<const Skin> skins, std::span<const NodeLevers> levers, Noise noise);

}  // namespace bunshin::bake
