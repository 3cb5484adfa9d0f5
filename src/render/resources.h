#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "bunshin/model.h"
#include "render/gl.h"
#include "render/gpu_model.h"

namespace bunshin::gl {

using CubeFaces = std::array<TexturePtr, 6>;

/// The GPU's copies of models and textures. Each is made on first use, and none keeps its original alive.
class Resources {
public:
    /// Frees the copies whose originals have gone. Call it before each frame: a new object may reuse an address.
    void collect();

    GpuModel& model(const ModelPtr& model);
    /// With that wrapping and filtering.
    void bind(Unit unit, const TexturePtr& texture, const TextureSampling& sampling);
    void bind_cube(const CubeFaces& faces);

    std::size_t model_count() const { return models_.size(); }
    std::size_t texture_count() const { return textures_.size() + (cube_ ? 1 : 0); }

private:
    template <class Original, class Copy>
    struct Entry {
        std::weak_ptr<const Original> original;
        Copy copy;
    };
    struct Cube {
        std::array<std::weak_ptr<const Texture>, 6> faces;
        TextureObject texture;
    };

    GLuint sampler(const TextureSampling& sampling);

    std::map<const Model*, Entry<Model, GpuModel>> models_;
    std::map<std::pair<const Texture*, bool>, Entry<Texture, TextureObject>> textures_;  ///< True for sRGB.
    std::map<std::tuple<TextureWrap, TextureWrap, bool, MinFilter>, Object<Kind::sampler>> samplers_;
    std::optional<Cube> cube_;
};

}  // namespace bunshin::gl
