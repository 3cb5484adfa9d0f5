#include "formats/fbx/materials.h"

#include <algorithm>

#include "base/text.h"
#include "scene/encoding.h"

namespace bunshin::fbx {
namespace {

using detail::concat;
using detail::quote;
using scene::Vector;

const Object* Look::*slot_for(std::string_view property) {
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
    const Vector clear = material.vector("TransparentColor", Vector(0)) * material.number("TransparencyFactor", 1);
    return static_cast<float>(std::clamp(material.number("Opacity", 1 - (clear.x + clear.y + clear.z) / 3), 0.0, 1.0));
}

void read_sampling(const Object& texture, const Properties& properties, Material& material) {
    material.wrap_u = properties.flag("WrapModeU", false) ? TextureWrap::clamp : TextureWrap::repeat;
    material.wrap_v = properties.flag("WrapModeV", false) ? TextureWrap::clamp : TextureWrap::repeat;
    const Vector scaling = properties.vector("Scaling", Vector(1));
    if (scaling.x != 1 || scaling.y != 1 || properties.vector("Translation", Vector(0)) != Vector(0) ||
        properties.vector("Rotation", Vector(0)) != Vector(0)) {
        texture.record.warn(concat(quote(texture.name()), " has a UV transform, which is left out"));
    }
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
        if (const auto slot = slot_for(link.property); !slot) {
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
        for (const auto slot : {&Look::diffuse, &Look::normal, &Look::emissive, &Look::transparency}) {
            if (own.*slot) look.*slot = own.*slot;
        }
    }
    std::uint32_t uv_set = 0;
    if (look.diffuse) {
        const auto named =
            std::find(uv_names.begin(), uv_names.end(), file_.objects.properties(*look.diffuse).text("UVSet"));
        if (named != uv_names.end()) uv_set = static_cast<std::uint32_t>(named - uv_names.begin());
    }
    const auto [entry, added] =
        surfaces_.try_emplace({look, uv_set}, static_cast<std::uint32_t>(scene_.surfaces.size()));
    if (added) {
        scene_.surfaces.push_back(make_surface(look));
        scene_.surfaces.back().material.uv_set = uv_set;
    }
    return entry->second;
}

scene::Surface Materials::make_surface(const Look& look) {
    file_.source.expand(sizeof(scene::Surface));
    scene::Surface surface{.image = image_for(look.diffuse),
                           .normal_image = image_for(look.normal),
                           .emissive_image = image_for(look.emissive)};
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
    if (look.diffuse) read_sampling(*look.diffuse, file_.objects.properties(*look.diffuse), material);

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
