#pragma once

#include "bunshin/model.h"
#include "scene/scene.h"

namespace bunshin::library {

/// A scene with the model's poses, so that a baked model can take more clips or be written in another format.
/// Its images have textures but no bytes.
scene::Scene unbake(const ModelPtr& model);

}  // namespace bunshin::library
