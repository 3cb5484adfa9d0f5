// World: tracks, fades, layers, parameters and states.

#include "base/text.h"
#include "world/changes.h"
#include "world/machine.h"
#include "world/tracks.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

Status out_of_tracks(Call& call) {
    return call.refuse({ErrorCode::limit_exceeded, concat("other layers of clone ", call.clone.id().slot,
                                                          " use all of its ", max_tracks, " tracks")});
}

Status change(Call& call, ChangeProperty property, std::uint32_t index, float value, const Timing& timing) {
    if (is_of_track(property)) call.track(index);
    call.timing(timing);
    if (timing.duration > 0 && (property == ChangeProperty::position || property == ChangeProperty::enabled)) {
        call.fail("a track's position and its being enabled change at once: they take a delay, but no duration");
    }
    if (call.failed()) return call.error();
    schedule(call.clone, property, index, value, timing);
    return {};
}

Status checked_fade(Call&& call, const Ref& clip, double seconds, const PlayOptions& options) {
    const std::uint32_t motion = call.motion(clip, options.playback), layer = call.layer(options.layer);
    call.number("fade's length", seconds, 0);
    call.number("speed", options.speed);
    call.number("start", options.start.value_or(0));
    call.number("blend", static_cast<double>(options.blend), 0, 1);
    if (call.failed()) return call.error();
    return fade_to(call.clone, layer, motion, seconds, options) ? Status() : out_of_tracks(call);
}

}  // namespace

Status World::play(CloneId clone, Ref clip, const PlayOptions& options) {
    return checked_fade(Call(*data_, clone), clip, 0, options);
}

Status World::cross_fade(CloneId clone, Ref clip, double seconds, const PlayOptions& options) {
    return checked_fade(Call(*data_, clone), clip, seconds, options);
}

Status World::stop(CloneId clone, double seconds, Ref layer) {
    Call call(*data_, clone);
    const std::uint32_t index = call.layer(layer);
    call.number("fade's length", seconds, 0);
    if (call.failed()) return call.error();
    return fade_to(call.clone, index, no_index, seconds, {}) ? Status() : out_of_tracks(call);
}

Result<std::uint32_t> World::current_track(CloneId clone, Ref layer) const {
    Call call(*data_, clone);
    const std::uint32_t index = call.layer(layer);
    if (call.failed()) return call.error();
    if (const TrackState* track = call.clone.leading_track(index)) return std::uint32_t{track->number};
    return call.refuse({ErrorCode::not_found, concat("layer ", quote(call.clone.rules->layers[index].name),
                                                     " of clone ", clone.slot, " plays nothing")});
}

Status World::set_time_scale(CloneId clone, float scale) {
    Call call(*data_, clone);
    call.number("time scale", scale, 0);
    if (call.failed()) return call.error();
    call.clone.header().time_scale = scale;
    return {};
}

Status World::set_track(CloneId clone, std::uint32_t track, const Track& value) {
    Call call(*data_, clone);
    call.track_number(track);
    const std::uint32_t motion = value.clip.empty() ? no_index : call.motion(value.clip, value.playback);
    const std::uint32_t layer = call.layer(value.layer);
    call.number("weight", value.weight, 0);
    call.number("speed", value.speed);
    call.number("position", value.position);
    if (call.failed()) return call.error();
    const ControllerData& rules = *call.clone.rules;
    TrackState state = new_track(rules, std::min(motion, rules.rest_motion()), layer, value.playback, value.speed);
    state.number = static_cast<std::uint8_t>(track);
    state.weight = value.weight;
    state.position = value.position;
    state.set(TrackState::enabled, value.enabled);
    state.set(TrackState::high, value.priority == Priority::high);
    put_track(call.clone, state);
    return {};
}

Status World::clear_track(CloneId clone, std::uint32_t track) {
    Call call(*data_, clone);
    call.track_number(track);
    if (call.failed()) return call.error();
    remove_track(call.clone, track);
    return {};
}

Result<Track> World::track(CloneId clone, std::uint32_t track) const {
    Call call(*data_, clone);
    const TrackState* state = call.track(track);
    if (call.failed()) return call.error();
    return Track{.clip = state->motion == call.clone.rules->rest_motion() ? Ref() : Ref(state->motion),
                 .weight = state->weight,
                 .speed = state->speed,
                 .position = state->position,
                 .playback = state->playback,
                 .enabled = state->is(TrackState::enabled),
                 .priority = state->is(TrackState::high) ? Priority::high : Priority::low,
                 .layer = state->layer};
}

Status World::set_track_weight(CloneId clone, std::uint32_t track, float weight, const Timing& timing) {
    Call call(*data_, clone);
    call.number("weight", weight, 0);
    return change(call, ChangeProperty::weight, track, weight, timing);
}

Status World::set_track_speed(CloneId clone, std::uint32_t track, float speed, const Timing& timing) {
    Call call(*data_, clone);
    call.number("speed", speed);
    return change(call, ChangeProperty::speed, track, speed, timing);
}

Status World::set_track_position(CloneId clone, std::uint32_t track, double position, const Timing& timing) {
    Call call(*data_, clone);
    call.number("position", position);
    TrackState* state = call.track(track);
    if (call.failed()) return call.error();
    if (timing.delay != 0 || timing.duration != 0) {
        return change(call, ChangeProperty::position, track, static_cast<float>(position), timing);
    }
    seek(call.clone, *state, position);  // in double precision, which a change does not have
    return {};
}

Status World::set_track_enabled(CloneId clone, std::uint32_t track, bool enabled, const Timing& timing) {
    Call call(*data_, clone);
    return change(call, ChangeProperty::enabled, track, enabled ? 1 : 0, timing);
}

Status World::set_priority_blend(CloneId clone, float blend, const Timing& timing) {
    Call call(*data_, clone);
    call.number("priority blend", blend, 0, 1);
    return change(call, ChangeProperty::priority_blend, 0, blend, timing);
}

Result<float> World::priority_blend(CloneId clone) const {
    const Call call(*data_, clone);
    if (call.failed()) return call.error();
    return call.clone.details().priority_blend;
}

Result<std::vector<Change>> World::changes(CloneId clone, const ChangeFilter& filter) const {
    const Call call(*data_, clone);
    if (call.failed()) return call.error();
    std::vector<Change> found;
    for (const ChangeState& each : data_->state.changes.list(call.clone.header().changes)) {
        if (!matches(each, filter)) continue;
        found.push_back({each.property, each.index, each.to, {-each.elapsed, each.duration, each.ease, each.tag}});
    }
    return found;
}

Status World::cancel_changes(CloneId clone, const ChangeFilter& filter) {
    const Call call(*data_, clone);
    if (call.failed()) return call.error();
    detail::cancel_changes(call.clone, filter);
    return {};
}

Status World::set_parameter(CloneId clone, Ref parameter, float value, const Timing& timing) {
    Call call(*data_, clone);
    const std::uint32_t index = call.parameter(parameter);
    call.number("parameter", value);
    return change(call, ChangeProperty::parameter, index, value, timing);
}

Result<float> World::parameter(CloneId clone, Ref parameter) const {
    Call call(*data_, clone);
    const std::uint32_t index = call.parameter(parameter);
    if (call.failed()) return call.error();
    return call.clone.parameters()[index];
}

Status World::trigger(CloneId clone, Ref trigger) {
    Call call(*data_, clone);
    const std::uint32_t index = call.parameter(trigger, true);
    if (call.failed()) return call.error();
    call.clone.parameters()[index] = call.clone.rules->holds[index - call.clone.rules->first_trigger];
    return {};
}

Status World::set_layer_weight(CloneId clone, Ref layer, float weight, const Timing& timing) {
    Call call(*data_, clone);
    const std::uint32_t index = call.layer(layer);
    if (!call.failed() && index == 0) call.fail("the base layer always has a weight of 1");
    call.number("layer's weight", weight, 0, 1);
    return change(call, ChangeProperty::layer_weight, index, weight, timing);
}

Result<float> World::layer_weight(CloneId clone, Ref layer) const {
    Call call(*data_, clone);
    const std::uint32_t index = call.layer(layer);
    if (call.failed()) return call.error();
    return index == 0 ? 1 : call.clone.layers()[index].weight;
}

Result<std::string_view> World::state(CloneId clone, Ref layer) const {
    Call call(*data_, clone);
    const std::uint32_t index = call.machine_layer(layer);
    if (call.failed()) return call.error();
    return std::string_view(call.clone.rules->layers[index].machine.states[call.clone.layers()[index].state].name);
}

Status World::set_state(CloneId clone, Ref state, double fade, Ref layer) {
    Call call(*data_, clone);
    const std::uint32_t index = call.machine_layer(layer);
    call.number("fade's length", fade, 0);
    if (call.failed()) return call.error();
    const Layer& owner = call.clone.rules->layers[index];
    const std::uint32_t next = call.find("state", state, owner.name, owner.machine.states);
    if (call.failed()) return call.error();
    return enter_state(call.clone, index, {next, fade}) ? Status() : out_of_tracks(call);
}

}  // namespace bunshin
