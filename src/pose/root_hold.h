#pragma once

// The part of a root's motion that goes to its clone, and that the pose therefore leaves out.

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "bunshin/math.h"

namespace bunshin::detail {

/// A turn about the up axis, then a move, in the axes of RootHold. In double precision, since a clone's place is the
/// sum of very many.
struct Stride {
    double side = 0, front = 0, up = 0;
    double cos = 1, sin = 0;  ///< Of half the turn, as in a quaternion.
    bool operator==(const Stride&) const = default;
};

/// `second`, made from where `first` ends.
inline Stride then(const Stride& first, const Stride& second) {
    const double cos = first.cos * first.cos - first.sin * first.sin, sin = 2 * first.cos * first.sin;
    return {first.side + cos * second.side + sin * second.front, first.front + cos * second.front - sin * second.side,
            first.up + second.up, first.cos * second.cos - first.sin * second.sin,
            first.sin * second.cos + first.cos * second.sin};
}

/// With a turn of unit length.
inline Stride normalized(const Stride& stride) {
    const double square = stride.cos * stride.cos + stride.sin * stride.sin;
    if (square == 1) return stride;  // as where the root does not turn
    const double size = std::sqrt(square);
    return {stride.side, stride.front, stride.up, size > 0 ? stride.cos / size : 1, size > 0 ? stride.sin / size : 0};
}

/// A weighted mean of strides. What their weights lack of 1 goes to standing still.
class StrideBlend {
public:
    void add(const Stride& stride, double weight) {
        const double turn = stride.cos * sum_.cos + stride.sin * sum_.sin < 0 ? -weight : weight;
        sum_ = {sum_.side + stride.side * weight, sum_.front + stride.front * weight, sum_.up + stride.up * weight,
                sum_.cos + stride.cos * turn, sum_.sin + stride.sin * turn};
        weight_ += weight;
    }
    Stride result() const;

private:
    Stride sum_{.cos = 0};
    double weight_ = 0;
};

struct Sample;

/// A root's heading at even times over one clip.
struct Headings {
    bool tumbles = false;  ///< Whether the clip overturns the root, so that its pose does not tell them.
    double keys_a_second = 0;
    std::vector<Vec2> keys;  ///< The cosine and sine of half of each.
};

struct RootHold {
    std::uint32_t bone = 0;
    Vec3 side{}, front{}, up{};  ///< In model space; x, z and y if y is up.
    bool turn = false, vertical = false;
    /// Whether travel is all that the bone does in any clip, so that without it the bone is at rest.
    bool only_travels = true;
    Quat rest{};  ///< The bone's, in model space.
    /// For each of PackedSet::clips, the bone's `ground` at time 0, where the pose keeps it; and that as a point.
    std::vector<Stride> starts;
    std::vector<Vec3> start_places;
    std::vector<Headings> headings;  ///< Likewise, if any clip tumbles.

    bool tumbles(std::span<const Sample> samples) const;
    /// As `ground`, for a blend of those samples. If one of them tumbles, the heading is a blend of their `headings`.
    Stride ground(const Transform& transform, std::span<const Sample> samples) const;
    /// The part of the bone's model-space transform that goes to the clone.
    Stride ground(const Transform& transform) const;
    Transform to_transform(const Stride& stride) const;
};

}  // namespace bunshin::detail
