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
    Materials(scene::Scene& scene, const Units& units, scene::Warnings& warnings)
        : scene_(scene), units_(units), warnings_(warnings) {}

    /// The surface of each face of one instance of a mesh, or `no_index`. `history` is the nodes upstream of it.
    std::vector<std::uint32_t> assign(const Node& shape, std::uint32_t instance, const std::vector<Plug>& history,
                                      std::size_t faces);

private:
    std::uint32_t surface_of(const Node& shading_group);
    scene::Surface read_shader(const Node& shader);
    void read_classic(const Node& shader, scene::Surface& surface);
    void read_physical(const Node& shader, scene::Surface& surface);
    void read_normal_map(const Node& shader, scene::Surface& surface);
    /// Gives the texture's image, and the slot its sampling.
    std::uint32_t read_map(const Node* texture, TextureSlot slot, Material& material);
    TextureSampling sampling_of(const Node& texture);
    std::uint32_t image_of(const Node* texture);

    scene::Scene& scene_;
    Units units_;
    scene::Warnings& warnings_;
    std::map<const Node*, std::uint32_t> surfaces_;
    std::map<std::string, std::uint32_t> images_;
};

}  // namespace bunshin::maya
