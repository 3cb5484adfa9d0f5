#include "formats/fbx/physical.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "scene/materials.h"

namespace bunshin::fbx {
namespace {

/// One tool's names for its properties. A material is of the first whose metal and roughness it has.
struct Dialect {
    std::string_view prefix, metallic, roughness, color, color_weight, glow, glow_weight;
    double glow_unit = 1;
};

constexpr Dialect dialects[] = {
    // Maya's and Arnold's standard surface; OpenPBR, whose glow is in nits; Stingray.
    {"Maya|", "metalness", "specularRoughness", "baseColor", "base", "emissionColor", "emission"},
    {"Maya|", "baseMetalness", "specularRoughness", "baseColor", "baseWeight", "emissionColor", "emissionLuminance",
     1e-3},
    {"Maya|", "metallic", "roughness", "base_color", "", "emissive", "emissive_intensity"},
    // The physical material of 3ds Max, and its PBR material.
    {"3dsMax|Parameters|", "metalness", "roughness", "base_color", "base_weight", "emit_color", "emission"},
    {"3dsMax|main|", "metalness", "roughness", "basecolor", "", "emit_color", ""},
};

/// These never stop a file from loading.
double number_or(const Properties& material, std::string_view name, double fallback) {
    return material.holds_number(name) ? material.number(name, fallback) : fallback;
}

/// A texture takes the place of its factor.
void set_factors(double metallic, double roughness, scene::Surface& surface) {
    surface.material.metallic =
        surface.metallic_image != no_index ? 1 : static_cast<float>(std::clamp(metallic, 0.0, 1.0));
    surface.material.roughness =
        surface.roughness_image != no_index ? 1 : static_cast<float>(std::clamp(roughness, 0.0, 1.0));
}

void read_dialect(const Properties& material, const Dialect& dialect, scene::Surface& surface) {
    const auto number = [&](std::string_view name, double fallback) {
        return number_or(material, detail::concat(dialect.prefix, name), fallback);
    };
    const auto read_tint = [&](std::string_view name, bool textured, double weight, Color& color) {
        const std::string property = detail::concat(dialect.prefix, name);
        if (!textured && !material.holds_number(property)) return;
        const scene::Vector white(1);
        const Vec3 rgb =
            scene::narrow(glm::clamp((textured ? white : material.vector(property, white)) * weight, 0.0, 1e6));
        color = {rgb.x, rgb.y, rgb.z, color.a};
    };
    Material& out = surface.material;
    const double glow = number(dialect.glow_weight, 1) * dialect.glow_unit;
    read_tint(dialect.color, surface.image != no_index, number(dialect.color_weight, 1), out.diffuse);
    read_tint(dialect.glow, surface.emissive_image != no_index, glow, out.emissive);
    if (glow > 1) out.emissive_strength = static_cast<float>(std::min(glow, 1e6));

    surface.roughness_is_gloss = number("roughness_inv", 0) != 0 || number("useGlossiness", 0) == 1;
    const double stated = number(dialect.roughness, 1), roughness = surface.roughness_is_gloss ? 1 - stated : stated;
    set_factors(number(dialect.metallic, 0), roughness, surface);
    scene::set_metal_highlight(out, surface.metallic_image != no_index ? 0 : out.metallic, roughness);
    const double bump = number("normalCameraFactor", number("bump_map_amt", 1));
    if (surface.normal_image != no_index && bump > 0) out.normal_scale = static_cast<float>(bump);
}

}  // namespace

void read_physical(const Properties& material, bool from_blender, scene::Surface& surface) {
    for (const Dialect& dialect : dialects) {
        if (material.holds_number(detail::concat(dialect.prefix, dialect.metallic)) &&
            material.holds_number(detail::concat(dialect.prefix, dialect.roughness))) {
            return read_dialect(material, dialect, surface);
        }
    }
    if (from_blender) {
        // It writes metal as reflection, and (10 - 10 * roughness) squared as shininess.
        const double shininess = number_or(material, "Shininess", number_or(material, "ShininessExponent", 20));
        set_factors(number_or(material, "ReflectionFactor", 0), 1 - std::sqrt(std::max(shininess, 0.0)) / 10, surface);
        const double bump = number_or(material, "BumpFactor", 1);
        if (surface.normal_image != no_index && bump > 0) surface.material.normal_scale = static_cast<float>(bump);
    } else if (surface.metallic_image != no_index || surface.roughness_image != no_index) {
        set_factors(0, 1, surface);
    }
}

std::optional<UvTransform> placing_of_all(const Properties& material) {
    if (!material.holds_number("Maya|uv_scale") || !material.holds_number("Maya|uv_offset")) return std::nullopt;
    const scene::Vector scale = material.vector("Maya|uv_scale", scene::Vector(1));
    const scene::Vector move = material.vector("Maya|uv_offset", scene::Vector(0));
    const UvTransform placing = scene::to_uv_transform({scale.x, scale.y, 0, 0, move.x, move.y});
    return placing != UvTransform{} ? std::optional(placing) : std::nullopt;
}

}  // namespace bunshin::fbx
