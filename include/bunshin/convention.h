#pragma once

#include <cstdint>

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

/// The first letter is the axis turned about first: xyz is Rz * Ry * Rx.
enum class EulerOrder : std::uint8_t { xyz, xzy, yzx, yxz, zxy, zyx };

}  // namespace bunshin
