#include "formats/fbx/materials.h"

#include <algorithm>

#include "base/text.h"
#include "formats/fbx/physical.h"
#include "scene/encoding.h"
#include "scene/materials.h"

namespace bunshin::fbx {
namespace {

using detail::concat;
using detail::quote;
using scene::Vector;

const Object* Look::*slot_for(std::string_view property, bool from_blender) {
    if (from_blender && property == "ReflectionFactor") return &Look::metallic;
    if (from_blender && (property == "ShininessExponent" || property == "Shininess")) return &Look::roughness;
    static constexpr std::pair<std::string_view, const Object * Look::*> slots[] = {
        {"DiffuseColor", &Look::diffuse},
        {"Diffuse", &Look::diffuse},
        {"Maya|baseColor", &Look::diffuse},
        {"Maya|TEX_color_map", &Look::diffuse},
        {"3dsMax|Parameters|base_color_map", &Look::diffuse},
        {"3dsMax|main|base_color_map", &Look::diffuse},
        {"NormalMap", &Look::normal},
        {"Maya|normalCamera", &Look::normal},
        {"Maya|TEX_normal_map", &Look::normal},
        {"3dsMax|main|norm_map", &Look::normal},
        {"EmissiveColor", &Look::emissive},
        {"Maya|emissionColor", &Look::emissive},
        {"Maya|TEX_emissive_map", &Look::emissive},
        {"3dsMax|Parameters|emit_color_map", &Look::emissive},
        {"3dsMax|main|emit_color_map", &Look::emissive},
        {"Maya|metalness", &Look::metallic},
        {"Maya|baseMetalness", &Look::metallic},
        {"Maya|TEX_metallic_map", &Look::metallic},
        {"3dsMax|Parameters|metalness_map", &Look::metallic},
        {"3dsMax|main|metalness_map", &Look::metallic},
        {"Maya|specularRoughness", &Look::roughness},
        {"Maya|TEX_roughness_map", &Look::roughness},
        {"3dsMax|Parameters|roughness_map", &Look::roughness},
        {"3dsMax|main|roughness_map", &Look::roughness},
        {"Maya|TEX_ao_map", &Look::occlusion},
        {"3dsMax|main|ao_map", &Look::occlusion},
        {"Maya|opacity", &Look::transparency},
        {"TransparentColor", &Look::transparency},
        {"TransparencyFactor", &Look::transparency},
    };
    for (const auto& [name, slot] : slots) {
        if (name == property) return slot;
    }
    return nullptr;
}

std::string_view path_of(const Object& object) {
    for (const std::string_view name : {"RelativeFilename", "FileName", "Filename"}) {
        if (const std::string_view path = object.record[name].text(); !path.empty()) return path;
    }
    return {};
}

bool has_content(const Object* video) { return video && !video->record["Content"].text().empty(); }

std::vector<std::byte> read_content(Record content) {
    content.document().source().expand(content.payload().size());
    std::string joined;
    for (Values values = content.values(); !values.empty();) joined += values.text();
    if (content.document().binary()) {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(joined));
        return {bytes.begin(), bytes.end()};
    }
    std::optional<std::vector<std::byte>> bytes = scene::from_base64(joined);
    if (!bytes) content.warn("is not base64; the image is left out");
    return std::move(bytes).value_or(std::vector<std::byte>());
}

/// A texture takes the place of the colour, but the factor still applies.
Color read_color(const Properties& material, const std::string& name, double fallback, bool textured) {
    Vector color = material.holds_number(name + "Color") ? material.vector(name + "Color", Vector(fallback))
                                                         : material.vector(name, Vector(fallback));
    if (textured) color = Vector(1);
    const Vec3 rgb = scene::narrow(glm::clamp(color * material.number(name + "Factor", 1), 0.0, 1e6));
    return {rgb.x, rgb.y, rgb.z, 1};
}

float read_opacity(const Properties& material) {
    if (material.holds_number("Maya|opacity")) {
        const Vector solid = material.vector("Maya|opacity", Vector(material.number("Maya|opacity", 1)));
        if (solid != Vector(1)) return static_cast<float>(std::clamp((solid.x + solid.y + solid.z) / 3, 0.0, 1.0));
    }
    const Vector clear = material.vector("TransparentColor", Vector(0)) * material.number("TransparencyFactor", 1);
    return static_cast<float>(std::clamp(material.number("Opacity", 1 - (clear.x + clear.y + clear.z) / 3), 0.0, 1.0));
}

/// Stingray's material keeps textures that it has switched off.
bool is_switched_off(const Properties& material, std::string_view property) {
    constexpr std::string_view prefix = "Maya|TEX_";
    if (!property.starts_with(prefix)) return false;
    const std::string flag = concat("Maya|use_", property.substr(prefix.size()));
    return material.holds_number(flag) && !material.flag(flag, true);
}

}  // namespace

Materials::Materials(File& file, scene::Scene& scene) : file_(file), scene_(scene) {
    for (const Object& object : file.objects.all()) {
        if (object.kind == Kind::video && has_content(&object)) embedded_.try_emplace(path_of(object), &object);
    }
}

const Look& Materials::own_textures(const Object& material) {
    const auto [entry, added] = own_textures_.try_emplace(&material);
    if (!added) return entry->second;
    for (const Link& link : material.children) {
        const Object* texture = link.object;
        if (texture->kind == Kind::layered_texture) {
            if (texture->children.size() > 1)
                texture->record.warn("has several layers; all but the first are left out");
            texture = texture->child(Kind::texture);
        }
        if (!texture || texture->kind != Kind::texture) continue;
        if (is_switched_off(file_.objects.properties(material), link.property)) continue;
        if (const auto slot = slot_for(link.property, file_.settings.from_blender); !slot) {
            file_.source.warnings.add(
                concat("textures for ", quote(decode_text(link.property, file_.document)), " are left out"));
        } else if (!(entry->second.*slot)) {
            entry->second.*slot = texture;
        }
    }
    return entry->second;
}

std::uint32_t Materials::surface_for(Look look, std::span<const std::string_view> uv_names) {
    if (look == Look{}) return no_index;
    if (look.material) {
        const Look& own = own_textures(*look.material);
        for (const auto slot : {&Look::diffuse, &Look::normal, &Look::emissive, &Look::transparency, &Look::metallic,
                                &Look::roughness, &Look::occlusion}) {
            if (own.*slot) look.*slot = own.*slot;
        }
    }
    const std::uint32_t uv_set = look.diffuse ? sampling_of(*look.diffuse, uv_names).uv_set : 0;
    const auto [entry, added] =
        surfaces_.try_emplace({look, uv_set}, static_cast<std::uint32_t>(scene_.surfaces.size()));
    if (added) {
        scene_.surfaces.push_back(make_surface(look));
        read_samplings(look, uv_names, scene_.surfaces.back().material);
    }
    return entry->second;
}

TextureSampling Materials::sampling_of(const Object& texture, std::span<const std::string_view> uv_names) const {
    const Properties& properties = file_.objects.properties(texture);
    const auto named = std::find(uv_names.begin(), uv_names.end(), properties.text("UVSet"));
    const Vector scale = properties.vector("Scaling", Vector(1)), move = properties.vector("Translation", Vector(0));
    const double turn = properties.vector("Rotation", Vector(0)).z * scene::radians_per_degree;
    TextureSampling sampling{
        .uv_set = named == uv_names.end() ? 0 : static_cast<std::uint32_t>(named - uv_names.begin()),
        .wrap_u = properties.flag("WrapModeU", false) ? TextureWrap::clamp : TextureWrap::repeat,
        .wrap_v = properties.flag("WrapModeV", false) ? TextureWrap::clamp : TextureWrap::repeat,
        .transform = scene::to_uv_transform({scale.x, scale.y, turn, 0, move.x, move.y})};
    if (properties.flag("UVSwap", false))
        texture.record.warn(concat(quote(texture.name()), " swaps u and v, which is left out"));
    return sampling;
}

void Materials::read_samplings(const Look& look, std::span<const std::string_view> uv_names, Material& material) const {
    if (look.diffuse) {
        const TextureSampling shared = sampling_of(*look.diffuse, uv_names);
        material.uv_set = shared.uv_set;
        material.wrap_u = shared.wrap_u;
        material.wrap_v = shared.wrap_v;
    }
    const Object* const textures[texture_slots] = {look.diffuse, look.normal, look.emissive,
                                                   look.roughness ? look.roughness : look.metallic, look.occlusion};
    const std::optional<UvTransform> of_all =
        look.material ? placing_of_all(file_.objects.properties(*look.material)) : std::nullopt;
    for (std::size_t slot = 0; slot < texture_slots; ++slot) {
        if (!textures[slot]) continue;
        TextureSampling own = sampling_of(*textures[slot], uv_names);
        own.transform = of_all.value_or(own.transform);
        scene::set_sampling(material, static_cast<TextureSlot>(slot), own);
    }
    if (look.metallic && look.roughness &&
        sampling_of(*look.metallic, uv_names) != sampling_of(*look.roughness, uv_names)) {
        file_.source.warnings.add(
            concat("the metal texture of ", quote(material.name), " is placed as its roughness is"));
    }
}

scene::Surface Materials::make_surface(const Look& look) {
    file_.source.expand(sizeof(scene::Surface));
    scene::Surface surface{.image = image_for(look.diffuse),
                           .normal_image = image_for(look.normal),
                           .emissive_image = image_for(look.emissive),
                           .occlusion_image = image_for(look.occlusion),
                           .metallic_image = image_for(look.metallic),
                           .roughness_image = image_for(look.roughness)};
    const Properties none;
    const Properties& properties = look.material ? file_.objects.properties(*look.material) : none;
    Material& material = surface.material;
    if (const Object* named = look.material ? look.material : look.diffuse) material.name = named->name();
    material.diffuse = read_color(properties, "Diffuse", 0.8, surface.image != no_index);
    material.emissive = read_color(properties, "Emissive", 0, surface.emissive_image != no_index);
    if (look.material && !detail::equal_ignoring_case(look.material->record["ShadingModel"].text(), "lambert")) {
        material.specular = read_color(properties, "Specular", 0, false);
    }
    const double shininess = properties.number("ShininessExponent", properties.number("Shininess", material.shininess));
    material.shininess = static_cast<float>(std::max(shininess, 1.0));
    material.extras = properties.user_properties();
    if (look.material) read_physical(properties, file_.settings.from_blender, surface);

    if (!look.transparency) {
        material.diffuse.a = read_opacity(properties);
        if (material.diffuse.a < 1) material.alpha_mode = AlphaMode::blend;
    } else {
        surface.alpha_from_image = surface.image != no_index;
        if (!look.diffuse || path_of(*look.diffuse) != path_of(*look.transparency)) {
            file_.source.warnings.add(
                concat("the separate transparency texture of ", quote(material.name), " is left out"));
        }
    }
    return surface;
}

std::uint32_t Materials::image_for(const Object* texture) {
    if (!texture) return no_index;
    const Object* video = texture->child(Kind::video);
    const std::string_view path = video && path_of(*texture).empty() ? path_of(*video) : path_of(*texture);
    if (!has_content(video)) {
        // Of several videos of one file, only one carries its bytes.
        const auto found = embedded_.find(video ? path_of(*video) : path);
        video = found == embedded_.end() || found->first.empty() ? nullptr : found->second;
    }
    if (!video && path.empty()) return no_index;
    const auto [entry, added] =
        images_.try_emplace({video, video ? "" : path}, static_cast<std::uint32_t>(scene_.images.size()));
    if (added) {
        scene::Image image{.name = texture->name(), .path = decode_text(path, file_.document)};
        if (!path.empty()) image.name = image.path.substr(image.path.find_last_of("/\\") + 1);
        if (video) image.bytes = read_content(video->record["Content"]);
        scene_.images.push_back(std::move(image));
    }
    return entry->second;
}

}  // namespace bunshin::fbx
