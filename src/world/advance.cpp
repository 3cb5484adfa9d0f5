#include "world/advance.h"

#include <algorithm>

#include "base/compiler.h"
#include "world/changes.h"
#include "world/clock.h"
#include "world/machine.h"
#include "world/mix.h"
#include "world/tracks.h"
#include "world/traveller.h"
#include "world/windows.h"

namespace bunshin::detail {
namespace {

/// A part of a clone's step in which no change begins or ends.
struct Stretch {
    double seconds = 0;
    double start = 0, share = 1;  ///< As fractions of the step.

    float fraction(double done) const { return static_cast<float>(start + share * std::clamp(done, 0.0, 1.0)); }
};

void report_finish(const Clone& clone, const TrackState& track, float fraction, OwnedVector<Event>& events) {
    if (track.is(TrackState::leaving) || track.motion == clone.rules->rest_motion()) return;
    events.push_back({clone.id(), EventKind::finished, clone.rules->motions[track.motion].name, 0, fraction,
                      track.layer, track.number, track.motion});
}

/// Calls `fire(cue, distance)` for the cues that a track passed, in that order. A cue where the track stops is passed,
/// and so one where it starts is not, unless the track is fresh.
template <class Fire>
void for_each_cue(std::span<const Cue> cues, const Passage& passage, double period, bool forward, bool fresh,
                  const Fire& fire) {
    const double sign = forward ? 1 : -1;
    const double laps = std::abs(passage.laps);
    const auto last = static_cast<std::uint32_t>(std::min<double>(laps, max_event_laps));
    for (std::uint32_t lap = 0; lap <= last; ++lap) {
        for (std::size_t i = 0; i < cues.size(); ++i) {
            const Cue& cue = cues[forward ? i : cues.size() - 1 - i];
            const double ahead = (cue.position - passage.from) * sign;
            if (lap == 0 && (ahead < 0 || (ahead == 0 && !fresh))) continue;
            if (lap == last && (cue.position - passage.to) * sign > 0) break;
            fire(cue, ahead + (lap == last ? laps : lap) * period);
        }
    }
}

BUNSHIN_INLINE bool has_cue_between(std::span<const Cue> cues, double from, double to) {
    const double low = std::min(from, to), high = std::max(from, to);
    for (const Cue& cue : cues) {
        if (cue.position >= low && cue.position <= high) return true;
    }
    return false;
}

/// Steps the clones of one group, one after another. In most steps a track meets nothing: no end, no event and no
/// marker. That case is inline, and whatever is rarer is a call.
class Stepper {
public:
    /// `traveller` is null without root motion.
    Stepper(const Clone& first, Traveller* traveller, OwnedVector<Event>& events, BacklogMemory& backlogs)
        : first_(first),
          rules_(*first.rules),
          traveller_(traveller),
          events_(events),
          backlogs_(backlogs),
          layers_(first.group->layers.data()),
          layer_count_(rules_.layer_states()),
          lengths_(rules_.lengths.data()),
          motions_(rules_.motions.data()),
          paths_(traveller != nullptr ? rules_.root->paths.data() : nullptr),
          has_triggers_(!rules_.holds.empty()),
          follows_speeds_(!rules_.speed_parameters.empty()) {}

    /// Whether the clone needs `tidy`.
    BUNSHIN_INLINE bool step(std::uint32_t row, double world_seconds) const {
        const Clone clone = clone_at(row);
        const Header& header = clone.header();
        const double seconds = world_seconds * header.time_scale;
        for (LayerState& layer : std::span(layers_ + row * layer_count_, layer_count_)) {
            layer.previous_weight = layer.weight;
            layer.time += seconds;
        }
        if (follows_speeds_) follow_speeds(clone);
        std::uint32_t flags = 0;
        float base = 0;
        clone.for_each_track([&](TrackState& track) BUNSHIN_INLINE_LAMBDA {
            flags |= track.flags ^ TrackState::enabled;
            base += track.layer == 0 ? track.weight : 0;
        });
        const bool travels = traveller_ != nullptr && static_cast<RootMotion>(clone.root().mode) != RootMotion::in_pose;
        constexpr std::uint32_t unusual = TrackState::enabled | TrackState::high | TrackState::leaving;
        bool untidy = false;
        if ((header.changes | (flags & unusual)) == 0 && seconds > 0 && travels == (traveller_ != nullptr)) [[likely]] {
            clone.for_each_track([&](TrackState& track) BUNSHIN_INLINE_LAMBDA {
                begin_step(track);
                const float share = travels && track.layer == 0 && track.weight != 0 ? track.weight / base : 0;
                run_track(row, track, Stretch{seconds}, share);
            });
            if (travels) hand_over(clone);
        } else {
            untidy = step_any(row, seconds, travels);
        }
        if (has_triggers_ && seconds > 0) age_triggers(clone.parameters(), seconds);
        return untidy;
    }

private:
    Clone clone_at(std::uint32_t row) const { return {first_.state, first_.group, first_.rules, row}; }

    BUNSHIN_INLINE static void begin_step(TrackState& track) {
        track.previous_weight = track.weight;
        track.advance = 0;
    }

    BUNSHIN_INLINE void follow_speeds(const Clone& clone) const {
        for (std::uint32_t layer = 0; layer < layer_count_; ++layer) {
            const std::vector<MachineState>& states = rules_.layers[layer].machine.states;
            const std::uint32_t state = layers_[clone.row * layer_count_ + layer].state;
            if (!states.empty() && states[state].speed_parameter != no_index) follow_speed(clone_at(clone.row), layer);
        }
    }

    BUNSHIN_INLINE void age_triggers(float* parameters, double seconds) const {
        for (std::size_t i = rules_.first_trigger, end = i + rules_.holds.size(); i < end; ++i) {
            if (parameters[i] == 0) [[likely]]
                continue;
            const double left = parameters[i] - seconds;
            parameters[i] = i >= rules_.first_waiting && left > time_slack ? static_cast<float>(left) : 0;
        }
    }

    BUNSHIN_INLINE static bool has_target(const Clone& clone) {
        std::uint32_t flags = 0;
        for (const WarpState& warp : clone.warps()) flags |= warp.flags;
        return flags != 0;
    }

    /// For a step of one stretch.
    BUNSHIN_INLINE void hand_over(const Clone& clone) const {
        if (has_target(clone)) [[unlikely]]
            return hand_over(clone.row, then({}, traveller_->take()));
        traveller_->hand_over(clone);
    }

    BUNSHIN_NOINLINE void hand_over(std::uint32_t row, const Stride& travel) const {
        const Clone clone = clone_at(row);
        traveller_->hand_over(clone, has_target(clone) ? warp_travel(clone, travel) : travel);
    }

    /// With changes, priorities, and tracks that are disabled or leaving.
    BUNSHIN_NOINLINE bool step_any(std::uint32_t row, double seconds, bool travels) const {
        const Clone clone = clone_at(row);
        const std::span<WaitingChange> room =
            clone.header().changes != 0 ? room_for_backlog(clone, backlogs_) : std::span<WaitingChange>();
        if (room.empty()) return run_stretches(clone, seconds, travels, nullptr);
        Backlog backlog(clone.state->changes, clone.header().changes, room);
        return run_stretches(clone, seconds, travels, &backlog);
    }

    bool run_stretches(const Clone& clone, double seconds, bool travels, Backlog* backlog) const {
        const TrackList tracks = clone.tracks();
        bool untidy = false;
        for (TrackState* track : tracks) {
            begin_step(*track);
            untidy |= has_left(*track);
        }
        Stride travel;
        bool whole = false;
        for (double left = seconds; left > 0;) {
            const bool changes = clone.header().changes != 0 || backlog != nullptr;
            const double part = changes ? time_to_next_change(clone, backlog, left) : left;
            if (changes) run_changes(clone, backlog, part);
            whole = part == seconds;
            const Stretch stretch =
                whole || !changes ? Stretch{part} : Stretch{part, 1 - left / seconds, part / seconds};
            const LayerMix base(clone, 0);
            for (TrackState* track : tracks) {
                if (track->is(TrackState::enabled))
                    run_track(clone.row, *track, stretch, travels ? base.share(*track) : 0);
            }
            if (travels && !whole) travel = then(travel, traveller_->take());
            if (travels && whole) hand_over(clone);
            untidy |= changes && settle_changes(clone, backlog);
            left -= part;
        }
        if (travels && !whole && seconds > 0) {
            hand_over(clone.row, travel);
        } else if (traveller_ != nullptr && !(travels && whole)) {
            traveller_->hand_over(clone, Stride{});
        }
        return untidy;
    }

    /// `share` is the track's of the clone's travel.
    BUNSHIN_INLINE void run_track(std::uint32_t row, TrackState& track, const Stretch& stretch, float share) const {
        const double seconds = track.speed * stretch.seconds;
        const Motion& motion = motions_[track.motion];
        const bool plain = !track.is(TrackState::fresh) && track.playback != Playback::ping_pong;
        if (plain && (motion.space ? run_between_markers(row, track, *motion.space, seconds, share)
                                   : run_within_clip(track, motion, seconds, share))) [[likely]] {
            return;
        }
        if (seconds != 0) run_past_anything(row, track, seconds, stretch, share);
    }

    // These two do what `run_past_anything` does, if the track meets nothing. Otherwise false, with nothing done.

    BUNSHIN_INLINE bool run_within_clip(TrackState& track, const Motion& motion, double seconds, float share) const {
        const double from = track.position, to = from + seconds;
        if (to == from || !well_within(to, lengths_[track.motion]) || has_cue_between(motion.cues, from, to))
            return false;
        track.position = to;
        track.advance += static_cast<float>(seconds);
        if (share > 0) traveller_->add_within({paths_ + motion.clip, from, to, share});
        return true;
    }

    BUNSHIN_INLINE bool run_between_markers(std::uint32_t row, TrackState& track, const BlendSpace& space,
                                            double seconds, float share) const {
        const float* const parameters = clone_at(row).parameters();
        return space.blends_two ? run_in_segment(track, space, weigh_two(space, parameters), parameters, seconds, share)
                                : run_in_segment(track, space, parameters, seconds, share);
    }

    BUNSHIN_NOINLINE bool run_in_segment(TrackState& track, const BlendSpace& space, const float* parameters,
                                         double seconds, float share) const {
        return run_in_segment(track, space, weigh(space, parameters), parameters, seconds, share);
    }

    template <class Weights>
    BUNSHIN_INLINE bool run_in_segment(TrackState& track, const BlendSpace& space, const Weights& weights,
                                       const float* parameters, double seconds, float share) const {
        const std::size_t segment = space.segment_at(track.position);
        const double travel = seconds / segment_seconds(space, weights, parameters, segment);
        const double from = track.position, to = from + travel, start = static_cast<double>(segment);
        if (!(seconds > 0 && from > start && well_within(to - start, 1))) return false;
        if (space.cues_between_markers && has_cue_between(heaviest(weights).cues, from, to)) return false;
        track.position = to;
        track.advance += static_cast<float>(travel);
        if (!(share > 0)) return true;
        BUNSHIN_UNROLL
        for (const auto& [member, weight] : weights) {
            traveller_->add({paths_ + member->clip, member->time_in(segment, from - start),
                             member->time_in(segment, to - start), share * weight});
        }
        return true;
    }

    BUNSHIN_NOINLINE void run_past_anything(std::uint32_t row, TrackState& track, double seconds, Stretch stretch,
                                            float share) const {
        if (motions_[track.motion].space) return run_space(clone_at(row), track, seconds, stretch, share);
        run_clip(clone_at(row), track, seconds, stretch, share);
    }

    void run_clip(const Clone& clone, TrackState& track, double seconds, const Stretch& stretch, float share) const {
        const Motion& motion = motions_[track.motion];
        const double length = lengths_[track.motion];
        const bool ping_pong = track.playback == Playback::ping_pong;
        const Passage passage = run_clock(track, length, seconds);
        report(clone, track, ping_pong ? motion.ping_pong_cues : motion.cues, motion.clip, passage, seconds, stretch);
        if (share > 0) {
            const double to = ping_pong ? fold(passage.to, track.playback, length) : passage.to + passage.laps * length;
            traveller_->add({paths_ + motion.clip, fold(passage.from, track.playback, length), to, share});
        }
    }

    void run_space(const Clone& clone, TrackState& track, double seconds, const Stretch& stretch, float share) const {
        const BlendSpace& space = *motions_[track.motion].space;
        const SpaceWeights weights = weigh(space, clone.parameters());
        const double travel = phase_travel(space, weights, clone.parameters(), track.position, seconds);
        const Passage passage = run_clock(track, space.segments, travel);
        const SpaceMember& speaker = heaviest(weights);
        report(clone, track, speaker.cues, speaker.clip, passage, travel, stretch);
        if (share > 0) {
            const double to = passage.to + passage.laps * space.segments;
            for (const auto& [member, weight] : weights) {
                traveller_->add(
                    {paths_ + member->clip, member->time_at(passage.from), member->time_at(to), share * weight});
            }
        }
    }

    /// `travel` is how far the track would have gone with no end to stop it.
    void report(const Clone& clone, TrackState& track, std::span<const Cue> cues, std::uint32_t clip,
                const Passage& passage, double travel, const Stretch& stretch) const {
        if (travel == 0) return;
        if (!cues.empty() && !track.is(TrackState::leaving)) {
            const double period = period_of(track.playback, rules_.lengths[track.motion]);
            for_each_cue(
                cues, passage, period, travel > 0, track.is(TrackState::fresh), [&](const Cue& cue, double distance) {
                    if (!speaks_for(clone, track, cue.name)) return;
                    events_.push_back({clone.id(), EventKind::clip, rules_.event_names[cue.name], cue.value,
                                       stretch.fraction(distance / std::abs(travel)), track.layer, track.number, clip});
                });
        }
        track.set(TrackState::fresh, false);
        if (passage.finished) report_finish(clone, track, stretch.fraction(passage.travel / travel), events_);
    }

    /// Of a layer's tracks that have events of one name, only the heaviest fires them: one footfall gives one event.
    bool speaks_for(const Clone& clone, const TrackState& track, std::uint32_t name) const {
        const LayerMix mix(clone, track.layer);
        const float share = mix.share(track);
        if (share == 0 || clone.layers()[track.layer].weight == 0) return false;
        const TrackList tracks = clone.tracks();
        return std::none_of(tracks.begin(), tracks.end(), [&](const TrackState* other) {
            const float other_share = mix.share(*other);
            const std::vector<std::uint32_t>& names = rules_.motions[other->motion].cue_names;
            return (other_share > share || (other_share == share && other->number < track.number)) &&
                   !other->is(TrackState::leaving) && std::binary_search(names.begin(), names.end(), name);
        });
    }

    const Clone first_;
    const ControllerData& rules_;
    Traveller* const traveller_;
    OwnedVector<Event>& events_;
    BacklogMemory& backlogs_;
    LayerState* const layers_;
    const std::size_t layer_count_;
    const double* const lengths_;
    const Motion* const motions_;
    const RootPath* const paths_;
    const bool has_triggers_, follows_speeds_;
};

/// What `advance_pairs` leaves out of its loop.
BUNSHIN_NOINLINE void meet_end(const Clone& clone, TrackState& track, double travel, OwnedVector<Event>& events) {
    track.advance = 0;
    const Passage passage = run_clock(track, clone.rules->lengths[track.motion], travel);
    if (passage.finished) report_finish(clone, track, Stretch{}.fraction(passage.travel / travel), events);
}

/// The crowd's path, for clones that have two tracks at most and nothing else that runs. It stops at the first row that
/// has more, and returns it.
std::uint32_t advance_pairs(Clone clone, std::uint32_t end, double seconds, OwnedVector<Event>& events) {
    TrackPair* const pairs = clone.group->tracks.data();
    const Header* const headers = clone.group->headers.data();
    const double* const lengths = clone.rules->lengths.data();
    for (std::uint32_t row = clone.row; row < end; ++row) {
        TrackPair& pair = pairs[row];
        const Header& header = headers[row];
        if ((header.tracks | header.changes | ((pair[0].flags | pair[1].flags) & TrackState::leaving)) != 0) return row;
        const double own_seconds = seconds * header.time_scale;
        const auto run = [&](TrackState& track) {
            track.previous_weight = track.weight;
            const double travel = track.is(TrackState::enabled) ? track.speed * own_seconds : 0;
            const double to = track.position + travel;
            if (well_within(to, lengths[track.motion]) || travel == 0) [[likely]] {
                track.position = to;
                track.advance = static_cast<float>(travel);
            } else {
                clone.row = row;
                meet_end(clone, track, travel, events);
            }
        };
        run(pair[0]);
        run(pair[1]);
    }
    return end;
}

}  // namespace

void advance_rows(const Clone& first, std::uint32_t end, double seconds, Simd simd, OwnedVector<Event>& events,
                  OwnedVector<std::uint32_t>& untidy, BacklogMemory& backlogs) {
    const auto advance_with = [&](Traveller* traveller) {
        const Stepper stepper(first, traveller, events, backlogs);
        const bool bare = first.rules->bare;
        for (std::uint32_t row = first.row; row < end; ++row) {
            if (bare &&
                (row = advance_pairs({first.state, first.group, first.rules, row}, end, seconds, events)) == end)
                break;
            if (stepper.step(row, seconds)) untidy.push_back(row);
        }
    };
    // Not an optional: GCC would clear its kilobytes on every call.
    if (!first.rules->root) return advance_with(nullptr);
    Traveller traveller(*first.rules->root, simd, end - first.row);
    advance_with(&traveller);
}

}  // namespace bunshin::detail
