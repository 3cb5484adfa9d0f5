#pragma once

// What the solve stage does to a sampled pose. The scalar solver and the one in lanes take the same records.

#include <cstdint>
#include <span>
#include <vector>

#include "model/model_data.h"
#include "pose/ragdoll_plan.h"
#include "pose/root_hold.h"
#include "pose/spring_plan.h"

namespace bunshin::detail {

/// What a goal moves. Clones whose goals have equal shapes are solved together.
struct GoalShape {
    enum Kind : std::uint8_t {
        place,  ///< Replaces parts of a joint's local transform.
        shift,  ///< Moves a bone by a vector in model space.
        reach,
        aim,
    };

    Kind kind = place;
    bool in_world = false;
    /// A reach whose target and rotation are added, in model space, to those that the limb's end has.
    bool relative = false;
    std::uint32_t bone = 0;                 ///< The one that moves; of a reach, the upper one.
    std::uint32_t middle = 0;               ///< Of a reach.
    const JointPlacement* joint = nullptr;  ///< That is placed, ends the limb or aims.
    /// Of an aim, what faces the target, in the space of the joint's bone. Of a reach, where a straight limb's end goes
    /// as it bends, in the space of the upper bone; zero leaves that to chance.
    Vec3 axis{};
    float share = 1, max_angle = 0;  ///< Of an aim.

    bool operator==(const GoalShape&) const = default;
};

/// One clone's numbers for a goal. The kernels read it as three groups of four floats, and snapshots hold it.
struct GoalValue {
    enum Flag : std::uint32_t { has_position = 1, has_rotation = 2, has_scale = 4, has_pole = 8 };

    Vec3 point{};  ///< The position, the target or the shift.
    float weight = 0;
    Vec3 vector{};  ///< The scale or the pole.
    std::uint32_t flags = 0;
    Quat rotation{};  ///< Of unit length.
};

struct GoalStep {
    GoalShape shape;
    std::uint32_t value = 0;  ///< In a clone's row of them.
};

/// Goals that many clones share.
struct GoalList {
    std::vector<GoalStep> steps;
    std::uint32_t values = 0;  ///< For each clone.
    bool in_world = false;     ///< Whether any step is.
};

/// One clone's values for a list. Recipes that are posed together have the same lists.
struct GoalRow {
    const GoalList* list = nullptr;
    const GoalValue* values = nullptr;

    std::span<const GoalStep> steps() const { return list != nullptr ? list->steps : std::span<const GoalStep>(); }
};

struct OwnGoal {
    GoalShape shape;
    GoalValue value;
};

/// All that is done to one clone's pose, in this order. A goal of no weight does nothing.
struct Goals {
    const RootHold* root =
        nullptr;  ///< Takes the root's travel out. Clones that are posed together share it, or have none.
    // Here come the offsets of InertiaLayout::apart.
    const OutsidePose* outside = nullptr;
    GoalRow simulated;
    std::span<const OwnGoal> own;
    GoalRow shown;
    /// Only the kernels and `pose_palettes` run it. Clones that are posed together all have one, or none has.
    const SpringRun* springs = nullptr;
    // Where the clone is, if it has springs or a goal that has any weight is in the world: the matrix, or else the
    // transform.
    const Mat3x4* matrix = nullptr;
    const Transform* transform = nullptr;
};

/// Within this sine of being straight, a limb that has an axis bends at least `least_bend` towards it; from twice as
/// far on, it bends in the plane that the clips give it.
inline constexpr float nearly_straight = 0.1f, least_bend = 0.03f;

}  // namespace bunshin::detail
