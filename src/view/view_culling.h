#pragma once

#include <array>
#include <cstdint>

#include "bunshin/draw_list.h"

namespace bunshin::detail {

/// Objects fall into this many classes by their size in the picture, each half the one before.
inline constexpr std::uint32_t size_classes = 9;

/// What a camera can see. The tests may keep a little that is outside, and never drop what is inside.
class ViewCulling {
public:
    ViewCulling() = default;
    ViewCulling(const Camera& camera, const ShadowCulling& shadows);

    bool has_shadows() const { return shadows_.direction != Vec3{}; }
    bool sees(const Bounds& bounds) const;
    bool sees(Vec3 centre, float radius) const;
    /// Whether the box, swept along the light until it is under the floor, ever enters the view.
    bool sees_shadow(const Bounds& bounds) const;

    /// Along the camera's axis.
    float depth(Vec3 point) const;
    std::uint32_t size_class(const Bounds& bounds) const;
    /// The DrawBatch::screen_size of a class.
    static float screen_size(std::uint32_t size_class);

    const std::array<Vec3, 5>& normals() const { return normals_; }
    Vec3 eye() const { return eye_; }
    float picture_height() const { return picture_height_; }

private:
    /// Inside is where dot(normal, point - eye) is positive. The first is the way that the camera faces.
    std::array<Vec3, 5> normals_{};
    Vec3 eye_{};
    float picture_height_ = 1;  ///< At a depth of 1.
    ShadowCulling shadows_{};
};

}  // namespace bunshin::detail
