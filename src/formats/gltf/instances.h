#pragma once

#include <span>

#include "formats/gltf/document.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/nodes.h"
#include "scene/scene.h"

namespace bunshin::gltf {

/// Adds the meshes of the default scene with their skins and morphs, and notes each node's morphs in its link.
void read_instances(Document& document, std::span<const UvChange> transforms, std::span<NodeLink> links,
                    scene::Scene& scene);

}  // namespace bunshin::gltf
