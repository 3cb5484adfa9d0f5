#pragma once

// A .x file is left-handed, so Z is negated on the way in and on the way out. Each function is its own inverse.

#include "scene/doubles.h"

namespace bunshin::x {

inline scene::Vector mirror(const scene::Vector& v) { return {v.x, v.y, -v.z}; }

/// The file stores the conjugate of the usual quaternion; that and the mirror together leave only z to negate.
inline scene::Quaternion mirror(const scene::Quaternion& q) { return {q.w, q.x, q.y, -q.z}; }

/// The file's rows, for row vectors, are our columns.
inline scene::Matrix mirror(scene::Matrix matrix) {
    for (int i = 0; i < 4; ++i) {
        matrix[2][i] = -matrix[2][i];
        matrix[i][2] = -matrix[i][2];
    }
    return matrix;
}

}  // namespace bunshin::x
