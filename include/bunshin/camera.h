#pragma once

// Cameras, in `bunshin::runtime`. They are plain values, and no simulation should depend on one.
// Angles are in radians, and lengths in the unit of the world that they look at.

#include <cstdint>
#include <optional>

#include "bunshin/convention.h"
#include "bunshin/math.h"

namespace bunshin {

/// A projective transform as four rows.
struct Mat4 {
    float m[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    bool operator==(const Mat4&) const = default;
};

/// A perspective view that reaches to infinity.
struct Camera {
    Vec3 position{0, 1.5f, 4};
    Vec3 target{0, 1, 0};
    Vec3 up{0, 1, 0};
    float field_of_view = 0.6f;  ///< From the bottom of the picture to its top, in radians.
    float aspect = 16.0f / 9;    ///< The picture's width over its height.
    float near_distance = 0.1f;
    Handedness handedness = Handedness::right;  ///< Of the world that it looks at.
    bool operator==(const Camera&) const = default;
};

/// Unit vectors in the world: towards the picture's right, its top and its depth.
struct CameraAxes {
    Vec3 right{}, up{}, forward{};
};

/// What depth runs over in clip space: from -1 in OpenGL, and from 0 in Direct3D, Metal and Vulkan.
enum class ClipDepth : std::uint8_t { from_minus_one, from_zero };

CameraAxes camera_axes(const Camera& camera);
/// From the world to clip space, with y up. Points at infinity stay just inside the far plane.
Mat4 view_projection(const Camera& camera, ClipDepth depth = ClipDepth::from_minus_one);
/// Where a point shows: (0, 0) is the picture's top left and (1, 1) its bottom right. Nothing if it is behind the lens.
std::optional<Vec2> project(const Camera& camera, Vec3 point);

/// Circles a point. The three rigs below take +Y as up.
struct OrbitCamera {
    Vec3 target{0, 1, 0};
    float yaw = 0.5f;     ///< 0 looks at a character's front; a quarter turn looks from +X.
    float pitch = 0.25f;  ///< Above the horizon.
    float distance = 4;
    float field_of_view = 0.6f;

    /// Aims at a box of any size, from just far enough to show all of it.
    void frame(const Bounds& bounds, float aspect);
    /// Stops short of the poles.
    void turn(float yaw_by, float pitch_by);
    /// Moves the target across the picture, in picture heights: x to the right and y up.
    void pan(Vec2 by);
    Camera camera(float aspect) const;
};

/// Trails a character.
struct FollowCamera {
    Vec3 offset{0, 2, -4.5f};  ///< From the character to the lens, in the character's axes.
    Vec3 aim{0, 1.1f, 0};      ///< From the character to what the lens looks at, likewise.
    float lag = 0.25f;         ///< The seconds that it takes to close two thirds of the gap to its target.
    std::optional<Camera> current;

    /// The first call jumps into place.
    Camera update(const Transform& subject, float aspect, float seconds);
};

/// Keeps two fighters in the picture, side on. It circles with them, and keeps its side when they change places.
struct DuelCamera {
    Vec3 reach{0.9f, 2.1f, 0};  ///< The room kept around each fighter's feet: x to either side and y above.
    float pitch = 0.12f;
    float field_of_view = 0.6f;
    float lag = 0.15f;  ///< Seconds, as for FollowCamera. It backs away at once.
    std::optional<Camera> current;

    /// The first call jumps into place, with `first` on the left.
    Camera update(Vec3 first, Vec3 second, float aspect, float seconds);
};

}  // namespace bunshin
