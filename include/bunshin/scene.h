#pragma once

// A scene described in code, as an exporter inside an authoring tool would: in the tool's own axes and unit.
// Times are in seconds, and everything refers to everything else by index.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bunshin/load_options.h"
#include "bunshin/model.h"

namespace bunshin {

/// Whether a matrix is relative to the node's parent or to the scene.
enum class MatrixSpace : std::uint8_t { local, global };

struct NodeDef {
    std::string name;
    std::uint32_t parent = no_index;  ///< Below the node's own index.
    Mat3x4 matrix{};                  ///< The stored pose. It may mirror and shear.
    MatrixSpace space = MatrixSpace::local;
};

struct SkinDef {
    std::vector<std::uint32_t> nodes;  ///< Empty for a mesh that just follows its node.
    /// A dense table: for each point, a weight for each of `nodes`. A point with none follows the mesh's node.
    std::vector<float> weights;
    /// What a point's weights should sum to: 1, or 100 for percent. Others are normalised, with a warning.
    float whole = 1;
    /// The global matrices of `nodes`, and of the mesh, when it was bound. Left out, those of the stored pose.
    std::vector<Mat3x4> bind_matrices;
    std::optional<Mat3x4> mesh_bind_matrix;
};

/// A morph's offset for each point of a mesh.
struct ShapeDef {
    std::uint32_t morph = 0;
    std::vector<Vec3> offsets;
};

/// Polygons of any size, convex or not. For three corners a, b, c of a convex one, cross(b - a, c - a) points out of
/// its front: counter-clockwise in a right-handed convention, and clockwise in a left-handed one.
struct MeshDef {
    std::string name;
    std::uint32_t node = 0;
    std::vector<Vec3> points;
    std::vector<std::uint32_t> corners;  ///< The points of each polygon in turn.
    std::vector<std::uint32_t> sizes;    ///< The corners of each polygon; empty if all are triangles.
    /// Each of these has a value for each corner, or is empty. Missing normals are made smooth.
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs;  ///< v = 0 is the top of the image.
    std::vector<Color> colors;
    /// For each polygon, or one for all, or none for a plain one.
    std::vector<std::uint32_t> materials;
    SkinDef skin;
    std::vector<ShapeDef> shapes;
};

/// One node's motion, interpolated linearly. Each list has a value for each time, or is empty; a part of the transform
/// that has none keeps its stored value. Give `matrices` alone, and not both `rotations` and `angles`.
struct NodeKeys {
    std::uint32_t node = 0;
    std::vector<double> times;  ///< In rising order. Two equal times make a step.
    std::vector<Vec3> positions, scales;
    std::vector<Quat> rotations;
    /// Radians about x, y and z. Each is interpolated on its own, so two keys may be several turns apart.
    std::vector<Vec3> angles;
    EulerOrder order = EulerOrder::xyz;
    Quat orient{};  ///< Applied after `angles`, like Maya's jointOrient.
    std::vector<Mat3x4> matrices;
    MatrixSpace space = MatrixSpace::local;  ///< Of `matrices`.
};

struct MorphKeys {
    std::uint32_t morph = 0;
    std::vector<double> times;
    std::vector<double> weights;
};

/// It runs from 0 to its last key.
struct ClipDef {
    std::string name;
    double frame_rate = 0;  ///< 0 finds it from the keys.
    std::vector<NodeKeys> nodes;
    std::vector<MorphKeys> morphs;
};

struct SceneDef {
    std::string name;
    Convention convention{};
    std::vector<NodeDef> nodes;
    std::vector<MeshDef> meshes;
    std::vector<Material> materials;
    std::vector<Morph> morphs;
    std::vector<ClipDef> clips;
};

/// Checks the scene and bakes it, in `bunshin::import`. An error names the node, mesh or clip at fault.
/// Of the options, `cuts`, `convention`, `bake` and `limits` apply. Any number of threads may call this at once.
Result<ModelPtr> make_model(const SceneDef& scene, const LoadOptions& options = {});

}  // namespace bunshin
