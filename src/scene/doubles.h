#pragma once

// Scenes compute in doubles, with GLM. Note that a Quaternion is constructed as (w, x, y, z).

#include <glm/ext/quaternion_double.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/vec3.hpp>

#include "bunshin/convention.h"
#include "bunshin/math.h"

namespace bunshin::scene {

using Vector = glm::dvec3;
using Quaternion = glm::dquat;
using Matrix = glm::dmat4;

inline constexpr double radians_per_degree = 3.14159265358979323846 / 180;

/// Scales, then rotates, then translates.
struct Trs {
    Vector translation{0};
    Quaternion rotation{1, 0, 0, 0};
    Vector scale{1};
};

Matrix to_matrix(const Trs& trs);
/// Drops shear. A mirror becomes a negative x scale.
Trs decompose(const Matrix& matrix);

/// Any affine matrix, shear included, as `outer * inner`. `inner` only rotates, and is the identity without shear.
struct ShearedTrs {
    Trs outer;
    Quaternion inner{1, 0, 0, 0};
    bool sheared = false;
};
ShearedTrs decompose_exactly(const Matrix& matrix);

Vector transform_point(const Matrix& matrix, const Vector& point);
/// Along the shorter arc, at constant speed.
Quaternion slerp(const Quaternion& a, const Quaternion& b, double t);

/// `radians` holds the angles about x, y and z, whatever the order.
Quaternion from_euler(const Vector& radians, EulerOrder order);
/// The middle turn comes out within a quarter turn of zero.
Vector to_euler(const Quaternion& rotation, EulerOrder order);

inline Vector widen(Vec3 v) { return {v.x, v.y, v.z}; }
inline Quaternion widen(Quat q) { return {q.w, q.x, q.y, q.z}; }
Trs widen(const Transform& transform);
Matrix widen(const Mat3x4& matrix);
Vec3 narrow(const Vector& v);
Quat narrow(const Quaternion& q);
Transform narrow(const Trs& trs);
Mat3x4 narrow(const Matrix& matrix);

}  // namespace bunshin::scene
