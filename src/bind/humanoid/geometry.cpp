#include "bind/humanoid/geometry.h"

#include <glm/gtc/quaternion.hpp>

namespace bunshin::bind {
namespace {

Vector any_across(const Vector& direction) {
    return unit(glm::cross(direction, std::abs(direction.y) < 0.7 ? y_axis : z_axis));
}

}  // namespace

double angle_between(const Vector& a, const Vector& b) {
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

double angle_about(const Vector& axis, const Vector& a, const Vector& b) {
    return std::atan2(glm::dot(axis, glm::cross(a, b)), glm::dot(across(a, axis), across(b, axis)));
}

Quaternion turn_about(const Vector& axis, double radians) {
    return {std::cos(radians / 2), axis * std::sin(radians / 2)};
}

Quaternion swing(const Vector& from, const Vector& to) {
    const Vector a = unit(from), b = unit(to);
    const double nearness = 1 + glm::dot(a, b);
    return nearness < 1e-12 ? Quaternion(0, any_across(a)) : glm::normalize(Quaternion(nearness, glm::cross(a, b)));
}

double twist_of(const Quaternion& turn, const Vector& axis) {
    const double along = glm::dot(Vector(turn.x, turn.y, turn.z), axis);
    return 2 * std::atan2(turn.w < 0 ? -along : along, std::abs(turn.w));
}

Quaternion facing(const Vector& up, const Vector& front) {
    const Quaternion raised = swing(y_axis, up);
    return turn_about(unit(up), angle_about(unit(up), raised * z_axis, front)) * raised;
}

Vector nearest_axis(const Vector& direction) {
    int best = 0;
    for (const int axis : {1, 2}) best = std::abs(direction[axis]) > std::abs(direction[best]) ? axis : best;
    Vector axis(0);
    axis[best] = direction[best] < 0 ? -1 : 1;
    return axis;
}

glm::dmat3 unit_axes(const Matrix& matrix) {
    glm::dmat3 axes = glm::mat3_cast(rotation_of(matrix));
    if (glm::determinant(glm::dmat3(matrix)) < 0) axes[0] = -axes[0];
    return axes;
}

Quaternion rotation_of(const Matrix& matrix) {
    glm::dmat3 axes(unit(Vector(matrix[0])), unit(Vector(matrix[1])), unit(Vector(matrix[2])));
    if (glm::determinant(axes) < 0) axes[0] = -axes[0];
    return glm::normalize(glm::quat_cast(axes));
}

}  // namespace bunshin::bind
