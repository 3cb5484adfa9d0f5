#pragma once

// The one shape of hit detection, in `bunshin::play`. Results have the same bits on every platform.

#include <optional>

#include "bunshin/math.h"

namespace bunshin {

/// All points within `radius` of a segment. With equal ends it is a sphere.
struct Capsule {
    Vec3 from{}, to{};
    float radius = 0;
    bool operator==(const Capsule&) const = default;
};

/// Where two capsules are nearest, or deepest inside each other.
struct Contact {
    Vec3 point{};   ///< Halfway between the two surfaces.
    Vec3 normal{};  ///< From the first towards the second. Of unit length, also where the axes cross.
    float gap = 0;  ///< Between the surfaces: negative where they overlap.
};

/// In a sweep, a gap below this many metres counts as touching.
inline constexpr float touching_gap = 1e-4f;

Contact contact(const Capsule& first, const Capsule& second);
Bounds bounds_of(const Capsule& capsule);
Capsule lerp(const Capsule& start, const Capsule& end, float t);

/// The first moment, from 0 to 1, at which two capsules touch while their ends move along straight lines.
/// A ray is a moving capsule of radius 0.
std::optional<float> first_touch(const Capsule& first_start, const Capsule& first_end, const Capsule& second_start,
                                 const Capsule& second_end);

}  // namespace bunshin
