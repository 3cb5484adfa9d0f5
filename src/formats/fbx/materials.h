#pragma once

#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "formats/fbx/file.h"

namespace bunshin::fbx {

/// A material and the textures that go with it. Any may be null.
struct Look {
    const Object* material = nullptr;
    const Object* diffuse = nullptr;
    const Object* normal = nullptr;
    const Object* emissive = nullptr;
    const Object* transparency = nullptr;
    // Only a material has these, so they tell no two looks apart.
    const Object* metallic = nullptr;
    const Object* roughness = nullptr;
    const Object* occlusion = nullptr;

    auto tied() const { return std::tie(material, diffuse, normal, emissive, transparency); }
    bool operator<(const Look& other) const { return tied() < other.tied(); }
    bool operator==(const Look&) const = default;
};

/// Materials and textures as the scene's surfaces and images, each made once.
class Materials {
public:
    Materials(File& file, scene::Scene& scene);

    /// `look` names textures only where the mesh assigns them, as in 6100; the material's own take their place.
    /// Gives `no_index` where there is neither a material nor a texture.
    std::uint32_t surface_for(Look look, std::span<const std::string_view> uv_names);

private:
    const Look& own_textures(const Object& material);
    scene::Surface make_surface(const Look& look);
    TextureSampling sampling_of(const Object& texture, std::span<const std::string_view> uv_names) const;
    void read_samplings(const Look& look, std::span<const std::string_view> uv_names, Material& material) const;
    std::uint32_t image_for(const Object* texture);

    File& file_;
    scene::Scene& scene_;
    std::map<const Object*, Look> own_textures_;
    std::map<std::pair<Look, std::uint32_t>, std::uint32_t> surfaces_;  ///< By look and UV set.
    std::map<std::string_view, const Object*> embedded_;                ///< Videos that have content, by path.
    std::map<std::pair<const Object*, std::string_view>, std::uint32_t> images_;  ///< By such a video, or by path.
};

}  // namespace bunshin::fbx
