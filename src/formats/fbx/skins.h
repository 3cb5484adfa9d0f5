#pragma once

#include <vector>

#include "formats/fbx/hierarchy.h"
#include "scene/polygons.h"

namespace bunshin::fbx {

/// Adds to `mesh` the weights of the skin that deforms `owner`, if one does, and returns its joints.
/// Their inverse binds start from the mesh node's space: each instance adds its geometric transform.
std::vector<scene::SkinJoint> read_skin(const File& file, const Hierarchy& hierarchy, const Object& owner,
                                        scene::PolygonMesh& mesh);

}  // namespace bunshin::fbx
