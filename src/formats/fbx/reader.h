#pragma once

// Autodesk FBX, binary and ASCII, versions 6100 to 7700. See docs/formats/fbx.md.

#include <cstddef>
#include <span>

#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::fbx {

bool recognises(std::span<const std::byte> bytes);
scene::Scene read(scene::Source& source);

}  // namespace bunshin::fbx
