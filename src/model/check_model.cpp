#include "model/check_model.h"

#include <algorithm>

#include "base/finite.h"
#include "base/model_parts.h"
#include "base/text.h"
#include "model/check_character.h"

namespace bunshin::detail {
namespace {

/// What is wrong, or null.
using Fault = const char*;

template <class T>
bool all_below(const std::vector<T>& indices, std::size_t count) {
    return std::all_of(indices.begin(), indices.end(), [count](T index) { return index < count; });
}

template <class T>
bool fits(const std::vector<T>& values, std::size_t count) {
    return values.size() == count && all_finite(values);
}

template <class T>
bool empty_or_fits(const std::vector<T>& values, std::size_t count) {
    return values.empty() || fits(values, count);
}

Fault fault_in(const MorphTarget& target, std::size_t vertex_count, std::size_t morph_count) {
    const std::size_t count = target.vertices.size();
    if (target.morph >= morph_count || !all_below(target.vertices, vertex_count))
        return "a morph target's index is out of range";
    if (!fits(target.positions, count) || !empty_or_fits(target.normals, count) ||
        !empty_or_fits(target.tangents, count)) {
        return "a morph target's offsets are missing or not finite";
    }
    const bool rising =
        std::is_sorted(target.ramp.begin(), target.ramp.end(), [](Vec2 a, Vec2 b) { return a.x < b.x; });
    return all_finite(target.ramp) && rising ? nullptr : "a morph target's ramp does not rise";
}

Fault fault_in(const Mesh& mesh, const ModelData& model, const Skeleton& skeleton) {
    const std::size_t count = mesh.positions.size();
    if (mesh.joint >= model.joints.size()) return "its joint does not exist";
    if (!all_finite(mesh.positions) || !fits(mesh.normals, count) || !empty_or_fits(mesh.tangents, count) ||
        !empty_or_fits(mesh.colors, count) || !empty_or_fits(mesh.dual_quaternion, count) ||
        !std::all_of(mesh.uv_sets.begin(), mesh.uv_sets.end(), [count](const auto& set) { return fits(set, count); })) {
        return "its vertex attributes are missing or not finite";
    }
    if (mesh.indices.size() % 3 != 0 || !all_below(mesh.indices, count)) return "its triangles are damaged";
    for (const MeshPart& part : mesh.parts) {
        if (std::uint64_t{part.first_index} + part.index_count > mesh.indices.size() || part.first_index % 3 != 0 ||
            part.index_count % 3 != 0 || part.material >= model.materials.size()) {
            return "one of its parts is out of range";
        }
    }
    if (mesh.influences == 0 || !fits(mesh.weights, count * mesh.influences) ||
        mesh.entries.size() != mesh.weights.size() || !all_below(mesh.entries, skeleton.palette.size())) {
        return "its skin weights are damaged";
    }
    for (const VertexAttribute& attribute : mesh.attributes) {
        if (attribute.width < 1 || attribute.width > 4 || !fits(attribute.values, count * attribute.width))
            return "one of its further attributes is missing or not finite";
    }
    if (!all_below(mesh.visibility_morphs, model.morphs.size())) return "a morph of its visibility does not exist";
    for (const MorphTarget& target : mesh.morph_targets) {
        if (const Fault fault = fault_in(target, count, model.morphs.size())) return fault;
    }
    return nullptr;
}

Fault fault_in(const Material& material) {
    for (const auto slot : material_textures) {
        const Texture* texture = (material.*slot).get();
        if (texture == nullptr) continue;
        const std::size_t size = texture->pixels.size();
        if (size == 0 || size % 4 != 0 || size / 4 != std::uint64_t{texture->width} * texture->height) {
            return "a texture's pixels do not match its size";
        }
    }
    const Color colors[] = {material.diffuse, material.ambient, material.specular, material.emissive};
    const float numbers[] = {material.shininess,
                             material.alpha_cutoff,
                             material.metallic,
                             material.occlusion_strength,
                             material.normal_scale,
                             material.emissive_strength,
                             material.roughness.value_or(1)};
    if (!all_finite(colors) || !all_finite(numbers)) return "it is not finite";
    bool known =
        material.alpha_mode <= AlphaMode::blend && std::max(material.wrap_u, material.wrap_v) <= TextureWrap::mirror;
    for (const std::optional<TextureSampling>& own : material.samplings) {
        if (!own) continue;
        if (!is_finite(own->transform)) return "a texture's transform is not finite";
        known = known && std::max(own->wrap_u, own->wrap_v) <= TextureWrap::mirror &&
                own->min_filter <= MinFilter::linear_mipmap_linear;
    }
    return known ? nullptr : "it has an unknown mode";
}

Fault fault_in_joint(const ModelData& model, const Skeleton& skeleton, std::size_t index) {
    const Joint& joint = model.joints[index];
    const JointPlacement& placement = model.placements[index];
    if (joint.parent != no_index && joint.parent >= index) return "it comes before its parent";
    if (placement.bone == no_index ? placement.movable : placement.bone >= skeleton.bones.size()) {
        return "its bone does not exist";
    }
    const bool finite = is_finite(joint.rest) && is_finite(placement.offset) && is_finite(placement.before) &&
                        is_finite(placement.after) && is_finite(placement.scale_factor);
    return finite ? nullptr : "its transform is not finite";
}

Error damaged(std::string_view kind, std::string_view name, Fault fault) {
    return {ErrorCode::bad_data, concat(kind, " ", quote(name), ": ", fault)};
}

}  // namespace

Status check_model(const ModelData& model, const Skeleton& skeleton, std::size_t clip_count) {
    if (const auto known = Conversion::between(model.convention, {}); !known)
        return Error{ErrorCode::bad_data, known.error().message};
    if (model.placements.size() != model.joints.size() || model.clips.size() + 1 != clip_count) {
        return Error{ErrorCode::bad_data, "the joints or clips do not match the animation"};
    }
    for (std::size_t index = 0; index < model.joints.size(); ++index) {
        if (const Fault fault = fault_in_joint(model, skeleton, index))
            return damaged("joint", model.joints[index].name, fault);
    }
    for (const JointRole& role : model.roles) {
        if (role.joint != no_index && role.joint >= model.joints.size())
            return damaged("role", role.role, "its joint does not exist");
    }
    for (const Mesh& mesh : model.meshes) {
        if (const Fault fault = fault_in(mesh, model, skeleton)) return damaged("mesh", mesh.name, fault);
    }
    for (const Material& material : model.materials) {
        if (const Fault fault = fault_in(material)) return damaged("material", material.name, fault);
    }
    for (const Morph& morph : model.morphs) {
        if (!is_finite(morph.rest_weight)) return damaged("morph", morph.name, "its weight is not finite");
    }
    for (const Clip& clip : model.clips) {
        const float numbers[] = {clip.frame_rate, clip.error_at_keys, clip.error_between_keys};
        if (!all_finite(numbers)) return damaged("clip", clip.name, "its rate or error is not finite");
    }
    return check_character(model);
}

}  // namespace bunshin::detail
