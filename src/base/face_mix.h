#pragma once

// VRM's rules for mixing expressions and turning eyes, which clones and baked clips share.

#include <optional>
#include <span>

#include "bunshin/face.h"

namespace bunshin::detail {

/// Where a target is from straight ahead, in radians.
struct Glance {
    float left = 0, up = 0;
};

/// Whether it is one of the four that a gaze weights.
bool is_look(const Expression& expression);

/// `way` is in the head's own space.
Glance glance_along(const Gaze& gaze, Vec3 way);

/// Turns the weights that were asked for into those that show. Gives the glance that the overrides leave.
Glance mix_expressions(const Face& face, const std::optional<Glance>& glance, std::span<float> weights);

/// An eye's rotation relative to its parent. `from_head` turns the head's axes into that parent's.
Quat eye_rotation(const Gaze& gaze, bool left_eye, Glance glance, Quat from_head, Quat rest);

/// The `from_head` of an eye in the stored pose. `rotation_of` and `parent_of` take a joint.
template <class Rotation, class Parent>
Quat head_to_parent(const Gaze& gaze, std::uint32_t eye, const Rotation& rotation_of, const Parent& parent_of) {
    const auto in_model = [&](std::uint32_t joint) {
        Quat all;
        for (; joint != no_index; joint = parent_of(joint)) all = rotation_of(joint) * all;
        return all;
    };
    return parent_of(eye) == gaze.head ? Quat{} : normalize(conjugate(in_model(parent_of(eye))) * in_model(gaze.head));
}

}  // namespace bunshin::detail
