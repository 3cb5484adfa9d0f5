#pragma once

#include <cstdint>
#include <vector>

#include "base/aligned.h"
#include "bunshin/model.h"

namespace bunshin::detail {

/// A mesh cut into blocks of 16 vertices for the skinning kernel. A block lists the palette entries that any of its
/// vertices uses, each with 16 weights, so the kernel broadcasts matrices and gathers nothing.
struct SkinBlocks {
    std::vector<std::uint32_t> first_entry;  ///< For each block and one more: its range in `entries`.
    std::vector<std::uint16_t> entries;
    AlignedVector<float> weights;   ///< 16 for each of `entries`.
    AlignedVector<float> vertices;  ///< For each block, 16 of each: position x, y, z, normal x, y, z.

    std::size_t bytes() const;
};

/// Blocks are short, and skinning fast, where vertices that use the same entries stand together.
SkinBlocks make_skin_blocks(const Mesh& mesh);

}  // namespace bunshin::detail
