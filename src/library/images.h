#pragma once

#include <cstddef>
#include <span>

#include "bunshin/model.h"

namespace bunshin::library {

bool is_png(std::span<const std::byte> bytes);
bool is_jpeg(std::span<const std::byte> bytes);

/// What the pixels of a compressed image would take, by its header. 0 for one that would be refused for its header, and
/// for DDS, which hardly compresses.
std::size_t claimed_image_bytes(std::span<const std::byte> bytes);

/// Decodes an image file, recognised by content, into a texture with no name. Throws scene::ImportError with the
/// cause, before decoding if the pixels would take more than `max_bytes`.
Texture decode_image(std::span<const std::byte> bytes, std::size_t max_bytes);

}  // namespace bunshin::library
