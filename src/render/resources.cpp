#include "render/resources.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace bunshin::gl {
namespace {

/// Fills the bound texture's top level. An image that is larger than `limit` keeps every nth pixel.
void upload_image(GLenum target, const Texture& image, bool srgb, GLint limit) {
    if (image.width == 0 || image.height == 0 || image.pixels.size() / 4 != std::size_t{image.width} * image.height) {
        throw Error{ErrorCode::invalid_argument,
                    detail::concat("texture ", detail::quote(image.name), " is ", image.width, " by ", image.height,
                                   " pixels but holds ", image.pixels.size(), " bytes")};
    }
    const std::size_t step = (std::max(image.width, image.height) - 1) / static_cast<std::size_t>(limit) + 1;
    const std::size_t width = (image.width + step - 1) / step, height = (image.height + step - 1) / step;
    std::vector<std::uint32_t> thinned(step > 1 ? width * height : 0);
    for (std::size_t i = 0; i < thinned.size(); ++i) {
        std::memcpy(&thinned[i], &image.pixels[(i / width * image.width + i % width) * step * 4], 4);
    }
    glTexImage2D(target, 0, srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, static_cast<GLsizei>(width),
                 static_cast<GLsizei>(height), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 step > 1 ? static_cast<const void*>(thinned.data()) : image.pixels.data());
}

/// By MinFilter.
constexpr GLint min_filters[] = {GL_LINEAR_MIPMAP_LINEAR,
                                 GL_NEAREST,
                                 GL_LINEAR,
                                 GL_NEAREST_MIPMAP_NEAREST,
                                 GL_LINEAR_MIPMAP_NEAREST,
                                 GL_NEAREST_MIPMAP_LINEAR,
                                 GL_LINEAR_MIPMAP_LINEAR};

GLint wrap_mode(TextureWrap wrap) {
    if (wrap == TextureWrap::clamp) return GL_CLAMP_TO_EDGE;
    return wrap == TextureWrap::mirror ? GL_MIRRORED_REPEAT : GL_REPEAT;
}

}  // namespace

void Resources::collect() {
    const auto gone = [](const auto& item) { return item.second.original.expired(); };
    std::erase_if(models_, gone);
    std::erase_if(textures_, gone);
    if (cube_ && std::ranges::any_of(cube_->faces, [](const auto& face) { return face.expired(); })) cube_.reset();
}

GpuModel& Resources::model(const ModelPtr& model) {
    auto found = models_.find(model.get());
    if (found == models_.end()) {
        found = models_.emplace(model.get(), Entry<Model, GpuModel>{model, GpuModel(*model)}).first;
    }
    return found->second.copy;
}

void Resources::bind(Unit unit, const TexturePtr& texture, const TextureSampling& sampling) {
    const std::pair key(texture.get(), unit != Unit::normal);
    auto found = textures_.find(key);
    if (found == textures_.end()) {
        TextureObject copy;
        bind_texture(unit, GL_TEXTURE_2D, copy);
        upload_image(GL_TEXTURE_2D, *texture, key.second, integer(GL_MAX_TEXTURE_SIZE));
        glGenerateMipmap(GL_TEXTURE_2D);
        found = textures_.emplace(key, Entry<Texture, TextureObject>{texture, std::move(copy)}).first;
    }
    bind_texture(unit, GL_TEXTURE_2D, found->second.copy, sampler(sampling));
}

void Resources::bind_cube(const CubeFaces& faces) {
    const auto same = [](const auto& held, const TexturePtr& face) { return held.lock() == face; };
    if (!cube_ || !std::ranges::equal(cube_->faces, faces, same)) {
        Cube cube;
        bind_texture(Unit::sky, GL_TEXTURE_CUBE_MAP, cube.texture);
        for (GLenum i = 0; i < faces.size(); ++i) {
            if (!faces[i] || faces[i]->width != faces[0]->width || faces[i]->height != faces[0]->width) {
                throw Error{ErrorCode::invalid_argument, "a sky's cube needs six square faces of one size"};
            }
            upload_image(GL_TEXTURE_CUBE_MAP_POSITIVE_X + i, *faces[i], true, integer(GL_MAX_CUBE_MAP_TEXTURE_SIZE));
            cube.faces[i] = faces[i];
        }
        glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        cube_ = std::move(cube);
    }
    bind_texture(Unit::sky, GL_TEXTURE_CUBE_MAP, cube_->texture);
}

GLuint Resources::sampler(const TextureSampling& sampling) {
    const auto [place, is_new] =
        samplers_.try_emplace({sampling.wrap_u, sampling.wrap_v, sampling.smooth, sampling.min_filter});
    const GLuint id = place->second;
    if (is_new) {
        glSamplerParameteri(id, GL_TEXTURE_WRAP_S, wrap_mode(sampling.wrap_u));
        glSamplerParameteri(id, GL_TEXTURE_WRAP_T, wrap_mode(sampling.wrap_v));
        glSamplerParameteri(id, GL_TEXTURE_MIN_FILTER, min_filters[static_cast<std::size_t>(sampling.min_filter)]);
        glSamplerParameteri(id, GL_TEXTURE_MAG_FILTER, sampling.smooth ? GL_LINEAR : GL_NEAREST);
    }
    return id;
}

}  // namespace bunshin::gl
