#pragma once

#include <cstdint>
#include <vector>

#include "formats/gltf/document.h"
#include "scene/scene.h"

namespace bunshin::gltf {

/// What a material does to the texture coordinates of its primitives: KHR_texture_transform, on one set.
struct UvTransform {
    std::uint32_t set = 0;
    Vec2 u_axis{1, 0}, v_axis{0, 1}, offset{};

    Vec2 apply(Vec2 uv) const {
        return {u_axis.x * uv.x + v_axis.x * uv.y + offset.x, u_axis.y * uv.x + v_axis.y * uv.y + offset.y};
    }
    bool operator==(const UvTransform&) const = default;
};

/// Adds a surface for each material, with the images that they use, and gives each one's transform.
std::vector<UvTransform> read_materials(Document& document, scene::Scene& scene);

}  // namespace bunshin::gltf
