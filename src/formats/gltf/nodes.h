#pragma once

#include <cstdint>
#include <vector>

#include "formats/gltf/document.h"
#include "scene/scene.h"

namespace bunshin::gltf {

/// What became of one of the file's nodes.
struct NodeLink {
    std::uint32_t node = no_index;  ///< In the scene.
    bool in_scene = false;          ///< Whether the default scene holds it.
    bool visible = true;
    std::uint32_t first_morph = 0, morph_count = 0;
};

/// Adds every node, parents first and those of the default scene before the rest. Gives a link for each.
std::vector<NodeLink> read_nodes(Document& document, scene::Scene& scene);

}  // namespace bunshin::gltf
