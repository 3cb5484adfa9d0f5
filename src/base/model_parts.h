#pragma once

// Ways through the public parts of a model, for the runtime and the importer alike.

#include <algorithm>
#include <array>
#include <charconv>
#include <span>
#include <string>
#include <string_view>

#include "bunshin/model.h"

namespace bunshin::detail {

/// By TextureSlot.
inline constexpr std::array<TexturePtr Material::*, texture_slots> material_textures = {
    &Material::texture, &Material::normal_texture, &Material::emissive_texture, &Material::metallic_roughness_texture,
    &Material::occlusion_texture};

inline Vec2 transform_uv(const UvTransform& by, Vec2 uv) {
    return {by.u_axis.x * uv.x + by.v_axis.x * uv.y + by.offset.x,
            by.u_axis.y * uv.x + by.v_axis.y * uv.y + by.offset.y};
}

/// The weight from which a visibility morph shows its meshes.
inline constexpr float showing_weight = 0.5f;

/// Whether a clone shows the mesh unless it is told otherwise. Keyed visibility comes on top of this.
inline bool shown_by_default(const Mesh& mesh) { return mesh.visible || !mesh.visibility_morphs.empty(); }

inline bool keyed_to_show(const Mesh& mesh, const float* morph_weights) {
    return std::ranges::all_of(mesh.visibility_morphs,
                               [&](std::uint32_t morph) { return morph_weights[morph] >= showing_weight; });
}

/// How a model's own springs spell a joint.
inline std::string joint_reference(std::uint32_t joint) { return '#' + std::to_string(joint); }

/// `no_index` for any other text.
inline std::uint32_t referenced_joint(std::string_view text) {
    std::uint32_t joint = no_index;
    if (!text.starts_with('#')) return no_index;
    const char* const end = text.data() + text.size();
    return std::from_chars(text.data() + 1, end, joint).ptr == end ? joint : no_index;
}

}  // namespace bunshin::detail
