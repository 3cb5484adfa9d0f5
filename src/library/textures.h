#pragma once

#include "library/texture_cache.h"
#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::library {

/// Reads and decodes the images that the scene's surfaces use, and settles the alpha modes that depend on them.
/// An image that cannot be found or decoded is a warning.
void load_textures(scene::Scene& scene, scene::Source& source, TextureCache& cache);

/// The model, or a copy of it if the cache already has some of its textures. Throws scene::ImportError.
ModelPtr share_textures(ModelPtr model, TextureCache& cache);

}  // namespace bunshin::library
