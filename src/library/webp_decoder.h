#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "library/stb_decoder.h"

namespace bunshin::library {

/// Nothing if it is no WebP image, or if the build has no libwebp.
std::optional<ImageSize> webp_image_size(std::span<const std::byte> bytes);
/// Allocates what `webp_image_size` says, so check that first. Throws scene::ImportError.
Texture webp_decode(std::span<const std::byte> bytes);

}  // namespace bunshin::library
