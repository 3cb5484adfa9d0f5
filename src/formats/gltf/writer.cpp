// The JSON of a .glb. What goes into the binary chunk is worked out in write/.

#include "formats/gltf/writer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "formats/gltf/output.h"
#include "formats/gltf/write/channels.h"
#include "formats/gltf/write/reshape.h"
#include "formats/gltf/write/vertices.h"

namespace bunshin::gltf {
namespace {

using JsonTree = nlohmann::json;

JsonTree describe(const AccessorRecord& record) {
    const std::size_t width = record.width;
    JsonTree accessor = {{"componentType", record.component},
                         {"count", record.count},
                         {"type", width == 1    ? "SCALAR"
                                  : width == 16 ? "MAT4"
                                                : detail::concat("VEC", width)}};
    if (record.view != no_index) accessor["bufferView"] = record.view;
    if (!record.min.empty()) accessor.update({{"min", record.min}, {"max", record.max}});
    if (record.sparse_count > 0) {
        accessor["sparse"] = {
            {"count", record.sparse_count},
            {"indices", {{"bufferView", record.sparse_indices}, {"componentType", Component::uint32}}},
            {"values", {{"bufferView", record.sparse_values}}}};
    }
    return accessor;
}

class Writer : Output {
public:
    Writer(const scene::Scene& from, scene::Warnings& report) : Output{from, report} {}

    std::vector<std::byte> write(double tolerance) && {
        add_nodes();
        add_notes();
        write_materials(*this);
        for (const scene::Instance& instance : scene.instances) add_instance(instance);
        const double size = size_of(scene);
        for (const scene::Take& take : scene.takes) add_animation(take, make_channels(scene, take, size, tolerance));
        write_springs(*this);
        warn_of_losses();
        add_buffer();
        if (!extensions.empty()) root["extensionsUsed"] = extensions;
        return make_glb(text_of(root), binary.bytes);
    }

private:
    void add_notes() {
        root["asset"] = {{"version", "2.0"}, {"generator", "Bunshin"}};
        if (!scene.copyright.empty()) root["asset"]["copyright"] = scene.copyright;
        const JsonTree notes = parse_extras(scene.extras);
        if (notes.contains("file")) root["extras"] = notes["file"];
        if (notes.contains("asset")) root["asset"]["extras"] = notes["asset"];
        if (notes.contains("scene")) root["scenes"][0]["extras"] = notes["scene"];
        if (notes.contains("vrm")) warnings.add("a .glb is not a VRM: of its licence, only the copyright line is kept");
    }

    void warn_of_losses() {
        if (!scene.face.expressions.empty() || scene.face.gaze.kind != GazeKind::none)
            warnings.add("a .glb is not a VRM: its expressions and gaze are left out, and their morphs stay");
        if (!scene.roles.empty()) warnings.add("a .glb is not a VRM: the roles of its humanoid are left out");
        std::set<std::uint32_t> used;
        for (const scene::Instance& instance : scene.instances)
            used.insert(instance.visibility_morphs.begin(), instance.visibility_morphs.end());
        for (std::uint32_t morph = 0; morph < scene.morphs.size(); ++morph) {
            if (scene.morphs[morph].visibility && !used.contains(morph))
                warnings.add("keyed visibility that shows and hides no mesh is left out");
        }
    }

    void add_nodes() {
        root["scene"] = 0;
        for (const scene::Node& node : scene.nodes) {
            const scene::Vector &move = node.local.translation, &scale = node.local.scale;
            const scene::Quaternion turn = glm::normalize(node.local.rotation);
            JsonTree item = named(node.name);
            if (move != scene::Vector(0)) item["translation"] = {move.x, move.y, move.z};
            if (turn != scene::Trs().rotation) item["rotation"] = {turn.x, turn.y, turn.z, turn.w};
            if (scale != scene::Vector(1)) item["scale"] = {scale.x, scale.y, scale.z};
            add_extras(item, node.extras);
            const std::size_t index = add("nodes", std::move(item));
            (node.parent == no_index ? root["scenes"][0]["nodes"] : root["nodes"][node.parent]["children"])
                .push_back(index);
        }
    }

    const MeshRecord& vertices_of(const scene::Instance& instance) {
        const auto [known, is_new] = vertices_.try_emplace(
            {instance.geometry, instance.skin.empty(), instance.morphs.size(), uv_sets_of(scene, instance)});
        if (is_new) known->second = write_vertices(scene, instance, binary, warnings);
        return known->second;
    }

    std::size_t add_mesh(const scene::Instance& instance) {
        const MeshRecord& record = vertices_of(instance);
        const std::vector<MeshPart>& parts = scene.geometries[instance.geometry].parts;
        // A reader names an instance after its node, where that has a name; without one here, equal meshes are shared.
        JsonTree mesh = named(instance.name == scene.nodes[instance.node].name ? "" : instance.name);
        for (std::size_t part = 0; part < parts.size(); ++part) {
            if (record.indices[part] == no_index) continue;
            JsonTree primitive = {{"attributes", record.attributes}, {"indices", record.indices[part]}};
            const std::uint32_t slot = parts[part].material;
            if (slot < instance.surfaces.size() && instance.surfaces[slot] != no_index) {
                primitive["material"] = instance.surfaces[slot];
            }
            if (!record.targets.empty()) primitive["targets"] = record.targets;
            mesh["primitives"].push_back(std::move(primitive));
        }
        add_extras(mesh, instance.extras);
        JsonTree& names_owner = mesh.value("extras", JsonTree::object()).is_object() ? mesh : mesh["primitives"][0];
        if (!instance.morphs.empty()) names_owner["extras"]["targetNames"] = JsonTree::array();
        for (const TargetSlot& slot : target_slots(scene, instance)) {
            const Morph& morph = scene.morphs[instance.morphs[slot.morph]];
            mesh["weights"].push_back(slot.share(morph.rest_weight));
            names_owner["extras"]["targetNames"].push_back(morph.name);
            if (slot.shape != nullptr && !slot.shape->ramp.empty()) {
                warnings.add("glTF has no in-between shapes; each becomes a morph target that the clips weight");
            }
        }
        return share("meshes", std::move(mesh));
    }

    /// Accessors are shared where many are alike, as the times of a clip's channels and the skins of its meshes are.
    std::uint32_t share_floats(const std::vector<float>& numbers, std::size_t width, bool with_bounds = false) {
        const auto [known, is_new] = floats_.try_emplace({width, with_bounds, numbers});
        if (is_new) known->second = binary.add_floats(numbers, width, Usage::other, with_bounds);
        return known->second;
    }

    std::size_t add_skin(const scene::Instance& instance) {
        std::vector<std::uint32_t> joints;
        std::vector<float> matrices;
        for (const scene::SkinJoint& joint : instance.skin) {
            joints.push_back(joint.node);
            for (int column = 0; column < 4; ++column) {
                for (int row = 0; row < 3; ++row)
                    matrices.push_back(static_cast<float>(joint.inverse_bind[column][row]));
                matrices.push_back(column == 3 ? 1 : 0);
            }
        }
        const std::vector<float>& dual = scene.geometries[instance.geometry].dual_quaternion;
        if (std::ranges::any_of(dual, [](float share) { return share != 0; })) {
            warnings.add("glTF has no dual-quaternion skinning, so mesh " + detail::quote(instance.name) +
                         " is skinned linearly and the pose changes");
        }
        return share("skins", {{"joints", joints}, {"inverseBindMatrices", share_floats(matrices, 16)}});
    }

    void add_instance(const scene::Instance& instance) {
        JsonTree& node = root["nodes"][instance.node];
        node["mesh"] = add_mesh(instance);
        if (!instance.skin.empty()) node["skin"] = add_skin(instance);
        if (!instance.visible || !instance.visibility_morphs.empty())
            extend(node, "KHR_node_visibility", {{"visible", instance.visible}});
    }

    void add_animation(const scene::Take& take, const std::vector<Channel>& channels) {
        JsonTree animation = named(take.name);
        for (const Channel& channel : channels) {
            const std::size_t width = channel.path == "weights" ? 1 : channel.width();
            const bool shows = channel.path == visibility_path;
            JsonTree sampler = {
                {"input", share_floats(channel.times, 1, true)},
                {"output", shows ? binary.add_flags(channel.values) : share_floats(channel.values, width)}};
            if (channel.stepped) sampler["interpolation"] = "STEP";
            JsonTree target = {{"node", channel.node}, {"path", channel.path}};
            if (shows) {
                target = {{"path", "pointer"}};
                extend(target, "KHR_animation_pointer",
                       {{"pointer", detail::concat("/nodes/", channel.node, '/', channel.path)}});
            }
            animation["channels"].push_back({{"sampler", animation["samplers"].size()}, {"target", std::move(target)}});
            animation["samplers"].push_back(std::move(sampler));
        }
        add_extras(animation, take.extras);
        add("animations", std::move(animation));
    }

    void add_buffer() {
        for (const AccessorRecord& accessor : binary.accessors) add("accessors", describe(accessor));
        for (const ViewRecord& view : binary.views) {
            JsonTree item = {{"buffer", 0}, {"byteOffset", view.offset}, {"byteLength", view.length}};
            if (view.usage != Usage::other) item["target"] = view.usage;
            add("bufferViews", std::move(item));
        }
        if (!binary.bytes.empty()) add("buffers", {{"byteLength", binary.bytes.size()}});
    }

    std::map<std::tuple<std::uint32_t, bool, std::size_t, std::size_t>, MeshRecord> vertices_;
    std::map<std::tuple<std::size_t, bool, std::vector<float>>, std::uint32_t> floats_;
};

}  // namespace

std::vector<std::byte> write(scene::Scene scene, double tolerance, scene::Warnings& warnings) {
    reshape(scene);
    return Writer(scene, warnings).write(tolerance);
}

}  // namespace bunshin::gltf
