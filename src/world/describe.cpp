#include "world/describe.h"

#include "pose/palettes.h"
#include "world/clock.h"
#include "world/mix.h"
#include "world/placement.h"

namespace bunshin::detail {
namespace {

/// Describes clones of one group. It holds what they share in its own members, where no store can alias it. `Now` says
/// that the fraction is 1.
template <bool Now>
class Describer {
public:
    BUNSHIN_INLINE Describer(const CloneView& any, float fraction, const GoalChoice& choice)
        : any_(any),
          rules_(*any.rules),
          fraction_(fraction),
          pairs_(any.group->tracks.data()),
          headers_(any.group->headers.data()),
          extras_(any.state->tracks.nodes.data()),
          layer_states_(any.group->layers.data()),
          layer_count_(rules_.layer_states()),
          lengths_(rules_.lengths.data()),
          first_space_(rules_.model->data().binding.set->rest_clip()),
          choice_(choice),
          root_(rules_.root ? &*rules_.root : nullptr),
          simulated_(choice.set >= GoalSet::simulated && !rules_.simulated.steps.empty() ? &rules_.simulated : nullptr),
          shown_(choice.set == GoalSet::shown && !rules_.shown.steps.empty() ? &rules_.shown : nullptr),
          swings_(choice.set == GoalSet::shown && rules_.springs),
          shares_goals_(root_ != nullptr || simulated_ != nullptr || shown_ != nullptr || swings_),
          in_world_((simulated_ != nullptr && simulated_->in_world) || (shown_ != nullptr && shown_->in_world) ||
                    swings_),
          has_records_(!any.group->inertias.empty() || !any.group->ragdolls.empty()),
          any_attached_(!any.state->attachments.nodes.empty()) {}

    BUNSHIN_INLINE void describe(std::uint32_t row, RecipeParts& parts, Recipe& recipe) const {
        const Header& header = headers_[row];
        if (!describe_usual(row, header, parts, recipe)) [[unlikely]]
            describe_any(clone_at(row), parts, recipe);
        recipe.goals = nullptr;
        recipe.scales = false;
        recipe.inertia = nullptr;
        if (shares_goals_ || header.constraints != 0) describe_goals(row, header, parts, recipe);
        if (has_records_) describe_records(row, parts, recipe);
    }

private:
    float fraction() const { return Now ? 1 : fraction_; }
    CloneView clone_at(std::uint32_t row) const { return {any_.state, any_.group, any_.rules, row}; }

    /// In the track's clip or blend space.
    BUNSHIN_INLINE double position_of(const TrackState& track) const {
        double position = track.position;
        if (!Now) position = fit(position - track.advance * (1.0 - fraction_), track.playback, lengths_[track.motion]);
        return track.playback == Playback::ping_pong ? fold(position, track.playback, lengths_[track.motion])
                                                     : position;
    }

    BUNSHIN_NOINLINE Sample* add_motion(std::uint32_t row, std::uint32_t index, double position, float share,
                                        Sample* out) const {
        const Motion& motion = rules_.motions[index];
        if (!motion.space) {
            *out = {motion.clip, static_cast<float>(position), share};
            return out + 1;
        }
        for (const auto& [member, weight] : weigh(*motion.space, clone_at(row).parameters())) {
            const double time = fit(member->time_at(position), Playback::loop, member->duration);
            if (share * weight > 0) *out++ = {member->clip, static_cast<float>(time), share * weight};
        }
        return out;
    }

    BUNSHIN_INLINE Sample* add_track(std::uint32_t row, const TrackState& track, float share, Sample* out) const {
        if (!(share > 0)) return out;
        if (track.motion >= first_space_) return add_motion(row, track.motion, position_of(track), share, out);
        *out = {track.motion, static_cast<float>(position_of(track)), share};
        return out + 1;
    }

    BUNSHIN_INLINE Sample* end_base(Sample* first, Sample* end, Recipe& recipe) const {
        if (end == first) *end++ = {first_space_, 0, 1};
        recipe.base = {first, end};
        return end;
    }

    BUNSHIN_INLINE float layer_weight(std::uint32_t row, std::uint32_t layer) const {
        const LayerState& state = layer_states_[row * layer_count_ + layer];
        return at_fraction(state.previous_weight, state.weight, fraction());
    }

    BUNSHIN_INLINE void fill_layer(std::uint32_t index, std::span<const Sample> samples, float weight,
                                   PoseLayer& out) const {
        const Layer& layer = rules_.layers[index];
        out.samples = samples;
        out.weight = weight;
        out.mask = layer.mask ? &*layer.mask : nullptr;
        out.additive = layer.additive;
        out.reference = layer.reference;
    }

    /// What `describe_any` gives, in one pass, for a clone whose first two tracks are the base and whose others each
    /// have a layer of their own, in order. False for any other.
    BUNSHIN_INLINE bool describe_usual(std::uint32_t row, const Header& header, RecipeParts& parts,
                                       Recipe& recipe) const {
        const TrackPair& pair = pairs_[row];
        if (((pair[0].flags | pair[1].flags) & TrackState::high) != 0 || pair[0].layer != 0) return false;
        const bool paired = pair[1].layer == 0;
        const float first = weight_at(pair[0], fraction()), second = paired ? weight_at(pair[1], fraction()) : 0;
        Sample* out = parts.samples;
        if (first != 0) out = add_track(row, pair[0], first / (first + second), out);
        if (second != 0) out = add_track(row, pair[1], second / (first + second), out);
        out = end_base(parts.samples, out, recipe);

        PoseLayer* layer = parts.layers;
        Link next = header.tracks;
        std::uint32_t below = 0;
        for (const TrackState* track = paired ? nullptr : &pair[1]; track != nullptr || next != 0; track = nullptr) {
            if (track == nullptr) {
                track = &extras_[next - 1].track;
                next = extras_[next - 1].next;
            }
            if (track->layer <= std::exchange(below, track->layer)) return false;
            const float weight = layer_weight(row, track->layer) * std::min(weight_at(*track, fraction()), 1.0f);
            if (!(weight > 0)) continue;
            Sample* const start = std::exchange(out, add_track(row, *track, 1, out));
            fill_layer(track->layer, {start, out}, weight, *layer++);
        }
        recipe.layers = {parts.layers, layer};
        return true;
    }

    BUNSHIN_NOINLINE void describe_any(const CloneView& clone, RecipeParts& parts, Recipe& recipe) const {
        const CloneView::Tracks tracks = clone.tracks();
        Sample* out = parts.samples;
        const auto add_layer = [&](std::uint32_t layer) {
            const LayerMix mix(clone, layer, fraction());
            for (const TrackState* track : tracks) out = add_track(clone.row, *track, mix.share(*track), out);
            return mix.presence();
        };
        add_layer(0);
        out = end_base(parts.samples, out, recipe);
        PoseLayer* layer = parts.layers;
        for (std::uint32_t index = 1; index < layer_count_; ++index) {
            Sample* const start = out;
            float weight = layer_weight(clone.row, index);
            if (weight > 0) weight *= add_layer(index);
            if (weight > 0) fill_layer(index, {start, out}, weight, *layer++);
        }
        recipe.layers = {parts.layers, layer};
    }

    BUNSHIN_INLINE void describe_goals(std::uint32_t row, const Header& header, RecipeParts& parts,
                                       Recipe& recipe) const {
        const CloneView clone = clone_at(row);
        Goals& goals = parts.goals;
        goals.root =
            root_ != nullptr && static_cast<RootMotion>(clone.root().mode) != RootMotion::in_pose ? root_ : nullptr;
        goals.simulated = {simulated_, simulated_ != nullptr ? clone.goals().data() : nullptr};
        goals.shown = {shown_, shown_ != nullptr ? choice_.shown + std::size_t{row} * shown_->values : nullptr};
        goals.own = {};
        goals.outside = nullptr;
        goals.springs = nullptr;
        goals.matrix = nullptr;
        goals.transform = nullptr;
        recipe.goals = &goals;
        const bool own_in_world =
            header.constraints != 0 && choice_.set >= GoalSet::simulated && add_constraints(clone, parts, recipe);
        if (!in_world_ && !own_in_world) return;
        if (any_attached_ && parent_link(clone) != nullptr) [[unlikely]] {
            goals.matrix = new (&parts.matrix) Mat3x4(world_matrix(clone, fraction()));
        } else {
            goals.transform =
                Now ? &clone.transform() : new (&parts.transform) Transform(own_transform(clone, fraction_));
        }
    }

    BUNSHIN_INLINE void describe_records(std::uint32_t row, RecipeParts& parts, Recipe& recipe) const {
        const Group& group = *any_.group;
        const auto need_goals = [&] {
            if (recipe.goals == nullptr) recipe.goals = new (&parts.goals) Goals;
        };
        if (const InertiaState* record = choice_.settles ? group.inertias.find(row) : nullptr) {
            parts.inertia = {&rules_.inertia, group.inertias.floats_of(*record, rules_.inertia.size()),
                             Now ? record->elapsed : record->elapsed - record->advance * (1 - fraction_),
                             group.inertias.floats_after(*record, pose_batch, rules_.inertia.size())};
            recipe.inertia = &parts.inertia;
            if (!rules_.inertia.apart.empty()) need_goals();
        }
        const RagdollState* record = choice_.set >= GoalSet::outside ? group.ragdolls.find(row) : nullptr;
        if (record == nullptr) return;
        need_goals();
        const CloneView clone = clone_at(row);
        parts.goals.outside = new (&parts.outside)
            OutsidePose{&rules_.ragdolls[record->ragdoll], group.ragdolls.floats_of(*record, rules_.ragdoll_floats),
                        group.ragdolls.floats_after(*record, pose_batch, rules_.ragdoll_floats), record->weight,
                        any_attached_ && parent_link(clone) != nullptr ? to_transform(world_matrix(clone, fraction()))
                                                                       : own_transform(clone, fraction())};
    }

    /// Whether any is in the world.
    BUNSHIN_NOINLINE static bool add_constraints(const CloneView& clone, RecipeParts& parts, Recipe& recipe) {
        static_assert(int{Constraint::has_position} == GoalValue::has_position &&
                      int{Constraint::has_rotation} == GoalValue::has_rotation &&
                      int{Constraint::has_scale} == GoalValue::has_scale &&
                      int{Constraint::has_pole} == GoalValue::has_pole);
        const JointPlacement* placements = clone.model().placements.data();
        bool in_world = false;
        parts.own.clear();
        for (const Constraint& each : clone.state->constraints.list(clone.header().constraints)) {
            if (each.weight == 0) continue;
            auto& [shape, value] = parts.own.emplace_back();
            value = {each.point, each.weight, each.vector, each.flags, each.rotation};
            shape.joint = placements + each.joint;
            shape.bone = placements[each.kind == Constraint::reach ? each.upper : each.joint].bone;
            shape.in_world = each.kind != Constraint::pose && (each.flags & Constraint::in_world) != 0;
            if (each.kind == Constraint::reach) {
                shape.kind = GoalShape::reach;
                shape.middle = placements[each.middle].bone;
            } else if (each.kind == Constraint::aim) {
                shape.kind = GoalShape::aim;
                shape.axis = each.vector;
                shape.max_angle = each.max_angle;
            }
            in_world |= shape.in_world;
            recipe.scales |= (each.flags & Constraint::has_scale) != 0;
        }
        parts.goals.own = parts.own;
        return in_world;
    }

    const CloneView any_;
    const ControllerData& rules_;
    const float fraction_;
    const TrackPair* const pairs_;
    const Header* const headers_;
    const ExtraTrack* const extras_;
    const LayerState* const layer_states_;
    const std::size_t layer_count_;
    const double* const lengths_;
    const std::uint32_t
        first_space_;  ///< Motions below it are the clips of the same index. As a clip, it is the stored pose.
    const GoalChoice choice_;
    const RootHold* const root_;
    const GoalList *const simulated_, *const shown_;
    const bool swings_, shares_goals_, in_world_, has_records_, any_attached_;
};

template <bool Now>
void describe_each(const CloneView& any, std::span<const std::uint32_t> rows, float fraction, const GoalChoice& goals,
                   RecipeParts* parts, Recipe* recipes) {
    const Describer<Now> describer(any, fraction, goals);
    for (const std::uint32_t row : rows) describer.describe(row, *parts++, *recipes++);
}

}  // namespace

void describe_rows(const CloneView& any, std::span<const std::uint32_t> rows, float fraction, const GoalChoice& goals,
                   RecipeParts* parts, Recipe* recipes) {
    (fraction == 1 ? describe_each<true> : describe_each<false>)(any, rows, fraction, goals, parts, recipes);
}

Recipe describe(const CloneView& clone, float fraction, RecipeBuffer& buffer, GoalSet set) {
    Recipe recipe;
    describe_rows(clone, {&clone.row, 1}, fraction, {set}, &buffer, &recipe);
    if (recipe.goals != nullptr) solve(clone.model().binding, recipe, buffer.edits);
    return recipe;
}

}  // namespace bunshin::detail
