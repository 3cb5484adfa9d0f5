#include "world/state.h"

#include "base/hash.h"

namespace bunshin::detail {

void copy_state(const State& from, State& to) {
    const auto copy = [](const auto& source, auto& target) { target = source; };
    to.counters = from.counters;
    to.slots = from.slots;
    if (to.groups.size() < from.groups.size()) to.groups.resize(from.groups.size());
    const Group vacant;
    for (std::size_t i = 0; i < to.groups.size(); ++i) {
        const Group& group = i < from.groups.size() ? from.groups[i] : vacant;
        to.groups[i].controller = group.controller;
        for_each_column(copy, group, to.groups[i]);
    }
    for_each_pool(copy, from, to);
    to.textures = from.textures;
    to.texture_users = from.texture_users;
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
    for (const Group& group : state.groups) for_each_column(add, group);
    for_each_pool([&](const auto& pool) { add(pool.nodes); }, state);
    add(state.textures);
    add(state.texture_users);
    return bytes;
}

}  // namespace bunshin::detail
