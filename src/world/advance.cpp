#include "world/advance.h"

#include <algorithm>

#include "base/compiler.h"
#include "world/changes.h"
#include "world/clock.h"
#include "world/mix.h"
#include "world/quiet_steps.h"
#include "world/tracks.h"
#include "world/traveller.h"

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

/// Steps the clones of one group, one after another.
class Stepper {
public:
    Stepper(const Clone& first, Traveller* traveller, OwnedVector<Event>& events)
        : clone_(first), rules_(*first.rules), traveller_(traveller), events_(events) {}

    /// Whether the clone needs `tidy`.
    bool step(std::uint32_t row, double world_seconds, BacklogMemory& backlogs) {
        clone_.row = row;
        const std::span<WaitingChange> room =
            clone_.header().changes != 0 ? room_for_backlog(clone_, backlogs) : std::span<WaitingChange>();
        return room.empty() ? step(world_seconds, nullptr) : step_with_backlog(world_seconds, room);
    }

private:
    BUNSHIN_NOINLINE bool step_with_backlog(double world_seconds, std::span<WaitingChange> room) {
        Backlog backlog(clone_.state->changes, clone_.header().changes, room);
        return step(world_seconds, &backlog);
    }

    BUNSHIN_NOINLINE bool step(double world_seconds, Backlog* backlog) {
        const double seconds = world_seconds * clone_.header().time_scale;
        bool untidy = false;
        clone_.for_each_track([&](TrackState& track) {
            track.previous_weight = track.weight;
            track.advance = 0;
            untidy |= has_left(track);
        });
        for (LayerState& layer : clone_.layers()) {
            layer.previous_weight = layer.weight;
            layer.time += seconds;
        }
        travels_ = traveller_ != nullptr && static_cast<RootMotion>(clone_.root().mode) != RootMotion::in_pose;
        Stride travel;
        bool handed_over = false;
        std::size_t stretches = 0;
        for (double left = seconds; left > 0; ++stretches) {
            const bool changes = clone_.header().changes != 0 || backlog != nullptr;
            const double part = changes ? time_to_next_change(clone_, backlog, left) : left;
            if (changes) run_changes(clone_, backlog, part);
            run_tracks(changes ? Stretch{part, 1 - left / seconds, part / seconds} : Stretch{seconds});
            handed_over = travels_ && stretches == 0 && part == seconds;
            if (handed_over) {
                traveller_->hand_over(clone_, legs_);
            } else if (travels_) {
                travel = then(travel, blend_legs(legs_));
            }
            untidy |= changes && settle_changes(clone_, backlog);
            left -= part;
        }
        if (traveller_ != nullptr && !handed_over) traveller_->hand_over(clone_, travel);
        if (seconds > 0)
            std::fill(clone_.parameters() + rules_.first_trigger, clone_.parameters() + rules_.parameters.size(), 0);
        return untidy;
    }

    /// Fills `legs_` if the clone travels.
    void run_tracks(const Stretch& stretch) {
        legs_.clear();
        const LayerMix base(clone_, 0);
        for (TrackState* track : clone_.tracks()) {
            const double seconds = track->speed * stretch.seconds;
            if (!track->is(TrackState::enabled) || seconds == 0) continue;
            const float share = travels_ ? base.share(*track) : 0;
            const Motion& motion = rules_.motions[track->motion];
            if (motion.space) {
                run_space(*track, seconds, stretch, share);
            } else if (!motion.cues.empty() || rules_.root ||
                       !run_within(*track, rules_.lengths[track->motion], seconds)) {
                run_clip(*track, seconds, stretch, share);
            }
        }
    }

    /// `share` is the track's of the clone's travel.
    void run_clip(TrackState& track, double seconds, const Stretch& stretch, float share) {
        const Motion& motion = rules_.motions[track.motion];
        const double length = rules_.lengths[track.motion];
        const bool ping_pong = track.playback == Playback::ping_pong;
        const Passage passage = run_clock(track, length, seconds);
        report(track, ping_pong ? motion.ping_pong_cues : motion.cues, motion.clip, passage, seconds, stretch);
        if (share > 0) {
            const double to = ping_pong ? fold(passage.to, track.playback, length) : passage.to + passage.laps * length;
            legs_.push_back({&rules_.root->paths[motion.clip], fold(passage.from, track.playback, length), to, share});
        }
    }

    void run_space(TrackState& track, double seconds, const Stretch& stretch, float share) {
        const BlendSpace& space = *rules_.motions[track.motion].space;
        const SpaceWeights weights = weigh(space, clone_.parameters());
        const double travel = phase_travel(space, weights, track.position, seconds);
        const Passage passage = run_clock(track, space.segments, travel);
        const auto lighter = [](const MemberWeight& a, const MemberWeight& b) { return a.weight < b.weight; };
        const SpaceMember& heaviest = *std::max_element(weights.begin(), weights.end(), lighter)->member;
        report(track, heaviest.cues, heaviest.clip, passage, travel, stretch);
        if (share > 0) {
            const double to = passage.to + passage.laps * space.segments;
            for (const auto& [member, weight] : weights) {
                legs_.push_back({&rules_.root->paths[member->clip], member->time_at(passage.from), member->time_at(to),
                                 share * weight});
            }
        }
    }

    /// `travel` is how far the track would have gone with no end to stop it.
    void report(TrackState& track, std::span<const Cue> cues, std::uint32_t clip, const Passage& passage, double travel,
                const Stretch& stretch) {
        if (travel == 0) return;
        if (!cues.empty() && !track.is(TrackState::leaving)) {
            const double period = period_of(track.playback, rules_.lengths[track.motion]);
            for_each_cue(
                cues, passage, period, travel > 0, track.is(TrackState::fresh), [&](const Cue& cue, double distance) {
                    if (!speaks_for(track, cue.name)) return;
                    events_.push_back({clone_.id(), EventKind::clip, rules_.event_names[cue.name], cue.value,
                                       stretch.fraction(distance / std::abs(travel)), track.layer, track.number, clip});
                });
        }
        track.set(TrackState::fresh, false);
        if (passage.finished) report_finish(clone_, track, stretch.fraction(passage.travel / travel), events_);
    }

    /// Of a layer's tracks that have events of one name, only the heaviest fires them: one footfall gives one event.
    bool speaks_for(const TrackState& track, std::uint32_t name) const {
        const LayerMix mix(clone_, track.layer);
        const float share = mix.share(track);
        if (share == 0 || clone_.layers()[track.layer].weight == 0) return false;
        const TrackList tracks = clone_.tracks();
        return std::none_of(tracks.begin(), tracks.end(), [&](const TrackState* other) {
            const float other_share = mix.share(*other);
            const std::vector<std::uint32_t>& names = rules_.motions[other->motion].cue_names;
            return (other_share > share || (other_share == share && other->number < track.number)) &&
                   !other->is(TrackState::leaving) && std::binary_search(names.begin(), names.end(), name);
        });
    }

    Clone clone_;
    const ControllerData& rules_;
    Traveller* traveller_;
    OwnedVector<Event>& events_;
    bool travels_ = false;
    FixedList<Leg, 3 * max_tracks> legs_;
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
        Stepper stepper(first, traveller, events);
        for (Clone clone = first; clone.row < end; ++clone.row) {
            clone.row = clone.rules->bare ? advance_pairs(clone, end, seconds, events)
                                          : take_quiet_steps(clone, end, seconds, traveller);
            if (clone.row == end) break;
            if (stepper.step(clone.row, seconds, backlogs)) untidy.push_back(clone.row);
        }
    };
    // Not an optional: GCC would clear its kilobytes on every call.
    if (!first.rules->root) return advance_with(nullptr);
    Traveller traveller(*first.rules->root, simd, end - first.row);
    advance_with(&traveller);
}

}  // namespace bunshin::detail
