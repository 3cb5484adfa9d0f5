#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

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

    /// Runs `read` for something that the model is whole without. If it is damaged, warns and returns false.
    template <class Read>
    bool read_or_warn(std::string_view what, const Read& read) const {
        try {
            read();
            return true;
        } catch (const scene::ImportError& error) {
            if (error.code() == ErrorCode::limit_exceeded || ++damaged_parts > most_damaged_parts) throw;
            source.warnings.add(std::string(what) + " is left out: " + error.what());
            return false;
        }
    }

    /// Naming the place of each takes a search of the whole document.
    static constexpr std::size_t most_damaged_parts = 256;
    mutable std::size_t damaged_parts = 0;

    Value root;
    scene::Source& source;
    Buffers buffers;
    Accessors accessors;
};

}  // namespace bunshin::gltf
