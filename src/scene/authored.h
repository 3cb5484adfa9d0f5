#pragma once

// Transforms as Maya and Softimage keep them: a few dozen numbers, each of which a curve may drive. On column vectors,
//     local = offset * T(translate + rotate_shift + rotate_pivot) * S(1 / cancelled_scale) * orient * rotate * axis
//           * T(scale_shift + scale_pivot - rotate_pivot) * shear * S(scale) * T(-scale_pivot)
// That is one Trs, unless there is shear or the cancelled scale is uneven: each of those takes a helper node.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace bunshin::scene {

/// The times of the first and last keys of a clip; both 0 while it has none.
struct KeyRange {
    double start = 0, stop = 0;
    bool empty = true;

    void include(double seconds);
};

/// Three numbers, in metres or radians where they have a unit.
struct Triple {
    Vector value{0};                            ///< In the stored pose.
    std::array<SignalPtr<double>, 3> curves{};  ///< One that is null keeps its value.

    bool driven() const { return curves[0] || curves[1] || curves[2]; }
    Vector at(double seconds) const;
    void list_keys(double start, double stop, KeyTimes& out) const;
    /// Whether the numbers differ from each other, in the stored pose or at some time in the range.
    bool uneven(const KeyRange& range) const;
};

struct AuthoredTransform {
    Triple translate, rotate, scale{Vector(1)};
    Triple orient, axis;  ///< Euler angles, always in xyz order.
    Triple shear;         ///< xy, xz and yz.
    Triple rotate_pivot, rotate_shift, scale_pivot, scale_shift;
    Triple cancelled_scale{Vector(1)};
    SignalPtr<Quaternion> turn;  ///< If set, it stands for `rotate` while a clip plays.
    EulerOrder order = EulerOrder::xyz;
    Matrix offset{1};

    static constexpr std::array<Triple AuthoredTransform::*, 11> triples() {
        return {&AuthoredTransform::translate,    &AuthoredTransform::rotate,         &AuthoredTransform::scale,
                &AuthoredTransform::orient,       &AuthoredTransform::axis,           &AuthoredTransform::shear,
                &AuthoredTransform::rotate_pivot, &AuthoredTransform::rotate_shift,   &AuthoredTransform::scale_pivot,
                &AuthoredTransform::scale_shift,  &AuthoredTransform::cancelled_scale};
    }
    bool driven() const;
    /// In the stored pose.
    Matrix matrix() const;
};

struct Helpers {
    bool scale = false, shear = false;
    /// Adds those that the transform needs, in the stored pose or at some time in the range.
    void allow_for(const AuthoredTransform& transform, const KeyRange& range);
};

/// Where an authored transform lies in a scene.
struct AuthoredNode {
    std::uint32_t node = no_index, scale_helper = no_index, shear_helper = no_index;
    Trs offset;  ///< What is left of the transform's offset once any helper has taken it.
};

/// Appends the node in its stored pose, below its helpers.
AuthoredNode add_authored_node(Scene& scene, const std::string& name, std::uint32_t parent,
                               const AuthoredTransform& transform, Helpers helpers);

/// Appends the motion of the node and its helpers. Without its helper, an uneven scale is cancelled axis by axis.
void add_motion(const AuthoredNode& node, const AuthoredTransform& transform, std::vector<NodeMotion>& out);

}  // namespace bunshin::scene
