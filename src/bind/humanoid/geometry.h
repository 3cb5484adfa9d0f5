#pragma once

// Directions and turns, as finding and moving a body needs them.

#include <algorithm>
#include <cmath>

#include "scene/scene.h"

namespace bunshin::bind {

using scene::Matrix;
using scene::Quaternion;
using scene::Trs;
using scene::Vector;

inline constexpr double degrees = scene::radians_per_degree;
inline const Quaternion no_turn(1, 0, 0, 0);
/// A body's own axes: its left, up and front.
inline const Vector x_axis(1, 0, 0), y_axis(0, 1, 0), z_axis(0, 0, 1);

/// Zero for a vector of no length.
inline Vector unit(const Vector& v) {
    const double length = glm::length(v);
    return length > 1e-300 ? v / length : Vector(0);
}

/// What is left of `v` across a unit axis.
inline Vector across(const Vector& v, const Vector& axis) { return v - axis * glm::dot(v, axis); }
inline double cosine(const Vector& a, const Vector& b) { return glm::dot(unit(a), unit(b)); }
inline Quaternion undo(const Quaternion& turn) { return {turn.w, -turn.x, -turn.y, -turn.z}; }

/// 0 at `from` and 1 at `to`, with level ends.
inline double ease(double from, double to, double value) {
    const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

double angle_between(const Vector& a, const Vector& b);
/// From `a` to `b` as seen along a unit axis, with its sign.
double angle_about(const Vector& axis, const Vector& a, const Vector& b);
Quaternion turn_about(const Vector& axis, double radians);
/// The shortest turn from one direction to another; none if either has no length.
Quaternion swing(const Vector& from, const Vector& to);
/// How much of a turn is about a unit axis, within half a turn.
double twist_of(const Quaternion& turn, const Vector& axis);
/// The turn that takes +Y to `up`, and +Z as near to `front` as it then can.
Quaternion facing(const Vector& up, const Vector& front);
/// The nearest of the six axes.
Vector nearest_axis(const Vector& direction);
/// A matrix's axes at unit length. With a mirror among them they make no rotation.
glm::dmat3 unit_axes(const Matrix& matrix);
/// Faster than `decompose`, and continuous over a motion.
Quaternion rotation_of(const Matrix& matrix);

}  // namespace bunshin::bind
