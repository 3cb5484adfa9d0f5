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

ComposePlan plan_steps(const Rig& rig, const std::vector<bool>& drawn, std::size_t level) {
    ComposePlan plan;
    std::vector<ComposeStep>& steps = plan.steps;
    std::vector<std::uint32_t> step_of(rig.bones.size(), no_index);  // of a folded bone, that of the one it follows
    std::uint32_t entry = 0;
    for (std::uint32_t bone = 0; bone < rig.bones.size(); ++bone) {
        if (!drawn[bone]) continue;
        ComposeStep step{.bone = bone, .first_entry = entry};
        if (rig.bones[bone].parent != no_index) step.parent_step = step_of[rig.bones[bone].parent];
        while (entry < rig.palette.size() && rig.palette[entry].bone == bone) ++entry;
        step.entry_count = entry - step.first_entry;
        step_of[bone] = rig.folded(bone, level) ? step.parent_step : static_cast<std::uint32_t>(steps.size());
        if (rig.folded(bone, level)) step.repeats = steps[step.parent_step].first_entry;
        if (step.repeats == no_index || (step.entry_count > 0 && steps.back().repeats != step.repeats)) {
            steps.push_back(step);
        } else {
            steps.back().entry_count += step.entry_count;
        }
    }
    steps.shrink_to_fit();
    assign_slots(plan);
    return plan;
}

bool is_rigid(const Rig& rig) {
    std::vector<std::uint32_t> depths;
    for (const ComposeStep& step : rig.plans[0].steps) {
        depths.push_back(step.parent_step == no_index ? 1 : depths[step.parent_step] + 1);
        if (rig.bones[step.bone].rest.scale != Vec3{1, 1, 1} || depths.back() > deepest_rigid_chain) return false;
    }
    return std::all_of(rig.palette.begin(), rig.palette.end(), [](const PaletteEntry& entry) {
        return entry.inverse_bind == to_matrix({.position = position_of(entry.inverse_bind)});
    });
}

}  // namespace

Rig make_rig(Skeleton skeleton, std::vector<std::uint8_t> levels) {
    Rig rig{std::move(skeleton), std::move(levels)};
    rig.levels.resize(rig.bones.size(), detail_levels);
    const std::vector<bool> drawn = find_drawn(rig);
    for (std::size_t level = 0; level < detail_levels; ++level) rig.plans[level] = plan_steps(rig, drawn, level);
    rig.rigid = is_rigid(rig);
    return rig;
}

Socket socket_at_level(const Rig& rig, Socket socket, std::size_t level) {
    for (; rig.folded(socket.bone, level); socket.bone = rig.bones[socket.bone].parent) {
        const std::uint32_t entry = first_entry_of(rig, socket.bone);
        if (entry == no_index) {
            socket.offset = to_matrix(rig.bones[socket.bone].rest) * socket.offset;
            continue;
        }
        // Where the bone would have to be for its entry to get the matrix that it repeats.
        while (rig.folded(socket.bone, level)) socket.bone = rig.bones[socket.bone].parent;
        const Mat3x4& repeated = rig.palette[first_entry_of(rig, socket.bone)].inverse_bind;
        return {socket.bone, repeated * inverse(rig.palette[entry].inverse_bind) * socket.offset};
    }
    return socket;
}

}  // namespace bunshin::detail
