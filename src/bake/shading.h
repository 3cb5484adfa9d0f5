#pragma once

// The vectors that light a mesh, for files that leave them out.

#include <vector>

#include "bunshin/model.h"

namespace bunshin::bake {

/// For each vertex, the area-weighted normal of the triangles around its position, so seams in the UVs do not show.
std::vector<Vec3> smooth_normals(const Mesh& mesh);

/// For each vertex, the way that u grows across its normal; w tells on which side of that the image's top lies.
std::vector<Vec4> make_tangents(const Mesh& mesh, const std::vector<Vec2>& uvs);

}  // namespace bunshin::bake
