#include "scene/materials.h"

#include <algorithm>
#include <cmath>

namespace bunshin::scene {

void set_highlight(Material& material, Color reflectance, double roughness) {
    roughness = std::clamp(roughness, 0.0, 1.0);
    material.shininess = static_cast<float>(std::clamp(2 / std::pow(std::max(roughness, 0.1), 4) - 2, 1.0, 1024.0));
    const auto faded = [&](float part) { return static_cast<float>(part * (1 - roughness)); };
    material.specular = {faded(reflectance.r), faded(reflectance.g), faded(reflectance.b), 1};
}

void set_metal_highlight(Material& material, double metallic, double roughness) {
    constexpr float dielectric = 0.04f;
    const auto share = static_cast<float>(std::clamp(metallic, 0.0, 1.0));
    const auto mix = [&](float base) { return std::lerp(dielectric, base, share); };
    set_highlight(material, {mix(material.diffuse.r), mix(material.diffuse.g), mix(material.diffuse.b)}, roughness);
}

void set_sampling(Material& material, TextureSlot slot, const TextureSampling& sampling) {
    std::optional<TextureSampling>& own = material.samplings[static_cast<std::size_t>(slot)];
    own.reset();
    if (material.sampling(slot) != sampling) own = sampling;
}

UvTransform to_uv_transform(const UpwardPlacing& placing) {
    const double cos = std::cos(placing.radians), sin = std::sin(placing.radians);
    // Where the image's top left corner, (0, 1), goes.
    const double u = -placing.pivot, v = placing.scale_v - placing.pivot;
    const double corner_u = cos * u - sin * v + placing.pivot + placing.move_u;
    const double corner_v = sin * u + cos * v + placing.pivot + placing.move_v;
    const auto vec2 = [](double x, double y) { return Vec2{static_cast<float>(x), static_cast<float>(y)}; };
    return {vec2(cos * placing.scale_u, -sin * placing.scale_u), vec2(sin * placing.scale_v, cos * placing.scale_v),
            vec2(corner_u, 1 - corner_v)};
}

}  // namespace bunshin::scene
