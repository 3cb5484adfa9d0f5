// World: a step. Whatever grows or frees a pool runs on the calling thread, in the order of the rows, between parallel
// passes that do not. So the state does not depend on the threads.

#include <algorithm>
#include <tuple>

#include "base/parallel.h"
#include "world/advance.h"
#include "world/machine.h"
#include "world/tracks.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

constexpr std::size_t step_block = 1024;
/// Fewer clones step sooner than threads wake.
constexpr std::size_t least_for_threads = 2 * step_block;

/// Runs `in_parallel(block, result)` for each block, then `in_order(clone)` for the rows that those listed.
template <class InParallel, class InOrder>
void run_pass(WorldData& world, const InParallel& in_parallel, const InOrder& in_order) {
    StepBuffers& buffers = world.step_buffers;
    const Executor executor = world.state.counters.clones >= least_for_threads ? world.options.executor : Executor{};
    parallel_blocks(executor, world.blocks.size(), 1, [&](std::uint32_t, std::size_t index, std::size_t) {
        in_parallel(world.blocks[index], buffers.results[index]);
    });
    for (std::size_t index = 0; index < world.blocks.size(); ++index) {
        BlockResult& result = buffers.results[index];
        buffers.unsorted.insert(buffers.unsorted.end(), result.events.begin(), result.events.end());
        for (const std::uint32_t row : result.rows) {
            in_order(Clone::in(world.state, world.state.groups[world.blocks[index].group], row));
        }
        result.events.clear();
        result.rows.clear();
    }
}

void take_transitions(WorldData& world) {
    const auto find_due = [&](const Block& block, BlockResult& result) {
        Clone clone = Clone::in(world.state, world.state.groups[block.group], block.begin);
        for (; clone.rules->has_machines && clone.row < block.end; ++clone.row) {
            if (clone.header().time_scale == 0) continue;
            for (std::uint32_t layer = 0; layer < clone.rules->layers.size(); ++layer) {
                if (due_transition(clone, layer) == nullptr) continue;
                result.rows.push_back(clone.row);
                break;
            }
        }
    };
    run_pass(world, find_due, [&](const Clone& clone) {
        for (std::uint32_t layer = 0; layer < clone.rules->layers.size(); ++layer) {
            const Transition* due = due_transition(clone, layer);
            if (due == nullptr || !enter_state(clone, layer, due->to, due->fade, due->ease)) continue;
            const MachineState& state = clone.rules->layers[layer].states[due->to];
            const TrackState* track = clone.leading_track(layer);
            world.step_buffers.unsorted.push_back({clone.id(), EventKind::state, state.name, 0, 0, layer,
                                                   track != nullptr ? track->number : no_index, state.motion});
        }
    });
}

void sort_events(WorldData& world) {
    StepBuffers& buffers = world.step_buffers;
    buffers.order.clear();
    for (const Event& event : buffers.unsorted) {
        buffers.order.push_back({event.fraction, event.clone.slot, buffers.order.size()});
    }
    std::sort(buffers.order.begin(), buffers.order.end(), [](const auto& a, const auto& b) {
        return std::tie(a.fraction, a.slot, a.index) < std::tie(b.fraction, b.slot, b.index);
    });
    world.events.clear();
    for (const StepBuffers::Order& order : buffers.order) world.events.push_back(buffers.unsorted[order.index]);
    buffers.unsorted.clear();
}

}  // namespace

Status World::step(double seconds) {
    Checks checks;
    checks.number("step's length", seconds, 0);
    if (checks.failed()) return checks.error();

    WorldData& world = *data_;
    State& state = world.state;
    ++state.counters.tick;
    state.counters.time += seconds;
    world.named_by_events.clear();
    world.blocks.clear();
    bool has_machines = false;
    for (std::uint32_t index = 0; index < state.groups.size(); ++index) {
        const Group& group = state.groups[index];
        world.add_blocks(index, group.size(), step_block);
        has_machines = has_machines || (group.controller && group.controller->data().has_machines);
    }
    std::vector<BlockResult>& results = world.step_buffers.results;
    if (results.size() < world.blocks.size()) results.resize(world.blocks.size());

    if (has_machines && seconds > 0) take_transitions(world);
    const auto advance = [&](const Block& block, BlockResult& result) {
        advance_rows(Clone::in(state, state.groups[block.group], block.begin), block.end, seconds, world.options.simd,
                     result.events, result.rows);
    };
    run_pass(world, advance, tidy);
    sort_events(world);
    return {};
}

std::span<const Event> World::events() const { return data_->events; }
std::uint64_t World::tick() const { return data_->state.counters.tick; }
double World::time() const { return data_->state.counters.time; }

}  // namespace bunshin
