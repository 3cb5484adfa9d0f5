#pragma once

#include <vector>

#include "formats/maya/hierarchy.h"
#include "scene/polygons.h"

namespace bunshin::maya {

/// Puts a skinCluster's weights into the mesh, and returns the joints that they refer to.
std::vector<scene::SkinJoint> read_skin(const Node& cluster, const Hierarchy& hierarchy, scene::PolygonMesh& mesh,
                                        scene::Warnings& warnings);

}  // namespace bunshin::maya
