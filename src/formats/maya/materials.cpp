#include "formats/maya/materials.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/maya/shape.h"
#include "scene/materials.h"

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

/// A physically based shader's names for its attributes, and the values that they have until they are set.
struct PhysicalNames {
    std::string_view color_weight, metallic, roughness, glow, glow_weight;
    double usual_color = 0.8, usual_roughness = 0, glow_unit = 1;
};

std::optional<PhysicalNames> physical_names(const Node& shader) {
    if (shader.type == "standardSurface") return PhysicalNames{"b", "m", "sr", "ec", "e", 0.8, 0.4};
    if (shader.type == "aiStandardSurface") return PhysicalNames{"b", "m", "sr", "ec", "e", 0.8, 0.2};
    if (shader.type == "openPBRSurface") return PhysicalNames{"bw", "m", "sr", "ec", "elu", 0.8, 0.3, 1e-3};
    if (shader.type == "StingrayPBS")
        return PhysicalNames{"", "metallic", "roughness", "emissive", "emissive_intensity", 0.5, 0.33};
    return std::nullopt;
}

/// What feeds an attribute or, in Stingray's shader, the map of that kind if it is switched on.
const Node* texture_for(const Node& shader, std::string_view attribute, std::string_view kind) {
    if (shader.type != "StingrayPBS") return shader.source(attribute);
    return shader.number(detail::concat("use_", kind, "_map"), 0) != 0
               ? shader.source(detail::concat("TEX_", kind, "_map"))
               : nullptr;
}

std::pair<double, double> pair_of(const Node& node, std::string_view attribute, double otherwise) {
    const Setting* setting = node.last(attribute);
    if (setting == nullptr) return {otherwise, otherwise};
    Words words = setting->values;
    const double first = words.number("a number");
    return {first, words.done() ? first : words.number("a number")};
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
    // Stingray's shader declares all its own attributes as an author would.
    if (shader.type != "StingrayPBS") material.extras = added_attributes(shader);
    const bool physical = physical_names(shader).has_value();
    const Node* texture = texture_for(shader, material.unlit ? "oc" : physical ? "bc" : "c", "color");
    if (texture != nullptr) {
        const TextureSampling shared = sampling_of(*texture);
        material.uv_set = shared.uv_set;
        material.wrap_u = shared.wrap_u;
        material.wrap_v = shared.wrap_v;
    }
    surface.image = read_map(texture, TextureSlot::diffuse, material);
    read_normal_map(shader, surface);
    if (physical) {
        read_physical(shader, surface);
    } else if (!material.unlit) {
        read_classic(shader, surface);
    } else if (surface.image == no_index) {
        material.diffuse = to_color(color_of(shader, "oc", 0));
    }
    return surface;
}

void Materials::read_normal_map(const Node& shader, scene::Surface& surface) {
    const Node* node = texture_for(shader, "n", "normal");
    if (node == nullptr) return;
    const Node* texture = node;
    double scale = 1;
    if (node->type == "aiNormalMap") {
        texture = node->source("i");
        scale = node->number("strength", 1);
    } else if (node->number("bi", 0) == 1) {
        texture = node->source("bv");
        scale = node->number("bd", 1);
    } else if (shader.type != "StingrayPBS") {
        return warnings_.add("the bump map of " + detail::quote(shader.name) + " is left out: it is not a normal map");
    }
    surface.normal_image = read_map(texture, TextureSlot::normal, surface.material);
    surface.material.normal_scale = static_cast<float>(scale);
}

/// A texture takes the place of its colour or factor, but a weight still applies.
void Materials::read_physical(const Node& shader, scene::Surface& surface) {
    const PhysicalNames names = *physical_names(shader);
    Material& material = surface.material;
    const Vector solid = color_of(shader, shader.type == "StingrayPBS" ? "" : "op", 1);
    const Vector base = surface.image != no_index ? Vector(1) : color_of(shader, "bc", names.usual_color);
    material.diffuse = to_color(base * shader.number(names.color_weight, 1), (solid.x + solid.y + solid.z) / 3);
    if (material.diffuse.a < 1) material.alpha_mode = AlphaMode::blend;
    surface.alpha_from_image = material.diffuse.a == 1 && surface.image != no_index && shader.source("op") != nullptr;

    surface.emissive_image = read_map(texture_for(shader, names.glow, "emissive"), TextureSlot::emissive, material);
    const bool stingray = shader.type == "StingrayPBS";
    const double glow = shader.number(names.glow_weight, stingray ? 1 : 0) * names.glow_unit;
    material.emissive = to_color(
        (surface.emissive_image != no_index ? Vector(1) : color_of(shader, names.glow, stingray ? 0 : 1)) * glow);
    material.emissive_strength = static_cast<float>(std::max(glow, 1.0));

    const Node *metal = texture_for(shader, names.metallic, "metallic"),
               *rough = texture_for(shader, names.roughness, "roughness");
    surface.roughness_is_gloss = rough != nullptr && rough->type == "reverse";
    if (surface.roughness_is_gloss) rough = rough->inputs.empty() ? nullptr : rough->inputs.begin()->second.node;
    surface.metallic_image = read_map(metal, TextureSlot::metallic_roughness, material);
    surface.roughness_image = read_map(rough, TextureSlot::metallic_roughness, material);
    if (surface.metallic_image != no_index && surface.roughness_image != no_index &&
        sampling_of(*metal) != sampling_of(*rough)) {
        warnings_.add("the metal texture of " + detail::quote(shader.name) + " is placed as its roughness is");
    }
    surface.occlusion_image = read_map(texture_for(shader, "", "ao"), TextureSlot::occlusion, material);
    const double metallic = shader.number(names.metallic, 0),
                 roughness = shader.number(names.roughness, names.usual_roughness);
    material.metallic = surface.metallic_image != no_index ? 1 : static_cast<float>(metallic);
    material.roughness = surface.roughness_image != no_index ? 1 : static_cast<float>(roughness);
    scene::set_metal_highlight(material, surface.metallic_image != no_index ? 0 : metallic, roughness);
}

void Materials::read_classic(const Node& shader, scene::Surface& surface) {
    Material& material = surface.material;
    if (surface.image == no_index) material.diffuse = to_color(color_of(shader, "c", 0.5) * shader.number("dc", 0.8));
    const Vector transparency = color_of(shader, "it", 0);
    material.diffuse.a = static_cast<float>(1 - (transparency.x + transparency.y + transparency.z) / 3);
    if (material.diffuse.a < 1) material.alpha_mode = AlphaMode::blend;
    surface.alpha_from_image = material.diffuse.a == 1 && surface.image != no_index && shader.source("it") != nullptr;
    surface.emissive_image = read_map(shader.source("ic"), TextureSlot::emissive, material);
    material.emissive = to_color(surface.emissive_image != no_index ? Vector(1) : color_of(shader, "ic", 0));
    if (shader.type == "phong" || shader.type == "phongE" || shader.type == "blinn") {
        material.specular = to_color(color_of(shader, "sc", 0.5));
        const double spread = std::clamp(shader.number("ec", 0.3), 0.05, 1.0);
        material.shininess =
            static_cast<float>(shader.type == "blinn" ? 2 / (spread * spread) : shader.number("cp", 20));
    }
}

TextureSampling Materials::sampling_of(const Node& texture) {
    TextureSampling sampling{.wrap_u = wrap_of(texture, "wu", "mu"), .wrap_v = wrap_of(texture, "wv", "mv")};
    const Node* placement = texture.source("uv") != nullptr ? texture.source("uv") : texture.source("re");
    if (placement == nullptr || placement->type != "place2dTexture") return sampling;
    const auto [repeat_u, repeat_v] = pair_of(*placement, "re", 1);
    const auto [move_u, move_v] = pair_of(*placement, "of", 0);
    // Maya repeats and offsets first, and then turns about the middle.
    const double turn = placement->number("ro", 0) * units_.angle, cos = std::cos(turn), sin = std::sin(turn);
    sampling.transform = scene::to_uv_transform(
        {repeat_u, repeat_v, turn, 0.5, cos * move_u - sin * move_v, sin * move_u + cos * move_v});
    if (pair_of(*placement, "c", 1) != std::pair(1.0, 1.0) || pair_of(*placement, "tf", 0) != std::pair(0.0, 0.0) ||
        placement->number("rf", 0) != 0) {
        warnings_.add("the coverage and frame of " + detail::quote(placement->name) + " are left out");
    }
    const Node* chooser = placement->source("uv");
    if (const Plug* set = chooser != nullptr ? chooser->input({"uvs"}) : nullptr)
        sampling.uv_set = set->attribute.index[0];
    return sampling;
}

std::uint32_t Materials::read_map(const Node* texture, TextureSlot slot, Material& material) {
    const std::uint32_t image = image_of(texture);
    if (image != no_index) scene::set_sampling(material, slot, sampling_of(*texture));
    return image;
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
