#pragma once

// Whole poses from outside, such as a physics engine's. A controller's RagdollDef says which joints have a body. The
// arrays hold each clone's bodies in that order, one clone after another. See docs/ragdolls.md.
//
// An outside pose is simulated: snapshots hold it, and joint queries and hits see it. Goals and springs apply on top.

#include <cstdint>
#include <span>

#include "bunshin/world.h"

namespace bunshin {

/// A joint's own frame in the world, without its scale.
struct BodyPose {
    Vec3 position{};
    Quat rotation{};  ///< Of any length.
};

/// In the world, for a second of the world's time.
struct BodyVelocity {
    Vec3 linear{};
    Vec3 angular{};  ///< The axis times the radians.
};

/// The joint of each body. It lasts as long as the controller.
Result<std::span<const std::uint32_t>> ragdoll_joints(const Controller& controller, Ref ragdoll);

/// Where the simulation has the bodies now, to start physics from. If `velocities` is not empty, it gets their mean
/// velocities over the last step, which took `step_seconds`.
Status read_ragdolls(const World& world, std::span<const CloneId> clones, Ref ragdoll, std::span<BodyPose> poses,
                     std::span<BodyVelocity> velocities = {}, double step_seconds = 0);

/// Poses the clones, until the next such call or a release. A clone has one ragdoll at a time. The bodies stay where
/// they are in the world if the clone is moved. `weights` has one from 0 to 1 for each clone, or is empty for 1.
Status drive_ragdolls(World& world, std::span<const CloneId> clones, Ref ragdoll, std::span<const BodyPose> poses,
                      std::span<const float> weights = {});

/// Hands the clones back to their clips, through an inertial transition of that length. `velocities` are the bodies',
/// or empty if they lie still. A clone that is not driven is passed over, and has no place in `velocities`.
Status release_ragdolls(World& world, std::span<const CloneId> clones, double seconds,
                        std::span<const BodyVelocity> velocities = {});

}  // namespace bunshin
