#pragma once

#include <cstddef>
#include <span>

#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::maya {

/// Maya ASCII scenes and .anim files; and binary scenes, which `read` refuses with advice.
bool recognises(std::span<const std::byte> bytes);
scene::Scene read(scene::Source& source);

}  // namespace bunshin::maya
