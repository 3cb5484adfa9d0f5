#include "bunshin/math.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/inline_math.h"
#include "base/trig.h"

namespace bunshin {
namespace {

namespace inlined = detail::inlined;
using inlined::column;

/// From the columns of a rotation matrix, through whichever component is largest.
Quat from_axes(Vec3 x, Vec3 y, Vec3 z) {
    if (x.x + y.y + z.z > 0) return normalize(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    if (x.x >= y.y && x.x >= z.z) return normalize(Quat{1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y});
    if (y.y >= z.z) return normalize(Quat{y.x + x.y, 1 - x.x + y.y - z.z, z.y + y.z, z.x - x.z});
    return normalize(Quat{z.x + x.z, z.y + y.z, 1 - x.x - y.y + z.z, x.y - y.x});
}

/// The rotation whose axes lie along the columns, trusting long ones first; those of no length are made up.
Quat rotation_along(const std::array<Vec3, 3>& columns, const std::array<float, 3>& lengths) {
    const auto first = static_cast<std::size_t>(std::max_element(lengths.begin(), lengths.end()) - lengths.begin());
    if (!(lengths[first] > 0)) return {};
    std::size_t second = first == 0 ? 1 : 0;
    std::size_t third = 3 - first - second;
    if (lengths[third] > lengths[second]) std::swap(second, third);

    std::array<Vec3, 3> axes;
    axes[first] = normalize(columns[first]);
    Vec3 across = columns[second] - axes[first] * dot(axes[first], columns[second]);
    if (!(length(across) > lengths[second] * 1e-4f)) {
        across = cross(axes[first], std::abs(axes[first].x) < 0.7f ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
    }
    axes[second] = normalize(across);
    axes[third] = cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
    return from_axes(axes[0], axes[1], axes[2]);
}

}  // namespace

Vec3 operator+(Vec3 a, Vec3 b) { return inlined::add(a, b); }
Vec3 operator-(Vec3 a, Vec3 b) { return inlined::subtract(a, b); }
Vec3 operator-(Vec3 v) { return {-v.x, -v.y, -v.z}; }
Vec3 operator*(Vec3 v, float factor) { return inlined::scaled(v, factor); }
float dot(Vec3 a, Vec3 b) { return inlined::dot(a, b); }
Vec3 cross(Vec3 a, Vec3 b) { return inlined::cross(a, b); }
float length(Vec3 v) { return inlined::length(v); }
Vec3 lerp(Vec3 a, Vec3 b, float t) { return inlined::lerp(a, b, t); }

Vec3 normalize(Vec3 v) {
    const float size = length(v);
    return size > 0 ? Vec3{v.x / size, v.y / size, v.z / size} : Vec3{};
}

Quat operator*(Quat a, Quat b) { return inlined::multiply(a, b); }
Quat conjugate(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }
Quat normalize(Quat q) { return inlined::normalize(q); }
Quat nlerp(Quat a, Quat b, float t) { return inlined::nlerp(a, b, t); }

Quat axis_angle(Vec3 axis, float radians) {
    if (axis == Vec3{}) return {};
    const detail::SinCos half = detail::sin_cos(radians / 2);
    const Vec3 v = normalize(axis) * half.sin;
    return {v.x, v.y, v.z, half.cos};
}

Vec3 rotate(Quat q, Vec3 v) { return inlined::rotate(q, v); }

Mat3x4 operator*(const Mat3x4& a, const Mat3x4& b) {
    Mat3x4 out;
    for (int row = 0; row < 3; ++row) {
        const float* left = a.m[row];
        const float last[4] = {0, 0, 0, left[3]};
        for (int i = 0; i < 4; ++i) {
            out.m[row][i] = left[0] * b.m[0][i] + left[1] * b.m[1][i] + left[2] * b.m[2][i] + last[i];
        }
    }
    return out;
}

Mat3x4 to_matrix(const Transform& transform) { return inlined::to_matrix(transform); }

Transform to_transform(const Mat3x4& matrix) {
    const float mirror = determinant(matrix) < 0 ? -1.0f : 1.0f;
    const std::array<Vec3, 3> columns = {column(matrix, 0) * mirror, column(matrix, 1), column(matrix, 2)};
    const std::array<float, 3> lengths = {length(columns[0]), length(columns[1]), length(columns[2])};
    return {position_of(matrix), rotation_along(columns, lengths), {lengths[0] * mirror, lengths[1], lengths[2]}};
}

float determinant(const Mat3x4& matrix) { return inlined::determinant(matrix); }

Mat3x4 inverse(const Mat3x4& matrix) {
    const float volume = determinant(matrix);
    const float factor = std::isnormal(volume) ? 1 / volume : 0;
    Mat3x4 out;
    for (int i = 0; i < 3; ++i) {
        const Vec3 row = cross(column(matrix, (i + 1) % 3), column(matrix, (i + 2) % 3)) * factor;
        out.m[i][0] = row.x;
        out.m[i][1] = row.y;
        out.m[i][2] = row.z;
        out.m[i][3] = -dot(row, position_of(matrix));
    }
    return out;
}

Vec3 position_of(const Mat3x4& matrix) { return column(matrix, 3); }

Vec3 transform_vector(const Mat3x4& matrix, Vec3 vector) { return inlined::transform_vector(matrix, vector); }
Vec3 transform_point(const Mat3x4& matrix, Vec3 point) { return inlined::transform_point(matrix, point); }
Bounds transform_bounds(const Mat3x4& matrix, const Bounds& bounds) {
    return inlined::transform_bounds(matrix, bounds);
}

Bounds merge(const Bounds& a, const Bounds& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

}  // namespace bunshin
