#include "scene/from_def.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/model_parts.h"
#include "scene/polygons.h"

namespace bunshin::scene {
namespace {

using detail::concat;
using detail::quote;

void add_node(DefReader& reader, const NodeDef& node) {
    const std::size_t index = reader.nodes.size();
    reader.subject = "node " + quote(node.name);
    const bool top = node.parent == no_index;
    if (!top && node.parent >= index) reader.refuse("its parent, ", node.parent, ", does not come before it");
    if (!detail::is_finite(node.matrix)) reader.refuse("its matrix is not finite");
    const Matrix given = widen(reader.conversion.matrix(node.matrix));
    const Matrix above = top ? Matrix(1) : reader.globals[node.parent];
    const Matrix local =
        node.space == MatrixSpace::local ? given : reader.inverse_of(above, "its parent's matrix") * given;
    reader.nodes.push_back(reader.scene.add_node(node.name, top ? no_index : reader.nodes[node.parent], local));
    reader.globals.push_back(above * local);
}

std::uint32_t image_of(Scene& scene, TexturePtr& texture) {
    if (!texture) return no_index;
    auto image = std::find_if(scene.images.begin(), scene.images.end(),
                              [&](const Image& each) { return each.texture == texture; });
    if (image == scene.images.end()) image = scene.images.insert(image, {.name = texture->name, .texture = texture});
    texture = nullptr;
    return static_cast<std::uint32_t>(image - scene.images.begin());
}

void add_surface(Scene& scene, const Material& material) {
    Surface surface{material};
    for (std::size_t slot = 0; slot < texture_slots; ++slot) {
        surface.*surface_images[slot] = image_of(scene, surface.material.*detail::material_textures[slot]);
    }
    scene.surfaces.push_back(std::move(surface));
}

template <class T>
CornerValues<T> by_corner(const DefReader& reader, const std::vector<T>& values, std::size_t corners,
                          const char* name) {
    reader.check_list(values, corners, name);
    CornerValues<T> attribute{values, std::vector<std::uint32_t>(values.size())};
    std::iota(attribute.indices.begin(), attribute.indices.end(), 0u);
    return attribute;
}

PolygonMesh polygons_of(const DefReader& reader, const MeshDef& mesh) {
    const std::size_t corners = mesh.corners.size();
    reader.check_list(mesh.points, mesh.points.size(), "points");
    if (mesh.sizes.empty() && corners % 3 != 0) reader.refuse("its ", corners, " corners do not make whole triangles");
    if (std::any_of(mesh.sizes.begin(), mesh.sizes.end(), [](std::uint32_t size) { return size < 3; })) {
        reader.refuse("a polygon has fewer than 3 corners");
    }
    PolygonMesh polygons{.points = {mesh.points, mesh.corners},
                         .sizes = mesh.sizes.empty() ? std::vector<std::uint32_t>(corners / 3, 3) : mesh.sizes,
                         .materials = mesh.materials,
                         .normals = by_corner(reader, mesh.normals, corners, "normals"),
                         .colors = by_corner(reader, mesh.colors, corners, "colors"),
                         .uv_sets = {by_corner(reader, mesh.uvs, corners, "uvs")}};
    for (Vec3& point : polygons.points.values) point = reader.conversion.point(point);
    for (Vec3& normal : polygons.normals.values) normal = reader.conversion.direction(normal);
    for (const std::uint32_t material : mesh.materials)
        reader.check_index(material, reader.def.materials.size(), "material");
    if (mesh.materials.size() == 1) polygons.materials.assign(polygons.sizes.size(), mesh.materials[0]);

    for (const ShapeDef& shape : mesh.shapes) {
        reader.check_index(shape.morph, reader.def.morphs.size(), "morph");
        reader.check_list(shape.offsets, mesh.points.size(), "shape offsets");
        MorphTarget& target = polygons.morph_targets.emplace_back(MorphTarget{.morph = shape.morph});
        for (std::uint32_t point = 0; point < shape.offsets.size(); ++point) {
            if (shape.offsets[point] == Vec3{}) continue;
            target.vertices.push_back(point);
            target.positions.push_back(reader.conversion.point(shape.offsets[point]));
        }
    }
    return polygons;
}

std::vector<PointWeight> weights_of(DefReader& reader, const MeshDef& mesh) {
    const SkinDef& skin = mesh.skin;
    const std::size_t joints = skin.nodes.size();
    if (joints > 0xFFFF) reader.refuse("its skin has more than 65,535 nodes");
    if (skin.weights.size() != mesh.points.size() * joints) {
        reader.refuse("it has ", skin.weights.size(), " weights, not ", mesh.points.size(), " points times ", joints,
                      " nodes");
    }
    reader.check_list(skin.weights, skin.weights.size(), "weights");
    if (!(skin.whole > 0 && std::isfinite(skin.whole))) reader.refuse("its skin's whole must be above 0");

    std::vector<PointWeight> weights;
    std::size_t uneven = 0;
    for (std::uint32_t point = 0; joints > 0 && point < mesh.points.size(); ++point) {
        float sum = 0;
        for (std::size_t joint = 0; joint < joints; ++joint) {
            const float weight = skin.weights[point * joints + joint] / skin.whole;
            if (weight < 0) reader.refuse("point ", point, " has a negative weight");
            if (weight > 0) weights.push_back({point, static_cast<std::uint16_t>(joint), weight});
            sum += weight;
        }
        uneven += std::abs(sum - 1) > 0.01f ? 1 : 0;
    }
    if (uneven > 0) {
        reader.source.warnings.add(concat(reader.subject, ": the weights of ", uneven, " points do not sum to ",
                                          skin.whole, ", and are normalised"));
    }
    return weights;
}

std::vector<SkinJoint> joints_of(const DefReader& reader, const MeshDef& mesh) {
    const SkinDef& skin = mesh.skin;
    reader.check_list(skin.bind_matrices, skin.nodes.size(), "bind matrices");
    if (skin.mesh_bind_matrix && !detail::is_finite(*skin.mesh_bind_matrix))
        reader.refuse("its bind matrix is not finite");
    const Matrix mesh_bind =
        skin.mesh_bind_matrix ? widen(reader.conversion.matrix(*skin.mesh_bind_matrix)) : reader.globals[mesh.node];
    std::vector<SkinJoint> joints;
    for (const std::uint32_t node : skin.nodes) {
        reader.check_index(node, reader.nodes.size(), "node");
        const Matrix bind = skin.bind_matrices.empty()
                                ? reader.globals[node]
                                : widen(reader.conversion.matrix(skin.bind_matrices[joints.size()]));
        joints.push_back({reader.nodes[node], reader.inverse_of(bind, "a bind matrix") * mesh_bind});
    }
    return joints;
}

std::vector<std::uint32_t> counting(std::size_t count) {
    std::vector<std::uint32_t> indices(count);
    std::iota(indices.begin(), indices.end(), 0u);
    return indices;
}

void add_mesh(DefReader& reader, const MeshDef& mesh) {
    reader.subject = "mesh " + quote(mesh.name);
    reader.check_index(mesh.node, reader.nodes.size(), "node");
    PolygonMesh polygons = polygons_of(reader, mesh);
    polygons.weights = weights_of(reader, mesh);
    Scene& scene = reader.scene;
    scene.instances.push_back(
        {.name = mesh.name,
         .node = reader.nodes[mesh.node],
         .geometry = static_cast<std::uint32_t>(scene.geometries.size()),
         .skin = joints_of(reader, mesh),
         .surfaces = mesh.materials.empty() ? std::vector{no_index} : counting(scene.surfaces.size()),
         .morphs = counting(scene.morphs.size())});
    try {
        scene.geometries.push_back(triangulate(polygons));
    } catch (const ImportError& error) {
        reader.refuse(error.what());
    }
    reader.conversion.triangles(scene.geometries.back().indices);
}

}  // namespace

Matrix DefReader::inverse_of(const Matrix& matrix, const char* name) const {
    if (!std::isnormal(glm::determinant(matrix))) refuse(name, " has no inverse");
    return glm::inverse(matrix);
}

Scene from_def(const SceneDef& def, Source& source) {
    const Result<Conversion> conversion = Conversion::between(def.convention, {});
    if (!conversion) throw ImportError(conversion.error().message, conversion.error().code);
    if (def.nodes.empty()) throw ImportError("the scene has no nodes", ErrorCode::invalid_argument);
    source.check_nodes(def.nodes.size());

    DefReader reader{def, source, *conversion};
    reader.scene.morphs = def.morphs;
    for (const NodeDef& node : def.nodes) add_node(reader, node);
    for (const Material& material : def.materials) add_surface(reader.scene, material);
    for (const MeshDef& mesh : def.meshes) add_mesh(reader, mesh);
    for (const ClipDef& clip : def.clips) add_clip(reader, clip);
    return std::move(reader.scene);
}

}  // namespace bunshin::scene
