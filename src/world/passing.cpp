#include "world/passing.h"

#include "world/advance.h"
#include "world/mix.h"

namespace bunshin::detail {
namespace {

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

class Passer {
public:
    Passer(const Clone& clone, Traveller* traveller, OwnedVector<Event>& events)
        : clone_(clone), rules_(*clone.rules), traveller_(traveller), events_(events) {}

    void run_clip(TrackState& track, double seconds, const Stretch& stretch, float share) const {
        const Motion& motion = rules_.motions[track.motion];
        const double length = rules_.lengths[track.motion];
        const bool ping_pong = track.playback == Playback::ping_pong;
        const Passage passage = run_clock(track, length, seconds);
        report(track, ping_pong ? motion.ping_pong_cues : motion.cues, motion.clip, passage, seconds, stretch);
        if (share > 0) {
            const double to = ping_pong ? fold(passage.to, track.playback, length) : passage.to + passage.laps * length;
            traveller_->add({&rules_.root->paths[motion.clip], fold(passage.from, track.playback, length), to, share});
        }
    }

    void run_space(TrackState& track, double seconds, const Stretch& stretch, float share) const {
        const BlendSpace& space = *rules_.motions[track.motion].space;
        const SpaceWeights weights = weigh(space, clone_.parameters());
        const double travel = phase_travel(space, weights, clone_.parameters(), track.position, seconds);
        const Passage passage = run_clock(track, space.segments, travel);
        const SpaceMember& speaker = heaviest(weights);
        report(track, speaker.cues, speaker.clip, passage, travel, stretch);
        if (share > 0) {
            const double to = passage.to + passage.laps * space.segments;
            for (const auto& [member, weight] : weights) {
                traveller_->add({&rules_.root->paths[member->clip], member->time_at(passage.from), member->time_at(to),
                                 share * weight});
            }
        }
    }

private:
    /// `travel` is how far the track would have gone with no end to stop it.
    void report(TrackState& track, std::span<const Cue> cues, std::uint32_t clip, const Passage& passage, double travel,
                const Stretch& stretch) const {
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

    const Clone& clone_;
    const ControllerData& rules_;
    Traveller* const traveller_;
    OwnedVector<Event>& events_;
};

}  // namespace

void report_finish(const Clone& clone, const TrackState& track, float fraction, OwnedVector<Event>& events) {
    if (track.is(TrackState::leaving) || track.motion == clone.rules->rest_motion()) return;
    events.push_back({clone.id(), EventKind::finished, clone.rules->motions[track.motion].name, 0, fraction,
                      track.layer, track.number, track.motion});
}

BUNSHIN_NOINLINE void run_past_anything(const Clone& clone, TrackState& track, const Stretch& stretch, float share,
                                        Traveller* traveller, OwnedVector<Event>& events) {
    const double seconds = track.speed * stretch.seconds;
    if (seconds == 0) return;
    const Passer passer(clone, traveller, events);
    if (clone.rules->motions[track.motion].space) return passer.run_space(track, seconds, stretch, share);
    passer.run_clip(track, seconds, stretch, share);
}

}  // namespace bunshin::detail
