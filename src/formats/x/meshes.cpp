#include "formats/x/meshes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/text.h"
#include "formats/x/materials.h"
#include "formats/x/names.h"
#include "formats/x/space.h"
#include "formats/x/values.h"
#include "formats/x/vertex_data.h"
#include "scene/polygons.h"

namespace bunshin::x {
namespace {

using detail::concat;

struct Faces {
    std::vector<std::uint32_t> sizes, indices;
};

class MeshReader {
public:
    MeshReader(const Document& document, const Hierarchy& hierarchy, MaterialReader& materials, const Record& record)
        : document_(document), hierarchy_(hierarchy), materials_(materials), record_(record) {}

    /// Adds the geometry to the scene and returns an instance of it that has no node yet; nothing if it has no faces.
    std::optional<scene::Instance> read(scene::Scene& scene) {
        read_shape();
        if (mesh_.sizes.empty()) {
            document_.warn(record_, "has no faces; it is left out");
            return std::nullopt;
        }
        for (const Record* child : record_.children) read_part(*child);
        add_vertex_data();
        check_weight_sums();
        if (instance_.surfaces.empty()) instance_.surfaces.push_back(no_index);
        instance_.name = read_name(record_.name);
        instance_.geometry = static_cast<std::uint32_t>(scene.geometries.size());
        scene.geometries.push_back(scene::triangulate(mesh_));
        return std::move(instance_);
    }

private:
    std::size_t vertex_count() const { return mesh_.points.values.size(); }

    /// The file's faces are clockwise; each is reversed about its first corner.
    Faces read_faces(const Record& record, Values& values, std::string_view element, std::size_t elements) const {
        Faces faces;
        faces.sizes.resize(values.count("faces", 1));
        faces.indices.reserve(values.left() - faces.sizes.size());
        for (std::size_t face = 0; face < faces.sizes.size(); ++face) {
            const std::uint32_t size = faces.sizes[face] = values.count("corners in a face", 1);
            if (size < 3) document_.fail(record, concat("has ", size, " corners in face ", face, "; a face needs 3"));
            for (std::uint32_t i = 0; i < size; ++i) faces.indices.push_back(values.index(element, elements));
            std::reverse(faces.indices.end() - (size - 1), faces.indices.end());
        }
        return faces;
    }

    void read_shape() {
        Values values(document_, record_);
        mesh_.points.values.resize(values.count("vertices", 3));
        for (Vec3& point : mesh_.points.values) point = scene::narrow(values.point());
        Faces faces = read_faces(record_, values, "vertex", vertex_count());
        values.finish();
        mesh_.sizes = std::move(faces.sizes);
        mesh_.points.indices = std::move(faces.indices);
    }

    void read_part(const Record& child) {
        const Record* part = &child;
        if (child.kind == Kind::reference) {
            for (const Kind kind : {Kind::normals, Kind::texture_coords, Kind::vertex_colors, Kind::material_list,
                                    Kind::decl_data, Kind::fvf_data, Kind::skin_weights}) {
                if (const Record* found = document_.resolve(child, kind)) part = found;
            }
            document_.source().expand(part->numbers.size() + part->children.size(), sizeof(double));
        }
        switch (part->kind) {
            case Kind::normals:
                return read_normals(*part);
            case Kind::texture_coords:
                return read_texture_coords(*part);
            case Kind::vertex_colors:
                return read_colors(*part);
            case Kind::material_list:
                return read_material_list(*part);
            case Kind::decl_data:
                return read_decl_data(document_, *part, vertex_count(), vertex_data_);
            case Kind::fvf_data:
                return read_fvf_data(document_, *part, vertex_count(), vertex_data_);
            case Kind::skin_weights:
                return read_skin_weights(*part);
            default:
                return document_.leave_out(*part);
        }
    }

    void read_normals(const Record& record) {
        Values values(document_, record);
        std::vector<Vec3> normals(values.count("normals", 3));
        for (Vec3& normal : normals) normal = normalize(scene::narrow(mirror(values.triple())));
        Faces faces = values.left() > 0 ? read_faces(record, values, "normal", normals.size()) : Faces{};
        values.finish();
        if (faces.sizes == mesh_.sizes) {
            mesh_.normals = {std::move(normals), std::move(faces.indices)};
        } else if (faces.sizes.empty() && normals.size() == vertex_count()) {
            vertex_data_.normals = std::move(normals);
        } else {
            document_.warn(record, "has other faces than its mesh; it is left out");
        }
    }

    void read_texture_coords(const Record& record) {
        Values values(document_, record);
        std::vector<Vec2> uvs(values.count("texture coordinates", 2));
        if (uvs.empty()) return;
        if (uvs.size() != vertex_count()) {
            document_.fail(record,
                           concat("has ", uvs.size(), " texture coordinates for ", vertex_count(), " vertices"));
        }
        for (Vec2& uv : uvs) uv = {static_cast<float>(values.number()), static_cast<float>(values.number())};
        values.finish();
        add_uv_set(std::move(uvs));
    }

    void add_uv_set(std::vector<Vec2> uvs) {
        document_.source().expand(mesh_.points.indices.size(), sizeof(std::uint32_t));
        mesh_.uv_sets.push_back({std::move(uvs), mesh_.points.indices});
    }

    void read_colors(const Record& record) {
        Values values(document_, record);
        const std::uint32_t count = values.count("colours", 5);
        if (count > 0) vertex_data_.colors.resize(vertex_count());
        for (std::uint32_t i = 0; i < count; ++i) {
            const std::uint32_t vertex = values.index("vertex", vertex_count());
            vertex_data_.colors[vertex] = values.color(true);
        }
        values.finish();
    }

    void read_material_list(const Record& record) {
        instance_.surfaces.clear();
        for (const Record* child : record.children) {
            if (const Record* material = document_.resolve(*child, Kind::material)) {
                instance_.surfaces.push_back(materials_.surface(*material));
            } else {
                document_.leave_out(*child);
                if (child->kind == Kind::reference) instance_.surfaces.push_back(no_index);
            }
        }
        Values values(document_, record);
        const auto present = static_cast<std::uint32_t>(instance_.surfaces.size());
        const std::uint32_t declared = std::max({values.dword(), present, 1u});
        mesh_.materials.resize(values.count("material indices", 1));
        for (std::uint32_t& material : mesh_.materials)
            material = std::min(values.index("material", declared), present);
        values.finish();
        if (mesh_.materials.size() > mesh_.sizes.size()) {
            document_.warn(record, "has more indices than its mesh has faces; the rest are ignored");
        }
        // A short list's last index goes for the faces that remain.
        const std::uint32_t last = mesh_.materials.empty() ? 0 : mesh_.materials.back();
        document_.source().expand(mesh_.sizes.size(), sizeof(last));
        mesh_.materials.resize(mesh_.sizes.size(), last);
        if (std::find(mesh_.materials.begin(), mesh_.materials.end(), present) != mesh_.materials.end()) {
            document_.warn(record, "uses materials that it does not list; their faces get a plain one");
            instance_.surfaces.push_back(no_index);
        }
    }

    void read_skin_weights(const Record& record) {
        Values values(document_, record);
        const std::string_view bone = values.string();
        const auto joint = static_cast<std::uint16_t>(instance_.skin.size());
        std::vector<scene::PointWeight> weights(values.count("weights", 2));
        for (scene::PointWeight& each : weights) each = {values.index("vertex", vertex_count()), joint, 0};
        for (scene::PointWeight& each : weights) each.weight = static_cast<float>(values.number());
        const scene::Matrix offset = values.matrix();
        values.finish();

        if (std::any_of(weights.begin(), weights.end(), [](const auto& each) { return each.weight < 0; })) {
            document_.warn(record, "has negative weights; they are left out");
        }
        std::erase_if(weights, [](const scene::PointWeight& each) { return each.weight <= 0; });
        if (weights.empty()) return;
        const Frame* frame = hierarchy_.find(bone);
        if (!frame) {
            document_.warn(record,
                           concat("is for ", detail::quote(read_name(bone)), ", which is no frame; it is left out"));
            return;
        }
        if (joint == std::numeric_limits<std::uint16_t>::max()) document_.fail(record_, "has over 65535 bones");
        instance_.skin.push_back({frame->node, offset});
        mesh_.weights.insert(mesh_.weights.end(), weights.begin(), weights.end());
    }

    void check_weight_sums() const {
        if (mesh_.weights.empty()) return;
        std::vector<float> sums(vertex_count());
        for (const scene::PointWeight& each : mesh_.weights) sums[each.point] += each.weight;
        const auto is_off = [&](std::uint32_t point) { return sums[point] > 0 && std::abs(sums[point] - 1) > 0.01f; };
        const auto is_loose = [&](std::uint32_t point) { return sums[point] == 0; };
        const std::vector<std::uint32_t>& used = mesh_.points.indices;
        if (std::any_of(used.begin(), used.end(), is_off)) {
            document_.warn(record_, "has vertices whose weights do not sum to 1; they are scaled to do so");
        }
        if (std::any_of(used.begin(), used.end(), is_loose)) {
            document_.warn(record_, "has vertices without weights; they follow the mesh's frame");
        }
    }

    void add_vertex_data() {
        VertexData& data = vertex_data_;
        const std::vector<std::uint32_t>& corners = mesh_.points.indices;
        if (mesh_.normals.indices.empty() && !data.normals.empty()) mesh_.normals = {std::move(data.normals), corners};
        if (!data.colors.empty()) mesh_.colors = {std::move(data.colors), corners};
        for (auto& set : data.further_colors) {
            document_.source().expand(corners.size(), sizeof(std::uint32_t) + sizeof(Color));
            mesh_.further_colors.push_back({std::move(set.second), corners});
        }
        // MeshTextureCoords is set 0, so a buffer that repeats that set adds nothing.
        if (!mesh_.uv_sets.empty() && data.uv_sets.contains(0) && data.uv_sets[0] == mesh_.uv_sets[0].values) {
            data.uv_sets.erase(0);
        }
        for (auto& [set, uvs] : data.uv_sets) add_uv_set(std::move(uvs));
        if (data.tangents.empty() || mesh_.normals.indices.empty()) return;

        mesh_.tangents = {std::vector<Vec4>(vertex_count()), corners};
        for (std::size_t corner = 0; corner < corners.size(); ++corner) {
            const std::uint32_t vertex = corners[corner];
            const Vec3 tangent = data.tangents[vertex], normal = mesh_.normals.values[mesh_.normals.indices[corner]];
            // Without a binormal, shaders take normal x tangent in the file's axes, which the mirror turns round.
            const bool agrees = !data.binormals.empty() && dot(cross(normal, tangent), data.binormals[vertex]) >= 0;
            mesh_.tangents.values[vertex] = {tangent.x, tangent.y, tangent.z, agrees ? 1.0f : -1.0f};
        }
    }

    const Document& document_;
    const Hierarchy& hierarchy_;
    MaterialReader& materials_;
    const Record& record_;
    scene::PolygonMesh mesh_;
    VertexData vertex_data_;
    scene::Instance instance_;
};

}  // namespace

void read_meshes(const Document& document, const Hierarchy& hierarchy, scene::Scene& scene) {
    MaterialReader materials(document, scene);
    std::unordered_map<const Record*, std::optional<scene::Instance>> prototypes;
    for (const PlacedMesh& placed : hierarchy.meshes) {
        const auto [entry, added] = prototypes.try_emplace(placed.mesh);
        std::optional<scene::Instance>& prototype = entry->second;
        if (added) prototype = MeshReader(document, hierarchy, materials, *placed.mesh).read(scene);
        if (!prototype) continue;
        document.source().expand(prototype->skin.size() * sizeof(scene::SkinJoint) + prototype->name.size() +
                                 prototype->surfaces.size() * sizeof(std::uint32_t));
        scene::Instance& instance = scene.instances.emplace_back(*prototype);
        instance.node = placed.node;
        if (placed.mesh->name.empty()) instance.name = scene.nodes[placed.node].name;
    }
}

}  // namespace bunshin::x
