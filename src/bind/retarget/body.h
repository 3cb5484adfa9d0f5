#pragma once

// A skeleton restated so that its own axes, units and rest pose no longer show.
//
// *Body space* has +X to the left, +Y up from the ground and +Z to the front. The *reference pose* is a T in it, with
// palms down and feet flat. A joint's *turn* is its rotation away from that pose, in body space, so equal turns make
// equal poses on any two bodies.

#include <optional>

#include "bind/humanoid/humanoid.h"

namespace bunshin::bind {

/// What a map says in place of what is found.
struct AxesChoice {
    std::optional<Vector> up, front;
};

/// In body space.
struct Placed {
    Quaternion turn = no_turn;
    Vector place{0};
};

struct BodyJoint {
    /// What it moves with: its parent, unless the file hangs it elsewhere, as IK rigs do their feet.
    std::uint32_t carrier = no_index;
    Vector place{0};                  ///< In the world, in the figure's pose but with the stored bone lengths.
    Quaternion straighten = no_turn;  ///< From that pose to the reference pose.
    Vector offset{0};                 ///< From its carrier, in the reference pose.
};

struct BodyLimb {
    std::uint32_t upper = no_index, lower = no_index, end = no_index;
    std::array<double, 2> lengths{};
    Vector axis{0}, bend{0};  ///< Along the straight limb, and the way that its tip goes as it bends.
    /// From the wrist to the middle of the hand, or from the ankle to the ball of the foot.
    Vector pad{0};
    double sole = 0;  ///< Of a leg: the height of the ankle when the foot is flat.

    double length() const { return lengths[0] + lengths[1]; }
};

/// A joint's local transform from its turn and place relative to its parent, and back.
struct LocalFrame {
    Quaternion before, after;  ///< The rotation is `before * relative turn * after`.
    glm::dmat3 to_parent;      ///< The translation is this times the offset.
};

enum class BodyPlan : std::uint8_t {
    humanoid,
    creature  ///< It has no limbs, and its reference pose is its bind pose.
};

struct Body {
    /// Throws ImportError if the roles leave joints carrying each other. The scene's nodes must outlive this.
    Body(const scene::Scene& scene, Figure found, BodyPlan plan, const AxesChoice& axes);

    const std::vector<scene::Node>& nodes;
    Figure figure;
    std::vector<BodyJoint> joints;
    Nodes order;                  ///< Carriers first.
    std::vector<BodyLimb> limbs;  ///< Left and right arm, then left and right leg.
    Nodes spine, neck;            ///< Every joint between the hips and the neck, and from there to before the head.
    Quaternion frame = no_turn;   ///< From body space to the world,
    Vector origin{0};             ///< and where it starts.
    double size = 1;              ///< A leg's length, or the height of a creature's hips.
    bool grounded = false;        ///< The figure's pose tells where the ground is and how the feet lie on it.
    bool level_feet = false;      ///< The reference pose has them flat for certain, though it may not tell the ground.

    std::uint32_t hips() const { return figure.roles(Part::hips); }
    const BodyLimb& leg(int side) const { return limbs[2 + side]; }
    /// The joint that the neck and the arms start from.
    std::uint32_t chest() const { return spine.empty() ? hips() : spine.back(); }
    Vector to_body(const Vector& world) const { return undo(frame) * (world - origin); }
    /// In the reference pose, from the hips.
    Vector reference_place(std::uint32_t node) const;
    LocalFrame local_frame(std::uint32_t node) const;
};

/// Sets each joint's `straighten` and `offset`, and each limb's `pad` and `sole`.
void find_reference_pose(Body& body);
/// A file of clips alone has no bind pose. Where it was made on a skeleton like `model`'s, that one's reference pose is
/// better than any estimate. `namesakes` gives the body's joint for each of the model's.
void borrow_reference_pose(Body& body, const Body& model, const Nodes& namesakes);

/// Where the wrist or ankle is.
inline Vector tip_of(const BodyLimb& limb, const Placed* pose) {
    if (limb.end != no_index) return pose[limb.end].place;
    if (limb.lower == no_index) return pose[limb.upper].place + pose[limb.upper].turn * limb.axis * limb.length();
    return pose[limb.lower].place + pose[limb.lower].turn * limb.axis * limb.lengths[1];
}

}  // namespace bunshin::bind
