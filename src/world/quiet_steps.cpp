#include "world/quiet_steps.h"

#include "world/clock.h"

namespace bunshin::detail {
namespace {

class QuietStepper {
public:
    BUNSHIN_INLINE QuietStepper(const Clone& first, Traveller* traveller)
        : first_(first),
          traveller_(traveller),
          pairs_(first.group->tracks.data()),
          headers_(first.group->headers.data()),
          extras_(first.state->tracks.nodes.data()),
          layers_(first.group->layers.data()),
          layer_count_(first.rules->layer_states()),
          lengths_(first.rules->lengths.data()),
          motions_(first.rules->motions.data()),
          paths_(traveller != nullptr ? first.rules->root->paths.data() : nullptr),
          clips_(first.model().binding.set->rest_clip()),
          has_cues_(!first.rules->event_names.empty()),
          has_triggers_(first.rules->first_trigger < first.rules->parameters.size()) {}

    /// False, with nothing changed, if the clone's step is not quiet.
    BUNSHIN_INLINE bool step(std::uint32_t row, double world_seconds) const {
        const Header& header = headers_[row];
        TrackPair& pair = pairs_[row];
        const double seconds = world_seconds * header.time_scale;
        if (header.changes != 0 || !(seconds > 0) || !is_quiet(pair[0], seconds) || !is_quiet(pair[1], seconds))
            return false;
        for (Link link = header.tracks; link != 0; link = extras_[link - 1].next) {
            const TrackState& track = extras_[link - 1].track;
            if (!is_quiet(track, seconds) || (traveller_ != nullptr && track.layer == 0)) return false;
        }
        if (traveller_ != nullptr && !travel(row, pair, seconds)) return false;

        run(pair[0], seconds);
        run(pair[1], seconds);
        for (Link link = header.tracks; link != 0; link = extras_[link - 1].next) run(extras_[link - 1].track, seconds);
        for (LayerState& layer : std::span(layers_ + row * layer_count_, layer_count_)) {
            layer.previous_weight = layer.weight;
            layer.time += seconds;
        }
        if (has_triggers_) {
            const Clone clone = clone_at(row);
            std::fill(clone.parameters() + clone.rules->first_trigger,
                      clone.parameters() + clone.rules->parameters.size(), 0);
        }
        return true;
    }

private:
    Clone clone_at(std::uint32_t row) const { return {first_.state, first_.group, first_.rules, row}; }

    /// Whether the track is unused, or moves within a clip and meets nothing.
    BUNSHIN_INLINE bool is_quiet(const TrackState& track, double seconds) const {
        if ((track.flags & ~TrackState::completed) != (TrackState::used | TrackState::enabled)) {
            // A fresh track stays so until it has something to report.
            const bool stays_fresh =
                traveller_ == nullptr && track.motion < clips_ && motions_[track.motion].cues.empty();
            if (!stays_fresh || (track.flags & ~(TrackState::completed | TrackState::fresh)) !=
                                    (TrackState::used | TrackState::enabled)) {
                return track.flags == 0;
            }
        }
        const double to = track.position + track.speed * seconds;
        if (track.motion >= clips_ || track.playback == Playback::ping_pong || to == track.position ||
            !well_within(to, lengths_[track.motion])) {
            return false;
        }
        if (!has_cues_) return true;
        const double low = std::min(track.position, to), high = std::max(track.position, to);
        return std::ranges::none_of(motions_[track.motion].cues,
                                    [&](const Cue& cue) { return cue.position >= low && cue.position <= high; });
    }

    BUNSHIN_INLINE static void run(TrackState& track, double seconds) {
        if (track.flags == 0) return;
        const double travel = track.speed * seconds;
        track.position += travel;
        track.previous_weight = track.weight;
        track.advance = 0.0f + static_cast<float>(travel);
    }

    /// Before the tracks run. Those of the base layer are among the pair.
    BUNSHIN_INLINE bool travel(std::uint32_t row, const TrackPair& pair, double seconds) const {
        const Clone clone = clone_at(row);
        RootState& root = clone.root();
        if (static_cast<RootMotion>(root.mode) == RootMotion::in_pose) return false;
        const float weights[] = {pair[0].layer == 0 ? pair[0].weight : 0, pair[1].layer == 0 ? pair[1].weight : 0};
        std::size_t legs = 0;
        BUNSHIN_UNROLL
        for (std::size_t i = 0; i < 2; ++i) {
            if (weights[i] == 0) continue;
            const TrackState& track = pair[i];
            traveller_->add_leg(legs++, {paths_ + track.motion, track.position, track.position + track.speed * seconds,
                                         weights[i] / (weights[0] + weights[1])});
        }
        traveller_->end_clone(root, Traveller::moves(clone) ? &begin_move(clone) : nullptr);
        return true;
    }

    const Clone first_;
    Traveller* const traveller_;
    TrackPair* const pairs_;
    const Header* const headers_;
    ExtraTrack* const extras_;
    LayerState* const layers_;
    const std::size_t layer_count_;
    const double* const lengths_;
    const Motion* const motions_;
    const RootPath* const paths_;
    const std::uint32_t clips_;  ///< Motions below this are the clips of the same index.
    const bool has_cues_, has_triggers_;
};

}  // namespace

std::uint32_t take_quiet_steps(const Clone& first, std::uint32_t end, double seconds, Traveller* traveller) {
    std::uint32_t row = first.row;
    if (traveller != nullptr && !traveller->has_kernel()) return row;
    const QuietStepper stepper(first, traveller);
    while (row < end && stepper.step(row, seconds)) ++row;
    return row;
}

}  // namespace bunshin::detail
