#pragma once

#include <cstdint>
#include <vector>

#include "formats/gltf/document.h"
#include "scene/scene.h"

namespace bunshin::gltf {

/// What a material does to the texture coordinates of its primitives: its first texture's transform, on one set.
struct UvChange {
    std::uint32_t set = 0;
    UvTransform transform{};
};

/// Adds a surface for each material, with the images that they use, and gives each one's change.
std::vector<UvChange> read_materials(Document& document, scene::Scene& scene);

}  // namespace bunshin::gltf
