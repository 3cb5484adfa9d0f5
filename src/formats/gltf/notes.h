#pragma once

#include "formats/gltf/document.h"
#include "scene/scene.h"

namespace bunshin::gltf {

/// Fills in the scene's copyright and extras, and warns of extras that have no place in a model.
void read_notes(const Document& document, scene::Scene& scene);

}  // namespace bunshin::gltf
