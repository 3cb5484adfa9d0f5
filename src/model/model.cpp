#include "bunshin/model.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/model_parts.h"
#include "base/text.h"
#include "clips/working_memory.h"
#include "model/model_data.h"

namespace bunshin {
namespace {

template <class Item>
Result<std::uint32_t> find_named(const std::vector<Item>& items, std::string_view kind, std::string_view name,
                                 const std::string& model) {
    for (std::uint32_t index = 0; index < items.size(); ++index) {
        if (items[index].name == name) return index;
    }
    std::vector<std::string_view> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(item.name);
    return detail::unknown_name(kind, name, detail::quote(model), names);
}

template <class... Vectors>
std::size_t bytes_of(const Vectors&... vectors) {
    return (std::span(vectors).size_bytes() + ...);
}

std::size_t mesh_bytes(const Mesh& mesh) {
    std::size_t bytes = bytes_of(mesh.positions, mesh.normals, mesh.tangents, mesh.colors, mesh.indices, mesh.parts,
                                 mesh.entries, mesh.weights, mesh.dual_quaternion);
    for (const std::vector<Vec2>& set : mesh.uv_sets) bytes += bytes_of(set);
    for (const VertexAttribute& attribute : mesh.attributes) bytes += bytes_of(attribute.values);
    for (const MorphTarget& target : mesh.morph_targets) {
        bytes += bytes_of(target.vertices, target.positions, target.normals, target.tangents);
    }
    return bytes;
}

}  // namespace

float MorphTarget::share(float weight) const {
    if (ramp.size() < 2) return ramp.empty() ? weight : ramp[0].y;
    const auto to = std::upper_bound(ramp.begin() + 1, ramp.end() - 1, weight,
                                     [](float value, Vec2 point) { return value < point.x; });
    const Vec2 from = to[-1];
    return to->x > from.x ? from.y + (to->y - from.y) * (weight - from.x) / (to->x - from.x) : to->y;
}

const TexturePtr& Material::map(TextureSlot slot) const {
    return this->*detail::material_textures[static_cast<std::size_t>(slot)];
}

TextureSampling Material::sampling(TextureSlot slot) const {
    return samplings[static_cast<std::size_t>(slot)].value_or(TextureSampling{uv_set, wrap_u, wrap_v, smooth});
}

Model::Model(std::unique_ptr<const detail::ModelData> data) : data_(std::move(data)) {}
Model::~Model() = default;

const std::string& Model::name() const { return data_->name; }
const SpringsDef& Model::springs() const { return data_->springs; }
const Convention& Model::convention() const { return data_->convention; }
const std::string& Model::copyright() const { return data_->copyright; }
const std::string& Model::extras() const { return data_->extras; }
std::span<const Joint> Model::joints() const { return data_->joints; }
std::span<const Mesh> Model::meshes() const { return data_->meshes; }
std::span<const Material> Model::materials() const { return data_->materials; }
std::span<const Morph> Model::morphs() const { return data_->morphs; }
std::span<const Clip> Model::clips() const { return data_->clips; }

Result<std::uint32_t> Model::find_joint(std::string_view name) const {
    return find_named(data_->joints, "joint", name, data_->name);
}
Result<std::uint32_t> Model::find_mesh(std::string_view name) const {
    return find_named(data_->meshes, "mesh", name, data_->name);
}
Result<std::uint32_t> Model::find_material(std::string_view name) const {
    return find_named(data_->materials, "material", name, data_->name);
}
Result<std::uint32_t> Model::find_morph(std::string_view name) const {
    return find_named(data_->morphs, "morph", name, data_->name);
}
Result<std::uint32_t> Model::find_clip(std::string_view name) const {
    return find_named(data_->clips, "clip", name, data_->name);
}

const Face& face_of(const Model& model) { return model.data().face; }

Result<std::uint32_t> find_expression(const Model& model, std::string_view name) {
    const std::vector<Expression>& all = face_of(model).expressions;
    const auto exact = std::ranges::find(all, name, &Expression::name);
    if (exact != all.end()) return static_cast<std::uint32_t>(exact - all.begin());
    for (const auto spelling : {&Expression::name, &Expression::label}) {
        for (std::uint32_t index = 0; index < all.size() && !name.empty(); ++index) {
            if (detail::equal_ignoring_case(all[index].*spelling, name)) return index;
        }
    }
    return find_named(all, "expression", name, model.name());
}

std::uint32_t Model::palette_size() const { return static_cast<std::uint32_t>(data_->binding.rig->palette.size()); }
std::uint32_t Model::palette_stride() const { return data_->binding.rig->palette_stride(); }

std::uint32_t Model::palette_joint(std::uint32_t entry) const {
    return entry < palette_size() ? data_->bone_joints[data_->binding.rig->palette[entry].bone] : no_index;
}

Bounds Model::bounds() const { return data_->rest_bounds; }

Bounds Model::bounds(std::span<const Mat3x4> palette, std::span<const float> morph_weights) const {
    if (palette.size() < palette_size() || data_->entry_bounds.empty()) return data_->rest_bounds;
    return bounds_of(data_->entry_boxes[0], palette.data(), bounds_margin(*data_, morph_weights));
}

std::uint64_t Model::fingerprint() const { return data_->fingerprint; }

ModelMemory Model::memory() const {
    ModelMemory memory;
    for (const Mesh& mesh : data_->meshes) memory.meshes += mesh_bytes(mesh);
    for (const detail::SkinBlocks& blocks : data_->skin_blocks) memory.meshes += blocks.bytes();
    for (const Clip& clip : data_->clips) memory.clips += clip.bytes;
    if (const auto& working = data_->binding.set->working) memory.working = working->used;
    std::vector<const Texture*> textures;
    for (const Material& material : data_->materials) {
        for (const auto slot : detail::material_textures) textures.push_back((material.*slot).get());
    }
    std::sort(textures.begin(), textures.end());
    textures.erase(std::unique(textures.begin(), textures.end()), textures.end());
    for (const Texture* texture : textures) memory.textures += texture != nullptr ? texture->pixels.size() : 0;
    return memory;
}

}  // namespace bunshin
