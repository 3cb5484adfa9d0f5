#pragma once

#include "base/fixed_list.h"
#include "pose/recipe.h"

namespace bunshin::detail {

/// The most goals in a recipe.
inline constexpr std::size_t max_recipe_goals = 112;

/// A reach edits three bones.
using EditList = FixedList<BoneEdit, 3 * max_recipe_goals + max_ragdoll_bones>;

inline bool is_unmirrored(const Transform& local) {
    return local.scale.x > 0 && local.scale.y > 0 && local.scale.z > 0;
}

/// What `solve` makes of a root that does more than travel, has no parent and is unmirrored.
Transform held_at_top(const RootHold& rules, std::span<const Sample> samples, Transform local);

/// Turns a recipe's goals into edits, which it keeps in `edits`. This is the solver that the simulation reads: plain
/// scalar code whose bits are fixed. The recipe has no edits yet.
void solve(const Binding& binding, Recipe& recipe, EditList& edits);

}  // namespace bunshin::detail
