#pragma once

// The wrappings around the JSON and the binary data: GLB chunks and URIs.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bunshin::gltf {

struct Container {
    std::string_view json;
    std::span<const std::byte> binary;  ///< A GLB's second chunk.
};

bool is_glb(std::span<const std::byte> bytes);
Container split_glb(std::span<const std::byte> bytes);

bool is_data_uri(std::string_view uri);
/// Nothing if it is damaged.
std::optional<std::vector<std::byte>> decode_data_uri(std::string_view uri);
/// Undoes percent-encoding.
std::string path_of_uri(std::string_view uri);

}  // namespace bunshin::gltf
