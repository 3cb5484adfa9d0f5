#pragma once

#include <cstdint>
#include <span>

#include "bunshin/executor.h"
#include "bunshin/model.h"

namespace bunshin {

/// Where `skin` writes. Each span has one element for each vertex of the mesh, or is empty to skip it.
struct SkinOutput {
    std::span<Vec3> positions;
    std::span<Vec3> normals;
    std::span<Vec4> tangents;
};

struct SkinOptions {
    /// One for each of the model's morphs; empty takes their rest weights.
    std::span<const float> morph_weights;
    /// True gives unit normals and tangents that stay right under any scale. False only multiplies them by the blended
    /// matrix, which is faster, and enough for a shader that normalises them on a model that is scaled evenly.
    bool exact_normals = true;
    Simd simd = Simd::avx512;
};

/// Morphs and skins a mesh on the CPU, into model space. Allocates nothing; any number of threads may call it at once.
Status skin(const Model& model, std::uint32_t mesh, std::span<const Mat3x4> palette, const SkinOutput& output,
            const SkinOptions& options = {});

}  // namespace bunshin
