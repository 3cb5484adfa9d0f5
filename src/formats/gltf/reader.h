#pragma once

// glTF 2.0, as .gltf or .glb; see docs/formats/gltf.md.

#include <cstddef>
#include <span>

#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::gltf {

bool recognises(std::span<const std::byte> bytes);
scene::Scene read(scene::Source& source);

}  // namespace bunshin::gltf
