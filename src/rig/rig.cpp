#include "rig/rig.h"

#include <algorithm>
#include <utility>

namespace bunshin::detail {
namespace {

/// The rigid kernel multiplies quaternions as short as 0.5 down a chain without normalising them; far deeper than this,
/// their squares would underflow.
constexpr std::uint32_t deepest_rigid_chain = 48;

/// A bone's slot is free again once its last child has loaded it.
void assign_slots(ComposePlan& plan) {
    std::vector<ComposeStep>& steps = plan.steps;
    std::vector<std::uint32_t> last_child(steps.size(), 0);
    for (std::uint32_t index = 0; index < steps.size(); ++index) {
        if (steps[index].parent_step != no_index) last_child[steps[index].parent_step] = index;
    }
    std::vector<std::uint32_t> free_slots;
    for (std::uint32_t index = 0; index < steps.size(); ++index) {
        ComposeStep& step = steps[index];
        if (step.parent_step != no_index && step.parent_step + 1 != index) {
            step.load_slot = steps[step.parent_step].save_slot;
            if (last_child[step.parent_step] == index) free_slots.push_back(step.load_slot);
        }
        if (last_child[index] <= index + 1) continue;
        if (free_slots.empty()) free_slots.push_back(plan.save_slots++);
        step.save_slot = free_slots.back();
        free_slots.pop_back();
    }
}

ComposePlan plan_steps(const Skeleton& skeleton, const std::vector<bool>& visited) {
    ComposePlan plan;
    std::vector<std::uint32_t> step_of(skeleton.bones.size(), no_index);
    std::uint32_t entry = 0;
    for (std::uint32_t bone = 0; bone < skeleton.bones.size(); ++bone) {
        if (!visited[bone]) continue;
        ComposeStep step{.bone = bone, .first_entry = entry};
        if (const std::uint32_t parent = skeleton.bones[bone].parent; parent != no_index)
            step.parent_step = step_of[parent];
        while (entry < skeleton.palette.size() && skeleton.palette[entry].bone == bone) ++entry;
        step.entry_count = entry - step.first_entry;
        step_of[bone] = static_cast<std::uint32_t>(plan.steps.size());
        plan.steps.push_back(step);
    }
    assign_slots(plan);
    return plan;
}

bool is_rigid(const Rig& rig) {
    std::vector<std::uint32_t> depths;
    for (const ComposeStep& step : rig.plan.steps) {
        depths.push_back(step.parent_step == no_index ? 1 : depths[step.parent_step] + 1);
        if (rig.bones[step.bone].rest.scale != Vec3{1, 1, 1} || depths.back() > deepest_rigid_chain) return false;
    }
    return std::all_of(rig.palette.begin(), rig.palette.end(), [](const PaletteEntry& entry) {
        return entry.inverse_bind == to_matrix({.position = position_of(entry.inverse_bind)});
    });
}

}  // namespace

Rig make_rig(Skeleton skeleton) {
    Rig rig{std::move(skeleton)};
    rig.plan = plan_steps(rig, find_drawn(rig));
    rig.rigid = is_rigid(rig);
    return rig;
}

}  // namespace bunshin::detail
