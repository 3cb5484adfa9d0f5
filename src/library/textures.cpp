#include "library/textures.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/hash.h"
#include "base/model_parts.h"
#include "base/text.h"
#include "library/errors.h"
#include "library/images.h"
#include "model/model_data.h"

namespace bunshin::library {
namespace {

std::string file_name(const std::string& path) { return path.substr(path.find_last_of("/\\") + 1); }

void read_image_file(scene::Image& image, scene::Source& source) {
    auto bytes = source.read_side_file ? source.read_side_file(image.path) : std::nullopt;
    if (!bytes) throw scene::ImportError("it is not in the model's folder, and --search (search_folders) names others");
    source.expand(bytes->size());
    image.bytes = *std::move(bytes);
}

std::size_t room_in(const scene::Source& source) {
    return source.options.limits.expanded_bytes - std::min(source.options.limits.expanded_bytes, source.expanded_bytes);
}

/// Calls `step` for each image that has no texture yet. One for which it throws is a warning, and leaves the set.
template <class Step>
void for_each_image(scene::Scene& scene, std::set<std::uint32_t>& indices, scene::Source& source, const Step& step) {
    for (auto index = indices.begin(); index != indices.end();) {
        scene::Image& image = scene.images[*index];
        try {
            if (!image.texture) step(image);
            ++index;
        } catch (const scene::ImportError& error) {
            const std::string& name = image.path.empty() ? image.name : image.path;
            source.warnings.add(detail::concat("image ", name.empty() ? std::to_string(*index) : detail::quote(name),
                                               " is replaced by a plain colour: ", error.what()));
            index = indices.erase(index);
        }
    }
}

/// One image that is too large is left out. If the others together pass the limit, none is decoded.
void load_images(scene::Scene& scene, std::set<std::uint32_t> used, scene::Source& source, TextureCache& cache) {
    std::map<std::uint64_t, std::size_t> claims;  // by content
    for_each_image(scene, used, source, [&](scene::Image& image) {
        if (image.bytes.empty() && !image.path.empty()) read_image_file(image, source);
        claims[detail::hash_bytes(image.bytes)] = claimed_image_bytes(image.bytes);
    });
    std::size_t total = 0;
    for (const auto& [content, bytes] : claims) total += bytes <= room_in(source) ? bytes : 0;
    source.check_expansion(total);

    const std::size_t room = room_in(source);
    std::set<const Texture*> counted;
    for_each_image(scene, used, source, [&](scene::Image& image) {
        TexturePtr texture = cache.decode(image.bytes, image.name.empty() ? file_name(image.path) : image.name, room);
        if (!counted.contains(texture.get())) source.expand(texture->pixels.size());
        counted.insert(texture.get());
        image.texture = std::move(texture);
    });
}

/// A cut-out has its few partly clear pixels at its edges, and is masked, which needs no sorting.
AlphaMode alpha_mode_of(const Texture& texture) {
    std::size_t clear = 0, partial = 0;
    for (std::size_t index = 3; index < texture.pixels.size(); index += 4) {
        clear += texture.pixels[index] < 8 ? 1 : 0;
        partial += texture.pixels[index] >= 8 && texture.pixels[index] < 248 ? 1 : 0;
    }
    const bool unused_channel = clear == texture.pixels.size() / 4;
    if (clear + partial == 0 || unused_channel) return AlphaMode::opaque;
    return partial <= clear / 2 ? AlphaMode::mask : AlphaMode::blend;
}

/// Roughness in green and metal in blue. Each comes from that same channel, which suits grey and packed images alike.
Texture join_maps(const Texture* metal, const Texture* rough, bool gloss, scene::Source& source) {
    Texture joined;
    for (const Texture* part : {metal, rough}) {
        if (part == nullptr) continue;
        joined.name += (joined.name.empty() ? "" : "+") + part->name;
        joined.width = std::max(joined.width, part->width);
        joined.height = std::max(joined.height, part->height);
    }
    const std::size_t width = joined.width, height = joined.height;
    source.expand(width * height, 4);
    joined.pixels.assign(4 * width * height, 255);
    const auto copy = [&](const Texture* part, std::size_t channel, int flip) {
        for (std::size_t y = 0; part != nullptr && y < height; ++y) {
            const std::uint8_t* row = &part->pixels[4 * (y * part->height / height) * part->width];
            for (std::size_t x = 0; x < width; ++x) {
                joined.pixels[4 * (y * width + x) + channel] =
                    static_cast<std::uint8_t>(row[4 * (x * part->width / width) + channel] ^ flip);
            }
        }
    };
    copy(rough, 1, gloss ? 255 : 0);
    copy(metal, 2, 0);
    return joined;
}

void join_metal_and_roughness(scene::Scene& scene, scene::Source& source, TextureCache& cache) {
    std::map<std::tuple<const Texture*, const Texture*, bool>, std::uint32_t> joined;
    const auto texture_of = [&](std::uint32_t image) -> const Texture* {
        return image < scene.images.size() ? scene.images[image].texture.get() : nullptr;
    };
    for (scene::Surface& surface : scene.surfaces) {
        const Texture *metal = texture_of(surface.metallic_image), *rough = texture_of(surface.roughness_image);
        // The factor of 1 only scales the image; alone it would turn the whole surface to metal.
        if (surface.metallic_image != no_index && metal == nullptr) surface.material.metallic = 0;
        if (metal == nullptr && rough == nullptr) continue;
        const auto [known, is_new] = joined.try_emplace({metal, rough, surface.roughness_is_gloss},
                                                        static_cast<std::uint32_t>(scene.images.size()));
        if (is_new) {
            const auto texture =
                std::make_shared<const Texture>(join_maps(metal, rough, surface.roughness_is_gloss, source));
            scene.images.push_back({.name = texture->name, .texture = cache.share(texture)});
        }
        surface.metallic_roughness_image = known->second;
    }
}

}  // namespace

void load_textures(scene::Scene& scene, scene::Source& source, TextureCache& cache) {
    std::set<std::uint32_t> used;
    for (const scene::Surface& surface : scene.surfaces) {
        for (const auto image : scene::surface_images) used.insert(surface.*image);
        used.insert({surface.metallic_image, surface.roughness_image});
    }
    std::erase_if(used, [&](std::uint32_t index) { return index >= scene.images.size(); });
    load_images(scene, std::move(used), source, cache);
    join_metal_and_roughness(scene, source, cache);

    const auto texture_of = [&](std::uint32_t image) {
        return image < scene.images.size() ? scene.images[image].texture.get() : nullptr;
    };
    std::map<const Texture*, AlphaMode> alpha_modes;
    for (scene::Surface& surface : scene.surfaces) {
        // The colour only tints the image; alone it would make the whole surface glow.
        if (surface.emissive_image != no_index && texture_of(surface.emissive_image) == nullptr) {
            surface.material.emissive = {0, 0, 0, 1};
        }
        const Texture* texture = texture_of(surface.image);
        if (surface.alpha_from_image && texture != nullptr && surface.material.alpha_mode == AlphaMode::opaque) {
            if (!alpha_modes.contains(texture)) alpha_modes[texture] = alpha_mode_of(*texture);
            surface.material.alpha_mode = alpha_modes[texture];
        }
    }
}

ModelPtr share_textures(ModelPtr model, TextureCache& cache) {
    std::vector<Material> materials(model->materials().begin(), model->materials().end());
    std::map<TexturePtr, TexturePtr> shared;
    for (Material& material : materials) {
        for (const auto slot : detail::material_textures) {
            TexturePtr* texture = &(material.*slot);
            if (!*texture) continue;
            TexturePtr& known = shared[*texture];
            if (!known) known = cache.share(*texture);
            *texture = known;
        }
    }
    if (std::ranges::all_of(shared, [](const auto& pair) { return pair.first == pair.second; })) return model;
    detail::ModelData data = model->data();
    data.materials = std::move(materials);
    return value_or_throw(detail::seal_model(std::move(data)));
}

}  // namespace bunshin::library
