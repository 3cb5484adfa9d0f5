#pragma once

// Index lists derived from a mesh. No OpenGL here.

#include <cstdint>
#include <span>
#include <vector>

#include "bunshin/model.h"

namespace bunshin::gl {

/// For each vertex, the first that stays in the same place in every pose. It closes the seams of UVs and normals.
std::vector<std::uint32_t> weld(const Mesh& mesh);

/// Six welded indices for each triangle, in the order of GL_TRIANGLES_ADJACENCY: each corner, then the far corner of
/// the triangle across the edge that starts there. An edge without one repeats its start. Neighbours are always mutual
/// and wind the same way, however many triangles share an edge.
std::vector<std::uint32_t> adjacency(std::span<const std::uint32_t> indices, std::span<const std::uint32_t> welded);

/// Fewer triangles on the same vertices. `error` is a share of the mesh's longest side.
std::vector<std::uint32_t> simplify(const Mesh& mesh, std::span<const std::uint32_t> indices, float error);
/// Far fewer again, for a mesh so small in the picture that its texture may smear.
std::vector<std::uint32_t> simplify_across_seams(const Mesh& mesh, std::span<const std::uint32_t> indices,
                                                 std::span<const std::uint32_t> welded, float error);

/// The box around a mesh before skinning.
Bounds bind_bounds(const Mesh& mesh);

}  // namespace bunshin::gl
