#pragma once

#include <cstddef>
#include <vector>

#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::gltf {

/// The scene as a .glb file. It must be valid, with normals, and each image's bytes must be PNG, JPEG or empty.
/// Curves become linear keys, each within `tolerance`, a share of the model's size. What the format cannot hold is a
/// warning. Throws scene::ImportError.
std::vector<std::byte> write(scene::Scene scene, double tolerance, scene::Warnings& warnings);

}  // namespace bunshin::gltf
