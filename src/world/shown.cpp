#include "world/shown.h"

#include <algorithm>

namespace bunshin::detail {
namespace {

const Group& group_at(const State& state, std::size_t index) {
    static const Group vacant;
    return index < state.groups.size() ? state.groups[index] : vacant;
}

bool same_clones(const Group& a, const Group& b) { return a.controller == b.controller && a.ids == b.ids; }

/// Gives the rows of `group` the goals of the clones that had their ids, wherever those were.
void gather_goals(const State& from, const OwnedVector<Shown>& shown, std::uint32_t index, const Group& group,
                  Shown& out) {
    const ControllerData& rules = group.controller->data();
    out.resize(rules, 0);
    out.resize(rules, group.size());
    for (std::uint32_t row = 0; row < group.size(); ++row) {
        const CloneId id = group.ids[row];
        const Slot old = id.slot < from.slots.size() ? from.slots[id.slot] : Slot{};
        if (old.group == no_index || old.generation != id.generation ||
            from.groups[old.group].controller != group.controller)
            continue;
        out.copy_goals(rules, row, shown[old.group], old.row);
        if (old.group == index && old.row == row) out.flags[row] = shown[index].flags[row];
    }
}

void find_carriers(const State& state, OwnedVector<Shown>& shown) {
    for (const Attachment& link : state.attachments.nodes) {
        if (!link.leads_to_parent()) continue;
        const Slot& parent = state.slots[link.other_slot];
        shown[parent.group].carry(parent.row, link.joint());
    }
}

}  // namespace

void Shown::resize(const ControllerData& rules, std::size_t rows) {
    goals.resize(rows * rules.shown.values);
    feet.resize(rows * rules.foot_states());
    spring_clocks.resize(rules.springs ? rows : 0);
    spring_memory.resize(rows * rules.spring_floats());
    flags.resize(rows);
}

void Shown::make_room(const ControllerData& rules, std::size_t rows) {
    const std::size_t now = flags.size();
    if (rows <= now) return;
    make_room_for(flags, rows);  // first, since it counts the rows
    resize(rules, rows);
    resize(rules, now);
}

void Shown::remove(const ControllerData& rules, std::uint32_t row) {
    const std::size_t last = flags.size() - 1;
    const auto move = [&](std::size_t width, auto&... arrays) {
        const auto each = [&](auto& values) {
            if (values.size() >= (last + 1) * width)
                std::copy_n(values.data() + last * width, width, values.data() + row * width);
        };
        (each(arrays), ...);
    };
    if (row != last) {
        const Model& model = *rules.model;
        move(1, flags, addresses, previous_addresses, matrices, previous_matrices, bounds);
        move(rules.shown.values, goals);
        move(rules.foot_states(), feet);
        move(1, spring_clocks);
        move(rules.spring_floats(), spring_memory);
        move(model.palette_stride(), palettes, previous_palettes);
        move(model.morphs().size(), morph_weights, previous_morph_weights);
        move(socket_joints.size(), sockets);
    }
    resize(rules, last);
    if (last != 0) return;
    const HeapScope scope(heap_of(flags));
    *this = {};
}

void Shown::copy_goals(const ControllerData& rules, std::uint32_t row, const Shown& from, std::uint32_t from_row) {
    const std::size_t values = rules.shown.values, legs = rules.foot_states();
    std::copy_n(from.goals.data() + from_row * values, values, goals.data() + row * values);
    std::copy_n(from.feet.data() + from_row * legs, legs, feet.data() + row * legs);
    if (!rules.springs) return;
    const std::size_t floats = rules.spring_floats();
    spring_clocks[row] = from.spring_clocks[from_row];
    std::copy_n(from.spring_memory.data() + from_row * floats, floats, spring_memory.data() + row * floats);
}

void Shown::carry(std::uint32_t row, std::uint32_t joint) {
    flags[row] |= carries;
    if (std::ranges::find(socket_joints, joint) != socket_joints.end()) return;
    socket_joints.push_back(joint);
    for (std::uint16_t& each : flags) each &= ~has_sockets;
}

void Shown::jump(const ControllerData& rules, std::uint32_t row) {
    flags[row] &= ~has_matrix;
    std::fill_n(feet.data() + row * rules.foot_states(), rules.foot_states(), FootState{});
}

void prepare_restore(const State& from, const State& to, OwnedVector<Shown>& shown, OwnedVector<Shown>& spare) {
    spare.resize(shown.size());
    for (std::uint32_t index = 0; index < to.groups.size(); ++index) {
        const Group& next = to.groups[index];
        if (!next.controller) continue;
        const std::size_t joints = next.controller->model()->joints().size();
        OwnedVector<std::uint32_t>& sockets = shown[index].socket_joints;
        make_room_for(sockets, std::min(sockets.size() + to.attachments.nodes.size(), joints));
        if (same_clones(group_at(from, index), next)) continue;
        gather_goals(from, shown, index, next, spare[index]);
        for_each_shown_column([](const auto& source, auto& target) { make_room_to_copy(source, target); }, spare[index],
                              shown[index]);
    }
}

void follow_restore(const State& from, const State& to, OwnedVector<Shown>& shown, const OwnedVector<Shown>& spare) {
    for (std::size_t index = 0; index < shown.size(); ++index) {
        const Group &old = group_at(from, index), &next = group_at(to, index);
        Shown& rows = shown[index];
        if (old.controller != next.controller) rows.socket_joints.clear();
        if (!next.controller) {
            for_each_shown_column([](auto& column) { column.clear(); }, rows);
        } else if (!same_clones(old, next)) {
            for_each_shown_column([](const auto& source, auto& target) { target = source; }, spare[index], rows);
        }
        constexpr std::uint16_t ended = Shown::posed | Shown::has_palette | Shown::has_bounds | Shown::has_sockets;
        for (std::uint16_t& flags : rows.flags) flags &= ~ended;
        for (SpringClock& clock : rows.spring_clocks) {
            if (clock.start == SpringClock::running) clock.start = SpringClock::restored;
        }
    }
    find_carriers(to, shown);
}

}  // namespace bunshin::detail
