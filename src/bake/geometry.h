#pragma once

// The small geometry that the baker's error bounds rest on.

#include <cmath>
#include <glm/common.hpp>
#include <glm/ext/quaternion_common.hpp>

#include "scene/doubles.h"

namespace bunshin::bake {

using scene::Matrix;
using scene::Quaternion;
using scene::Trs;
using scene::Vector;

struct Box {
    Vector low{HUGE_VAL}, high{-HUGE_VAL};

    bool empty() const { return low.x > high.x; }
    void add(const Vector& point, const Vector& margin = Vector(0)) {
        low = glm::min(low, point - margin);
        high = glm::max(high, point + margin);
    }
    void add(const Box& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    Vector centre() const { return (low + high) * 0.5; }
    Vector half() const { return (high - low) * 0.5; }
    double diagonal() const { return empty() ? 0 : glm::length(high - low); }
};

/// The box around the transformed box.
Box transformed(const Matrix& matrix, const Box& box);

/// The greatest length of `matrix * point` in the box. Of a difference of matrices, it is how far apart they put any
/// point.
double farthest(const Matrix& matrix, const Box& box);

/// At least the greatest length of `matrix * point` within that distance of the origin.
double farthest(const Matrix& matrix, double radius);

/// The length of the longest axis.
double stretch(const Matrix& matrix);

/// `a * b` for affine matrices, in half the time.
Matrix compose(const Matrix& a, const Matrix& b);

/// The nearest transform with one scale for all axes, which is negative for a mirror.
struct Similarity {
    Trs trs;
    double misfit = HUGE_VAL;  ///< How far it is from the matrix, as a share of that scale.
};
Similarity nearest_similarity(const Matrix& matrix);

/// For rotations, the angle between them while that is small.
double distance(const Vector& a, const Vector& b);
double distance(const Quaternion& a, const Quaternion& b);

}  // namespace bunshin::bake
