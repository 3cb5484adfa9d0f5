#pragma once

// FBX's inherit types as plain products of Trs. A Model's world is U * s: a frame U, then a scale s = S * k, where S is
// its own scale. With t and r its translation and rotation, and p its parent:
//
//     type 1    U = U_p * s_p * T(t) * r    k = 1       the plain product
//     type 0    U = U_p * T(t * s_p) * r    k = s_p     the parent's scale acts along the child's axes
//     type 2    likewise                    k = k_p     the parent's own scale does not reach the child
//
// Under the parent's world, the last two are T(t) * s_p^-1 * r * s. That is one Trs if s_p is uniform or r is none.

#include <cstdint>
#include <vector>

#include "formats/fbx/transform.h"

namespace bunshin::fbx {

enum class Inherit : std::uint8_t { along_own_axes, plain, without_parent_scale };

/// How a Model hangs in the scene.
enum class Mount : std::uint8_t {
    plain,     ///< On its parent, by its own transform alone.
    direct,    ///< On its parent, with s_p divided out of its scale.
    helper,    ///< On a helper that is T(t) * s_p^-1.
    unscaled,  ///< On a helper beside its parent that is U_p, because s_p may be zero and cannot be divided out.
};

/// Which of the up to three scene nodes of a Model.
enum class Part : std::uint8_t { own, helper, unscaled };

/// A product of scales, some of which may be animated.
struct Scale {
    scene::Vector constant{1};
    std::vector<scene::SignalPtr<scene::Vector>> factors;

    Scale times(const Channel& channel) const;
    scene::Vector at(double seconds) const;
};

/// All that a Model's scene nodes depend on during one take.
struct Placement {
    Pivots pivots;
    LocalChannels channels;
    Mount mount = Mount::plain;
    Scale parent_scale, inherited;  ///< s_p and k. Both are 1 for a plain mount.
    /// For a top-level Model, the change from the file's axes to ours.
    bool turned = false;
    scene::Quaternion turn{1, 0, 0, 0};
    double mirror = 1;

    scene::Trs at(Part part, double seconds) const;
};

scene::SignalPtr<scene::Trs> make_signal(Placement placement, Part part);

}  // namespace bunshin::fbx
