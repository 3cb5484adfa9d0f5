#pragma once

// Plain types in Bunshin's convention: right-handed, +Y up, +Z front, metres, radians, column vectors.
// The functions are compiled inside the library, so they give the same bits whatever your compiler's flags.
// Any number of threads may call them at once.

namespace bunshin {

struct Vec2 {
    float x = 0, y = 0;
    bool operator==(const Vec2&) const = default;
};

struct Vec3 {
    float x = 0, y = 0, z = 0;
    bool operator==(const Vec3&) const = default;
};

struct Vec4 {
    float x = 0, y = 0, z = 0, w = 0;
    bool operator==(const Vec4&) const = default;
};

struct Quat {
    float x = 0, y = 0, z = 0, w = 1;
    bool operator==(const Quat&) const = default;
};

/// Scales, then rotates, then translates.
struct Transform {
    Vec3 position{};
    Quat rotation{};
    Vec3 scale{1, 1, 1};
    bool operator==(const Transform&) const = default;
};

/// An affine transform as three rows; the last column is the translation.
struct Mat3x4 {
    float m[3][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}};
    bool operator==(const Mat3x4&) const = default;
};

/// An axis-aligned box.
struct Bounds {
    Vec3 min{}, max{};
    bool operator==(const Bounds&) const = default;
};

/// Linear light, not sRGB; alpha is not premultiplied.
struct Color {
    float r = 1, g = 1, b = 1, a = 1;
    bool operator==(const Color&) const = default;
};

Vec3 operator+(Vec3 a, Vec3 b);
Vec3 operator-(Vec3 a, Vec3 b);
Vec3 operator-(Vec3 v);
Vec3 operator*(Vec3 v, float factor);
float dot(Vec3 a, Vec3 b);
Vec3 cross(Vec3 a, Vec3 b);
float length(Vec3 v);
/// The zero vector stays zero.
Vec3 normalize(Vec3 v);
Vec3 lerp(Vec3 a, Vec3 b, float t);

/// The rotation that applies `b` first.
Quat operator*(Quat a, Quat b);
Quat conjugate(Quat q);
/// The zero quaternion becomes the identity.
Quat normalize(Quat q);
/// Normalised linear interpolation along the shorter arc: the rule of every blend.
Quat nlerp(Quat a, Quat b, float t);
Quat axis_angle(Vec3 axis, float radians);
Vec3 rotate(Quat q, Vec3 v);

/// The transform that applies `b` first.
Mat3x4 operator*(const Mat3x4& a, const Mat3x4& b);
Mat3x4 to_matrix(const Transform& transform);
/// Drops shear. A mirror becomes a negative x scale.
Transform to_transform(const Mat3x4& matrix);
/// A matrix that has no inverse gives zeros.
Mat3x4 inverse(const Mat3x4& matrix);
float determinant(const Mat3x4& matrix);
Vec3 position_of(const Mat3x4& matrix);
Vec3 transform_point(const Mat3x4& matrix, Vec3 point);
Vec3 transform_vector(const Mat3x4& matrix, Vec3 vector);
/// The box around the transformed box.
Bounds transform_bounds(const Mat3x4& matrix, const Bounds& bounds);
Bounds merge(const Bounds& a, const Bounds& b);

}  // namespace bunshin
