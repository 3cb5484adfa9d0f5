#pragma once

#include "model/model_data.h"

namespace bunshin::detail {

/// A movable joint's transform relative to its parent joint, in one clip. It includes the motion of any joints above
/// it that a clip set has and the model lacks.
Transform sample_joint(const ModelData& model, std::uint32_t clip, float time, std::uint32_t joint);

}  // namespace bunshin::detail
