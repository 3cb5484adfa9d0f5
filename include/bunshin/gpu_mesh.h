#pragma once

// Skin data for any GPU, however small its shaders' palettes.

#include <cstdint>
#include <vector>

#include "bunshin/model.h"

namespace bunshin {

struct GpuMeshOptions {
    /// From 1 to 4. Each vertex keeps its heaviest, renormalised.
    std::uint32_t max_influences = 4;
    /// The matrices that one draw may use, up to 256. Three times `max_influences` is always enough for a triangle.
    std::uint32_t max_palette = 256;
};

/// One draw call, like a D3DXBONECOMBINATION.
struct GpuDraw {
    std::uint32_t material = 0;
    std::uint32_t first_index = 0, index_count = 0;
    std::uint32_t first_vertex = 0, vertex_count = 0;  ///< Its indices stay within these.
    /// Matrix i of this draw is the clone's palette[entries[i]].
    std::vector<std::uint16_t> entries;
};

/// A mesh cut into draws. A vertex that several draws use is repeated in each.
struct GpuMesh {
    std::vector<GpuDraw> draws;
    std::vector<std::uint32_t> indices;
    /// For each vertex, the one of the Mesh that has its position, normal and other attributes.
    std::vector<std::uint32_t> sources;
    /// Four indices into the draw's entries, a byte each, the heaviest in the lowest.
    std::vector<std::uint32_t> joints;
    /// Their weights, which sum to exactly 1 in any order.
    std::vector<Vec4> weights;
    /// The same as four bytes, which sum to exactly 255.
    std::vector<std::uint32_t> byte_weights;
    /// The most that linear skinning with `weights`, and with `byte_weights`, moves a vertex from where the full set of
    /// influences puts it. It is in the model's unit, and measured over the stored pose and up to 32 moments of each
    /// clip.
    float error = 0, byte_error = 0;
};

/// Fails if one triangle needs more than `max_palette` matrices.
Result<GpuMesh> make_gpu_mesh(const Model& model, std::uint32_t mesh, const GpuMeshOptions& options = {});

}  // namespace bunshin
