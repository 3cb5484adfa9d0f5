#pragma once

// The numbers of the glTF specification that the reader and the writer share.

#include <cstddef>
#include <cstdint>

namespace bunshin::gltf {

inline constexpr std::uint32_t glb_magic = 0x46546C67, json_chunk_type = 0x4E4F534A, binary_chunk_type = 0x004E4942;
inline constexpr std::size_t glb_header_size = 12, chunk_header_size = 8;

enum class Component : std::uint16_t { int8 = 5120, uint8, int16, uint16, int32, uint32, float32 };

constexpr std::size_t size_of(Component component) {
    return component <= Component::uint8 ? 1 : component <= Component::uint16 ? 2 : 4;
}

inline constexpr std::size_t filter_nearest = 9728, filter_linear = 9729;
/// By MinFilter.
inline constexpr std::size_t min_filter_codes[] = {0, filter_nearest, filter_linear, 9984, 9985, 9986, 9987};
inline constexpr std::size_t wrap_clamp = 33071, wrap_mirror = 33648, wrap_repeat = 10497;

}  // namespace bunshin::gltf
