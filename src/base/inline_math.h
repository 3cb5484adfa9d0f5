#pragma once

// The bodies of bunshin/math.h's functions, for loops that run once a clone. A public header cannot hold them: it would
// be compiled with a game's flags. Call them with their namespace.

#include <cmath>

#include "base/compiler.h"
#include "bunshin/math.h"

namespace bunshin::detail::inlined {

BUNSHIN_INLINE Vec3 add(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
BUNSHIN_INLINE Vec3 subtract(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
BUNSHIN_INLINE Vec3 scaled(Vec3 v, float factor) { return {v.x * factor, v.y * factor, v.z * factor}; }
BUNSHIN_INLINE float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
BUNSHIN_INLINE Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
BUNSHIN_INLINE float length(Vec3 v) { return std::sqrt(inlined::dot(v, v)); }
BUNSHIN_INLINE Vec3 lerp(Vec3 a, Vec3 b, float t) { return add(a, scaled(subtract(b, a), t)); }

BUNSHIN_INLINE Quat multiply(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

BUNSHIN_INLINE Quat normalize(Quat q) {
    const float size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return size > 0 ? Quat{q.x / size, q.y / size, q.z / size, q.w / size} : Quat{};
}

BUNSHIN_INLINE Quat nlerp(Quat a, Quat b, float t) {
    const float keep = 1 - t;
    const float take = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -t : t;
    return inlined::normalize(
        Quat{a.x * keep + b.x * take, a.y * keep + b.y * take, a.z * keep + b.z * take, a.w * keep + b.w * take});
}

BUNSHIN_INLINE Vec3 rotate(Quat q, Vec3 v) {
    const Vec3 axis{q.x, q.y, q.z};
    const Vec3 twice = scaled(inlined::cross(axis, v), 2);
    return add(add(v, scaled(twice, q.w)), inlined::cross(axis, twice));
}

BUNSHIN_INLINE Vec3 column(const Mat3x4& matrix, int index) {
    return {matrix.m[0][index], matrix.m[1][index], matrix.m[2][index]};
}

/// Cell by cell, for matrices that have just been made so: loading those as rows would stall.
BUNSHIN_INLINE Mat3x4 multiply(const Mat3x4& a, const Mat3x4& b) {
    const auto cell = [&](int row, int column) BUNSHIN_INLINE_LAMBDA {
        const float* left = a.m[row];
        return left[0] * b.m[0][column] + left[1] * b.m[1][column] + left[2] * b.m[2][column] +
               (column == 3 ? left[3] : 0.0f);
    };
    return {{{cell(0, 0), cell(0, 1), cell(0, 2), cell(0, 3)},
             {cell(1, 0), cell(1, 1), cell(1, 2), cell(1, 3)},
             {cell(2, 0), cell(2, 1), cell(2, 2), cell(2, 3)}}};
}

BUNSHIN_INLINE Mat3x4 to_matrix(const Transform& transform) {
    const auto [x, y, z, w] = transform.rotation;
    const Vec3 s = transform.scale;
    const Vec3 p = transform.position;
    return {{{(1 - 2 * (y * y + z * z)) * s.x, 2 * (x * y - z * w) * s.y, 2 * (x * z + y * w) * s.z, p.x},
             {2 * (x * y + z * w) * s.x, (1 - 2 * (x * x + z * z)) * s.y, 2 * (y * z - x * w) * s.z, p.y},
             {2 * (x * z - y * w) * s.x, 2 * (y * z + x * w) * s.y, (1 - 2 * (x * x + y * y)) * s.z, p.z}}};
}

BUNSHIN_INLINE float determinant(const Mat3x4& matrix) {
    return inlined::dot(column(matrix, 0), inlined::cross(column(matrix, 1), column(matrix, 2)));
}

BUNSHIN_INLINE Vec3 transform_vector(const Mat3x4& matrix, Vec3 v) {
    return add(add(scaled(column(matrix, 0), v.x), scaled(column(matrix, 1), v.y)), scaled(column(matrix, 2), v.z));
}

BUNSHIN_INLINE Vec3 transform_point(const Mat3x4& matrix, Vec3 point) {
    return add(inlined::transform_vector(matrix, point), column(matrix, 3));
}

BUNSHIN_INLINE Bounds transform_bounds(const Mat3x4& matrix, const Bounds& bounds) {
    const Vec3 centre = inlined::transform_point(matrix, scaled(add(bounds.min, bounds.max), 0.5f));
    const Vec3 half = scaled(subtract(bounds.max, bounds.min), 0.5f);
    const auto reach = [&](const float* row) {
        return std::abs(row[0]) * half.x + std::abs(row[1]) * half.y + std::abs(row[2]) * half.z;
    };
    const Vec3 extent{reach(matrix.m[0]), reach(matrix.m[1]), reach(matrix.m[2])};
    return {subtract(centre, extent), add(centre, extent)};
}

}  // namespace bunshin::detail::inlined
