#pragma once

// How a pose from outside becomes local transforms. It is given in the world, so each bone's rotation is taken relative
// to the one that the outside pose gives its parent, and only then blended with the clips'.

#include <cstdint>
#include <string>
#include <vector>

#include "bunshin/math.h"
#include "bunshin/model.h"

namespace bunshin::detail {

/// Of all a controller's ragdolls together, counting the bones above their joints.
inline constexpr std::size_t max_ragdoll_bones = 256;

/// A quaternion whose squared length is no more than this counts as no rotation.
inline constexpr float least_rotation = 1e-20f;

/// A rotation as it is seen from beyond a scale with those signs.
inline Quat seen_through(Quat q, Vec3 scale) {
    const float x = scale.x < 0 ? -1 : 1, y = scale.y < 0 ? -1 : 1, z = scale.z < 0 ? -1 : 1;
    return {q.x * y * z, q.y * x * z, q.z * x * y, q.w};
}

/// A bone that has a body, or lies above one that has.
struct RagdollStep {
    std::uint32_t bone = 0;
    std::uint32_t parent = no_index;  ///< Among the steps.
    std::uint32_t body = no_index;
    std::uint32_t position = no_index;  ///< Among a clone's values, if it takes one.
    float share = 1;
    Vec3 mirror{1, 1, 1};  ///< The signs of the stored scales above it.
    Quat to_bone{};        ///< The joint's rotation times this is the bone's.
};

struct RagdollPlan {
    std::string name;
    std::vector<std::uint32_t> joints;  ///< For each body.
    std::vector<RagdollStep> steps;     ///< Parents first.
    std::vector<std::uint32_t> placed;  ///< The bodies that take positions.

    /// A clone's values are four floats each: every body's rotation, of any length, and then the positions.
    std::size_t values() const { return joints.size() + placed.size(); }
};

struct OutsidePose {
    const RagdollPlan* plan;
    const float* values;
    const float* upcoming;  ///< Values that the kernels will probably need a batch later.
    float weight;
    Transform placement;  ///< Of the clone, in the world.
};

}  // namespace bunshin::detail
