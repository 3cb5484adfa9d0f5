#pragma once

// Meshes as authoring tools keep them, and their way to a Geometry.

#include <cstdint>
#include <vector>

#include "scene/scene.h"

namespace bunshin::scene {

/// Values, and for each corner of each polygon the index of its value. `no_index` gives that corner a default.
template <class T>
struct CornerValues {
    std::vector<T> values;
    std::vector<std::uint32_t> indices;  ///< Empty where the mesh lacks the attribute.
};

struct PointWeight {
    std::uint32_t point = 0;
    std::uint16_t joint = 0;
    float weight = 0;
};

/// Polygons of any size, convex or not, counter-clockwise from the front. Skins and morphs refer to the points.
struct PolygonMesh {
    CornerValues<Vec3> points;
    std::vector<std::uint32_t> sizes;      ///< Corners of each polygon. One with under 3 gives no triangle.
    std::vector<std::uint32_t> materials;  ///< For each polygon, or empty for all 0.
    CornerValues<Vec3> normals;
    CornerValues<Vec4> tangents;
    CornerValues<Color> colors;
    std::vector<CornerValues<Vec2>> uv_sets;
    std::vector<PointWeight> weights;
    std::vector<float> dual_quaternion;  ///< For each point, or empty.
    std::vector<MorphTarget> morph_targets;
    std::vector<CornerValues<Color>> further_colors{};  ///< They become the attributes COLOR_1, COLOR_2 and so on.
};

/// Gives n - 2 triangles for each polygon, grouped by material, on the points that they use.
/// Throws ImportError on an index that is out of range or a count that does not fit.
Geometry triangulate(const PolygonMesh& mesh);

}  // namespace bunshin::scene
