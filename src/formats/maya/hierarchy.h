#pragma once

// Transforms and joints: the scene's nodes, their motion, and the rig that .anim files play on.

#include <cstdint>
#include <map>
#include <vector>

#include "formats/maya/graph.h"
#include "scene/scene.h"

namespace bunshin::maya {

/// One instance of a mesh.
struct Placement {
    const Node* shape = nullptr;
    std::uint32_t node = 0;
    std::uint32_t instance = 0;  ///< Which of the shape's parents it is under.
    bool visible = true;         ///< With the transforms above it.
    bool hidden_itself = false;
    std::vector<std::uint32_t> visibility_morphs{};  ///< The shape's own.
};

struct Hierarchy {
    std::map<const Node*, std::uint32_t> nodes;  ///< Each transform's first instance in the scene.
    std::vector<Placement> meshes;
};

Hierarchy read_hierarchy(const Graph& graph, scene::Source& source, scene::Scene& scene);

}  // namespace bunshin::maya
