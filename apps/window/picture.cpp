#include "window/picture.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include <string>
#include <vector>

#include "cli/files.h"
#include "cli/report.h"

namespace bunshin::app {

Status write_picture(const std::filesystem::path& path, const Texture& picture) {
    std::vector<std::uint8_t> rgb;
    rgb.reserve(picture.pixels.size() / 4 * 3);
    for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
        if (i % 4 != 3) rgb.push_back(picture.pixels[i]);
    }
    std::string bytes;
    const auto append = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    };
    const auto width = static_cast<int>(picture.width), height = static_cast<int>(picture.height);
    const bool jpeg = path.extension() == ".jpg" || path.extension() == ".jpeg";
    const int encoded = jpeg ? stbi_write_jpg_to_func(append, &bytes, width, height, 3, rgb.data(), 88)
                             : stbi_write_png_to_func(append, &bytes, width, height, 3, rgb.data(), 3 * width);
    if (encoded == 0) return Error{ErrorCode::system, path.string() + ": cannot encode the picture"};

    try {
        cli::write_file(path, bytes);
    } catch (const cli::Failure& failure) {
        return Error{ErrorCode::system, failure.what()};
    }
    return {};
}

}  // namespace bunshin::app
