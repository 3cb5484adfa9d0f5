// The calls of <bunshin/control.h>.

#include "bunshin/control.h"

#include "base/text.h"
#include "world/changes.h"
#include "world/windows.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

/// Checks the clones and what they are asked for, and then calls `visit(i, clone, index)` for each. `find` gives the
/// index of that for a controller.
template <class Find, class Visit>
Status for_crowd(Entry& entry, WorldData& world, std::span<const CloneId> clones, const Find& find,
                 const Visit& visit) {
    State& state = world.state;
    Clone clone;
    std::uint32_t group = no_index, index = 0;
    const auto go_to = [&](CloneId id) BUNSHIN_INLINE_LAMBDA {
        const Slot& slot = state.slots[id.slot];
        clone.row = slot.row;
        if (std::exchange(group, slot.group) == slot.group) return;
        clone = Clone::at(state, id.slot);
        index = find(*clone.rules);
    };
    for (std::size_t i = 0; i < clones.size() && !entry.failed(); ++i) {
        if (!world.alive(clones[i])) return entry.refuse(stale_id(world, clones[i]));
        go_to(clones[i]);
    }
    if (entry.failed()) return entry.error();
    for (std::size_t i = 0; i < clones.size(); ++i) {
        go_to(clones[i]);
        visit(i, clone, index);
    }
    return {};
}

void check_count(Checks& checks, std::size_t clones, std::string_view what, std::size_t count) {
    if (count != clones) checks.fail(concat(clones, " clones need as many ", what, ", not ", count));
}

std::uint32_t window_named(Checks& checks, const ControllerData& rules, const Ref& ref) {
    return checks.find("window", ref, rules.model->name(), rules.windows);
}

WarpState* warp_target(Call& call, const Ref& ref) {
    const std::uint32_t index = call.failed() ? 0 : window_named(call, *call.clone.rules, ref);
    if (call.failed()) return nullptr;
    const NamedWindow& window = call.clone.rules->windows[index];
    if (window.warp != no_index) return &call.clone.warps()[window.warp];
    call.fail(concat("window ", quote(window.name), " does not warp; give it 'warp = true'"));
    return nullptr;
}

}  // namespace

Status set_parameters(World& world, std::span<const CloneId> clones, Ref parameter, std::span<const float> values) {
    Entry entry(world.data());
    check_count(entry, clones.size(), "values", values.size());
    for (const float value : values) entry.number("parameter", value);
    const auto find = [&](const ControllerData& rules) { return find_parameter(entry, rules, parameter, false); };
    return for_crowd(entry, world.data(), clones, find, [&](std::size_t i, const Clone& clone, std::uint32_t index) {
        if (clone.header().changes != 0) return schedule(clone, ChangeProperty::parameter, index, values[i], {});
        clone.parameters()[index] = values[i];
    });
}

Status set_triggers(World& world, std::span<const CloneId> clones, Ref trigger) {
    Entry entry(world.data());
    const auto find = [&](const ControllerData& rules) { return find_parameter(entry, rules, trigger, true); };
    return for_crowd(entry, world.data(), clones, find, [](std::size_t, const Clone& clone, std::uint32_t index) {
        clone.parameters()[index] = clone.rules->holds[index - clone.rules->first_trigger];
    });
}

Result<bool> in_window(const World& world, CloneId clone, Ref window) {
    Call call(const_cast<WorldData&>(world.data()), clone);
    const std::uint32_t index = call.failed() ? 0 : window_named(call, *call.clone.rules, window);
    if (call.failed()) return call.error();
    return is_in_window(call.clone, index);
}

Status in_window(const World& world, std::span<const CloneId> clones, Ref window, std::span<std::uint8_t> inside) {
    Entry entry(world.data());
    check_count(entry, clones.size(), "answers", inside.size());
    const auto find = [&](const ControllerData& rules) { return window_named(entry, rules, window); };
    const auto ask = [&](std::size_t i, const CloneView& clone, std::uint32_t index) {
        inside[i] = is_in_window(clone, index) ? 1 : 0;
    };
    return for_crowd(entry, const_cast<WorldData&>(world.data()), clones, find, ask);
}

Status warp_to(World& world, CloneId clone, Ref window, const WarpTarget& target) {
    Call call(world.data(), clone);
    WarpState* state = warp_target(call, window);
    call.vector("target", target.position);
    const Quat rotation = call.rotation(target.rotation.value_or(Quat{}));
    if (call.failed()) return call.error();
    *state = {target.position, rotation, WarpState::set | (target.rotation ? WarpState::turns : 0)};
    return {};
}

Status cancel_warp(World& world, CloneId clone, Ref window) {
    Call call(world.data(), clone);
    WarpState* state = warp_target(call, window);
    if (call.failed()) return call.error();
    *state = {};
    return {};
}

}  // namespace bunshin
