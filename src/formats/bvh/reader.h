#pragma once

#include <cstddef>
#include <span>

#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::bvh {

bool recognises(std::span<const std::byte> bytes);
scene::Scene read(scene::Source& source);

}  // namespace bunshin::bvh
