#include "formats/gltf/materials.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/text.h"
#include "formats/gltf/container.h"
#include "scene/encoding.h"
#include "scene/materials.h"

namespace bunshin::gltf {
namespace {

Color color_of(const std::vector<double>& numbers, double factor = 1) {
    return {static_cast<float>(numbers[0] * factor), static_cast<float>(numbers[1] * factor),
            static_cast<float>(numbers[2] * factor), numbers.size() > 3 ? static_cast<float>(numbers[3]) : 1};
}

float factor_of(const Value& number) { return static_cast<float>(number.number(1)); }

void read_metallic_roughness(const Value& pbr, Material& material) {
    material.diffuse = color_of(pbr["baseColorFactor"].numbers({1, 1, 1, 1}));
    material.metallic = factor_of(pbr["metallicFactor"]);
    material.roughness = factor_of(pbr["roughnessFactor"]);
    // With a texture the factor is only an upper bound, and most of a character is not metal.
    scene::set_metal_highlight(material, pbr["metallicRoughnessTexture"] ? 0 : material.metallic,
                               pbr["roughnessFactor"].number(1));
}

void read_specular_glossiness(const Value& pbr, Material& material) {
    material.diffuse = color_of(pbr["diffuseFactor"].numbers({1, 1, 1, 1}));
    const double dimming = pbr["specularGlossinessTexture"] ? 0.04 : 1,
                 roughness = 1 - pbr["glossinessFactor"].number(1);
    material.roughness = static_cast<float>(roughness);
    scene::set_highlight(material, color_of(pbr["specularFactor"].numbers({1, 1, 1}), dimming), roughness);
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

MinFilter min_filter_of(const Value& filter) {
    const auto* found = std::ranges::find(min_filter_codes, filter.whole(0));
    return found == std::end(min_filter_codes) ? MinFilter::automatic
                                               : static_cast<MinFilter>(found - min_filter_codes);
}

Vec2 vec2_of(double x, double y) { return {static_cast<float>(x), static_cast<float>(y)}; }

UvTransform transform_of(const Value& json) {
    const std::vector<double> scale = json["scale"].numbers({1, 1}), offset = json["offset"].numbers({0, 0});
    const double angle = json["rotation"].number(0), cos = std::cos(angle), sin = std::sin(angle);
    return {vec2_of(cos * scale[0], -sin * scale[0]), vec2_of(sin * scale[1], cos * scale[1]),
            vec2_of(offset[0], offset[1])};
}

/// What is left of `whole` for coordinates that have been through `done`. Nothing if that has flattened them.
std::optional<UvTransform> remainder_of(const UvTransform& whole, const UvTransform& done) {
    if (whole == done) return UvTransform{};
    const auto columns = [](const UvTransform& by) {
        return glm::dmat3(by.u_axis.x, by.u_axis.y, 0, by.v_axis.x, by.v_axis.y, 0, by.offset.x, by.offset.y, 1);
    };
    if (!(std::abs(glm::determinant(columns(done))) > 1e-12)) return std::nullopt;
    const glm::dmat3 left = columns(whole) * glm::inverse(columns(done));
    return UvTransform{vec2_of(left[0].x, left[0].y), vec2_of(left[1].x, left[1].y), vec2_of(left[2].x, left[2].y)};
}

using Samplings = std::array<std::optional<TextureSampling>, texture_slots>;

/// Moves one texture's transform into the UVs, for renderers that know of none. The others keep the difference.
UvChange fold_into_uvs(TextureSampling leading, Samplings& samplings) {
    Samplings folded = samplings;
    for (std::optional<TextureSampling>& own : folded) {
        if (!own || own->uv_set != leading.uv_set) continue;
        const std::optional<UvTransform> left = remainder_of(own->transform, leading.transform);
        if (!left) return {};
        own->transform = *left;
    }
    samplings = folded;
    return {leading.uv_set, leading.transform};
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

    UvChange add_surface(const Value& json) {
        scene::Surface surface;
        Material& material = surface.material;
        material.name = json["name"].text("");
        material.extras = json["extras"].dump();
        const Value glossy = json.extension("KHR_materials_pbrSpecularGlossiness"), pbr = json["pbrMetallicRoughness"];
        if (glossy) {
            read_specular_glossiness(glossy, material);
            document_.source.warnings.add(
                "specular-glossiness materials get a roughness and no metal; their specular textures are left out");
        } else {
            read_metallic_roughness(pbr, material);
        }
        const Value strength = json.extension("KHR_materials_emissive_strength")["emissiveStrength"];
        material.emissive = color_of(json["emissiveFactor"].numbers({0, 0, 0}), strength.number(1));
        material.emissive_strength = factor_of(strength);
        material.alpha_mode = alpha_mode_of(json["alphaMode"]);
        material.alpha_cutoff = static_cast<float>(json["alphaCutoff"].number(0.5));
        material.double_sided = json["doubleSided"].flag(false);
        material.unlit = static_cast<bool>(json.extension("KHR_materials_unlit"));
        document_.read_or_warn("a texture's strength", [&] {
            material.normal_scale = factor_of(json["normalTexture"]["scale"]);
            material.occlusion_strength = factor_of(json["occlusionTexture"]["strength"]);
        });
        const UvChange change = read_textures(
            {glossy ? glossy["diffuseTexture"] : pbr["baseColorTexture"], json["normalTexture"],
             json["emissiveTexture"], (glossy ? glossy : pbr)["metallicRoughnessTexture"], json["occlusionTexture"]},
            surface);
        scene_.surfaces.push_back(std::move(surface));
        return change;
    }

private:
    /// `infos` is by TextureSlot.
    UvChange read_textures(const std::array<Value, texture_slots>& infos, scene::Surface& surface) {
        Material& material = surface.material;
        Samplings samplings;
        for (std::size_t slot = 0; slot < texture_slots; ++slot) {
            const auto read = [&] {
                const TextureSampling sampling = sampling_of(infos[slot]);
                surface.*scene::surface_images[slot] = image_of(infos[slot], material);
                samplings[slot] = sampling;
            };
            if (!infos[slot]) continue;
            if (static_cast<TextureSlot>(slot) <= TextureSlot::emissive) {
                read();
            } else {
                document_.read_or_warn("a texture", read);
            }
        }
        const auto of = [&](TextureSlot slot) { return samplings[static_cast<std::size_t>(slot)]; };
        const TextureSampling leading =
            of(TextureSlot::diffuse)
                .value_or(of(TextureSlot::emissive).value_or(of(TextureSlot::normal).value_or(TextureSampling{})));
        material.uv_set = leading.uv_set;
        material.wrap_u = leading.wrap_u;
        material.wrap_v = leading.wrap_v;
        material.smooth = leading.smooth;
        const UvChange change = document_.source.keeps_uv_transforms ? UvChange{} : fold_into_uvs(leading, samplings);
        for (std::size_t slot = 0; slot < texture_slots; ++slot) {
            if (samplings[slot]) scene::set_sampling(material, static_cast<TextureSlot>(slot), *samplings[slot]);
        }
        return change;
    }

    TextureSampling sampling_of(const Value& texture_info) const {
        constexpr std::size_t most_sets = 256;
        const Value transform = texture_info.extension("KHR_texture_transform");
        const Value set = transform["texCoord"] ? transform["texCoord"] : texture_info["texCoord"];
        TextureSampling sampling{.uv_set = set ? set.index(most_sets) : 0, .transform = transform_of(transform)};
        const Value reference = document_.root["textures"].item(texture_info["index"])["sampler"];
        if (!reference) return sampling;
        document_.read_or_warn("a sampler", [&] {
            const Value sampler = document_.root["samplers"].item(reference);
            sampling.wrap_u = wrap_of(sampler["wrapS"]);
            sampling.wrap_v = wrap_of(sampler["wrapT"]);
            sampling.smooth = sampler["magFilter"].whole(filter_linear) != filter_nearest;
            sampling.min_filter = min_filter_of(sampler["minFilter"]);
        });
        return sampling;
    }

    std::uint32_t image_of(const Value& texture_info, const Material& material) {
        const Value source = source_of(document_.root["textures"].item(texture_info["index"]));
        if (!source) {
            document_.source.warnings.add("material " + detail::quote(material.name) + ": a texture has no image");
            return no_index;
        }
        const std::uint32_t index = source.index(document_.root["images"].size());
        if (!images_.contains(index)) {
            scene_.images.push_back(read_image(document_.root["images"].at(index)));
            images_[index] = static_cast<std::uint32_t>(scene_.images.size() - 1);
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

std::vector<UvChange> read_materials(Document& document, scene::Scene& scene) {
    MaterialReader reader(document, scene);
    std::vector<UvChange> transforms;
    document.source.expand(document.root["materials"].size(), sizeof(scene::Surface));
    for (const Value& material : document.root["materials"].items()) transforms.push_back(reader.add_surface(material));
    return transforms;
}

}  // namespace bunshin::gltf
