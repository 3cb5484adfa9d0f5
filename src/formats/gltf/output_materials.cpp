#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/gltf/output.h"

namespace bunshin::gltf {
namespace {

std::size_t code_of(TextureWrap wrap) {
    return wrap == TextureWrap::clamp ? wrap_clamp : wrap == TextureWrap::mirror ? wrap_mirror : wrap_repeat;
}

class MaterialWriter {
public:
    using Tree = Output::Tree;

    explicit MaterialWriter(Output& out) : out_(out) {}

    void add(const scene::Surface& surface) {
        const Material& material = surface.material;
        const Color& color = material.diffuse;
        name_ = material.name;
        Tree item = Output::named(material.name);
        Tree& pbr = item["pbrMetallicRoughness"];
        pbr["baseColorFactor"] = {factor(color.r), factor(color.g), factor(color.b), factor(color.a)};
        pbr["metallicFactor"] = factor(material.metallic);
        pbr["roughnessFactor"] = factor(roughness_of(material));
        add_texture(pbr, "baseColorTexture", surface, TextureSlot::diffuse);
        add_texture(pbr, "metallicRoughnessTexture", surface, TextureSlot::metallic_roughness);
        add_texture(item, "emissiveTexture", surface, TextureSlot::emissive);
        if (add_texture(item, "normalTexture", surface, TextureSlot::normal) && material.normal_scale != 1)
            item["normalTexture"]["scale"] = Output::number(material.normal_scale);
        if (add_texture(item, "occlusionTexture", surface, TextureSlot::occlusion) && material.occlusion_strength != 1)
            item["occlusionTexture"]["strength"] = factor(material.occlusion_strength);
        add_glow(item, material);
        if (material.alpha_mode == AlphaMode::blend) item["alphaMode"] = "BLEND";
        if (material.alpha_mode == AlphaMode::mask) {
            item.update(
                {{"alphaMode", "MASK"}, {"alphaCutoff", Output::number(std::max(material.alpha_cutoff, 0.0f))}});
        }
        if (material.double_sided) item["doubleSided"] = true;
        if (material.unlit) out_.extend(item, "KHR_materials_unlit", Tree::object());
        out_.add_extras(item, material.extras);
        out_.add("materials", std::move(item));
    }

private:
    void warn(std::string_view what) const {
        out_.warnings.add(detail::concat("material ", detail::quote(name_), ": ", what));
    }

    double factor(float value) const {
        if (!(value >= 0 && value <= 1)) warn("glTF's colours and factors run from 0 to 1, so some are clamped");
        return value > 0 ? Output::number(std::min(value, 1.0f)) : 0;
    }

    float roughness_of(const Material& material) const {
        constexpr float dielectric = 0.04f;
        const float highlight = std::max({material.specular.r, material.specular.g, material.specular.b});
        if ((highlight > dielectric && !material.roughness) || material.ambient != Color{}) {
            out_.warnings.add("glTF has no ambient or specular colours; highlights keep only their width");
        }
        const float from_highlight = std::sqrt(std::sqrt(2 / (std::max(material.shininess, 0.0f) + 2)));
        return material.roughness.value_or(highlight > 0 ? from_highlight : 1);
    }

    void add_glow(Tree& item, const Material& material) {
        const Color& glow = material.emissive;
        const float brightest = std::max({glow.r, glow.g, glow.b}), stated = material.emissive_strength;
        const float strength = stated > 0 && stated >= brightest ? stated : std::max(brightest, 1.0f);
        item["emissiveFactor"] = {factor(glow.r / strength), factor(glow.g / strength), factor(glow.b / strength)};
        if (strength != 1 && std::isfinite(strength)) {
            out_.extend(item, "KHR_materials_emissive_strength", {{"emissiveStrength", Output::number(strength)}});
        }
    }

    Tree describe_transform(const UvTransform& by) const {
        const double ux = by.u_axis.x, uy = by.u_axis.y, vx = by.v_axis.x, vy = by.v_axis.y;
        double angle = 0, scale_u = ux, scale_v = vy;
        if (uy != 0 || vx != 0) {
            angle = ux != 0 || uy != 0 ? std::atan2(-uy, ux) : std::atan2(vx, vy);
            scale_u = std::hypot(ux, uy);
            scale_v = vx * std::sin(angle) + vy * std::cos(angle);
            if (std::abs(vx * std::cos(angle) - vy * std::sin(angle)) > 1e-5 * std::abs(scale_v))
                warn("glTF cannot shear a texture, so one's placing changes");
        }
        const auto number = [](double value) { return Output::number(static_cast<float>(value)); };
        return {{"offset", {number(by.offset.x), number(by.offset.y)}},
                {"rotation", number(angle)},
                {"scale", {number(scale_u), number(scale_v)}}};
    }

    std::size_t share_image(std::uint32_t index) {
        const auto [known, is_new] = images_.try_emplace(index);
        if (is_new) {
            const scene::Image& image = out_.scene.images[index];
            Tree item = Output::named(image.name);
            item["bufferView"] = out_.binary.add_view(image.bytes, Usage::other);
            item["mimeType"] = image.bytes[0] == std::byte{0xFF} ? "image/jpeg" : "image/png";
            known->second = out_.add("images", std::move(item));
        }
        return known->second;
    }

    bool add_texture(Tree& owner, const char* key, const scene::Surface& surface, TextureSlot slot) {
        const std::uint32_t image = surface.*scene::surface_images[static_cast<std::size_t>(slot)];
        if (image == no_index || out_.scene.images[image].bytes.empty()) return false;
        const TextureSampling sampling = surface.material.sampling(slot);
        Tree sampler = {{"wrapS", code_of(sampling.wrap_u)}, {"wrapT", code_of(sampling.wrap_v)}};
        const bool filtered = sampling.min_filter != MinFilter::automatic;
        if (filtered) sampler["minFilter"] = min_filter_codes[static_cast<std::size_t>(sampling.min_filter)];
        if (filtered || !sampling.smooth) sampler["magFilter"] = sampling.smooth ? filter_linear : filter_nearest;
        const std::size_t source = share_image(image), sampler_index = out_.share("samplers", std::move(sampler));
        owner[key] = {{"index", out_.share("textures", {{"source", source}, {"sampler", sampler_index}})},
                      {"texCoord", sampling.uv_set}};
        if (sampling.transform != UvTransform{})
            out_.extend(owner[key], "KHR_texture_transform", describe_transform(sampling.transform));
        return true;
    }

    Output& out_;
    std::string_view name_;  // of the material being written
    std::map<std::uint32_t, std::size_t> images_;
};

}  // namespace

void write_materials(Output& out) {
    MaterialWriter writer(out);
    for (const scene::Surface& surface : out.scene.surfaces) writer.add(surface);
}

}  // namespace bunshin::gltf
