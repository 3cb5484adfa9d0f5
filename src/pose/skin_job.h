#pragma once

#include <span>

#include "bunshin/skin.h"
#include "model/skin_blocks.h"

namespace bunshin::detail {

/// A call of `skin`, checked.
struct SkinJob {
    const Mesh* mesh = nullptr;
    const SkinBlocks* blocks = nullptr;
    const Mat3x4* palette = nullptr;
    SkinOutput output;
    bool in_place = false;  ///< The output already holds the morphed vertices, which replace the mesh's.
    bool exact_normals = false;
};

/// One vertex at a time: the twin of the SIMD kernel, and the only one that knows dual quaternions.
void skin_plainly(const SkinJob& job);

/// `simd` must come from `best_simd`.
void skin_linearly(const SkinJob& job, Simd simd);

}  // namespace bunshin::detail
