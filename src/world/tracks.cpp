#include "world/tracks.h"

#include <bit>

#include "world/changes.h"
#include "world/clock.h"
#include "world/inertial_switch.h"
#include "world/mix.h"

namespace bunshin::detail {
namespace {

/// A new fade drops tracks that have less weight, so that fades in quick succession do not pile them up.
constexpr float negligible = 1e-4f;

/// `max_tracks` if there is none.
std::uint32_t free_number(const Clone& clone) {
    static_assert(max_tracks == 32);
    std::uint32_t taken = 0;
    for (const TrackState* track : clone.tracks()) taken |= 1u << track->number;
    return std::countr_one(taken);
}

/// Makes room for a track, if need be at the cost of the layer's lightest.
std::uint32_t claim_number(const Clone& clone, std::uint32_t layer) {
    if (const std::uint32_t number = free_number(clone); number < max_tracks) return number;
    const TrackState* lightest = nullptr;
    for (const TrackState* track : clone.tracks()) {
        if (track->layer == layer && (lightest == nullptr || track->weight < lightest->weight)) lightest = track;
    }
    return lightest != nullptr ? lightest->number : max_tracks;
}

void fade_weight(const Clone& clone, std::uint32_t number, float to, double seconds, Ease ease) {
    cancel_changes(clone, {.track = number});
    schedule(clone, ChangeProperty::weight, number, to, {.duration = seconds, .ease = ease});
}

/// Whether the layer is already on its way to `target` alone or, if that is null, to silence.
bool heading_for(const Clone& clone, std::uint32_t layer, const TrackState* target) {
    for (const TrackState* track : clone.tracks()) {
        if (track->layer != layer) continue;
        if (track->is(TrackState::leaving) == (track == target)) return false;
        const float goal = track == target ? 1 : 0;
        const auto fades_there = [&](const ChangeState& change) {
            return change.property == ChangeProperty::weight && change.index == track->number &&
                   change.stage == ChangeState::running && change.to == goal;
        };
        if (track->weight != goal && !clone.state->changes.find(clone.header().changes, fades_there)) return false;
    }
    return true;
}

/// Turns the layer's weights into the shares that show, which leaves its pose as it is, and fades them out.
void fade_out(const Clone& clone, std::uint32_t layer, std::uint32_t spared, double seconds, Ease ease) {
    const TrackList tracks = clone.tracks();
    const LayerMix now(clone, layer), before(clone, layer, 0);
    for (TrackState* track : tracks) {
        if (track->layer != layer) continue;
        track->weight = now.share(*track) * (layer == 0 ? 1 : now.presence());
        track->previous_weight = before.share(*track) * (layer == 0 ? 1 : before.presence());
        track->set(TrackState::high, false);
        if (track->number == spared) continue;
        if (seconds == 0 || track->weight < negligible) {
            remove_track(clone, track->number);
        } else {
            fade_weight(clone, track->number, 0, seconds, ease);
            track->set(TrackState::leaving, true);
        }
    }
}

TrackState* loop_to_resume(const Clone& clone, std::uint32_t layer, std::uint32_t motion, const PlayOptions& options) {
    if (options.start || options.playback == Playback::once) return nullptr;
    TrackState* found = nullptr;
    for (TrackState* track : clone.tracks()) {
        const bool same = track->layer == layer && track->motion == motion && track->playback == options.playback;
        if (same && track->is(TrackState::enabled) && (found == nullptr || !track->is(TrackState::leaving))) {
            found = track;
        }
    }
    return found;
}

/// The base layer always shows at full strength, so a fade from nothing needs the stored pose to start from.
void hold_rest_pose(const Clone& clone, double seconds, Ease ease) {
    if (LayerMix(clone, 0).presence() > 0) return;
    TrackState rest = new_track(*clone.rules, clone.rules->rest_motion(), 0, Playback::loop, 0);
    rest.number = static_cast<std::uint8_t>(free_number(clone));
    if (rest.number == max_tracks) return;
    put_track(clone, rest);
    fade_weight(clone, rest.number, 0, seconds, ease);
    clone.track(rest.number)->set(TrackState::leaving, true);
}

bool fade_tracks(const Clone& clone, std::uint32_t layer, std::uint32_t motion, double seconds,
                 const PlayOptions& options) {
    if (motion == no_index && layer == 0 && seconds > 0) {
        return fade_tracks(clone, 0, clone.rules->rest_motion(), seconds, {.ease = options.ease});
    }
    TrackState* resumed = loop_to_resume(clone, layer, motion, options);
    const bool needs_track = resumed == nullptr && motion != no_index;
    if (needs_track && claim_number(clone, layer) == max_tracks) return false;
    if (resumed != nullptr) {
        cancel_changes(clone, {.track = resumed->number, .property = ChangeProperty::speed});
        resumed->speed = options.speed;
    }
    if (!needs_track && seconds > 0 && heading_for(clone, layer, resumed)) return true;

    std::uint32_t number = resumed != nullptr ? resumed->number : no_index;
    fade_out(clone, layer, number, seconds, options.ease);
    if (motion == no_index) return true;
    if (layer == 0 && seconds > 0) hold_rest_pose(clone, seconds, options.ease);
    if (needs_track) {
        TrackState track = new_track(*clone.rules, motion, layer, options.playback, options.speed);
        number = claim_number(clone, layer);
        track.number = static_cast<std::uint8_t>(number);
        track.position = options.start.value_or(track.position);
        track.weight = seconds > 0 ? 0 : 1;
        put_track(clone, track);
    }
    clone.track(number)->set(TrackState::leaving, false);
    fade_weight(clone, number, 1, seconds, options.ease);
    return true;
}

}  // namespace

void put_track(const Clone& clone, TrackState track) {
    if (track.number >= clone.pair().size()) clone.state->tracks.make_room(1);
    if (track.playback == Playback::once) clone.group->may_play_once = true;
    remove_track(clone, track.number);
    track.previous_weight = track.weight;
    seek(clone, track, track.position);
    if (track.number < clone.pair().size()) {
        clone.pair()[track.number] = track;
    } else {
        clone.state->tracks.append(clone.header().tracks, {track});
    }
}

void remove_track(const Clone& clone, std::uint32_t number) {
    cancel_changes(clone, {.track = number});
    if (number < clone.pair().size()) {
        clone.pair()[number] = {};
    } else {
        clone.state->tracks.erase_if(clone.header().tracks,
                                     [&](const ExtraTrack& extra) { return extra.track.number == number; });
    }
}

void seek(const Clone& clone, TrackState& track, double position) {
    track.position = fit(position, track.playback, clone.rules->lengths[track.motion]);
    track.advance = 0;
    track.set(TrackState::fresh, !clone.rules->motions[track.motion].cue_names.empty());
    track.set(TrackState::completed, false);
}

TrackState new_track(const ControllerData& rules, std::uint32_t motion, std::uint32_t layer, Playback playback,
                     float speed) {
    return {.position = speed < 0 ? rules.lengths[motion] : 0,
            .speed = speed,
            .weight = 1,
            .motion = motion,
            .layer = static_cast<std::uint8_t>(layer),
            .playback = playback,
            .flags = TrackState::used | TrackState::enabled};
}

bool fade_to(const Clone& clone, std::uint32_t layer, std::uint32_t motion, double seconds,
             const PlayOptions& options) {
    std::size_t in_layer = 0;
    clone.for_each_track([&](const TrackState& track) { in_layer += track.layer == layer ? 1 : 0; });
    make_room(*clone.state, room_to_fade(in_layer, 1));
    const bool inertial = options.blend == Blend::inertial && seconds >= shortest_inertia;
    const bool cuts_inertia = !inertial && (seconds == 0 || options.blend == Blend::inertial) &&
                              clone.group->inertias.find(clone.row) != nullptr;
    if (options.blend == Blend::inertial && !inertial) seconds = 0;
    if (!inertial && !cuts_inertia) return fade_tracks(clone, layer, motion, seconds, options);

    make_room_to_switch(*clone.state, *clone.group, 1);
    InertialSwitch change(clone);
    change.leave_tracks();
    if (!fade_tracks(clone, layer, motion, 0, options)) return false;
    if (cuts_inertia && clone.rules->layers.size() == 1) {
        clone.group->inertias.remove(clone.row);
    } else {
        change.arrive(seconds);
    }
    return true;
}

void tidy(const Clone& clone) {
    clone.state->changes.erase_if(clone.header().changes,
                                  [](const ChangeState& change) { return change.stage == ChangeState::over; });
    for (const TrackState* track : clone.tracks()) {
        if (has_left(*track)) remove_track(clone, track->number);
    }
}

}  // namespace bunshin::detail
