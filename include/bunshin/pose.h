#pragma once

// Poses without a World, for engines that have their own scene, ragdolls and tools. These are plain code, one pose at a
// time; a World is far faster for a crowd. They allocate nothing, and any number of threads may call them at once.

#include <cstdint>
#include <span>

#include "bunshin/model.h"

namespace bunshin {

/// Writes each joint's transform relative to its parent at `seconds`, which is clamped to the clip.
Status sample(const Model& model, std::uint32_t clip, float seconds, std::span<Transform> locals);

/// From each joint's transform relative to its parent to its matrix in model space.
Status to_model_space(const Model& model, std::span<const Transform> locals, std::span<Mat3x4> matrices);

/// From each joint's matrix in model space to the palette that skins the meshes. Only the joints that
/// Model::palette_joint names move a mesh; see BakeOptions::movable_joints.
Status to_palette(const Model& model, std::span<const Mat3x4> matrices, std::span<Mat3x4> palette);

}  // namespace bunshin
