#pragma once

#include <cstddef>
#include <span>

#include "formats/gltf/accessors.h"
#include "formats/gltf/buffers.h"
#include "formats/gltf/json.h"
#include "scene/source.h"

namespace bunshin::gltf {

/// An open file: its JSON and the way to its binary data.
struct Document {
    Document(const Value& json, std::span<const std::byte> binary_chunk, scene::Source& from)
        : root(json), source(from), buffers(json, binary_chunk, from), accessors(json, buffers, from) {}
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    Value root;
    scene::Source& source;
    Buffers buffers;
    Accessors accessors;
};

}  // namespace bunshin::gltf
