#include "formats/maya/materials.h"

#include <algorithm>

#include "base/text.h"
#include "formats/maya/shape.h"

namespace bunshin::maya {
namespace {

using scene::Vector;

bool is_shading_group(const Node& node) { return node.type == "shadingEngine" || node.name == "initialShadingGroup"; }

Vector color_of(const Node& shader, std::string_view attribute, double otherwise) {
    const Setting* setting = shader.last(attribute);
    if (setting == nullptr) return Vector(otherwise);
    Words words = setting->values;
    return read_vector(words, "a colour");
}

Color to_color(const Vector& rgb, double alpha = 1) {
    const Vec3 narrow = scene::narrow(rgb);
    return {narrow.x, narrow.y, narrow.z, static_cast<float>(alpha)};
}

TextureWrap wrap_of(const Node& texture, std::string_view wrap, std::string_view mirror) {
    const Node* placement = texture.source(wrap);
    const Node& owner = placement != nullptr ? *placement : texture;
    if (owner.number(mirror, 0) != 0) return TextureWrap::mirror;
    return owner.number(wrap, 1) != 0 ? TextureWrap::repeat : TextureWrap::clamp;
}

/// A group's faces are listed on the mesh, or, where it has history, on the groupParts node with the same id.
const Setting* faces_of_group(const Node& shape, const Attribute& group, const std::vector<Plug>& history) {
    if (const Plug* id = shape.input({"iog.og.gid", group.index})) {
        for (const Plug& step : history) {
            if (step.node->type == "groupParts" && step.node->source("gi") == id->node && step.node->has("ic")) {
                return step.node->last("ic");
            }
        }
    }
    const std::vector<Setting>& lists = shape.all("iog.og.gcl");
    const auto found =
        std::find_if(lists.begin(), lists.end(), [&](const Setting& s) { return s.index == group.index; });
    return found == lists.end() ? nullptr : &*found;
}

}  // namespace

std::vector<std::uint32_t> Materials::assign(const Node& shape, std::uint32_t instance,
                                             const std::vector<Plug>& history, std::size_t faces) {
    std::vector<std::uint32_t> surfaces(faces, no_index);
    for (const char* name : {"iog", "iog.og"}) {
        for (auto link = shape.outputs.lower_bound({name, {instance}}); link != shape.outputs.end(); ++link) {
            const auto& [from, to] = *link;
            if (from.name != name || from.index[0] != instance) break;
            if (!is_shading_group(*to.node)) continue;
            if (from.name == "iog") {
                surfaces.assign(faces, surface_of(*to.node));
            } else if (const Setting* list = faces_of_group(shape, from, history)) {
                const std::vector<bool> chosen = read_face_list(list->values, faces);
                const std::uint32_t surface = surface_of(*to.node);
                for (std::size_t face = 0; face < faces; ++face) {
                    if (chosen[face]) surfaces[face] = surface;
                }
            }
        }
    }
    return surfaces;
}

std::uint32_t Materials::surface_of(const Node& shading_group) {
    const Node* shader = shading_group.source("ss");
    if (shader == nullptr) return no_index;
    const auto [found, is_new] = surfaces_.try_emplace(shader, scene_.surfaces.size());
    if (is_new) scene_.surfaces.push_back(read_shader(*shader));
    return found->second;
}

scene::Surface Materials::read_shader(const Node& shader) {
    scene::Surface surface;
    Material& material = surface.material;
    material.name = shader.name;
    material.unlit = shader.type == "surfaceShader";
    const bool physical = shader.type.ends_with("tandardSurface") || shader.type == "openPBRSurface";
    const std::string_view color = material.unlit ? "oc" : physical ? "bc" : "c";
    const Node* texture = shader.source(color);
    surface.image = image_of(texture);
    if (surface.image == no_index) {
        material.diffuse =
            to_color(physical || material.unlit ? color_of(shader, color, physical ? 0.8 : 0)
                                                : color_of(shader, color, 0.5) * shader.number("dc", 0.8));
    } else {
        material.wrap_u = wrap_of(*texture, "wu", "mu");
        material.wrap_v = wrap_of(*texture, "wv", "mv");
    }
    if (const Node* bump = shader.source("n"); bump != nullptr && bump->number("bi", 0) == 1) {
        surface.normal_image = image_of(bump->source("bv"));
    }
    if (physical || material.unlit) return surface;

    const Vector transparency = color_of(shader, "it", 0);
    material.diffuse.a = static_cast<float>(1 - (transparency.x + transparency.y + transparency.z) / 3);
    if (material.diffuse.a < 1) material.alpha_mode = AlphaMode::blend;
    surface.alpha_from_image = material.diffuse.a == 1 && surface.image != no_index && shader.source("it") != nullptr;
    surface.emissive_image = image_of(shader.source("ic"));
    material.emissive = to_color(surface.emissive_image != no_index ? Vector(1) : color_of(shader, "ic", 0));
    if (shader.type == "phong" || shader.type == "phongE" || shader.type == "blinn") {
        material.specular = to_color(color_of(shader, "sc", 0.5));
        const double spread = std::clamp(shader.number("ec", 0.3), 0.05, 1.0);
        material.shininess =
            static_cast<float>(shader.type == "blinn" ? 2 / (spread * spread) : shader.number("cp", 20));
    }
    return surface;
}

std::uint32_t Materials::image_of(const Node* texture) {
    if (texture == nullptr) return no_index;
    const std::string path = texture->text("ftn");
    if (path.empty()) {
        warnings_.add(
            detail::concat("texture ", detail::quote(texture->name), " names no image file, and is left out"));
        return no_index;
    }
    const auto [found, is_new] = images_.try_emplace(path, scene_.images.size());
    if (is_new) scene_.images.push_back({texture->name, path});
    return found->second;
}

}  // namespace bunshin::maya
