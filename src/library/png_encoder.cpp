// A private build of stb_image_write, out of reach of the global settings of any other in the program.

#include "library/png_encoder.h"

#include <cstdlib>
#include <memory>
#include <new>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace bunshin::library {

std::vector<std::byte> encode_png(const Texture& texture) {
    int size = 0;
    const std::unique_ptr<unsigned char, void (*)(void*)> png(
        stbi_write_png_to_mem(texture.pixels.data(), 0, static_cast<int>(texture.width),
                              static_cast<int>(texture.height), 4, &size),
        std::free);
    if (!png) throw std::bad_alloc();
    const auto* first = reinterpret_cast<const std::byte*>(png.get());
    return {first, first + size};
}

}  // namespace bunshin::library
