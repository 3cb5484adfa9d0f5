#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "formats/gltf/document.h"
#include "formats/gltf/materials.h"
#include "scene/scene.h"

namespace bunshin::gltf {

struct MeshData {
    scene::Geometry geometry;             ///< A part for each primitive. Empty if none has triangles.
    std::vector<std::uint32_t> surfaces;  ///< For each part.
    std::size_t joints_needed = 0;        ///< One more than the highest joint that has a weight.
    std::size_t unweighted = 0;           ///< Vertices that the file gave no weight, and that now have one.
};

/// How many weights the mesh's morph targets take.
std::size_t count_targets(const Value& mesh);

/// Throws if these meshes are sure to pass the limit, judging by their accessors' counts alone.
void check_mesh_sizes(std::span<const Value> meshes, Document& document);

/// `transforms` has one for each material.
MeshData read_mesh(const Value& mesh, std::span<const UvChange> transforms, Document& document);

}  // namespace bunshin::gltf
