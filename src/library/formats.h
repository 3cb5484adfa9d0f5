#pragma once

#include <cstddef>
#include <span>

#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::library {

/// Reads the source with the reader that recognises its content. Throws scene::ImportError, also if none does.
scene::Scene read_any_format(scene::Source& source);

}  // namespace bunshin::library
