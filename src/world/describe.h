#pragma once

// From a clone's state to the Recipe that both the kernels and the joint queries evaluate.

#include <span>

#include "pose/inertia.h"
#include "pose/solve.h"
#include "world/clone_view.h"

namespace bunshin::detail {

/// Room for all that any clone's Recipe points at, while its goals are still to be solved.
struct RecipeParts {
    RecipeParts() {}  // with the unions, so that not even a vector of them is zeroed

    Goals goals;
    union {
        Transform transform;
        Mat3x4 matrix;
    };
    Inertia inertia;
    union {
        OutsidePose outside;
    };
    union {
        PoseLayer layers[max_layers];
    };
    union {
        Sample samples[max_space_clips * max_tracks + 1];
    };
    FixedList<OwnGoal, max_constraints> own;
};

static_assert(1 + max_goals + max_constraints + 1 + max_legs <= max_recipe_goals);

struct RecipeBuffer : RecipeParts {
    RecipeBuffer() {}

    EditList edits;
};

/// Which goals apply. Each has those before it.
enum class GoalSet : std::uint8_t { root, outside, simulated, shown };

/// Which goals the clones of a group get.
struct GoalChoice {
    GoalSet set = GoalSet::simulated;
    const GoalValue* shown = nullptr;  ///< The group's rows of them, if the set has those.
    bool settles = true;               ///< False leaves out the offsets of an inertial transition.
};

/// Fills a recipe and its parts for each of some rows of the clone's group, at a fraction of the last step. Their goals
/// are still to be solved.
void describe_rows(const CloneView& any, std::span<const std::uint32_t> rows, float fraction, const GoalChoice& goals,
                   RecipeParts* parts, Recipe* recipes);

/// Solved: as the simulation has it.
Recipe describe(const CloneView& clone, float fraction, RecipeBuffer& buffer, GoalSet set = GoalSet::simulated);

}  // namespace bunshin::detail
