#pragma once

#include <string>

#include "bunshin/load_options.h"
#include "bunshin/model.h"
#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::bake {

/// Checks the scene and turns it into a model, by `options.bake` and within `options.limits`; see docs/baking.md.
/// Joints, meshes, morphs and clips keep the order of the scene's nodes, instances, morphs and takes, and materials
/// that of its surfaces. Textures come from Image::texture. Throws scene::ImportError.
ModelPtr bake(const scene::Scene& scene, std::string name, const LoadOptions& options, scene::Warnings& warnings);

}  // namespace bunshin::bake
