#include "library/webp_decoder.h"

#ifndef BUNSHIN_WITHOUT_WEBP
#include <webp/decode.h>
#endif

#include "scene/source.h"

namespace bunshin::library {

#ifdef BUNSHIN_WITHOUT_WEBP

std::optional<ImageSize> webp_image_size(std::span<const std::byte> /*bytes*/) { return std::nullopt; }

Texture webp_decode(std::span<const std::byte> /*bytes*/) {
    throw scene::ImportError("it is WebP, which this build leaves out (BUNSHIN_WEBP=OFF)", ErrorCode::unsupported);
}

#else

std::optional<ImageSize> webp_image_size(std::span<const std::byte> bytes) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    int width = 0, height = 0;
    if (WebPGetInfo(data, bytes.size(), &width, &height) == 0) return std::nullopt;
    return ImageSize{static_cast<std::size_t>(width), static_cast<std::size_t>(height)};
}

Texture webp_decode(std::span<const std::byte> bytes) {
    const std::optional<ImageSize> size = webp_image_size(bytes);
    if (!size) throw scene::ImportError("its WebP header is damaged");
    Texture texture{.width = static_cast<std::uint32_t>(size->width),
                    .height = static_cast<std::uint32_t>(size->height)};
    texture.pixels.resize(4 * size->width * size->height);
    if (WebPDecodeRGBAInto(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), texture.pixels.data(),
                           texture.pixels.size(), static_cast<int>(4 * size->width)) == nullptr) {
        throw scene::ImportError("its WebP data is damaged or animated");
    }
    return texture;
}

#endif

}  // namespace bunshin::library
