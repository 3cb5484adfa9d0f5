#pragma once

#include "formats/fbx/hierarchy.h"
#include "formats/fbx/shapes.h"

namespace bunshin::fbx {

/// Adds an instance for each mesh of each Model, with its geometry, skin, morphs and surfaces.
void read_meshes(File& file, const Hierarchy& hierarchy, Shapes& shapes, scene::Scene& scene);

}  // namespace bunshin::fbx
