#include "formats/x/materials.h"

#include <algorithm>

#include "base/text.h"
#include "formats/x/names.h"
#include "formats/x/values.h"

namespace bunshin::x {
namespace {

/// Exporters write a backslash once or twice.
std::string read_path(std::string_view spelling) {
    std::string path(spelling);
    std::replace(path.begin(), path.end(), '\\', '/');
    path.erase(std::unique(path.begin(), path.end(), [](char a, char b) { return a == '/' && b == '/'; }), path.end());
    return path;
}

bool names_image(std::string_view spelling) {
    const std::string path = detail::lower_case(spelling);
    constexpr std::string_view endings[] = {".bmp", ".dds", ".jpeg", ".jpg", ".png", ".tga"};
    return std::any_of(std::begin(endings), std::end(endings), [&](auto ending) { return path.ends_with(ending); });
}

/// The image of a surface that an effect's parameter stands for, by the names that effects commonly use; or null.
std::uint32_t* image_slot(std::string_view parameter, scene::Surface& surface) {
    const std::string name = detail::lower_case(parameter);
    const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    if (has("normal") || has("bump")) return &surface.normal_image;
    if (has("emissi") || has("glow")) return &surface.emissive_image;
    if (has("spec") || has("env") || has("cube") || has("light")) return nullptr;
    return &surface.image;
}

}  // namespace

std::uint32_t MaterialReader::image(std::string_view spelling) {
    const std::string path = read_path(spelling);
    if (path.empty()) return no_index;
    const auto [entry, added] = images_.try_emplace(path, static_cast<std::uint32_t>(scene_.images.size()));
    if (added) {
        scene::Image& image = scene_.images.emplace_back();
        image.name = path.substr(path.rfind('/') + 1);
        image.path = path;
    }
    return entry->second;
}

void MaterialReader::read_effect(const Record& effect, scene::Surface& surface) {
    const std::string_view file = Values(document_, effect).string();
    document_.source().warnings.add(
        detail::concat("the effect ", detail::quote(file), " is left out, but for its textures"));
    for (const Record* child : effect.children) {
        if (child->kind != Kind::effect_string) continue;
        Values values(document_, *child);
        std::uint32_t* slot = image_slot(values.string(), surface);
        const std::string_view text = values.string();
        if (slot && *slot == no_index && names_image(text)) *slot = image(text);
    }
}

std::uint32_t MaterialReader::surface(const Record& material) {
    const auto [entry, added] = surfaces_.try_emplace(&material, static_cast<std::uint32_t>(scene_.surfaces.size()));
    if (!added) return entry->second;

    scene::Surface surface;
    Material& out = surface.material;
    Values values(document_, material);
    out.name = read_name(material.name);
    out.diffuse = values.color(true);
    const auto power = static_cast<float>(values.number());
    const Color specular = values.color(false);
    // Exporters write a power of 0 for no highlight; taken literally it would whiten the whole surface.
    if (power > 0) {
        out.shininess = power;
        out.specular = specular;
    }
    out.emissive = values.color(false);
    values.finish();

    for (const Record* child : material.children) {
        const Record* texture = document_.resolve(*child, Kind::texture_file);
        if (texture && surface.image == no_index) {
            surface.image = image(Values(document_, *texture).string());
        } else if (texture) {
            document_.warn(*texture, "is the material's second texture; it is left out");
        } else if (child->kind == Kind::normal_map_file) {
            surface.normal_image = image(Values(document_, *child).string());
        } else if (!document_.resolve(*child, Kind::effect)) {
            document_.leave_out(*child);
        }
    }
    for (const Record* child : material.children) {
        if (const Record* effect = document_.resolve(*child, Kind::effect)) read_effect(*effect, surface);
    }
    if (out.diffuse.a < 1) out.alpha_mode = AlphaMode::blend;
    surface.alpha_from_image = surface.image != no_index && out.diffuse.a == 1;
    scene_.surfaces.push_back(std::move(surface));
    return entry->second;
}

}  // namespace bunshin::x
