#pragma once

// The polygons that a mesh node stores.

#include <cstdint>
#include <vector>

#include "formats/maya/graph.h"
#include "scene/polygons.h"

namespace bunshin::maya {

struct Shape {
    scene::PolygonMesh mesh;           ///< A face with holes is one polygon, cut open to reach each of them.
    std::vector<std::uint32_t> edges;  ///< For each corner, the smooth edge that leaves it, or `no_index`.
};

/// Reads points, faces, texture coordinates, colours and locked normals.
Shape read_shape(const Node& node, const Graph& graph, scene::Source& source);

/// Adds the offsets that an array attribute holds to the points. `outer` is as for for_each_element.
void add_offsets(Shape& shape, const std::vector<Setting>& offsets, double unit, int depth = 0,
                 std::uint32_t outer = 0);

/// Gives each corner without a locked normal the mean of the faces that smooth edges join it to.
void complete_normals(Shape& shape);

/// Turns the chosen faces over. Their normals must be complete.
void reverse_faces(Shape& shape, const std::vector<bool>& chosen);

/// Which of `count` faces a componentList names.
std::vector<bool> read_face_list(Words words, std::size_t count);

}  // namespace bunshin::maya
