#pragma once

// Poses in plain scalar code, with the same bits everywhere: what the simulation reads, and the twin that tests hold
// the SIMD kernels against. Nothing here allocates.

#include <cstdint>
#include <span>

#include "model/model_data.h"
#include "pose/recipe.h"

namespace bunshin::detail {

/// A bone's local transform in one clip.
Transform sample_bone(const Binding& binding, std::uint32_t clip, float time, std::uint32_t bone);

/// A bone's local transform after blends, layers and edits.
Transform bone_local(const Binding& binding, const Recipe& recipe, std::uint32_t bone);

struct Cursor;
/// `parent` times the bone's local matrix in a blend of located samples. It is about twice as fast as going through
/// `bone_local`, and differs from that in the last bits.
Mat3x4 compose_blend(const Binding& binding, std::span<const Cursor> blend, std::uint32_t bone, const Mat3x4& parent);

/// Every morph's weight.
void morph_weights(const ModelData& model, const Recipe& recipe, std::span<float> out);

/// Between a movable joint's local transform, as its file had it, and its bone's.
Transform to_bone_local(const JointPlacement& placement, const Transform& joint_local);
Transform to_joint_local(const JointPlacement& placement, const Transform& bone_local);

}  // namespace bunshin::detail
