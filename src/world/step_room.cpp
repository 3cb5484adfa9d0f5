#include "world/step_room.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "world/advance.h"
#include "world/inertial_switch.h"
#include "world/machine.h"
#include "world/tracks.h"

namespace bunshin::detail {
namespace {

/// What a clone's changes can do to its step.
struct Disturbance {
    std::size_t stretches = 1;
    double speed = 0;  ///< The highest that they give a track.
};

Disturbance disturbance_of(const CloneView& clone, double seconds) {
    Disturbance found;
    for (const ChangeState& change : clone.state->changes.list(clone.header().changes)) {
        const double reached = change.elapsed + seconds + 2 * time_slack;
        if (reached < 0) continue;
        found.stretches += (change.stage == ChangeState::waiting ? 1 : 0) + (reached >= change.duration ? 1 : 0);
        if (change.property == ChangeProperty::speed) found.speed = std::max<double>(found.speed, std::abs(change.to));
    }
    return found;
}

BUNSHIN_INLINE std::size_t most_cues(const CueDensity& density, double windows, std::size_t stretches) {
    if (windows < 1) return density.burst * stretches;
    const auto each = static_cast<double>(stretches);
    return static_cast<std::size_t>(
        std::min(density.burst * (windows + each), density.lap * (max_event_laps + 1.0) * each));
}

/// At the clone's present parameters.
BUNSHIN_NOINLINE double windows_of_space(const CloneView& clone, const TrackState& track, double seconds) {
    const BlendSpace& space = *clone.rules->motions[track.motion].space;
    const double travel =
        phase_travel(space, weigh(space, clone.parameters()), clone.parameters(), track.position, seconds);
    return std::abs(travel) / clone.rules->densities[track.motion].window;
}

/// The highest speed that a state could take from the clone's parameters.
BUNSHIN_INLINE double fastest_followed(const CloneView& clone) {
    float most = 0;
    for (const std::uint32_t index : clone.rules->speed_parameters)
        most = std::max(most, std::abs(clone.parameters()[index]));
    return most * clone.rules->fastest_state;
}

/// For a clone whose transitions are due: any of its tracks, and those that they add, may then play anything.
std::size_t most_events_after_transitions(const CloneView& clone, double world_seconds) {
    const ControllerData& rules = *clone.rules;
    const double seconds = world_seconds * clone.header().time_scale;
    Disturbance changes = disturbance_of(clone, seconds);
    changes.stretches += rules.layers.size();
    const CloneView::Tracks tracks = clone.tracks();
    for (const TrackState* track : tracks) changes.speed = std::max<double>(changes.speed, std::abs(track->speed));
    const double speed = std::max({changes.speed, rules.fastest_state, fastest_followed(clone)});
    const double windows =
        speed * (rules.keeps_phase ? most_phase_stretch : 1) * seconds * rules.densest.windows_a_second;
    return (tracks.size() + rules.layers.size()) *
           (most_cues(rules.densest, windows, changes.stretches) + changes.stretches);
}

struct EventCount {
    std::size_t cues = 0, ends = 0;
};

BUNSHIN_NOINLINE void count_events(const CloneView& clone, double seconds, EventCount& count) {
    const CueDensity* const densities = clone.rules->densities.empty() ? nullptr : clone.rules->densities.data();
    Disturbance changes = disturbance_of(clone, seconds);
    changes.speed = std::max(changes.speed, fastest_followed(clone));
    clone.for_each_track([&](const TrackState& track) BUNSHIN_INLINE_LAMBDA {
        count.ends += track.playback == Playback::once ? changes.stretches : 0;
        if (densities == nullptr) return;
        const CueDensity& density = densities[track.motion];
        const double run = std::max<double>(std::abs(track.speed), changes.speed) * seconds;
        double windows = run * density.windows_a_second;
        if (density.unbounded) [[unlikely]]
            windows = std::max(windows, windows_of_space(clone, track, track.speed < 0 ? -run : run));
        count.cues += most_cues(density, windows, changes.stretches);
    });
}

void count_events(CloneView clone, std::uint32_t end, double seconds, EventCount& count) {
    const ControllerData& rules = *clone.rules;
    const TrackPair* const pairs = clone.group->tracks.data();
    const Header* const headers = clone.group->headers.data();
    const double windows = rules.densest.unbounded ? largest : seconds * rules.densest.windows_a_second;
    std::size_t calm = 0, ends = 0;
    for (std::uint32_t row = clone.row; row < end; ++row) {
        const auto& [first, second] = pairs[row];
        const Header& header = headers[row];
        const double speed = std::max<double>(std::max(std::abs(first.speed), std::abs(second.speed)),
                                              fastest_followed({clone.state, clone.group, &rules, row}));
        // Two tracks at most, which pass less than a window of any motion.
        if ((header.changes | header.tracks) == 0 && speed * header.time_scale * windows < 1) [[likely]] {
            ++calm;
            ends += (first.playback == Playback::once ? 1 : 0) + (second.playback == Playback::once ? 1 : 0);
        } else {
            clone.row = row;
            count_events(clone, seconds * header.time_scale, count);
        }
    }
    count.cues += calm * 2 * rules.densest.burst;
    count.ends += ends;
}

/// A bit for each of at most 64 rows.
std::uint64_t find_due_rows(const CloneView& first, std::uint32_t end) {
    const ControllerData& rules = *first.rules;
    const std::size_t layers = rules.layers.size(), width = rules.parameters.size();
    std::uint64_t due = 0;
    for (std::uint32_t layer = 0; layer < layers; ++layer) {
        const Machine& machine = rules.layers[layer].machine;
        if (machine.transitions.empty()) continue;
        const LayerState* now = &first.layers()[layer];
        const float* const parameters = first.parameters();
        for (std::uint32_t i = 0; i < end - first.row; ++i) {
            const CloneView clone{first.state, first.group, first.rules, first.row + i};
            if (due_transition(clone, layer, machine, now[i * layers].state, parameters + i * width) != no_index)
                [[unlikely]]
                due |= std::uint64_t{clone.header().time_scale != 0 ? 1u : 0u} << i;
        }
    }
    return due;
}

}  // namespace

void survey_block(const WorldData& world, const Block& block, double seconds, BlockResult& result) {
    CloneView first = CloneView::in(world.state, world.state.groups[block.group], block.begin);
    EventCount count;
    for (; first.row < block.end; first.row += 64) {
        const std::uint32_t end = std::min(first.row + 64, block.end);
        count_events(first, end, seconds, count);
        if (!first.rules->has_machines || seconds == 0) continue;
        for (std::uint64_t due = find_due_rows(first, end); due != 0; due &= due - 1) {
            result.rows.push_back(first.row + std::countr_zero(due));
        }
    }
    result.most_events = count.cues + count.ends;
    result.plays_once = count.ends != 0;
}

void make_room_to_step(WorldData& world, double seconds) {
    State& state = world.state;
    StepBuffers& buffers = world.step_buffers;
    FadeRoom fades;
    std::size_t transitions = 0, events = 0, due_in_group = 0;
    for (std::size_t index = 0; index < world.blocks.size(); ++index) {
        BlockResult& result = buffers.results[index];
        Group& group = state.groups[world.blocks[index].group];
        group.may_play_once = result.plays_once || (world.blocks[index].begin != 0 && group.may_play_once);
        for (const std::uint32_t row : result.rows) {
            const CloneView clone = CloneView::in(state, group, row);
            fades += room_to_fade(clone.tracks().size(), clone.rules->layers.size());
            transitions += clone.rules->layers.size();
            result.most_events += most_events_after_transitions(clone, seconds);
        }
        events += result.most_events;
        due_in_group = (world.blocks[index].begin != 0 ? due_in_group : 0) + result.rows.size();
        if (!result.rows.empty() && (group.controller->data().has_inertial_transitions || !group.inertias.empty()))
            make_room_to_switch(state, group, due_in_group);
    }
    if (transitions != 0) make_room(state, fades);
    buffers.backlogs.make_room(state.changes.nodes.size() + fades.changes);
    if (events + transitions == 0) return;
    for (std::size_t index = 0; index < world.blocks.size(); ++index) {
        make_room_for(buffers.results[index].events, buffers.results[index].most_events);
    }
    make_room_for(buffers.unsorted, transitions);
    make_room_for(buffers.order, events + transitions);
    make_room_for(world.events, events + transitions);
}

}  // namespace bunshin::detail
