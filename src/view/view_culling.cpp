#include "view/view_culling.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/inline_math.h"

namespace bunshin::detail {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// How far inside a plane the box's innermost corner is.
float deepest(const Bounds& box, Vec3 normal, Vec3 eye) {
    return normal.x * ((normal.x > 0 ? box.max.x : box.min.x) - eye.x) +
           normal.y * ((normal.y > 0 ? box.max.y : box.min.y) - eye.y) +
           normal.z * ((normal.z > 0 ? box.max.z : box.min.z) - eye.z);
}

}  // namespace

ViewCulling::ViewCulling(const Camera& camera, const ShadowCulling& shadows)
    : eye_(camera.position), picture_height_(2 * std::tan(camera.field_of_view / 2)), shadows_(shadows) {
    const CameraAxes axes = camera_axes(camera);
    const Vec3 tall = axes.forward * (picture_height_ / 2), wide = tall * camera.aspect;
    normals_ = {axes.forward, normalize(wide + axes.right), normalize(wide - axes.right), normalize(tall + axes.up),
                normalize(tall - axes.up)};
}

bool ViewCulling::sees(const Bounds& bounds) const {
    return std::ranges::all_of(normals_, [&](Vec3 normal) { return deepest(bounds, normal, eye_) >= 0; });
}

bool ViewCulling::sees(Vec3 centre, float radius) const {
    return std::ranges::all_of(normals_, [&](Vec3 normal) {
        return deepest({centre, centre}, normal, eye_) >= -radius;
    });
}

bool ViewCulling::sees_shadow(const Bounds& bounds) const {
    const Vec3 direction = shadows_.direction;
    float enters = 0;
    float leaves = direction.y < 0 ? (shadows_.floor - bounds.max.y) / direction.y : infinity;
    for (const Vec3 normal : normals_) {
        const float inside = deepest(bounds, normal, eye_), rate = dot(normal, direction);
        if (rate > 0) {
            enters = std::max(enters, -inside / rate);
        } else if (!(inside >= 0)) {
            return false;
        } else if (rate < 0) {
            leaves = std::min(leaves, -inside / rate);
        }
    }
    return enters <= leaves;
}

float ViewCulling::depth(Vec3 point) const { return deepest({point, point}, normals_[0], eye_); }

std::uint32_t ViewCulling::size_class(const Bounds& bounds) const {
    const float nearest = -deepest(bounds, inlined::scaled(normals_[0], -1), eye_);
    float room = nearest * picture_height_ / 2;
    const float diagonal = inlined::length(inlined::subtract(bounds.max, bounds.min));
    std::uint32_t size = 0;
    for (; size + 1 < size_classes && diagonal <= room; room /= 2) ++size;
    return size;
}

float ViewCulling::screen_size(std::uint32_t size_class) {
    return size_class == 0 ? infinity : std::ldexp(1.0f, -static_cast<int>(size_class));
}

}  // namespace bunshin::detail
