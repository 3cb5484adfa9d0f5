#include "clips/binding.h"

#include <algorithm>
#include <utility>

namespace bunshin::detail {
namespace {

/// Raises the counts as far as a bone's lanes.
void include_lanes(LaneCounts& counts, const PackedSet& set, const BoneLanes& lanes) {
    const auto reach = [](const BlockCounts& blocks, std::uint32_t first, std::uint32_t count, std::uint32_t& keyed,
                          std::uint32_t& held) {
        if (first == no_index) return;
        const std::uint32_t end = first + count, first_held = blocks.keyed * block_lanes;
        if (first < first_held) keyed = std::max(keyed, std::min(end, first_held));
        if (end > first_held) held = std::max(held, end - first_held);
    };
    reach(set.rotation_blocks, lanes.rotation, 1, counts.keyed_rotations, counts.held_rotations);
    reach(set.scalar_blocks, lanes.translation, 3, counts.keyed_scalars, counts.held_scalars);
    reach(set.scalar_blocks, lanes.scale, 3, counts.keyed_scalars, counts.held_scalars);
}

std::vector<BoundStep> bind_steps(const Rig& rig, const ComposePlan& plan, const PackedSet& set) {
    std::vector<BoundStep> steps;
    steps.reserve(plan.steps.size());
    LaneCounts all;
    for (const ComposeStep& step : plan.steps) {
        const bool folded = step.repeats != no_index;
        const BoneLanes lanes = folded ? BoneLanes{} : set.lanes[step.bone];
        include_lanes(all, set, lanes);
        const Vec3 bind = step.entry_count > 0
                              ? position_of(rig.palette[folded ? step.repeats : step.first_entry].inverse_bind)
                              : Vec3{};
        steps.push_back({step, lanes, folded ? Transform{} : rig.bones[step.bone].rest, bind, all});
    }
    LaneCounts before;
    for (BoundStep& step : steps) {
        for (const auto group : {&LaneCounts::keyed_rotations, &LaneCounts::held_rotations, &LaneCounts::keyed_scalars,
                                 &LaneCounts::held_scalars}) {
            step.sampled.*group = std::min(blocks_for(step.sampled.*group) * block_lanes, all.*group);
        }
        step.samples = step.sampled != before;
        step.follows = !step.samples && step.load_slot == no_index && step.parent_step != no_index;
        before = step.sampled;
    }
    return steps;
}

}  // namespace

Binding bind_set(std::shared_ptr<const Rig> rig, std::shared_ptr<const PackedSet> set) {
    Binding binding{std::move(rig), std::move(set)};
    for (std::size_t level = 0; level < detail_levels; ++level) {
        binding.steps[level] = bind_steps(*binding.rig, binding.rig->plans[level], *binding.set);
    }
    binding.needs.reserve(binding.set->lanes.size());
    for (const BoneLanes& lanes : binding.set->lanes) include_lanes(binding.needs.emplace_back(), *binding.set, lanes);
    const auto scales = [](const BoundStep& step) { return step.lanes.scale != no_index; };
    binding.rigid = binding.rig->rigid && std::ranges::none_of(binding.steps[0], scales);
    return binding;
}

}  // namespace bunshin::detail
