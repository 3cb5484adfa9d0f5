#pragma once

// Version 1 of the meshopt attribute codec, which KHR_meshopt_compression allows and meshoptimizer 0.18 predates.

#include <cstddef>
#include <span>

namespace bunshin::gltf {

bool is_meshopt_v1(std::span<const std::byte> compressed);
/// Fills `out` with elements of `stride` bytes, a multiple of 4 up to 256. False if the data is damaged.
bool decode_meshopt_v1(std::span<const std::byte> compressed, std::size_t stride, std::span<std::byte> out);

}  // namespace bunshin::gltf
