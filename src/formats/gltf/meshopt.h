#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "formats/gltf/json.h"
#include "scene/source.h"

namespace bunshin::gltf {

/// The bytes of a buffer view that has EXT_meshopt_compression or KHR_meshopt_compression.
std::vector<std::byte> decode_meshopt(const Value& extension, std::span<const std::byte> compressed,
                                      scene::Source& source);

}  // namespace bunshin::gltf
