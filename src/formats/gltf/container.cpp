#include "formats/gltf/container.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "formats/gltf/constants.h"
#include "scene/encoding.h"
#include "scene/little_endian.h"
#include "scene/source.h"

namespace bunshin::gltf {
namespace {

using detail::concat;
using scene::ImportError;

std::uint32_t word_at(std::span<const std::byte> bytes, std::size_t offset) {
    return scene::little_endian<std::uint32_t>(&bytes[offset]);
}

}  // namespace

bool is_glb(std::span<const std::byte> bytes) { return bytes.size() >= 4 && word_at(bytes, 0) == glb_magic; }

Container split_glb(std::span<const std::byte> bytes) {
    if (bytes.size() < glb_header_size + chunk_header_size) throw ImportError("truncated inside the GLB header");
    if (const std::uint32_t version = word_at(bytes, 4); version != 2) {
        throw ImportError(concat("GLB version ", version, " is not supported; version 2 is"), ErrorCode::unsupported);
    }
    const std::size_t length = word_at(bytes, 8);
    if (length > bytes.size()) {
        throw ImportError(
            concat("truncated: the GLB header promises ", length, " bytes, and there are ", bytes.size()));
    }
    Container container;
    for (std::size_t offset = glb_header_size; offset + chunk_header_size <= length;) {
        const std::size_t size = word_at(bytes, offset), start = offset + chunk_header_size;
        const std::uint32_t type = word_at(bytes, offset + 4);
        if (size > length - start) throw ImportError(concat("byte ", offset, ": the GLB chunk runs past the end"));
        if (type == json_chunk_type && offset == glb_header_size) {
            container.json = {reinterpret_cast<const char*>(bytes.data()) + start, size};
        } else if (type == binary_chunk_type && container.binary.empty()) {
            container.binary = bytes.subspan(start, size);
        }
        offset = start + size;
    }
    if (container.json.empty()) throw ImportError("byte 12: the GLB does not start with a JSON chunk");
    return container;
}

bool is_data_uri(std::string_view uri) { return detail::equal_ignoring_case(uri.substr(0, 5), "data:"); }

std::optional<std::vector<std::byte>> decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) return std::nullopt;
    std::string payload = path_of_uri(uri.substr(comma + 1));
    if (!uri.substr(0, comma).ends_with(";base64")) {
        const std::span bytes = std::as_bytes(std::span(payload));
        return std::vector<std::byte>(bytes.begin(), bytes.end());
    }
    // Some exporters use the alphabet for URLs.
    std::ranges::replace(payload, '-', '+');
    std::ranges::replace(payload, '_', '/');
    return scene::from_base64(payload);
}

std::string path_of_uri(std::string_view uri) {
    std::string path;
    path.reserve(uri.size());
    for (std::size_t index = 0; index < uri.size(); ++index) {
        std::uint8_t code = 0;
        const char* digits = uri.data() + index + 1;
        const bool escaped = uri[index] == '%' && index + 2 < uri.size() &&
                             std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        path += escaped ? static_cast<char>(code) : uri[index];
        index += escaped ? 2 : 0;
    }
    return path;
}

}  // namespace bunshin::gltf
