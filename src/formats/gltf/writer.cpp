// The JSON of a .glb. What goes into the binary chunk is worked out in write/.

#include "formats/gltf/writer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "formats/gltf/write/channels.h"
#include "formats/gltf/write/reshape.h"
#include "formats/gltf/write/vertices.h"

namespace bunshin::gltf {
namespace {

using JsonTree = nlohmann::json;

double unit_range(double number) { return number > 0 ? std::min(number, 1.0) : 0; }

std::size_t code_of(TextureWrap wrap) {
    return wrap == TextureWrap::clamp ? wrap_clamp : wrap == TextureWrap::mirror ? wrap_mirror : wrap_repeat;
}

JsonTree named(const std::string& name) { return name.empty() ? JsonTree::object() : JsonTree{{"name", name}}; }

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

class Writer {
public:
    Writer(const scene::Scene& scene, scene::Warnings& warnings) : scene_(scene), warnings_(warnings) {}

    std::vector<std::byte> write(double tolerance) && {
        root_["asset"] = {{"version", "2.0"}, {"generator", "Bunshin"}};
        add_nodes();
        for (const scene::Surface& surface : scene_.surfaces) add_material(surface);
        for (const scene::Instance& instance : scene_.instances) add_instance(instance);
        const double size = size_of(scene_);
        for (const scene::Take& take : scene_.takes) add_animation(take, make_channels(scene_, take, size, tolerance));
        add_buffer();
        if (!extensions_.empty()) root_["extensionsUsed"] = extensions_;
        return make_glb(root_.dump(-1, ' ', false, JsonTree::error_handler_t::replace), binary_.bytes);
    }

private:
    std::size_t add(const char* list, JsonTree item) {
        root_[list].push_back(std::move(item));
        return root_[list].size() - 1;
    }

    /// The index of an equal item, which is added if there is none.
    std::size_t share(const char* list, JsonTree item) {
        const auto [known, is_new] =
            shared_.try_emplace(list + item.dump(-1, ' ', false, JsonTree::error_handler_t::replace));
        if (is_new) known->second = add(list, std::move(item));
        return known->second;
    }

    void extend(JsonTree& owner, const char* name, JsonTree value) {
        owner["extensions"][name] = std::move(value);
        extensions_.insert(name);
    }

    void add_nodes() {
        root_["scene"] = 0;
        for (const scene::Node& node : scene_.nodes) {
            const scene::Vector &move = node.local.translation, &scale = node.local.scale;
            const scene::Quaternion turn = glm::normalize(node.local.rotation);
            JsonTree item = named(node.name);
            if (move != scene::Vector(0)) item["translation"] = {move.x, move.y, move.z};
            if (turn != scene::Trs().rotation) item["rotation"] = {turn.x, turn.y, turn.z, turn.w};
            if (scale != scene::Vector(1)) item["scale"] = {scale.x, scale.y, scale.z};
            const std::size_t index = add("nodes", std::move(item));
            (node.parent == no_index ? root_["scenes"][0]["nodes"] : root_["nodes"][node.parent]["children"])
                .push_back(index);
        }
    }

    void add_texture(JsonTree& owner, const char* key, std::uint32_t index, const Material& material) {
        if (index == no_index || scene_.images[index].bytes.empty()) return;
        if (!images_.contains(index)) {
            const scene::Image& image = scene_.images[index];
            JsonTree item = named(image.name);
            item["bufferView"] = binary_.add_view(image.bytes, Usage::other);
            item["mimeType"] = image.bytes[0] == std::byte{0xFF} ? "image/jpeg" : "image/png";
            images_[index] = add("images", std::move(item));
        }
        const std::size_t sampler =
            share("samplers", {{"wrapS", code_of(material.wrap_u)},
                               {"wrapT", code_of(material.wrap_v)},
                               {"magFilter", material.smooth ? filter_linear : filter_nearest}});
        owner[key] = {{"index", share("textures", {{"source", images_[index]}, {"sampler", sampler}})},
                      {"texCoord", material.uv_set}};
    }

    void add_glow(JsonTree& item, const Color& glow) {
        const double strength = std::max({1.0f, glow.r, glow.g, glow.b});
        item["emissiveFactor"] = {unit_range(glow.r / strength), unit_range(glow.g / strength),
                                  unit_range(glow.b / strength)};
        if (strength > 1 && std::isfinite(strength)) {
            extend(item, "KHR_materials_emissive_strength", {{"emissiveStrength", strength}});
        }
    }

    void add_material(const scene::Surface& surface) {
        constexpr float dielectric = 0.04f;
        const Material& material = surface.material;
        const Color& color = material.diffuse;
        const float highlight = std::max({material.specular.r, material.specular.g, material.specular.b});
        if (highlight > dielectric || material.ambient != Color{}) {
            warnings_.add("glTF has no ambient or specular colours; highlights keep only their width");
        }
        JsonTree item = named(material.name);
        JsonTree& pbr = item["pbrMetallicRoughness"];
        pbr["baseColorFactor"] = {unit_range(color.r), unit_range(color.g), unit_range(color.b), unit_range(color.a)};
        pbr["metallicFactor"] = 0;
        pbr["roughnessFactor"] = highlight > 0 ? unit_range(std::pow(2 / (material.shininess + 2.0), 0.25)) : 1;
        add_texture(pbr, "baseColorTexture", surface.image, material);
        add_texture(item, "normalTexture", surface.normal_image, material);
        add_texture(item, "emissiveTexture", surface.emissive_image, material);
        add_glow(item, material.emissive);
        if (material.alpha_mode == AlphaMode::blend) item["alphaMode"] = "BLEND";
        if (material.alpha_mode == AlphaMode::mask) {
            item.update({{"alphaMode", "MASK"}, {"alphaCutoff", unit_range(material.alpha_cutoff)}});
        }
        if (material.double_sided) item["doubleSided"] = true;
        if (material.unlit) extend(item, "KHR_materials_unlit", JsonTree::object());
        add("materials", std::move(item));
    }

    const MeshRecord& vertices_of(const scene::Instance& instance) {
        const auto [known, is_new] = vertices_.try_emplace(
            {instance.geometry, instance.skin.empty(), instance.morphs.size(), uv_sets_of(scene_, instance)});
        if (is_new) known->second = write_vertices(scene_, instance, binary_);
        return known->second;
    }

    std::size_t add_mesh(const scene::Instance& instance) {
        const MeshRecord& record = vertices_of(instance);
        const std::vector<MeshPart>& parts = scene_.geometries[instance.geometry].parts;
        // A reader names an instance after its node, where that has a name; without one here, equal meshes are shared.
        JsonTree mesh = named(instance.name == scene_.nodes[instance.node].name ? "" : instance.name);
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
        for (const TargetSlot& slot : target_slots(scene_, instance)) {
            const Morph& morph = scene_.morphs[instance.morphs[slot.morph]];
            mesh["weights"].push_back(slot.share(morph.rest_weight));
            mesh["extras"]["targetNames"].push_back(morph.name);
            if (slot.shape != nullptr && !slot.shape->ramp.empty()) {
                warnings_.add("glTF has no in-between shapes; each becomes a morph target that the clips weight");
            }
        }
        return share("meshes", std::move(mesh));
    }

    /// Accessors are shared where many are alike, as the times of a clip's channels and the skins of its meshes are.
    std::uint32_t share_floats(const std::vector<float>& numbers, std::size_t width, bool with_bounds = false) {
        const auto [known, is_new] = floats_.try_emplace({width, with_bounds, numbers});
        if (is_new) known->second = binary_.add_floats(numbers, width, Usage::other, with_bounds);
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
        const std::vector<float>& dual = scene_.geometries[instance.geometry].dual_quaternion;
        if (std::ranges::any_of(dual, [](float share) { return share != 0; })) {
            warnings_.add("glTF has no dual-quaternion skinning, so mesh " + detail::quote(instance.name) +
                          " is skinned linearly and the pose changes");
        }
        return share("skins", {{"joints", joints}, {"inverseBindMatrices", share_floats(matrices, 16)}});
    }

    void add_instance(const scene::Instance& instance) {
        JsonTree& node = root_["nodes"][instance.node];
        node["mesh"] = add_mesh(instance);
        if (!instance.skin.empty()) node["skin"] = add_skin(instance);
        if (!instance.visible) extend(node, "KHR_node_visibility", {{"visible", false}});
    }

    void add_animation(const scene::Take& take, const std::vector<Channel>& channels) {
        JsonTree animation = named(take.name);
        for (const Channel& channel : channels) {
            const std::size_t width = channel.path == "weights" ? 1 : channel.width();
            JsonTree sampler = {{"input", share_floats(channel.times, 1, true)},
                                {"output", share_floats(channel.values, width)}};
            if (channel.stepped) sampler["interpolation"] = "STEP";
            animation["channels"].push_back({{"sampler", animation["samplers"].size()},
                                             {"target", {{"node", channel.node}, {"path", channel.path}}}});
            animation["samplers"].push_back(std::move(sampler));
        }
        add("animations", std::move(animation));
    }

    void add_buffer() {
        for (const AccessorRecord& accessor : binary_.accessors) add("accessors", describe(accessor));
        for (const ViewRecord& view : binary_.views) {
            JsonTree item = {{"buffer", 0}, {"byteOffset", view.offset}, {"byteLength", view.length}};
            if (view.usage != Usage::other) item["target"] = view.usage;
            add("bufferViews", std::move(item));
        }
        if (!binary_.bytes.empty()) add("buffers", {{"byteLength", binary_.bytes.size()}});
    }

    const scene::Scene& scene_;
    scene::Warnings& warnings_;
    JsonTree root_;
    Binary binary_;
    std::set<std::string> extensions_;
    std::map<std::string, std::size_t> shared_;
    std::map<std::uint32_t, std::size_t> images_;
    std::map<std::tuple<std::uint32_t, bool, std::size_t, std::size_t>, MeshRecord> vertices_;
    std::map<std::tuple<std::size_t, bool, std::vector<float>>, std::uint32_t> floats_;
};

}  // namespace

std::vector<std::byte> write(scene::Scene scene, double tolerance, scene::Warnings& warnings) {
    reshape(scene);
    return Writer(scene, warnings).write(tolerance);
}

}  // namespace bunshin::gltf
