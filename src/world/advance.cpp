#include "world/advance.h"

#include <algorithm>

#include "base/compiler.h"
#include "world/changes.h"
#include "world/clock.h"
#include "world/mix.h"
#include "world/placement.h"
#include "world/tracks.h"

namespace bunshin::detail {
namespace {

/// A part of a clone's step in which no change begins or ends.
struct Stretch {
    double seconds = 0;
    double start = 0, share = 1;  ///< As fractions of the step.

    float fraction(double done) const { return static_cast<float>(start + share * std::clamp(done, 0.0, 1.0)); }
};

void report_finish(const Clone& clone, const TrackState& track, float fraction, std::vector<Event>& events) {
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

class Stepper {
public:
    Stepper(const Clone& clone, std::vector<Event>& events)
        : clone_(clone), rules_(*clone.rules), tracks_(clone.tracks()), events_(events) {}

    /// Whether the clone needs `tidy`.
    bool step(double seconds) {
        bool untidy = false;
        for (TrackState* track : tracks_) {
            track->previous_weight = track->weight;
            track->advance = 0;
            untidy = untidy || has_left(*track);
        }
        for (LayerState& layer : clone_.layers()) {
            layer.previous_weight = layer.weight;
            layer.time += seconds;
        }
        if (seconds > 0) {
            if (clone_.header().changes == 0) {
                run_tracks({seconds});
            } else {
                untidy = run_with_changes(seconds) || untidy;
            }
            std::fill(clone_.parameters() + rules_.first_trigger, clone_.parameters() + rules_.parameters.size(), 0);
        }
        if (rules_.root) hand_over_travel();
        return untidy;
    }

private:
    bool run_with_changes(double seconds) {
        bool any_over = false;
        for (double left = seconds; left > 0;) {
            const double part = time_to_next_change(clone_, left);
            run_changes(clone_, part);
            run_tracks({part, 1 - left / seconds, part / seconds});
            any_over = settle_changes(clone_) || any_over;
            left -= part;
        }
        return any_over;
    }

    bool takes_travel() const {
        return rules_.root && static_cast<RootMotion>(clone_.root().mode) != RootMotion::in_pose;
    }

    void run_tracks(const Stretch& stretch) {
        StrideBlend strides;
        for (TrackState* track : tracks_) {
            const double seconds = track->speed * stretch.seconds;
            if (!track->is(TrackState::enabled) || seconds == 0) continue;
            const Motion& motion = rules_.motions[track->motion];
            if (motion.space) {
                run_space(*track, seconds, stretch, strides);
            } else if (!motion.cues.empty() || rules_.root ||
                       !run_within(*track, rules_.lengths[track->motion], seconds)) {
                run_clip(*track, seconds, stretch, strides);
            }
        }
        if (takes_travel()) travel_ = then(travel_, strides.result());
    }

    void run_clip(TrackState& track, double seconds, const Stretch& stretch, StrideBlend& strides) {
        const Motion& motion = rules_.motions[track.motion];
        const double length = rules_.lengths[track.motion];
        const bool ping_pong = track.playback == Playback::ping_pong;
        const Passage passage = run_clock(track, length, seconds);
        report(track, ping_pong ? motion.ping_pong_cues : motion.cues, motion.clip, passage, seconds, stretch);
        if (const float share = root_share(track); share > 0) {
            const double to = ping_pong ? fold(passage.to, track.playback, length) : passage.to + passage.laps * length;
            strides.add(rules_.root->paths[motion.clip].between(fold(passage.from, track.playback, length), to), share);
        }
    }

    void run_space(TrackState& track, double seconds, const Stretch& stretch, StrideBlend& strides) {
        const BlendSpace& space = *rules_.motions[track.motion].space;
        const SpaceWeights weights = weigh(space, clone_.parameters());
        const double travel = phase_travel(space, weights, track.position, seconds);
        const Passage passage = run_clock(track, space.segments, travel);
        const auto lighter = [](const MemberWeight& a, const MemberWeight& b) { return a.weight < b.weight; };
        const SpaceMember& heaviest = *std::max_element(weights.begin(), weights.end(), lighter)->member;
        report(track, heaviest.cues, heaviest.clip, passage, travel, stretch);
        if (const float share = root_share(track); share > 0) {
            const double to = passage.to + passage.laps * space.segments;
            for (const auto& [member, weight] : weights) {
                const RootPath& path = rules_.root->paths[member->clip];
                strides.add(path.between(member->time_at(passage.from), member->time_at(to)), share * weight);
            }
        }
    }

    float root_share(const TrackState& track) const {
        return track.layer == 0 && takes_travel() ? LayerMix(clone_, 0).share(track) : 0;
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
        return std::none_of(tracks_.begin(), tracks_.end(), [&](const TrackState* other) {
            const float other_share = mix.share(*other);
            const std::vector<std::uint32_t>& names = rules_.motions[other->motion].cue_names;
            return (other_share > share || (other_share == share && other->number < track.number)) &&
                   !other->is(TrackState::leaving) && std::binary_search(names.begin(), names.end(), name);
        });
    }

    void hand_over_travel() const {
        RootState& root = clone_.root();
        const Transform travel = rules_.root->to_transform(travel_);
        root.position = travel.position;
        root.rotation = travel.rotation;
        if (static_cast<RootMotion>(root.mode) == RootMotion::apply && parent_link(clone_) == nullptr) {
            move_by(clone_, travel);
        }
    }

    const Clone& clone_;
    const ControllerData& rules_;
    const TrackList tracks_;
    std::vector<Event>& events_;
    Stride travel_;
};

/// What `advance_pairs` leaves out of its loop.
BUNSHIN_NOINLINE void meet_end(const Clone& clone, TrackState& track, double travel, std::vector<Event>& events) {
    track.advance = 0;
    const Passage passage = run_clock(track, clone.rules->lengths[track.motion], travel);
    if (passage.finished) report_finish(clone, track, Stretch{}.fraction(passage.travel / travel), events);
}

/// The crowd's path, for clones that have two tracks at most and nothing else that runs. It stops at the first row that
/// has more, and returns it.
std::uint32_t advance_pairs(Clone clone, std::uint32_t end, double seconds, std::vector<Event>& events) {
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

void advance_rows(State& state, Group& group, std::uint32_t begin, std::uint32_t end, double seconds,
                  std::vector<Event>& events, std::vector<std::uint32_t>& untidy) {
    for (Clone clone = Clone::in(state, group, begin); clone.row < end; ++clone.row) {
        if (clone.rules->bare) clone.row = advance_pairs(clone, end, seconds, events);
        if (clone.row == end) break;
        if (Stepper(clone, events).step(seconds * clone.header().time_scale)) untidy.push_back(clone.row);
    }
}

}  // namespace bunshin::detail
