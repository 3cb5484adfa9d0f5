#include "world/state.h"

#include "base/hash.h"
#include "control/controller_data.h"
#include "world/row_record_bytes.h"

namespace bunshin::detail {

void add_controller_records(Group& group, const ControllerData& rules) {
    for (const ParameterDef& parameter : rules.parameters) group.parameters.push_back(parameter.value);
    for (std::size_t i = 0; i < rules.layer_states(); ++i) {
        group.layers.push_back({.weight = rules.layers[i].weight,
                                .previous_weight = rules.layers[i].weight,
                                .state = rules.layers[i].machine.innermost(0)});
    }
    if (rules.root) group.roots.emplace_back();
    group.machine_times.resize(group.machine_times.size() + rules.machine_times);
    group.warps.resize(group.warps.size() + rules.warps);
    group.goals.resize(group.goals.size() + rules.simulated.values);
}

void make_room_to_copy_state(const State& from, State& to) {
    const auto make_room = [](const auto& source, auto& target) { make_room_to_copy(source, target); };
    make_room(from.slots, to.slots);
    if (to.groups.size() < from.groups.size()) to.groups.resize(from.groups.size());
    const auto make_room_for_records = [&](const auto& source, auto& target) {
        make_room(source.links, target.links);
        make_room(source.records, target.records);
        make_room(source.floats, target.floats);
    };
    for (std::size_t i = 0; i < from.groups.size(); ++i) {
        for_each_column(make_room, from.groups[i], to.groups[i]);
        for_each_row_records(make_room_for_records, from.groups[i], to.groups[i]);
    }
    for_each_pool(
        [&](const auto& source, auto& target) {
            make_room(source.nodes, target.nodes);
            make_room(source.previous, target.previous);
        },
        from, to);
    make_room(from.textures, to.textures);
    make_room(from.texture_users, to.texture_users);
    make_room(from.mounts, to.mounts);
}

void copy_state(const State& from, State& to) {
    const auto copy = [](const auto& source, auto& target) { target = source; };
    to.counters = from.counters;
    to.slots = from.slots;
    if (to.groups.size() < from.groups.size()) to.groups.resize(from.groups.size());
    static const Group vacant;
    for (std::size_t i = 0; i < to.groups.size(); ++i) {
        const Group& group = i < from.groups.size() ? from.groups[i] : vacant;
        to.groups[i].controller = group.controller;
        to.groups[i].may_play_once = group.may_play_once;
        for_each_column(copy, group, to.groups[i]);
        for_each_row_records(copy, group, to.groups[i]);
    }
    for_each_pool(copy, from, to);
    to.textures = from.textures;
    to.texture_users = from.texture_users;
    to.mounts = from.mounts;
}

std::uint64_t hash_state(const State& state) {
    std::uint64_t hash = hash_values(std::span(&state.counters, 1));
    const auto add = [&](const auto& values) {
        if (!values.empty()) hash = hash_values(values, hash);
    };
    add(state.slots);
    for (const Group& group : state.groups) {
        if (!group.controller) continue;
        hash ^= group.controller->fingerprint();
        for_each_column(add, group);
        hash = hash_row_records(group, hash);
    }
    for_each_pool(
        [&](const auto& pool) {
            hash += pool.free;
            add(pool.nodes);
        },
        state);
    add(state.texture_users);
    return hash;
}

std::size_t state_bytes(const State& state) {
    std::size_t bytes = sizeof state.counters;
    const auto add = [&](const auto& values) { bytes += std::span(values).size_bytes(); };
    add(state.slots);
    for (const Group& group : state.groups) {
        for_each_column(add, group);
        for_each_row_records([&](const auto& some) { add(some.records), add(some.floats); }, group);
    }
    for_each_pool([&](const auto& pool) { add(pool.nodes); }, state);
    add(state.textures);
    add(state.texture_users);
    return bytes;
}

}  // namespace bunshin::detail
