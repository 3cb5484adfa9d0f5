#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <span>
#include <vector>

#include "formats/gltf/json.h"
#include "scene/source.h"

namespace bunshin::gltf {

struct View {
    std::span<const std::byte> bytes;
    std::size_t stride = 0;  ///< 0 for tightly packed.
};

/// The file's buffer views. Each is read, and decompressed, when it is first asked for, and lasts as long as this.
class Buffers {
public:
    Buffers(const Value& root, std::span<const std::byte> binary_chunk, scene::Source& source)
        : root_(root), binary_chunk_(binary_chunk), source_(source) {}

    View view(const Value& reference);

private:
    std::span<const std::byte> buffer(const Value& reference);
    std::span<const std::byte> load_buffer(const Value& buffer, std::uint32_t index);
    /// What an object with `buffer`, `byteOffset` and `byteLength` refers to.
    std::span<const std::byte> range(const Value& owner);

    Value root_;
    std::span<const std::byte> binary_chunk_;
    scene::Source& source_;
    std::deque<std::vector<std::byte>> storage_;
    std::map<std::uint32_t, std::span<const std::byte>> buffers_;
    std::map<std::uint32_t, View> views_;
};

}  // namespace bunshin::gltf
