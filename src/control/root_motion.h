#pragma once

#include <cstdint>
#include <vector>

#include "bunshin/controller.h"
#include "model/model_data.h"

namespace bunshin::detail {

/// A turn about the up axis, then a move, in the axes of RootRules. In double precision, since a clone's place is the
/// sum of very many.
struct Stride {
    double side = 0, front = 0, up = 0;
    double cos = 1, sin = 0;  ///< Of half the turn, as in a quaternion.
};

/// `second`, made from where `first` ends.
inline Stride then(const Stride& first, const Stride& second) {
    const double cos = first.cos * first.cos - first.sin * first.sin, sin = 2 * first.cos * first.sin;
    return {first.side + cos * second.side + sin * second.front, first.front + cos * second.front - sin * second.side,
            first.up + second.up, first.cos * second.cos - first.sin * second.sin,
            first.sin * second.cos + first.cos * second.sin};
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

/// Where one clip takes the clone.
struct RootPath {
    Stride start{};  ///< The root's `ground` at time 0, where the pose keeps it.
    double duration = 0;
    std::vector<Stride> keys;  ///< From the start, at even times over the duration.

    /// Times outside the clip count as further laps.
    Stride between(double from, double to) const;
};

struct RootRules {
    std::uint32_t bone = 0;
    Vec3 side{}, front{}, up{};  ///< In model space; x, z and y if y is up.
    bool turn = false, vertical = false;
    /// Whether travel is all that the bone does in any clip, so that without it the bone is at rest.
    bool only_travels = true;
    Quat rest{};                  ///< The bone's, in model space.
    std::vector<RootPath> paths;  ///< For each of PackedSet::clips.

    /// The part of the bone's model-space transform that goes to the clone.
    Stride ground(const Transform& transform) const;
    Transform to_transform(const Stride& stride) const;
};

RootRules make_root_rules(const Binding& binding, std::uint32_t bone, const RootMotionDef& def);

}  // namespace bunshin::detail
