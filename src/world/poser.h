#pragma once

// From clones to the kernels' jobs, on the world's threads. Every argument has been checked.

#include <span>

#include "world/world_data.h"

namespace bunshin::detail {

void pose_clones(WorldData& world, const PoseOptions& options);

/// Writes the model-space matrices of the joints, clone by clone, and nothing else.
void find_joints(WorldData& world, std::span<const CloneId> clones, std::span<const std::uint32_t> joints, Mat3x4* out,
                 float fraction, GoalSet goals);

/// A rollback may move clones without time passing. Once the steps after it reach the moment that was last shown, this
/// moves the springs along with whatever has changed by then, so that they feel only the motion that follows.
void carry_springs_over_restore(WorldData& world);

}  // namespace bunshin::detail
