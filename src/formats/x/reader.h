#pragma once

#include <cstddef>
#include <span>

#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::x {

bool recognises(std::span<const std::byte> bytes);

/// Reads a DirectX .x file in any of its four encodings. Throws ImportError.
scene::Scene read(scene::Source& source);

}  // namespace bunshin::x
