#include "scene/doubles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "base/euler.h"

namespace bunshin::scene {
namespace {

/// The cosine between two axes up to which a matrix counts as free of shear: files round their numbers.
constexpr double shear_tolerance = 1e-5;

Vector any_perpendicular(const Vector& unit) {
    return glm::normalize(glm::cross(unit, std::abs(unit.x) < 0.7 ? Vector(1, 0, 0) : Vector(0, 1, 0)));
}

/// The rotation whose axes lie along the columns, trusting long ones first; those of no length are made up.
Quaternion rotation_along(const glm::dmat3& columns, const Vector& lengths) {
    std::array<int, 3> order = {0, 1, 2};
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return lengths[a] > lengths[b]; });
    const auto [first, second, third] = order;
    if (!(lengths[first] > 0)) return {1, 0, 0, 0};
    glm::dmat3 axes(1);
    axes[first] = columns[first] / lengths[first];
    const Vector across = columns[second] - axes[first] * glm::dot(axes[first], columns[second]);
    const double size = glm::length(across);
    axes[second] = size > lengths[first] * 1e-12 ? across / size : any_perpendicular(axes[first]);
    axes[third] = glm::cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
    return glm::normalize(glm::quat_cast(axes));
}

bool has_shear(const glm::dmat3& columns) {
    for (int i = 0; i < 3; ++i) {
        const Vector& a = columns[i];
        const Vector& b = columns[(i + 1) % 3];
        if (std::abs(glm::dot(a, b)) > shear_tolerance * glm::length(a) * glm::length(b)) return true;
    }
    return false;
}

/// The rotation V that makes the columns of `columns * V` perpendicular, by one-sided Jacobi sweeps.
glm::dmat3 right_singular_vectors(glm::dmat3 columns) {
    glm::dmat3 basis(1);
    for (int turn = 0; turn < 36; ++turn) {
        const int i = turn % 3;
        const int j = (turn + 1) % 3;
        const double gap = glm::dot(columns[i], columns[i]) - glm::dot(columns[j], columns[j]);
        const double overlap = 2 * glm::dot(columns[i], columns[j]);
        const double angle = std::atan2(gap < 0 ? -overlap : overlap, std::abs(gap)) / 2;
        for (glm::dmat3* matrix : {&columns, &basis}) {
            const Vector a = (*matrix)[i];
            const Vector b = (*matrix)[j];
            (*matrix)[i] = a * std::cos(angle) + b * std::sin(angle);
            (*matrix)[j] = b * std::cos(angle) - a * std::sin(angle);
        }
    }
    return basis;
}

}  // namespace

Matrix to_matrix(const Trs& trs) {
    const glm::dmat3 axes = glm::mat3_cast(trs.rotation);
    return {glm::dvec4(axes[0] * trs.scale.x, 0), glm::dvec4(axes[1] * trs.scale.y, 0),
            glm::dvec4(axes[2] * trs.scale.z, 0), glm::dvec4(trs.translation, 1)};
}

Trs decompose(const Matrix& matrix) {
    glm::dmat3 columns(matrix);
    const Vector lengths(glm::length(columns[0]), glm::length(columns[1]), glm::length(columns[2]));
    const double mirror = glm::determinant(columns) < 0 ? -1 : 1;
    columns[0] *= mirror;
    return {Vector(matrix[3]), rotation_along(columns, lengths), lengths * Vector(mirror, 1, 1)};
}

ShearedTrs decompose_exactly(const Matrix& matrix) {
    if (!has_shear(glm::dmat3(matrix))) return {.outer = decompose(matrix)};
    const glm::dmat3 basis = right_singular_vectors(glm::dmat3(matrix));
    return {decompose(matrix * Matrix(basis)), glm::normalize(glm::quat_cast(glm::transpose(basis))), true};
}

Vector transform_point(const Matrix& matrix, const Vector& point) { return {matrix * glm::dvec4(point, 1)}; }

Quaternion slerp(const Quaternion& a, const Quaternion& b, double t) { return glm::normalize(glm::slerp(a, b, t)); }

Quaternion from_euler(const Vector& radians, EulerOrder order) {
    Quaternion rotation(1, 0, 0, 0);
    for (const int axis : detail::euler_axes(order)) {
        if (radians[axis] == 0) continue;
        Vector along(0);
        along[axis] = std::sin(radians[axis] / 2);
        rotation = Quaternion(std::cos(radians[axis] / 2), along) * rotation;
    }
    return rotation;
}

Vector to_euler(const Quaternion& rotation, EulerOrder order) {
    const auto [i, j, k] = detail::euler_axes(order);
    const double parity = (i + 1) % 3 == j ? 1 : -1;
    const glm::dmat3 m = glm::mat3_cast(glm::normalize(rotation));  // m[column][row]
    const double level = std::hypot(m[i][i], m[i][j]);
    Vector radians(0);
    radians[j] = std::atan2(-parity * m[i][k], level);
    if (level > 1e-8) {
        radians[i] = std::atan2(parity * m[j][k], m[k][k]);
        radians[k] = std::atan2(parity * m[i][j], m[i][i]);
    } else {  // gimbal lock: the first turn takes it all
        radians[i] = std::atan2(-parity * m[k][j], m[j][j]);
    }
    return radians;
}

Trs widen(const Transform& transform) {
    return {widen(transform.position), widen(transform.rotation), widen(transform.scale)};
}

Matrix widen(const Mat3x4& matrix) {
    Matrix out(1);
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) out[column][row] = matrix.m[row][column];
    }
    return out;
}

Vec3 narrow(const Vector& v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }

Quat narrow(const Quaternion& q) {
    return {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z), static_cast<float>(q.w)};
}

Transform narrow(const Trs& trs) { return {narrow(trs.translation), narrow(trs.rotation), narrow(trs.scale)}; }

Mat3x4 narrow(const Matrix& matrix) {
    Mat3x4 out;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) out.m[row][column] = static_cast<float>(matrix[column][row]);
    }
    return out;
}

}  // namespace bunshin::scene
