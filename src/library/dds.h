#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "bunshin/model.h"

namespace bunshin::library {

bool is_dds(std::span<const std::byte> bytes);

/// The largest level of a DirectDraw Surface: one texture, or a cube map's six in the order +X -X +Y -Y +Z -Z.
/// Reads DXT1 to DXT5 and uncompressed pixels of up to 32 bits, under the old header or the DX10 one.
/// Throws ImportError, also if the pixels would take more than `max_bytes`.
std::vector<Texture> decode_dds(std::span<const std::byte> bytes, std::size_t max_bytes);

}  // namespace bunshin::library
