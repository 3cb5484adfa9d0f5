#include "world/inertial_switch.h"

#include <algorithm>
#include <cmath>

#include "base/prefetch.h"
#include "pose/query.h"
#include "world/changes.h"
#include "world/clock.h"
#include "world/describe.h"
#include "world/traveller.h"

namespace bunshin::detail {
namespace {

/// While it lasts, the clone's tracks and gradual changes are `speed_interval` ahead. No loop wraps: a clip that
/// travels would seem to leap.
class LookAhead {
public:
    explicit LookAhead(const Clone& clone) {
        clone.for_each_track([&](TrackState& track) {
            if (!track.is(TrackState::enabled)) return;
            double travel = double{track.speed} * speed_interval;
            if (const std::optional<BlendSpace>& space = clone.rules->motions[track.motion].space)
                travel =
                    phase_travel(*space, weigh(*space, clone.parameters()), clone.parameters(), track.position, travel);
            positions_.push_back({&track.position, track.position});
            track.position =
                std::clamp(track.position + travel, 0.0, period_of(track.playback, clone.rules->lengths[track.motion]));
        });
        for (ChangeState change : clone.state->changes.list(clone.header().changes)) {
            if (change.stage != ChangeState::running || values_.size() == most_values) continue;
            float& value = value_of(clone, change);
            values_.push_back({&value, value});
            change.elapsed += speed_interval;
            value = present_value(change);
        }
    }
    LookAhead(const LookAhead&) = delete;
    ~LookAhead() {
        for (const auto& [place, value] : positions_) *place = value;
        for (std::size_t i = values_.size(); i-- > 0;) *values_[i].place = values_[i].value;
    }

private:
    template <class Value>
    struct Kept {
        Value* place;
        Value value;
    };
    static constexpr std::size_t most_values = 2 * max_tracks + max_layers + max_parameters + 1;

    FixedList<Kept<double>, max_tracks> positions_;
    FixedList<Kept<float>, most_values> values_;
};

const Sample* same_sample(std::span<const Sample> samples, std::size_t index, std::uint32_t clip) {
    if (index < samples.size() && samples[index].clip == clip) return &samples[index];
    const auto found = std::ranges::find(samples, clip, &Sample::clip);
    return found != samples.end() ? &*found : nullptr;
}

/// A clip of a blend space can wrap at any phase. Such a one stops at its end instead.
void undo_wraps(const PackedSet& set, std::span<const Sample> now, std::span<Sample> later) {
    for (std::size_t i = 0; i < later.size(); ++i) {
        const Sample* before = same_sample(now, i, later[i].clip);
        const float duration = set.clips[later[i].clip].duration;
        if (before != nullptr && std::abs(later[i].time - before->time) > duration / 2)
            later[i].time = later[i].time < before->time ? duration : 0;
    }
}

std::span<Sample> all_samples(const Recipe& recipe, RecipeParts& parts) {
    const std::span<const Sample> last = recipe.layers.empty() ? recipe.base : recipe.layers.back().samples;
    return {parts.samples, static_cast<std::size_t>(last.data() + last.size() - parts.samples)};
}

/// Writes the travel channels of a pose.
void measure_travel(const RootRules& root, std::span<const Sample> now, std::span<const Sample> later, float* out) {
    StrideBlend blend;
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (const Sample* next = same_sample(later, i, now[i].clip))
            blend.add(root.paths[now[i].clip].between(now[i].time, next->time), now[i].weight);
    }
    const Stride stride = blend.result();
    for (const double way : {stride.side, stride.front, stride.up, stride.cos < 0 ? -stride.sin : stride.sin})
        *out++ = static_cast<float>(way / speed_interval);
}

/// The short way for the usual rig whose hips travel, when they are the only bone apart. False for any other.
bool hold_sampled_root(const Binding& binding, const InertiaLayout& layout, const Recipe& recipe, float* pose) {
    const RootHold* root = recipe.goals != nullptr ? recipe.goals->root : nullptr;
    if (root == nullptr || root->only_travels || layout.apart.size() != 1) return false;
    const Bone& bone = binding.rig->bones[root->bone];
    const BoneLanes& lanes = binding.set->lanes[root->bone];
    if (bone.parent != no_index || !is_unmirrored(bone.rest) || lanes.scale != no_index || lanes.rotation == no_index ||
        lanes.translation == no_index)
        return false;
    const float *q = pose + lanes.rotation, *p = layout.slides_of(pose) + lanes.translation;
    const std::size_t row = layout.turns;
    const Transform held =
        held_at_top(*root, recipe.base, {{p[0], p[1], p[2]}, {q[0], q[row], q[2 * row], q[3 * row]}});
    layout.put_turn(pose, layout.sampled_turns, held.rotation);
    layout.put_slides(pose, layout.apart_slide(0), held.position);
    return true;
}

/// Fills all of a pose but its travel. The recipe's goals are still to be solved.
void fill_pose(const CloneView& clone, Recipe recipe, bool whole, float* pose) {
    const InertiaLayout& layout = clone.rules->inertia;
    const Binding& binding = clone.model().binding;
    if (!whole) sample_pose(binding, layout, recipe, clone.state->simd, pose);
    if (layout.morphs != 0)
        morph_weights(clone.model(), recipe, {layout.slides_of(pose) + layout.morph_slide(), layout.morphs});
    if (!whole && (layout.apart.empty() || hold_sampled_root(binding, layout, recipe, pose))) return;
    EditList edits;
    if (recipe.goals != nullptr) solve(binding, recipe, edits);
    if (whole) sample_pose(binding, layout, recipe, clone.state->simd, pose);
    for (std::size_t i = 0; i < layout.apart.size(); ++i) {
        const Transform local = bone_local(binding, recipe, layout.apart[i]);
        layout.put_turn(pose, layout.sampled_turns + i, local.rotation);
        layout.put_slides(pose, layout.apart_slide(i), local.position);
    }
}

void add_travel(const Clone& clone, const Inertia& inertia, float seconds) {
    const auto way = [&](std::size_t channel) {
        return inertia.slide_over(inertia.layout->travel_slide() + channel, seconds);
    };
    const Stride stride{way(0), way(1), way(2), 1, way(3)};
    if (stride == Stride{} || static_cast<RootMotion>(clone.root().mode) == RootMotion::in_pose) return;
    const Transform motion = clone.rules->root->to_transform(normalized(stride));
    RootState& root = clone.root();
    root.position = inlined::add(root.position, inlined::rotate(root.rotation, motion.position));
    if (stride.sin != 0) root.rotation = inlined::normalize(inlined::multiply(root.rotation, motion.rotation));
    if (Traveller::moves(clone)) move_by(clone, motion);
}

}  // namespace

void make_room_to_switch(State& state, Group& group, std::size_t clones) {
    const InertiaLayout& layout = group.controller->data().inertia;
    if (state.switch_poses.size() < 4 * layout.pose_size()) state.switch_poses.resize(4 * layout.pose_size());
    group.inertias.make_room(clones, group.size(), layout.size());
}

InertialSwitch::InertialSwitch(const Clone& clone) : clone_(clone), layout_(clone.rules->inertia) {
    float* const first = clone.state->switch_poses.data();
    const std::size_t size = layout_.pose_size();
    poses_ = {first, first + size, first + 2 * size, first + 3 * size};
    if (const InertiaState* record = clone.group->inertias.find(clone.row))
        prefetch(clone.group->inertias.floats_of(*record, layout_.size()), layout_.size());
}

void InertialSwitch::look_at_tracks(float* now, float* later) const {
    RecipeParts parts[2];
    Recipe recipes[2];
    const GoalChoice choice{.set = GoalSet::root, .settles = false};
    describe_rows(clone_, {&clone_.row, 1}, 1, choice, parts, recipes);
    {
        const LookAhead ahead(clone_);
        describe_rows(clone_, {&clone_.row, 1}, 1, choice, parts + 1, recipes + 1);
    }
    if (!clone_.rules->bare)
        undo_wraps(*clone_.model().binding.set, all_samples(recipes[0], parts[0]), all_samples(recipes[1], parts[1]));
    fill_pose(clone_, recipes[0], false, now);
    fill_pose(clone_, recipes[1], false, later);
    float* const travel = layout_.slides_of(now) + layout_.travel_slide();
    if (clone_.rules->root) {
        measure_travel(*clone_.rules->root, recipes[0].base, recipes[1].base, travel);
    } else {
        std::fill_n(travel, travel_channels, 0.0f);
    }
    std::copy_n(travel, travel_channels, layout_.slides_of(later) + layout_.travel_slide());
}

void InertialSwitch::leave_tracks() { look_at_tracks(poses_.old_now, poses_.old_later); }

void InertialSwitch::leave_ragdoll(const float* later) {
    leave_tracks();
    RecipeParts parts;
    Recipe recipe;
    describe_rows(clone_, {&clone_.row, 1}, 1, {GoalSet::outside}, &parts, &recipe);
    fill_pose(clone_, recipe, true, poses_.old_now);
    {
        const LookAhead ahead(clone_);
        describe_rows(clone_, {&clone_.row, 1}, 1, {GoalSet::outside}, &parts, &recipe);
    }
    parts.outside.values = later;
    if (recipe.inertia != nullptr) parts.inertia.elapsed += speed_interval;
    fill_pose(clone_, recipe, true, poses_.old_later);
    // Those poses have the offsets in them.
    clone_.group->inertias.remove(clone_.row);
}

void InertialSwitch::arrive(double seconds) {
    look_at_tracks(poses_.new_now, poses_.new_later);
    RowRecords<InertiaState>& inertias = clone_.group->inertias;
    InertiaState& record = inertias.find_or_add(clone_.row, layout_.size());
    const auto duration = static_cast<float>(seconds < shortest_inertia ? 0 : seconds);
    switch_offsets(layout_, poses_, record.elapsed, duration, clone_.state->simd,
                   inertias.floats_of(record, layout_.size()));
    record = {.row = record.row, .duration = std::max(record.duration - record.elapsed, duration)};
}

void step_inertias(State& state, double seconds) {
    for (Group& group : state.groups) {
        RowRecords<InertiaState>& inertias = group.inertias;
        // From the last, since one that has ended gives its place to that.
        for (std::size_t i = inertias.records.size(); i-- > 0;) {
            InertiaState& record = inertias.records[i];
            if (record.elapsed >= record.duration) {
                inertias.remove(record.row);
                continue;
            }
            const Clone clone = Clone::in(state, group, record.row);
            const InertiaLayout& layout = clone.rules->inertia;
            record.advance = static_cast<float>(std::min(seconds * clone.header().time_scale, largest));
            if (clone.rules->root) {
                const float* soon =
                    inertias.floats_of(inertias.records[i - std::min<std::size_t>(i, 8)], layout.size());
                prefetch(soon + layout.slide(layout.travel_slide()), rows_of_a_slide * block_lanes);
                add_travel(clone, {&layout, inertias.floats_of(record, layout.size()), record.elapsed}, record.advance);
            }
            record.elapsed += record.advance;
        }
    }
}

}  // namespace bunshin::detail
