#include "world/advance.h"

#include <algorithm>
#include <bit>

#include "base/prefetch.h"
#include "world/changes.h"
#include "world/clock.h"
#include "world/machine.h"
#include "world/mix.h"
#include "world/passing.h"
#include "world/tracks.h"
#include "world/traveller.h"
#include "world/windows.h"

namespace bunshin::detail {
namespace {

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
          pairs_(first.group->tracks.data()),
          headers_(first.group->headers.data()),
          roots_(first.group->roots.data()),
          parameters_(first.group->parameters.data()),
          parameter_count_(rules_.parameters.size()),
          layers_(first.group->layers.data()),
          layer_count_(rules_.layer_states()),
          lengths_(rules_.lengths.data()),
          motions_(rules_.motions.data()),
          paths_(traveller != nullptr ? rules_.root->paths.data() : nullptr),
          has_spaces_(!rules_.def.blend_spaces.empty()) {}

    /// A few rows at a time go through one short loop after another, so that their divisions overlap.
    void step_rows(std::uint32_t first, std::uint32_t end, double seconds, OwnedVector<std::uint32_t>& untidy) const {
        std::array<Pace, 64> paces;
        for (std::uint32_t last = first; first < end; first = last) {
            last = std::min<std::uint32_t>(end, first + paces.size());
            run_layers(first, last, seconds);
            if (has_spaces_) {
                for (std::uint32_t row = first; row < last; ++row) find_pace(row, seconds, paces[row - first]);
            }
            for (std::uint32_t row = first; row < last; ++row) {
                const Pace& pace = paces[row - first];
                if (has_spaces_ && pace.track != nullptr) {
                    run_alone(row, pace, seconds * headers_[row].time_scale);
                } else if (run_tracks(row, seconds * headers_[row].time_scale)) {
                    untidy.push_back(row);
                }
            }
            if (!rules_.holds.empty()) age_triggers(first, last, seconds);
        }
    }

    /// With changes, priorities, and tracks that are disabled or leaving. Whether the clone needs `tidy`.
    BUNSHIN_NOINLINE bool run_any_tracks(std::uint32_t row, double seconds) const {
        const Clone clone = clone_at(row);
        const std::span<WaitingChange> room =
            clone.header().changes != 0 ? room_for_backlog(clone, backlogs_) : std::span<WaitingChange>();
        if (room.empty()) return run_stretches(clone, seconds, travels(row), nullptr);
        Backlog backlog(clone.state->changes, clone.header().changes, room);
        return run_stretches(clone, seconds, travels(row), &backlog);
    }

    /// For any clone, but for its layers and triggers. Whether it needs `tidy`.
    BUNSHIN_INLINE bool run_tracks(std::uint32_t row, double seconds) const {
        const Clone clone = clone_at(row);
        std::uint32_t flags = 0;
        float base = 0;
        clone.for_each_track([&](TrackState& track) BUNSHIN_INLINE_LAMBDA {
            flags |= track.flags ^ TrackState::enabled;
            base += track.layer == 0 ? track.weight : 0;
        });
        constexpr std::uint32_t unusual = TrackState::enabled | TrackState::high | TrackState::leaving;
        if ((headers_[row].changes | (flags & unusual)) != 0 || !(seconds > 0) || holds_travel(row)) [[unlikely]]
            return run_any_tracks(row, seconds);
        clone.for_each_track([&](TrackState& track) BUNSHIN_INLINE_LAMBDA {
            begin_step(track);
            const bool has_share = traveller_ != nullptr && track.layer == 0 && track.weight != 0;
            run_track(row, track, Stretch{seconds}, has_share ? track.weight / base : 0);
        });
        if (traveller_ != nullptr) hand_over(row);
        return false;
    }

private:
    /// How far a clone's only track is about to go in a line of clips. Most of a crowd does just that.
    struct Pace {
        Pace() {}  // leaves the rest uninitialised

        TrackState* track;  ///< Null for any other clone.
        const BlendSpace* space;
        double travel;
        union {
            std::array<MemberWeight, 2> weights;
        };
    };

    Clone clone_at(std::uint32_t row) const { return {first_.state, first_.group, first_.rules, row}; }
    float* parameters_of(std::uint32_t row) const { return parameters_ + row * parameter_count_; }
    /// Whether it has root motion, but leaves that in its pose.
    bool holds_travel(std::uint32_t row) const {
        return traveller_ != nullptr && static_cast<RootMotion>(roots_[row].mode) == RootMotion::in_pose;
    }
    bool travels(std::uint32_t row) const { return traveller_ != nullptr && !holds_travel(row); }

    BUNSHIN_INLINE static void begin_step(TrackState& track) {
        track.previous_weight = track.weight;
        track.advance = 0;
    }

    BUNSHIN_INLINE void run_layers(std::uint32_t first, std::uint32_t end, double seconds) const {
        for (std::uint32_t index = 0; index < layer_count_; ++index) {
            const Machine& machine = rules_.layers[index].machine;
            const MachineState* const following = machine.follows_speeds ? machine.states.data() : nullptr;
            for (std::uint32_t row = first; row < end; ++row) {
                LayerState& layer = layers_[row * layer_count_ + index];
                layer.previous_weight = layer.weight;
                layer.time += seconds * headers_[row].time_scale;
                if (following != nullptr && following[layer.state].speed_parameter != no_index)
                    follow_speed(clone_at(row), index);
            }
        }
    }

    BUNSHIN_INLINE void find_pace(std::uint32_t row, double seconds, Pace& pace) const {
        const Header& header = headers_[row];
        TrackPair& pair = pairs_[row];
        prefetch(&first_.group->details[row].moved_tick, 1);
        prefetch(&first_.group->transforms[row], 1);
        if (header.changes != 0) prefetch(&first_.state->changes.nodes[header.changes - 1], 1);
        const std::size_t number = pair[0].flags == 0 ? 1 : 0;
        TrackState& track = pair[number];
        const std::optional<BlendSpace>& space = motions_[track.motion].space;
        const std::uint32_t others = header.changes | header.tracks | pair[1 - number].flags | track.layer;
        pace.track = nullptr;
        if (others != 0 || (track.flags & ~TrackState::completed) != (TrackState::used | TrackState::enabled) ||
            !space || !space->blends_two || track.weight == 0 || !(seconds * header.time_scale > 0) ||
            holds_travel(row)) {
            return;
        }
        pace.track = &track;
        pace.space = &*space;
        const std::array<MemberWeight, 2> weights = weigh_two(*space, parameters_of(row));
        // Field by field: a copy of the whole would wait for the stores that have just made it.
        std::construct_at(&pace.weights);
        BUNSHIN_UNROLL
        for (std::size_t i = 0; i < weights.size(); ++i) {
            pace.weights[i].member = weights[i].member;
            pace.weights[i].weight = weights[i].weight;
        }
        pace.travel = track.speed * (seconds * header.time_scale) /
                      segment_seconds(*space, weights, parameters_of(row), space->segment_at(track.position));
    }

    BUNSHIN_INLINE void run_alone(std::uint32_t row, const Pace& pace, double seconds) const {
        const float share = traveller_ != nullptr ? 1 : 0;
        begin_step(*pace.track);
        if (!run_in_segment(*pace.track, *pace.space, pace.weights, pace.travel, share)) [[unlikely]]
            run_past_anything(clone_at(row), *pace.track, Stretch{seconds}, share, traveller_, events_);
        if (traveller_ != nullptr) hand_over(row);
    }

    BUNSHIN_INLINE void age_triggers(std::uint32_t first, std::uint32_t end, double seconds) const {
        for (std::size_t index = rules_.first_trigger; index < parameter_count_; ++index) {
            for (std::uint32_t row = first; row < end; ++row) {
                float& value = parameters_of(row)[index];
                if (std::bit_cast<std::uint32_t>(value) == 0) [[likely]]
                    continue;
                const double own_seconds = seconds * headers_[row].time_scale, left = value - own_seconds;
                if (own_seconds > 0)
                    value = index >= rules_.first_waiting && left > time_slack ? static_cast<float>(left) : 0;
            }
        }
    }

    BUNSHIN_INLINE static bool has_target(const Clone& clone) {
        std::uint32_t flags = 0;
        for (const WarpState& warp : clone.warps()) flags |= warp.flags;
        return flags != 0;
    }

    /// For a step of one stretch.
    BUNSHIN_INLINE void hand_over(std::uint32_t row) const {
        if (rules_.warps != 0 && has_target(clone_at(row))) [[unlikely]]
            return hand_over(row, then({}, traveller_->take()));
        traveller_->hand_over(clone_at(row));
    }

    BUNSHIN_NOINLINE void hand_over(std::uint32_t row, const Stride& travel) const {
        const Clone clone = clone_at(row);
        traveller_->hand_over(clone, has_target(clone) ? warp_travel(clone, travel) : travel);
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
            if (travels && whole) hand_over(clone.row);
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
        if (!plain || !(motion.space ? run_between_markers(row, track, *motion.space, seconds, share)
                                     : run_within_clip(track, motion, seconds, share))) [[unlikely]]
            run_past_anything(clone_at(row), track, stretch, share, traveller_, events_);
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

    BUNSHIN_NOINLINE bool run_between_markers(std::uint32_t row, TrackState& track, const BlendSpace& space,
                                              double seconds, float share) const {
        const auto run = [&](const auto& weights) BUNSHIN_INLINE_LAMBDA {
            const double lasts = segment_seconds(space, weights, parameters_of(row), space.segment_at(track.position));
            return run_in_segment(track, space, weights, seconds / lasts, share);
        };
        return space.blends_two ? run(weigh_two(space, parameters_of(row))) : run(weigh(space, parameters_of(row)));
    }

    template <class Weights>
    BUNSHIN_INLINE bool run_in_segment(TrackState& track, const BlendSpace& space, const Weights& weights,
                                       double travel, float share) const {
        const std::size_t segment = space.segment_at(track.position);
        const double from = track.position, to = from + travel,
                     start = static_cast<double>(static_cast<std::uint32_t>(segment));
        if (!(travel > 0 && from > start && well_within(to - start, 1))) return false;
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

    const Clone first_;
    const ControllerData& rules_;
    Traveller* const traveller_;
    OwnedVector<Event>& events_;
    BacklogMemory& backlogs_;
    TrackPair* const pairs_;
    const Header* const headers_;
    const RootState* const roots_;
    float* const parameters_;
    const std::size_t parameter_count_;
    LayerState* const layers_;
    const std::size_t layer_count_;
    const double* const lengths_;
    const Motion* const motions_;
    const RootPath* const paths_;
    const bool has_spaces_;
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
        if (!first.rules->bare) return stepper.step_rows(first.row, end, seconds, untidy);
        for (Clone clone = first; (clone.row = advance_pairs(clone, end, seconds, events)) < end; ++clone.row) {
            if (stepper.run_tracks(clone.row, seconds * clone.header().time_scale)) untidy.push_back(clone.row);
        }
    };
    // Not an optional: GCC would clear its kilobytes on every call.
    if (!first.rules->root) return advance_with(nullptr);
    Traveller traveller(*first.rules->root, simd, end - first.row);
    advance_with(&traveller);
}

}  // namespace bunshin::detail
