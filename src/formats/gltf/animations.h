#pragma once

#include <span>

#include "formats/gltf/document.h"
#include "formats/gltf/nodes.h"
#include "scene/scene.h"

namespace bunshin::gltf {

/// Adds a take for each animation.
void read_animations(Document& document, std::span<const NodeLink> links, scene::Scene& scene);

}  // namespace bunshin::gltf
