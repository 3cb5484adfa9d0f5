#pragma once

// The humanoid of a VRM character or a VRM animation.

#include <span>
#include <string_view>

#include "formats/gltf/nodes.h"

namespace bunshin::gltf {

bool is_vrm_extension(std::string_view name);

/// Fills `Scene::roles`. A map that is damaged is left out with a warning, since the model is whole without it.
void read_vrm_roles(const Document& document, std::span<const NodeLink> links, scene::Scene& scene);

}  // namespace bunshin::gltf
