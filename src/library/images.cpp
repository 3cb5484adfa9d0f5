#include "library/images.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "base/text.h"
#include "library/dds.h"
#include "library/stb_decoder.h"
#include "library/webp_decoder.h"
#include "scene/source.h"

namespace bunshin::library {
namespace {

using scene::ImportError;

constexpr std::size_t longest_side = 16384;

bool has_at(std::span<const std::byte> bytes, std::size_t offset, std::string_view magic) {
    return bytes.size() >= offset + magic.size() && std::memcmp(&bytes[offset], magic.data(), magic.size()) == 0;
}

void check_size(std::size_t width, std::size_t height, std::size_t max_bytes) {
    const std::string size = detail::concat(width, " x ", height, " pixels");
    if (width == 0 || height == 0 || width > longest_side || height > longest_side) {
        throw ImportError(detail::concat("it has ", size, "; a side has 1 to ", longest_side), ErrorCode::unsupported);
    }
    if (width * height * 4 > max_bytes) {
        throw ImportError("its " + size + " pass the limit expanded_bytes", ErrorCode::limit_exceeded);
    }
}

Texture decode_webp(std::span<const std::byte> bytes, std::size_t max_bytes) {
    const std::optional<ImageSize> size = webp_image_size(bytes);
    if (size) check_size(size->width, size->height, max_bytes);
    return webp_decode(bytes);
}

/// The most that the format can pack. stb_image would make up whatever a header promises beyond that.
std::size_t most_pixels_per_byte(std::span<const std::byte> bytes) {
    if (is_png(bytes)) return 1032 * 8;
    if (is_jpeg(bytes)) return 2048;
    return has_at(bytes, 0, "BM") ? 8 : 64;  // else TGA
}

Texture decode_other(std::span<const std::byte> bytes, std::size_t max_bytes) {
    const std::optional<ImageSize> size = stb_image_size(bytes);
    if (!size) throw ImportError("it is damaged, or not PNG, JPEG, WebP, BMP, TGA or DDS", ErrorCode::unsupported);
    check_size(size->width, size->height, max_bytes);
    if (size->width * size->height / most_pixels_per_byte(bytes) > bytes.size()) {
        throw ImportError(detail::concat(bytes.size(), " bytes cannot hold its ", size->width, " x ", size->height));
    }
    return stb_decode(bytes, *size);
}

}  // namespace

bool is_png(std::span<const std::byte> bytes) { return has_at(bytes, 0, "\x89PNG"); }

bool is_jpeg(std::span<const std::byte> bytes) { return has_at(bytes, 0, "\xFF\xD8"); }

std::size_t claimed_image_bytes(std::span<const std::byte> bytes) {
    ImageSize size;
    if (const std::optional<ImageSize> of_webp = webp_image_size(bytes)) {
        size = *of_webp;
    } else if (!bytes.empty() && !is_dds(bytes)) {
        size = stb_image_size(bytes).value_or(size);
        if (size.width * size.height / most_pixels_per_byte(bytes) > bytes.size()) return 0;
    }
    return std::max(size.width, size.height) <= longest_side ? size.width * size.height * 4 : 0;
}

Texture decode_image(std::span<const std::byte> bytes, std::size_t max_bytes) {
    if (bytes.empty()) throw ImportError("the file is empty");
    if (has_at(bytes, 1, "KTX")) throw ImportError("KTX images are not supported", ErrorCode::unsupported);
    if (is_dds(bytes)) return std::move(decode_dds(bytes, max_bytes).front());
    if (has_at(bytes, 0, "RIFF") && has_at(bytes, 8, "WEBP")) return decode_webp(bytes, max_bytes);
    return decode_other(bytes, max_bytes);
}

}  // namespace bunshin::library
