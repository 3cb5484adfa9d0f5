#pragma once

#include "formats/x/frames.h"

namespace bunshin::x {

/// Adds an instance for each placed mesh that has faces, with its geometry, skin and materials.
void read_meshes(const Document& document, const Hierarchy& hierarchy, scene::Scene& scene);

}  // namespace bunshin::x
