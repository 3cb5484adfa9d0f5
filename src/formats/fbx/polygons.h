#pragma once

// A mesh record's points, polygons and layer elements.

#include <vector>

#include "formats/fbx/file.h"
#include "scene/polygons.h"

namespace bunshin::fbx {

/// Fills in all but materials, weights and morph targets. `uv_names` gets the name of each UV set.
scene::PolygonMesh read_polygons(Record record, const Settings& settings, std::vector<std::string_view>& uv_names);

/// The number that an element such as LayerElementMaterial gives each polygon, or nothing if it gives none.
std::vector<std::int32_t> read_per_polygon(Record element, std::string_view array, std::size_t polygons);

/// Three numbers for each vector, times `factor`.
std::vector<Vec3> read_vectors(Record array, double factor);

}  // namespace bunshin::fbx
