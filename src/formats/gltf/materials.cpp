#include "formats/gltf/materials.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "formats/gltf/container.h"
#include "scene/encoding.h"

namespace bunshin::gltf {
namespace {

Color color_of(const std::vector<double>& numbers, double factor = 1) {
    return {static_cast<float>(numbers[0] * factor), static_cast<float>(numbers[1] * factor),
            static_cast<float>(numbers[2] * factor), numbers.size() > 3 ? static_cast<float>(numbers[3]) : 1};
}

/// The Blinn-Phong highlight nearest to a microfacet one. It fades out as the surface gets rough.
void set_highlight(Material& material, Color reflectance, double roughness) {
    roughness = std::clamp(roughness, 0.0, 1.0);
    material.shininess = static_cast<float>(std::clamp(2 / std::pow(std::max(roughness, 0.1), 4) - 2, 1.0, 1024.0));
    material.specular = color_of({reflectance.r, reflectance.g, reflectance.b}, 1 - roughness);
}

void read_metallic_roughness(const Value& pbr, Material& material) {
    constexpr float dielectric = 0.04f;
    material.diffuse = color_of(pbr["baseColorFactor"].numbers({1, 1, 1, 1}));
    // With a texture the factor is only an upper bound, and most of a character is not metal.
    const double metallic = pbr["metallicRoughnessTexture"] ? 0 : pbr["metallicFactor"].number(1);
    const auto mix = [&](float base) { return std::lerp(dielectric, base, std::clamp<float>(metallic, 0, 1)); };
    set_highlight(material, {mix(material.diffuse.r), mix(material.diffuse.g), mix(material.diffuse.b)},
                  pbr["roughnessFactor"].number(1));
}

void read_specular_glossiness(const Value& pbr, Material& material) {
    material.diffuse = color_of(pbr["diffuseFactor"].numbers({1, 1, 1, 1}));
    const double dimming = pbr["specularGlossinessTexture"] ? 0.04 : 1;
    set_highlight(material, color_of(pbr["specularFactor"].numbers({1, 1, 1}), dimming),
                  1 - pbr["glossinessFactor"].number(1));
}

AlphaMode alpha_mode_of(const Value& mode) {
    const std::string name = mode.text("OPAQUE");
    if (name == "MASK") return AlphaMode::mask;
    if (name == "BLEND") return AlphaMode::blend;
    if (name != "OPAQUE") mode.fail("is not OPAQUE, MASK or BLEND");
    return AlphaMode::opaque;
}

TextureWrap wrap_of(const Value& wrap) {
    const std::size_t code = wrap.whole(wrap_repeat);
    return code == wrap_clamp ? TextureWrap::clamp : code == wrap_mirror ? TextureWrap::mirror : TextureWrap::repeat;
}

UvTransform transform_of(const Value& texture_info) {
    constexpr std::size_t most_sets = 256;
    const Value transform = texture_info.extension("KHR_texture_transform");
    const Value set = transform["texCoord"] ? transform["texCoord"] : texture_info["texCoord"];
    const std::vector<double> scale = transform["scale"].numbers({1, 1}), offset = transform["offset"].numbers({0, 0});
    const double angle = transform["rotation"].number(0), cos = std::cos(angle), sin = std::sin(angle);
    const auto vec2 = [](double x, double y) { return Vec2{static_cast<float>(x), static_cast<float>(y)}; };
    return {set ? set.index(most_sets) : 0, vec2(cos * scale[0], -sin * scale[0]), vec2(sin * scale[1], cos * scale[1]),
            vec2(offset[0], offset[1])};
}

/// The image that can be decoded, if there is one, or else the one that the warning should name.
Value source_of(const Value& texture) {
#ifdef BUNSHIN_WITHOUT_WEBP
    if (texture["source"]) return texture["source"];
#endif
    for (const Value& source :
         {texture.extension("EXT_texture_webp")["source"], texture["source"],
          texture.extension("MSFT_texture_dds")["source"], texture.extension("KHR_texture_basisu")["source"]}) {
        if (source) return source;
    }
    return texture.extension("EXT_texture_avif")["source"];
}

class MaterialReader {
public:
    MaterialReader(Document& document, scene::Scene& scene) : document_(document), scene_(scene) {}

    UvTransform add_surface(const Value& json) {
        scene::Surface surface;
        Material& material = surface.material;
        material.name = json["name"].text("");
        const Value glossy = json.extension("KHR_materials_pbrSpecularGlossiness"), pbr = json["pbrMetallicRoughness"];
        if (glossy) {
            read_specular_glossiness(glossy, material);
        } else {
            read_metallic_roughness(pbr, material);
        }
        material.emissive = color_of(json["emissiveFactor"].numbers({0, 0, 0}),
                                     json.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1));
        material.alpha_mode = alpha_mode_of(json["alphaMode"]);
        material.alpha_cutoff = static_cast<float>(json["alphaCutoff"].number(0.5));
        material.double_sided = json["doubleSided"].flag(false);
        material.unlit = static_cast<bool>(json.extension("KHR_materials_unlit"));
        if (pbr["metallicRoughnessTexture"] || glossy["specularGlossinessTexture"] || json["occlusionTexture"]) {
            document_.source.warnings.add("metallic, roughness, gloss and occlusion textures are left out");
        }

        const Value color = glossy ? glossy["diffuseTexture"] : pbr["baseColorTexture"];
        const Value normal = json["normalTexture"], emissive = json["emissiveTexture"];
        const Value leading = color ? color : emissive ? emissive : normal;
        const UvTransform transform = transform_of(leading);
        if (leading) read_sampler(document_.root["textures"].item(leading["index"]), material);
        material.uv_set = transform.set;
        surface.image = image_of(color, transform, material);
        surface.normal_image = image_of(normal, transform, material);
        surface.emissive_image = image_of(emissive, transform, material);
        scene_.surfaces.push_back(std::move(surface));
        return transform;
    }

private:
    void read_sampler(const Value& texture, Material& material) const {
        if (!texture["sampler"]) return;
        const Value sampler = document_.root["samplers"].item(texture["sampler"]);
        material.wrap_u = wrap_of(sampler["wrapS"]);
        material.wrap_v = wrap_of(sampler["wrapT"]);
        material.smooth = sampler["magFilter"].whole(filter_linear) != filter_nearest;
    }

    std::uint32_t image_of(const Value& texture_info, const UvTransform& shared, const Material& material) {
        if (!texture_info) return no_index;
        if (transform_of(texture_info) != shared) {
            document_.source.warnings.add("material " + detail::quote(material.name) +
                                          ": its textures differ in coordinates; all take those of the first");
        }
        const Value source = source_of(document_.root["textures"].item(texture_info["index"]));
        if (!source) {
            document_.source.warnings.add("material " + detail::quote(material.name) + ": a texture has no image");
            return no_index;
        }
        const std::uint32_t index = source.index(document_.root["images"].size());
        if (!images_.contains(index)) {
            images_[index] = static_cast<std::uint32_t>(scene_.images.size());
            scene_.images.push_back(read_image(document_.root["images"].at(index)));
        }
        return images_[index];
    }

    /// Left with neither a path nor bytes if its data URI is damaged, which costs the image and not the model.
    scene::Image read_image(const Value& json) {
        scene::Image image{.name = json["name"].text("")};
        if (!json["uri"]) {
            const std::span<const std::byte> bytes = document_.buffers.view(json["bufferView"]).bytes;
            document_.source.expand(bytes.size());
            image.bytes.assign(bytes.begin(), bytes.end());
        } else if (!is_data_uri(json["uri"].text())) {
            image.path = scene::to_utf8(path_of_uri(json["uri"].text()));
        } else if (auto decoded = decode_data_uri(json["uri"].text())) {
            image.bytes = *std::move(decoded);
        } else {
            document_.source.warnings.add("an image's URI is not base64 data");
        }
        return image;
    }

    Document& document_;
    scene::Scene& scene_;
    std::map<std::uint32_t, std::uint32_t> images_;  // from the file's index to the scene's
};

}  // namespace

std::vector<UvTransform> read_materials(Document& document, scene::Scene& scene) {
    MaterialReader reader(document, scene);
    std::vector<UvTransform> transforms;
    document.source.expand(document.root["materials"].size(), sizeof(scene::Surface));
    for (const Value& material : document.root["materials"].items()) transforms.push_back(reader.add_surface(material));
    return transforms;
}

}  // namespace bunshin::gltf
