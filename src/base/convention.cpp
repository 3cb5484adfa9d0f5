#include "bunshin/convention.h"

#include <cmath>
#include <utility>

#include "base/euler.h"
#include "base/text.h"
#include "base/trig.h"

namespace bunshin {
namespace {

std::array<float, 3> components(Vec3 v) { return {v.x, v.y, v.z}; }
Vec3 vector_of(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

Vec3 along(int index, float length) {
    std::array<float, 3> v{};
    v[index] = length;
    return vector_of(v);
}

Vec3 unit_vector(Axis axis) { return along(static_cast<int>(axis) / 2, static_cast<int>(axis) % 2 == 0 ? 1 : -1); }

/// A character's left, up and front.
std::array<Vec3, 3> body_axes(const Convention& convention) {
    const Vec3 up = unit_vector(convention.up);
    const Vec3 front = unit_vector(convention.front);
    return {convention.handedness == Handedness::right ? cross(up, front) : cross(front, up), up, front};
}

Status check(const Convention& convention) {
    if (convention.up > Axis::minus_z || convention.front > Axis::minus_z || convention.handedness > Handedness::left ||
        dot(unit_vector(convention.up), unit_vector(convention.front)) != 0) {
        return Error{ErrorCode::invalid_argument, "a convention's up and front must be two different axes"};
    }
    if (!(convention.metres_per_unit >= 1e-9 && convention.metres_per_unit <= 1e9)) {
        return Error{ErrorCode::invalid_argument,
                     detail::concat("a convention's metres_per_unit is ", convention.metres_per_unit,
                                    "; it must be from 1e-9 to 1e9")};
    }
    return {};
}

float wrapped(float radians) {
    return radians > detail::pi ? radians - 2 * detail::pi : radians < -detail::pi ? radians + 2 * detail::pi : radians;
}

}  // namespace

Result<Conversion> Conversion::between(const Convention& from, const Convention& to) {
    for (const Convention& convention : {from, to}) {
        if (const Status usable = check(convention); !usable) return usable.error();
    }
    Conversion conversion;
    conversion.factor_ = from.metres_per_unit / to.metres_per_unit;
    conversion.mirrors_ = from.handedness != to.handedness;
    const std::array<Vec3, 3> old_axes = body_axes(from);
    const std::array<Vec3, 3> new_axes = body_axes(to);
    const auto index_of = [](Vec3 axis) { return static_cast<std::uint8_t>(axis.x != 0 ? 0 : axis.y != 0 ? 1 : 2); };
    for (std::size_t i = 0; i < 3; ++i) {
        const std::uint8_t target = index_of(new_axes[i]);
        conversion.sources_[target] = index_of(old_axes[i]);
        conversion.signs_[target] = dot(old_axes[i], {1, 1, 1}) * dot(new_axes[i], {1, 1, 1});
    }
    return conversion;
}

Vec3 Conversion::scale(Vec3 scale) const {
    const std::array<float, 3> old = components(scale);
    return {old[sources_[0]], old[sources_[1]], old[sources_[2]]};
}

Vec3 Conversion::direction(Vec3 direction) const {
    const Vec3 moved = scale(direction);
    return {moved.x * signs_[0], moved.y * signs_[1], moved.z * signs_[2]};
}

Vec3 Conversion::point(Vec3 point) const {
    const Vec3 v = direction(point);
    return {static_cast<float>(v.x * factor_), static_cast<float>(v.y * factor_), static_cast<float>(v.z * factor_)};
}

Vec4 Conversion::tangent(Vec4 tangent) const {
    const Vec3 v = direction({tangent.x, tangent.y, tangent.z});
    return {v.x, v.y, v.z, mirrors_ ? -tangent.w : tangent.w};
}

Quat Conversion::rotation(Quat rotation) const {
    const Vec3 axis = direction({rotation.x, rotation.y, rotation.z}) * (mirrors_ ? -1.0f : 1.0f);
    return {axis.x, axis.y, axis.z, rotation.w};
}

Transform Conversion::transform(const Transform& transform) const {
    return {point(transform.position), rotation(transform.rotation), scale(transform.scale)};
}

Mat3x4 Conversion::matrix(const Mat3x4& matrix) const {
    const std::array<float, 3> position = components(point(position_of(matrix)));
    Mat3x4 out;
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            out.m[row][column] = matrix.m[sources_[row]][sources_[column]] * signs_[row] * signs_[column];
        }
        out.m[row][3] = position[row];
    }
    return out;
}

void Conversion::triangles(std::span<std::uint32_t> indices) const {
    for (std::size_t i = 0; mirrors_ && i + 2 < indices.size(); i += 3) std::swap(indices[i + 1], indices[i + 2]);
}

Quat from_euler(Vec3 radians, EulerOrder order) {
    Quat rotation;
    for (const int axis : detail::euler_axes(order))
        rotation = axis_angle(along(axis, 1), components(radians)[axis]) * rotation;
    return rotation;
}

// From the half sum and half difference of the outer turns, which unlike matrix elements stay exact near gimbal lock.
Vec3 to_euler(Quat rotation, EulerOrder order) {
    const auto [first, middle, last] = detail::euler_axes(order);
    const float parity = (first + 1) % 3 == middle ? 1 : -1;
    const std::array<float, 3> v = {rotation.x, rotation.y, rotation.z};
    const Vec3 sum{rotation.w - v[middle], v[first] + v[last] * parity, 0};
    const Vec3 difference{rotation.w + v[middle], v[last] * parity - v[first], 0};
    const float half_sum = detail::arc_tan2(sum.y, sum.x);
    const float half_difference = detail::arc_tan2(difference.y, difference.x);

    std::array<float, 3> radians{};
    radians[first] = wrapped(half_sum - half_difference);
    radians[middle] = 2 * detail::arc_tan2(length(difference), length(sum)) - detail::pi / 2;
    radians[last] = wrapped(half_sum + half_difference) * parity;
    return vector_of(radians);
}

}  // namespace bunshin
