#pragma once

// Other people's axes, units and angles.

#include <array>
#include <cstdint>
#include <span>

#include "bunshin/math.h"
#include "bunshin/result.h"

namespace bunshin {

enum class Axis : std::uint8_t { plus_x, minus_x, plus_y, minus_y, plus_z, minus_z };
enum class Handedness : std::uint8_t { right, left };

/// Axes and a unit of length. The default is Bunshin's own.
struct Convention {
    Handedness handedness = Handedness::right;
    Axis up = Axis::plus_y;
    Axis front = Axis::plus_z;  ///< The way that a character faces.
    double metres_per_unit = 1;
    bool operator==(const Convention&) const = default;
};

/// Bunshin's with z negated.
inline constexpr Convention direct3d_convention{Handedness::left, Axis::plus_y, Axis::minus_z, 1};
/// That of Blender and 3ds Max.
inline constexpr Convention z_up_convention{Handedness::right, Axis::plus_z, Axis::minus_y, 1};

/// Restates things in another convention. Nothing is turned or mirrored: a left hand stays a left hand, and only its
/// numbers change. Apart from the change of unit, no function here rounds.
class Conversion {
public:
    /// Changes nothing.
    Conversion() = default;
    /// Fails if a convention's up and front lie on one line, or its unit is not a positive number.
    static Result<Conversion> between(const Convention& from, const Convention& to);

    /// Also for translations and offsets.
    Vec3 point(Vec3 point) const;
    /// For normals and other vectors that have no unit.
    Vec3 direction(Vec3 direction) const;
    /// With the sign of the bitangent in w.
    Vec4 tangent(Vec4 tangent) const;
    Vec3 scale(Vec3 scale) const;
    Quat rotation(Quat rotation) const;
    Transform transform(const Transform& transform) const;
    /// For local, global and inverse bind matrices alike.
    Mat3x4 matrix(const Mat3x4& matrix) const;
    /// If the handedness changes, reverses each triangle, so that cross(b - a, c - a) still points out of its front.
    void triangles(std::span<std::uint32_t> indices) const;

    bool changes_handedness() const { return mirrors_; }

private:
    std::array<std::uint8_t, 3> sources_{0, 1, 2};  // of each new axis
    std::array<float, 3> signs_{1, 1, 1};
    double factor_ = 1;
    bool mirrors_ = false;
};

/// The first letter is the axis turned about first: xyz is Rz * Ry * Rx.
enum class EulerOrder : std::uint8_t { xyz, xzy, yzx, yxz, zxy, zyx };

/// `radians` holds the angles about x, y and z, whatever the order.
Quat from_euler(Vec3 radians, EulerOrder order);
/// The middle turn comes out within a quarter turn of zero, and the others within half a turn.
Vec3 to_euler(Quat rotation, EulerOrder order);

}  // namespace bunshin
