#pragma once

// GoalDef and FeetDef with their names resolved.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/trig.h"
#include "bunshin/controller.h"
#include "control/checks.h"
#include "pose/goal.h"

namespace bunshin::detail {

/// Of a controller. Each joint that an aim is spread over counts as a goal.
inline constexpr std::size_t max_goals = 32, max_legs = 8;

struct NamedGoal {
    std::string name;
    GoalKind kind = GoalKind::reach;
    bool simulated = false;
    std::uint32_t joint = 0, value = 0;
};

struct LegRules {
    float length = 0;                        ///< From hip to ankle, stretched.
    float ankle_height = 0, toe_height = 0;  ///< In the stored pose.
    std::uint32_t ankle_bone = 0;
    /// For each of PackedSet::clips, whether the foot is planted, at even times from its start to its end.
    std::vector<std::vector<bool>> contacts;
};

/// They own the first shown values: one for the pelvis, then one for each leg.
struct FeetRules {
    static constexpr std::size_t joints_a_leg = 3;

    std::vector<LegRules> legs;
    std::vector<std::uint32_t> joints;  ///< Each leg's hip, ankle and toe.
    Vec3 up{};
    std::uint32_t weight = no_index;  ///< A parameter.
    bool hold = true;
    float max_step = 0;
    SinCos steepest;
};

/// Three joints, each above the next. The first two are movable.
struct LimbJoints {
    std::uint32_t upper = 0, middle = 0, end = 0;
};

/// Where `middle` or `upper` is empty, it is the parent of the joint below.
LimbJoints find_limb(Checks& checks, const ModelData& model, const Ref& end, const Ref& middle, const Ref& upper);

/// Whether a joint lies below another, at any depth.
bool is_below(const ModelData& model, std::uint32_t joint, std::uint32_t above);

/// A reach that knows from the model's clips which way the limb bends.
GoalShape hinged_reach(const ModelData& model, const LimbJoints& limb);

/// Of unit length.
Vec3 direction_of(Axis axis);

}  // namespace bunshin::detail
