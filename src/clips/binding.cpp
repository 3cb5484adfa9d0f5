#include "clips/binding.h"

#include <algorithm>
#include <utility>

namespace bunshin::detail {
namespace {

void reach_lanes(const BlockCounts& blocks, std::uint32_t first_lane, std::uint32_t count, std::uint32_t& keyed,
                 std::uint32_t& held) {
    if (first_lane == no_index) return;
    const std::uint32_t end = first_lane + count;
    const std::uint32_t first_held = blocks.keyed * block_lanes;
    if (first_lane < first_held) keyed = std::max(keyed, std::min(end, first_held));
    if (end > first_held) held = std::max(held, end - first_held);
}

std::vector<BoundStep> bind_steps(const ComposePlan& plan, const PackedSet& set) {
    std::vector<BoundStep> steps;
    LaneCounts all;
    for (const ComposeStep& step : plan.steps) {
        const BoneLanes& lanes = set.lanes[step.bone];
        reach_lanes(set.rotation_blocks, lanes.rotation, 1, all.keyed_rotations, all.held_rotations);
        for (const std::uint32_t lane : {lanes.translation, lanes.scale}) {
            reach_lanes(set.scalar_blocks, lane, 3, all.keyed_scalars, all.held_scalars);
        }
        steps.push_back({step, lanes, all});
    }
    LaneCounts before;
    for (BoundStep& step : steps) {
        for (const auto group : {&LaneCounts::keyed_rotations, &LaneCounts::held_rotations, &LaneCounts::keyed_scalars,
                                 &LaneCounts::held_scalars}) {
            step.sampled.*group = std::min(blocks_for(step.sampled.*group) * block_lanes, all.*group);
        }
        step.samples = step.sampled != before;
        before = step.sampled;
    }
    return steps;
}

}  // namespace

Binding bind_set(std::shared_ptr<const Rig> rig, std::shared_ptr<const PackedSet> set) {
    Binding binding{std::move(rig), std::move(set)};
    binding.steps = bind_steps(binding.rig->plan, *binding.set);
    binding.rigid =
        binding.rig->rigid && std::none_of(binding.steps.begin(), binding.steps.end(),
                                           [](const BoundStep& step) { return step.lanes.scale != no_index; });
    return binding;
}

}  // namespace bunshin::detail
