#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "formats/maya/graph.h"
#include "scene/scene.h"

namespace bunshin::maya {

/// Adds each shading group to the scene once, when a mesh first uses it.
class Materials {
public:
    Materials(scene::Scene& scene, scene::Warnings& warnings) : scene_(scene), warnings_(warnings) {}

    /// The surface of each face of one instance of a mesh, or `no_index`. `history` is the nodes upstream of it.
    std::vector<std::uint32_t> assign(const Node& shape, std::uint32_t instance, const std::vector<Plug>& history,
                                      std::size_t faces);

private:
    std::uint32_t surface_of(const Node& shading_group);
    scene::Surface read_shader(const Node& shader);
    std::uint32_t image_of(const Node* texture);

    scene::Scene& scene_;
    scene::Warnings& warnings_;
    std::map<const Node*, std::uint32_t> surfaces_;
    std::map<std::string, std::uint32_t> images_;
};

}  // namespace bunshin::maya
