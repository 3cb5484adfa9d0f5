#include "bunshin/camera.h"

#include <algorithm>
#include <cmath>

namespace bunshin {
namespace {

constexpr float steepest_pitch = 1.55f;

Vec3 towards_lens(float yaw, float pitch) {
    return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
}

/// How far from its target, along its own axis, a camera must be to show this point.
float distance_to_show(const Camera& camera, Vec3 point) {
    const CameraAxes axes = camera_axes(camera);
    const Vec3 way = point - camera.target;
    const float half_height = std::max(std::abs(dot(way, axes.up)), std::abs(dot(way, axes.right)) / camera.aspect);
    return half_height / std::tan(camera.field_of_view / 2) - dot(way, axes.forward);
}

/// The share of the way that is left to cover in this time, the same for any frame rate.
float catch_up(float seconds, float lag) { return lag > 0 ? 1 - std::exp(-std::max(seconds, 0.0f) / lag) : 1; }

}  // namespace

CameraAxes camera_axes(const Camera& camera) {
    Vec3 forward = normalize(camera.target - camera.position);
    if (forward == Vec3{}) forward = {0, 0, -1};
    Vec3 right = normalize(cross(forward, camera.up));
    if (right == Vec3{}) right = normalize(cross(forward, std::abs(forward.z) < 0.9f ? Vec3{0, 0, -1} : Vec3{0, 1, 0}));
    return {camera.handedness == Handedness::right ? right : -right, cross(right, forward), forward};
}

Mat4 view_projection(const Camera& camera, ClipDepth depth) {
    const CameraAxes axes = camera_axes(camera);
    const float focal = 1 / std::tan(camera.field_of_view / 2);
    constexpr float at_infinity = 1 - 0x1p-20f;
    const float at_near = depth == ClipDepth::from_zero ? 0 : -1;
    const Vec3 rows[] = {axes.right * (focal / camera.aspect), axes.up * focal, axes.forward * at_infinity,
                         axes.forward};
    Mat4 matrix;
    for (int i = 0; i < 4; ++i) {
        const float row[] = {rows[i].x, rows[i].y, rows[i].z, -dot(rows[i], camera.position)};
        std::ranges::copy(row, matrix.m[i]);
    }
    matrix.m[2][3] -= (at_infinity - at_near) * camera.near_distance;
    return matrix;
}

std::optional<Vec2> project(const Camera& camera, Vec3 point) {
    const CameraAxes axes = camera_axes(camera);
    const Vec3 way = point - camera.position;
    const float height = 2 * dot(way, axes.forward) * std::tan(camera.field_of_view / 2);
    if (!(height > 0)) return std::nullopt;
    return Vec2{0.5f + dot(way, axes.right) / (height * camera.aspect), 0.5f - dot(way, axes.up) / height};
}

void OrbitCamera::frame(const Bounds& bounds, float aspect) {
    target = lerp(bounds.min, bounds.max, 0.5f);
    const float diagonal = length(bounds.max - bounds.min);
    distance = diagonal > 0 ? diagonal : 1;
    const Camera view = camera(aspect);
    float needed = 0;
    for (const float x : {bounds.min.x, bounds.max.x}) {
        for (const float y : {bounds.min.y, bounds.max.y}) {
            for (const float z : {bounds.min.z, bounds.max.z})
                needed = std::max(needed, distance_to_show(view, {x, y, z}));
        }
    }
    distance = std::max(distance * 0.6f, needed * 1.08f);
}

void OrbitCamera::turn(float yaw_by, float pitch_by) {
    yaw += yaw_by;
    pitch = std::clamp(pitch + pitch_by, -steepest_pitch, steepest_pitch);
}

void OrbitCamera::pan(Vec2 by) {
    const CameraAxes axes = camera_axes(camera(1));
    target = target + (axes.right * by.x + axes.up * by.y) * (2 * distance * std::tan(field_of_view / 2));
}

Camera OrbitCamera::camera(float aspect) const {
    return {.position = target + towards_lens(yaw, pitch) * distance,
            .target = target,
            .field_of_view = field_of_view,
            .aspect = aspect,
            .near_distance = distance * 0.03f};
}

Camera FollowCamera::update(const Transform& subject, float aspect, float seconds) {
    const float share = current ? catch_up(seconds, lag) : 1;
    if (!current) current.emplace();
    current->position = lerp(current->position, subject.position + rotate(subject.rotation, offset), share);
    current->target = lerp(current->target, subject.position + rotate(subject.rotation, aim), share);
    current->aspect = aspect;
    current->near_distance = length(offset) * 0.03f;
    return *current;
}

Camera DuelCamera::update(Vec3 first, Vec3 second, float aspect, float seconds) {
    const float share = current ? catch_up(seconds, lag) : 1;
    Vec3 along = normalize(Vec3{second.x - first.x, 0, second.z - first.z});
    if (current) {
        const Vec3 before = camera_axes(*current).right;
        along = normalize(lerp(before, dot(along, before) < 0 ? -along : along, share));
    }
    if (along == Vec3{}) along = current ? camera_axes(*current).right : Vec3{1, 0, 0};

    const Vec3 middle = lerp(first, second, 0.5f) + Vec3{0, reach.y / 2, 0};
    OrbitCamera orbit{.target = current ? lerp(current->target, middle, share) : middle,
                      .yaw = std::atan2(-along.z, along.x),
                      .pitch = pitch,
                      .field_of_view = field_of_view};
    const Camera view = orbit.camera(aspect);
    float needed = 0;
    for (const Vec3 feet : {first, second}) {
        for (const float side : {-reach.x, reach.x}) {
            for (const float height : {-0.15f * reach.y, 1.15f * reach.y}) {
                needed = std::max(needed, distance_to_show(view, feet + along * side + Vec3{0, height, 0}));
            }
        }
    }
    const float before = current ? length(current->position - current->target) : needed;
    orbit.distance = std::max(needed, before + (needed - before) * share);
    current = orbit.camera(aspect);
    return *current;
}

}  // namespace bunshin
