#pragma once

#include "formats/maya/hierarchy.h"

namespace bunshin::maya {

/// Adds each mesh as its history leaves it, with its skin and materials.
void read_meshes(const Graph& graph, const Hierarchy& hierarchy, scene::Source& source, scene::Scene& scene);

}  // namespace bunshin::maya
