#pragma once

// The binary chunk of a .glb as it is built, with the views and accessors that describe it.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "bunshin/model.h"
#include "formats/gltf/constants.h"

namespace bunshin::gltf {

enum class Usage : std::uint16_t { other = 0, vertices = 34962, indices = 34963 };

struct ViewRecord {
    std::size_t offset = 0, length = 0;
    Usage usage = Usage::other;
};

struct AccessorRecord {
    std::uint32_t view = no_index;
    Component component = Component::float32;
    std::size_t count = 0, width = 1;
    std::vector<float> min, max;  ///< Or empty.
    std::size_t sparse_count = 0;
    std::uint32_t sparse_indices = no_index, sparse_values = no_index;  ///< Views; the indices have 32 bits.
};

struct Binary {
    std::vector<std::byte> bytes;
    std::vector<ViewRecord> views;
    std::vector<AccessorRecord> accessors;

    std::uint32_t add_view(std::span<const std::byte> data, Usage usage);

    // The rest give an accessor's index.
    std::uint32_t add_floats(std::span<const float> numbers, std::size_t width, Usage usage, bool with_bounds = false);
    std::uint32_t add_joints(std::span<const std::uint16_t> fours);
    std::uint32_t add_indices(std::span<const std::uint32_t> indices);
    /// Bytes of 0 or 1.
    std::uint32_t add_flags(std::span<const float> numbers);
    /// For `count` vertices, of which those that are not listed stay put.
    std::uint32_t add_offsets(std::size_t count, std::span<const std::uint32_t> vertices,
                              std::span<const Vec3> offsets);

private:
    std::uint32_t add(AccessorRecord accessor);
};

/// The whole file. Throws scene::ImportError if it would pass the format's 4 GiB.
std::vector<std::byte> make_glb(std::string_view json, std::span<const std::byte> binary);

}  // namespace bunshin::gltf
