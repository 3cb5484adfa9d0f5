#include "formats/fbx/meshes.h"

#include <algorithm>
#include <map>

#include "formats/fbx/materials.h"
#include "formats/fbx/polygons.h"
#include "formats/fbx/skins.h"

namespace bunshin::fbx {
namespace {

/// Indices into the materials and the textures that are connected to a Model; -1 for none.
struct Slot {
    std::int32_t material = 0, texture = -1;
    bool operator<(const Slot& other) const {
        return std::tie(material, texture) < std::tie(other.material, other.texture);
    }
};

/// What all instances of a mesh have in common.
struct SharedMesh {
    std::uint32_t geometry = no_index;  ///< None if it has no triangles.
    std::vector<Slot> slots;
    std::int32_t normal_texture = -1, emissive_texture = -1, transparency_texture = -1;
    std::vector<std::string_view> uv_names;
    std::vector<scene::SkinJoint> skin;
    std::vector<std::uint32_t> morphs;
    std::string extras;
};

void read_slots(Record record, scene::PolygonMesh& mesh, SharedMesh& shared) {
    const std::size_t count = mesh.sizes.size();
    const std::vector<std::int32_t> materials = read_per_polygon(record["LayerElementMaterial"], "Materials", count);
    const std::vector<std::int32_t> textures = read_per_polygon(record["LayerElementTexture"], "TextureId", count);
    std::map<Slot, std::uint32_t> numbers;
    mesh.materials.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Slot slot{materials.empty() ? 0 : materials[i], textures.empty() ? -1 : textures[i]};
        const auto [entry, added] = numbers.try_emplace(slot, static_cast<std::uint32_t>(shared.slots.size()));
        if (added) shared.slots.push_back(slot);
        mesh.materials.push_back(entry->second);
    }
    const auto whole_mesh_texture = [&](std::string_view element) {
        const std::vector<std::int32_t> first = read_per_polygon(record[element], "TextureId", 1);
        return first.empty() ? -1 : first.front();
    };
    shared.normal_texture = whole_mesh_texture("LayerElementNormalMapTextures");
    shared.emissive_texture = whole_mesh_texture("LayerElementEmissive_Textures");
    shared.transparency_texture = whole_mesh_texture("LayerElementTransparentTextures");
}

/// Weights are padded to the most that any point has, and offsets are repeated for each vertex that a point becomes.
void charge_deformers(const scene::PolygonMesh& mesh, scene::Source& source) {
    std::vector<std::uint32_t> counts(mesh.points.values.size());
    std::size_t influences = 0;
    for (const scene::PointWeight& weight : mesh.weights)
        influences = std::max<std::size_t>(influences, ++counts[weight.point]);
    source.expand(mesh.points.indices.size(), influences * (sizeof(float) + sizeof(std::uint16_t)));
    if (mesh.morph_targets.empty()) return;

    // Corners that share a point mostly share a vertex too, so only those beyond the usual number count.
    constexpr std::uint32_t usual_corners = 8;
    std::fill(counts.begin(), counts.end(), 0);
    for (const std::uint32_t point : mesh.points.indices) ++counts[point];
    for (const MorphTarget& target : mesh.morph_targets) {
        std::size_t offsets = 0;
        for (const std::uint32_t point : target.vertices)
            offsets += 1 + counts[point] - std::min(counts[point], usual_corners);
        source.expand(offsets, sizeof(std::uint32_t) + 2 * sizeof(Vec3));
    }
}

const Object* pick(const std::vector<const Object*>& objects, std::int32_t index) {
    return index >= 0 && index < std::ssize(objects) ? objects[static_cast<std::size_t>(index)] : nullptr;
}

class MeshReader {
public:
    MeshReader(File& file, const Hierarchy& hierarchy, Shapes& shapes, scene::Scene& scene)
        : file_(file), hierarchy_(hierarchy), shapes_(shapes), scene_(scene), materials_(file, scene) {}

    /// `owner` is the Geometry, or in 6100 the Model itself.
    void add_instance(const Object& model, const Object& owner) {
        const auto [entry, added] = meshes_.try_emplace(&owner);
        if (added) entry->second = read_mesh(owner);
        const SharedMesh& mesh = entry->second;
        if (mesh.geometry == no_index) return;

        file_.source.expand(1 + mesh.skin.size() + mesh.slots.size() + mesh.morphs.size() + model.children.size(),
                            sizeof(scene::SkinJoint));
        scene::Instance instance{.name = model.name(), .node = hierarchy_.node_of(model), .geometry = mesh.geometry};
        instance.offset = geometric_transform(file_.objects.properties(model), file_.settings.metres);
        instance.visible = hierarchy_.is_visible(model);
        instance.morphs = mesh.morphs;
        file_.source.expand(mesh.extras.size());
        instance.extras = mesh.extras;
        instance.skin = mesh.skin;
        for (scene::SkinJoint& joint : instance.skin) joint.inverse_bind *= instance.offset;

        const std::vector<const Object*> materials = model.children_of(Kind::material);
        const std::vector<const Object*> textures = model.children_of(Kind::texture);
        for (const Slot& slot : mesh.slots) {
            const Object* const material = pick(materials, slot.material);
            const Look look{material ? material : pick(materials, 0), pick(textures, slot.texture),
                            pick(textures, mesh.normal_texture), pick(textures, mesh.emissive_texture),
                            pick(textures, mesh.transparency_texture)};
            instance.surfaces.push_back(materials_.surface_for(look, mesh.uv_names));
        }
        scene_.instances.push_back(std::move(instance));
    }

private:
    SharedMesh read_mesh(const Object& owner) {
        SharedMesh shared;
        scene::PolygonMesh mesh = read_polygons(owner.record, file_.settings, shared.uv_names);
        const auto is_face = [](std::uint32_t corners) { return corners >= 3; };
        if (!std::all_of(mesh.sizes.begin(), mesh.sizes.end(), is_face)) {
            owner.record.warn("has faces of under 3 corners, which are left out");
        }
        if (std::none_of(mesh.sizes.begin(), mesh.sizes.end(), is_face)) return shared;

        if (owner.kind == Kind::mesh) shared.extras = file_.objects.properties(owner).user_properties();
        read_slots(owner.record, mesh, shared);
        shared.skin = read_skin(file_, hierarchy_, owner, mesh);
        shared.morphs = shapes_.read(owner, mesh);
        charge_deformers(mesh, file_.source);
        shared.geometry = static_cast<std::uint32_t>(scene_.geometries.size());
        scene_.geometries.push_back(scene::triangulate(mesh));
        return shared;
    }

    File& file_;
    const Hierarchy& hierarchy_;
    Shapes& shapes_;
    scene::Scene& scene_;
    Materials materials_;
    std::map<const Object*, SharedMesh> meshes_;
};

}  // namespace

void read_meshes(File& file, const Hierarchy& hierarchy, Shapes& shapes, scene::Scene& scene) {
    MeshReader reader(file, hierarchy, shapes, scene);
    for (const Object* model : hierarchy.models()) {
        if (model->record["Vertices"]) reader.add_instance(*model, *model);
        for (const Object* mesh : model->children_of(Kind::mesh)) reader.add_instance(*model, *mesh);
    }
}

}  // namespace bunshin::fbx
