#include "bunshin/math.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/trig.h"

namespace bunshin {
namespace {

Vec3 column(const Mat3x4& matrix, int index) { return {matrix.m[0][index], matrix.m[1][index], matrix.m[2][index]}; }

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

Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vec3 operator-(Vec3 v) { return {-v.x, -v.y, -v.z}; }
Vec3 operator*(Vec3 v, float factor) { return {v.x * factor, v.y * factor, v.z * factor}; }
float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
float length(Vec3 v) { return std::sqrt(dot(v, v)); }
Vec3 lerp(Vec3 a, Vec3 b, float t) { return a + (b - a) * t; }

Vec3 normalize(Vec3 v) {
    const float size = length(v);
    return size > 0 ? Vec3{v.x / size, v.y / size, v.z / size} : Vec3{};
}

Quat operator*(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

Quat conjugate(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }

Quat normalize(Quat q) {
    const float size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return size > 0 ? Quat{q.x / size, q.y / size, q.z / size, q.w / size} : Quat{};
}

Quat nlerp(Quat a, Quat b, float t) {
    const float keep = 1 - t;
    const float take = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -t : t;
    return normalize(
        Quat{a.x * keep + b.x * take, a.y * keep + b.y * take, a.z * keep + b.z * take, a.w * keep + b.w * take});
}

Quat axis_angle(Vec3 axis, float radians) {
    if (axis == Vec3{}) return {};
    const detail::SinCos half = detail::sin_cos(radians / 2);
    const Vec3 v = normalize(axis) * half.sin;
    return {v.x, v.y, v.z, half.cos};
}

Vec3 rotate(Quat q, Vec3 v) {
    const Vec3 axis{q.x, q.y, q.z};
    const Vec3 twice = cross(axis, v) * 2;
    return v + twice * q.w + cross(axis, twice);
}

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

Mat3x4 to_matrix(const Transform& transform) {
    const auto [x, y, z, w] = transform.rotation;
    const Vec3 s = transform.scale;
    const Vec3 p = transform.position;
    return {{{(1 - 2 * (y * y + z * z)) * s.x, 2 * (x * y - z * w) * s.y, 2 * (x * z + y * w) * s.z, p.x},
             {2 * (x * y + z * w) * s.x, (1 - 2 * (x * x + z * z)) * s.y, 2 * (y * z - x * w) * s.z, p.y},
             {2 * (x * z - y * w) * s.x, 2 * (y * z + x * w) * s.y, (1 - 2 * (x * x + y * y)) * s.z, p.z}}};
}

Transform to_transform(const Mat3x4& matrix) {
    const float mirror = determinant(matrix) < 0 ? -1.0f : 1.0f;
    const std::array<Vec3, 3> columns = {column(matrix, 0) * mirror, column(matrix, 1), column(matrix, 2)};
    const std::array<float, 3> lengths = {length(columns[0]), length(columns[1]), length(columns[2])};
    return {position_of(matrix), rotation_along(columns, lengths), {lengths[0] * mirror, lengths[1], lengths[2]}};
}

float determinant(const Mat3x4& matrix) { return dot(column(matrix, 0), cross(column(matrix, 1), column(matrix, 2))); }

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

Vec3 transform_vector(const Mat3x4& matrix, Vec3 vector) {
    return column(matrix, 0) * vector.x + column(matrix, 1) * vector.y + column(matrix, 2) * vector.z;
}

Vec3 transform_point(const Mat3x4& matrix, Vec3 point) { return transform_vector(matrix, point) + position_of(matrix); }

Bounds transform_bounds(const Mat3x4& matrix, const Bounds& bounds) {
    const Vec3 centre = transform_point(matrix, (bounds.min + bounds.max) * 0.5f);
    const Vec3 half = (bounds.max - bounds.min) * 0.5f;
    const auto reach = [&](const float* row) {
        return std::abs(row[0]) * half.x + std::abs(row[1]) * half.y + std::abs(row[2]) * half.z;
    };
    const Vec3 extent{reach(matrix.m[0]), reach(matrix.m[1]), reach(matrix.m[2])};
    return {centre - extent, centre + extent};
}

Bounds merge(const Bounds& a, const Bounds& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

}  // namespace bunshin
