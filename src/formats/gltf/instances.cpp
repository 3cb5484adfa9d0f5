#include "formats/gltf/instances.h"

#include <map>
#include <set>

#include "base/text.h"
#include "formats/gltf/meshes.h"
#include "formats/gltf/transforms.h"

namespace bunshin::gltf {
namespace {

using detail::concat;

class InstanceReader {
public:
    InstanceReader(Document& document, std::span<const UvChange> transforms, std::span<NodeLink> links,
                   scene::Scene& scene)
        : document_(document), transforms_(transforms), links_(links), scene_(scene) {}

    void add(const Value& node, NodeLink& link) {
        const std::uint32_t index = node["mesh"].index(document_.root["meshes"].size());
        const Value json = document_.root["meshes"].at(index);
        if (!meshes_.contains(index)) meshes_[index] = add_geometry(json);
        const KnownMesh& mesh = meshes_[index];

        scene::Instance instance{.name = node["name"].text(json["name"].text("")),
                                 .node = link.node,
                                 .geometry = mesh.geometry,
                                 .visible = link.visible,
                                 .surfaces = mesh.surfaces,
                                 .extras = mesh.extras};
        add_morphs(node, json, mesh, link, instance);
        if (mesh.geometry == no_index) return;
        if (node["skin"] && mesh.joints_needed > 0) instance.skin = read_skin(node["skin"], mesh.joints_needed);
        if (!instance.skin.empty() && mesh.unweighted > 0) {
            document_.source.warnings.add(
                concat("mesh ", detail::quote(instance.name), ": ", mesh.unweighted,
                       " vertices have no skin weight; each now follows a joint of the skin"));
        }
        const std::size_t bytes = sizeof instance + instance.name.size() + instance.extras.size() +
                                  instance.skin.size() * sizeof(scene::SkinJoint) +
                                  (instance.surfaces.size() + instance.morphs.size()) * sizeof(std::uint32_t);
        const std::vector<scene::Matrix> offsets =
            read_offsets(node.extension("EXT_mesh_gpu_instancing")["attributes"]);
        document_.source.expand(offsets.size(), bytes);
        for (const scene::Matrix& offset : offsets) {
            instance.offset = offset;
            scene_.instances.push_back(instance);
        }
    }

private:
    struct KnownMesh {
        std::uint32_t geometry = no_index;
        std::vector<std::uint32_t> surfaces;
        std::size_t joints_needed = 0, targets = 0, unweighted = 0;
        std::string extras;
        std::vector<Value> names;  // of its morph targets
    };

    /// Exporters put them on the mesh, or on its primitives.
    static std::vector<Value> target_names(const Value& mesh) {
        std::vector<Value> owners = mesh["primitives"].items();
        owners.insert(owners.begin(), mesh);
        for (const Value& owner : owners) {
            const Value extras = owner["extras"];
            if (extras.is_object() && extras["targetNames"].is_array() && extras["targetNames"].size() > 0)
                return extras["targetNames"].items();
        }
        return {};
    }

    KnownMesh add_geometry(const Value& json) {
        MeshData data = read_mesh(json, transforms_, document_);
        KnownMesh mesh{no_index,        std::move(data.surfaces),           data.joints_needed, count_targets(json),
                       data.unweighted, json["extras"].dump("targetNames"), target_names(json)};
        if (data.geometry.indices.empty()) return mesh;
        mesh.geometry = static_cast<std::uint32_t>(scene_.geometries.size());
        scene_.geometries.push_back(std::move(data.geometry));
        return mesh;
    }

    /// Weights belong to the node, so each node that shows a mesh has morphs of its own.
    void add_morphs(const Value& node, const Value& mesh, const KnownMesh& known, NodeLink& link,
                    scene::Instance& instance) {
        const Value weights = node["weights"] ? node["weights"] : mesh["weights"];
        const std::vector<Value>& names = known.names;
        const std::size_t count = known.targets;
        link.first_morph = static_cast<std::uint32_t>(scene_.morphs.size());
        link.morph_count = static_cast<std::uint32_t>(count);
        for (std::size_t target = 0; target < count; ++target) {
            const bool has_name = target < names.size() && names[target].is_text();
            Morph morph{has_name ? names[target].text() : concat(instance.name, '.', target),
                        target < weights.size() ? static_cast<float>(weights.at(target).number()) : 0};
            document_.source.expand(sizeof morph + morph.name.size());
            instance.morphs.push_back(static_cast<std::uint32_t>(scene_.morphs.size()));
            scene_.morphs.push_back(std::move(morph));
        }
    }

    std::vector<scene::SkinJoint> read_skin(const Value& reference, std::size_t joints_needed) {
        const Value skin = document_.root["skins"].item(reference), joints = skin["joints"];
        if (joints.size() < joints_needed) {
            reference.fail(concat("has ", joints.size(), " joints, and the mesh uses joint ", joints_needed - 1));
        }
        const Value matrices = skin["inverseBindMatrices"];
        const ArrayPtr binds = matrices ? document_.accessors.array(matrices, 16) : nullptr;
        if (binds && binds->size() < joints.size()) {
            matrices.fail(concat("has ", binds->size(), " matrices for ", joints.size(), " joints"));
        }
        std::vector<scene::SkinJoint> result;
        result.reserve(joints.size());
        for (std::size_t joint = 0; joint < joints.size(); ++joint) {
            result.push_back({links_[joints.at(joint).index(links_.size())].node,
                              binds ? affine_matrix((*binds)[joint]) : scene::Matrix(1)});
        }
        return result;
    }

    /// The places of a node's copies of its mesh: one, unless it has EXT_mesh_gpu_instancing.
    std::vector<scene::Matrix> read_offsets(const Value& attributes) {
        std::size_t count = 0;
        const auto read = [&](std::string_view name, std::size_t width) -> ArrayPtr {
            if (!attributes[name]) return nullptr;
            ArrayPtr array = document_.accessors.array(attributes[name], width);
            if (array->size() == 0 || (count != 0 && array->size() != count)) attributes.fail("differ in length");
            count = array->size();
            return array;
        };
        const ArrayPtr translations = read("TRANSLATION", 3), rotations = read("ROTATION", 4),
                       scales = read("SCALE", 3);
        if (count == 0) return {scene::Matrix(1)};
        document_.source.check_nodes(scene_.instances.size() + count);
        constexpr float no_turn[] = {0, 0, 0, 1}, ones[] = {1, 1, 1};
        std::vector<scene::Matrix> offsets;
        offsets.reserve(count);
        for (std::size_t copy = 0; copy < count; ++copy) {
            offsets.push_back(
                scene::to_matrix(make_trs(translations ? (*translations)[copy] : no_turn,
                                          rotations ? (*rotations)[copy] : no_turn, scales ? (*scales)[copy] : ones)));
        }
        return offsets;
    }

    Document& document_;
    std::span<const UvChange> transforms_;
    std::span<NodeLink> links_;
    scene::Scene& scene_;
    std::map<std::uint32_t, KnownMesh> meshes_;
};

}  // namespace

void read_instances(Document& document, std::span<const UvChange> transforms, std::span<NodeLink> links,
                    scene::Scene& scene) {
    std::set<std::size_t> seen;
    std::vector<Value> meshes;
    for (std::size_t index = 0; index < links.size(); ++index) {
        const Value mesh = document.root["nodes"].at(index)["mesh"];
        if (mesh && links[index].in_scene && seen.insert(mesh.whole()).second)
            meshes.push_back(document.root["meshes"].item(mesh));
    }
    check_mesh_sizes(meshes, document);

    InstanceReader reader(document, transforms, links, scene);
    for (std::size_t index = 0; index < links.size(); ++index) {
        const Value node = document.root["nodes"].at(index);
        if (!node["mesh"]) continue;
        if (links[index].in_scene) {
            reader.add(node, links[index]);
        } else {
            document.source.warnings.add("meshes outside the default scene are left out");
        }
    }
    document.accessors.forget();
}

}  // namespace bunshin::gltf
