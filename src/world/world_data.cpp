#include "world/world_data.h"

#include <algorithm>

#include "base/text.h"

namespace bunshin::detail {

void WorldData::make_room_for_groups(std::size_t count) {
    make_room_for(crowds, count);
    if (shown.size() < count) shown.resize(count);
}

void WorldData::list_crowds() {
    crowds.clear();
    for (std::uint32_t group = 0; group < state.groups.size(); ++group) {
        if (state.groups[group].controller) crowds.push_back({this, group});
    }
}

void WorldData::add_blocks(std::uint32_t group, std::size_t count, std::size_t block_size, std::uint32_t level) {
    for (std::size_t begin = 0; begin < count; begin += block_size) {
        blocks.push_back({group, static_cast<std::uint32_t>(begin),
                          static_cast<std::uint32_t>(std::min(begin + block_size, count)), level});
    }
}

Error stale_id(const WorldData& world, CloneId id) {
    const OwnedVector<Slot>& slots = world.state.slots;
    const bool existed = id.slot < slots.size() && id.generation != 0 && id.generation < slots[id.slot].generation;
    std::string message = concat("clone ", id.slot, " of generation ", id.generation,
                                 existed ? " has been destroyed" : " does not exist", "; the world has ",
                                 world.state.counters.clones, world.state.counters.clones == 1 ? " clone" : " clones");
    if (id.slot < slots.size() && slots[id.slot].group != no_index) {
        message += concat(", and that slot holds generation ", slots[id.slot].generation);
    }
    return {ErrorCode::stale_id, std::move(message)};
}

void Entry::report() const {
    const RefusalHook& hook = world_.options.on_refusal;
    if (hook.report == nullptr) return;
    const HostFloats host_floats;
    hook.report(hook.user, name_, id_, error());
}

std::uint32_t Call::motion(const Ref& ref, Playback playback) {
    if (failed()) return 0;
    const std::uint32_t motion = find("clip", ref, clone.model().name, clone.rules->named_motions());
    if (!failed() && playback == Playback::ping_pong && clone.rules->motions[motion].space) {
        fail(concat("blend space ", quote(clone.rules->motions[motion].name), " cannot play ping-pong"));
    }
    return motion;
}

std::uint32_t Call::layer(const Ref& ref) {
    return failed() ? 0 : find("layer", ref, clone.model().name, clone.rules->layers);
}

std::uint32_t Call::machine_layer(const Ref& ref) {
    const std::uint32_t index = layer(ref);
    if (!failed() && clone.rules->layers[index].machine.states.empty()) {
        fail({ErrorCode::not_found, concat("layer ", quote(clone.rules->layers[index].name), " has no states")});
    }
    return index;
}

std::uint32_t find_parameter(Checks& checks, const ControllerData& rules, const Ref& ref, bool trigger) {
    const std::uint32_t index =
        checks.find(trigger ? "trigger" : "parameter", ref, rules.model->name(), rules.parameters);
    if (!checks.failed() && trigger != (index >= rules.first_trigger)) {
        checks.fail(concat(quote(rules.parameters[index].name),
                           trigger ? " is a parameter, not a trigger" : " is a trigger, not a parameter"));
    }
    return index;
}

std::uint32_t Call::parameter(const Ref& ref, bool trigger) {
    return failed() ? 0 : find_parameter(*this, *clone.rules, ref, trigger);
}

void Call::track_number(std::uint32_t number) {
    if (number < max_tracks) return;
    fail({ErrorCode::limit_exceeded, concat("there is no track ", number, "; they run from 0 to ", max_tracks - 1)});
}

TrackState* Call::track(std::uint32_t number) {
    track_number(number);
    if (failed()) return nullptr;
    if (TrackState* track = clone.track(number)) return track;
    std::string used;
    for (const TrackState* track : clone.tracks()) used += concat(used.empty() ? "" : ", ", track->number);
    fail({ErrorCode::not_found, concat("track ", number, " of clone ", clone.id().slot, " is not in use; it uses ",
                                       used.empty() ? "none" : used)});
    return nullptr;
}

void Call::timing(const Timing& timing) {
    number("delay", timing.delay, 0);
    number("duration", timing.duration, 0);
}

}  // namespace bunshin::detail
