#pragma once

// The parts of a Stage as people name them, on the command line and in the viewer.

#include <array>
#include <filesystem>
#include <numbers>
#include <span>

#include "bunshin/render.h"

namespace bunshin::app {

inline constexpr float radians_per_degree = std::numbers::pi_v<float> / 180;

/// In the order of ShadowKind.
inline constexpr std::array<const char*, 5> shadow_names = {"none", "blob", "planar", "map", "volume"};

/// The ways up that files are found with.
inline constexpr std::array<Axis, 3> up_axes = {Axis::plus_y, Axis::plus_z, Axis::minus_z};
inline constexpr std::array<const char*, 3> up_names = {"y", "z", "-z"};

/// Where the sun stands, in degrees: x round from the front (+Z) towards +X, and y above the horizon.
Vec2 sun_angles(const Sun& sun);
Vec3 sun_direction(Vec2 angles);

/// From six images in the order of Sky::cube, a DDS cube map, or one of six images whose names tell their sides.
Result<decltype(Sky::cube)> load_sky(std::span<const std::filesystem::path> files);

}  // namespace bunshin::app
