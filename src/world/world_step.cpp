// World: a step. Whatever grows or frees a pool runs on the calling thread, in the order of the rows, between parallel
// passes that do not. So the state does not depend on the threads.

#include <algorithm>
#include <tuple>

#include "base/parallel.h"
#include "world/advance.h"
#include "world/inertial_switch.h"
#include "world/machine.h"
#include "world/poser.h"
#include "world/step_room.h"
#include "world/tracks.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

constexpr std::size_t step_block = 1024;
/// Fewer clones step sooner than threads wake.
constexpr std::size_t least_for_threads = 2 * step_block;

/// Calls `body(block, result)` for each block.
template <class Body>
void in_parallel(WorldData& world, const Body& body) {
    const Executor executor = world.state.counters.clones >= least_for_threads ? world.options.executor : Executor{};
    parallel_blocks(executor, world.blocks.size(), 1, [&](std::uint32_t, std::size_t index, std::size_t) {
        body(world.blocks[index], world.step_buffers.results[index]);
    });
}

/// Calls `body(clone)` for the rows that the last parallel pass listed.
template <class Body>
void in_order(WorldData& world, const Body& body) {
    for (std::size_t index = 0; index < world.blocks.size(); ++index) {
        BlockResult& result = world.step_buffers.results[index];
        for (const std::uint32_t row : result.rows) {
            body(Clone::in(world.state, world.state.groups[world.blocks[index].group], row));
        }
        result.rows.clear();
    }
}

/// All that a step does before it changes anything. So it is all that can run out of memory.
void plan_step(WorldData& world, double seconds) {
    world.blocks.clear();
    bool surveys = false;
    for (std::uint32_t index = 0; index < world.state.groups.size(); ++index) {
        const Group& group = world.state.groups[index];
        if (!group.controller) continue;
        world.add_blocks(index, group.size(), step_block);
        surveys = surveys || needs_survey(group);
    }
    OwnedVector<BlockResult>& results = world.step_buffers.results;
    if (results.size() < world.blocks.size()) results.resize(world.blocks.size());
    for (std::size_t index = 0; index < world.blocks.size(); ++index) {
        BlockResult& result = results[index];
        result.rows.clear();
        make_room_for(result.rows, world.blocks[index].end - world.blocks[index].begin);
        result.most_events = 0;
        result.plays_once = false;
    }
    if (!surveys) return world.step_buffers.backlogs.make_room(world.state.changes.nodes.size());
    in_parallel(world, [&](const Block& block, BlockResult& result) {
        if (needs_survey(world.state.groups[block.group])) survey_block(world, block, seconds, result);
    });
    make_room_to_step(world, seconds);
}

void take_transition(const Clone& clone, std::uint32_t layer, std::uint32_t index, OwnedVector<Event>& events) {
    const Machine& machine = clone.rules->layers[layer].machine;
    const Transition& transition = machine.transitions[index];
    const std::string_view from = machine.states[clone.layers()[layer].state].name;
    const std::optional<std::uint32_t> motion = enter_state(clone, layer, transition);
    if (!motion) return;
    const TrackState* track = clone.leading_track(layer);
    events.push_back({clone.id(), EventKind::state, machine.states[clone.layers()[layer].state].name, 0, 0, layer,
                      track != nullptr ? track->number : no_index, *motion, from, transition.cause, index});
}

/// All of a clone's layers choose before any moves on, so they see the same windows.
void take_transitions(WorldData& world) {
    in_order(world, [&](const Clone& clone) {
        FixedList<std::uint32_t, max_layers> chosen;
        for (std::uint32_t layer = 0; layer < clone.rules->layers.size(); ++layer) {
            chosen.push_back(choose_transition(clone, layer, clone.parameters()));
        }
        for (std::uint32_t layer = 0; layer < chosen.size(); ++layer) {
            if (chosen[layer] != no_index) take_transition(clone, layer, chosen[layer], world.step_buffers.unsorted);
        }
    });
}

void sort_events(WorldData& world) {
    StepBuffers& buffers = world.step_buffers;
    buffers.order.clear();
    const std::span<BlockResult> results = std::span(buffers.results).first(world.blocks.size());
    const auto list = [&](std::span<const Event> events) {
        for (const Event& event : events) {
            buffers.order.push_back({event.fraction, event.clone.slot, buffers.order.size(), &event});
        }
    };
    list(buffers.unsorted);
    for (const BlockResult& result : results) list(result.events);
    if (buffers.order.empty()) return world.events.clear();
    std::sort(buffers.order.begin(), buffers.order.end(), [](const auto& a, const auto& b) {
        return std::tie(a.fraction, a.slot, a.index) < std::tie(b.fraction, b.slot, b.index);
    });
    world.events.clear();
    for (const StepBuffers::Order& order : buffers.order) world.events.push_back(*order.event);
    buffers.unsorted.clear();
    for (BlockResult& result : results) result.events.clear();
}

}  // namespace

Status World::step(double seconds) {
    Entry checks(*data_);
    checks.number("step's length", seconds, 0);
    if (checks.failed()) return checks.error();

    WorldData& world = *data_;
    State& state = world.state;
    if (world.springs_restored) carry_springs_over_restore(world);
    plan_step(world, seconds);
    if (seconds > 0) world.last_step = seconds;
    ++state.counters.tick;
    state.counters.time += seconds;
    world.named_by_events.clear();
    take_transitions(world);
    in_parallel(world, [&](const Block& block, BlockResult& result) {
        advance_rows(Clone::in(state, state.groups[block.group], block.begin), block.end, seconds, world.options.simd,
                     result.events, result.rows, world.step_buffers.backlogs);
    });
    in_order(world, tidy);
    step_inertias(state, seconds);
    sort_events(world);
    return {};
}

std::span<const Event> World::events() const { return data_->events; }
std::uint64_t World::tick() const { return data_->state.counters.tick; }
double World::time() const { return data_->state.counters.time; }

}  // namespace bunshin
