#include "bake/measure.h"

#include <algorithm>
#include <array>

namespace bunshin::bake {
namespace {

/// Floats cannot place a point more finely than a share of its distance from the origin, so what lies farther out than
/// a pose's size over this is judged by that distance.
constexpr double far_share = 0.02;
/// Curves stray a little farther between the moments that are measured than at them.
constexpr double between_margin = 0.95;
/// Keeps an error within its bound once it is a float.
constexpr double rounding_margin = 0.999;

Matrix unit_matrix(Trs trs) {
    trs.rotation = glm::normalize(trs.rotation);
    return scene::to_matrix(trs);
}

Trs unit_trs(const Transform& transform) {
    Trs trs = scene::widen(transform);
    trs.rotation = glm::normalize(trs.rotation);
    return trs;
}

}  // namespace

Inspector::Inspector(const Subject& subject, std::span<const Skin> skins, std::span<const NodeLevers> levers,
                     const Palette& palette)
    : subject_(subject),
      child_nodes_(subject.scene.nodes.size()),
      child_bones_(subject.rig.bones.size()),
      bone_nodes_(subject.rig.bones.size()),
      touched_nodes_(subject.scene.nodes.size()),
      touched_bones_(subject.rig.bones.size()),
      suspects_(subject.rig.bones.size()),
      chains_(subject.rig.bones.size()) {
    probes_.reserve(subject.scene.nodes.size());
    for (std::uint32_t node = 0; node < subject.scene.nodes.size(); ++node) {
        const std::uint32_t parent = subject.scene.nodes[node].parent, bone = subject.rig.placements[node].bone;
        probes_.push_back({.slack = palette.slack[node],
                           .prop_reach = levers[node].prop_reach,
                           .stored = unit_matrix(subject.scene.nodes[node].local)});
        if (parent != no_index) child_nodes_[parent].push_back(node);
        if (bone == no_index) continue;
        bone_nodes_[bone].push_back(node);
        all_.nodes.push_back(node);
    }
    for (const std::uint32_t node : subject.gauge.skeleton()) probes_[node].in_skeleton = true;
    for (const Skin& skin : skins) {
        for (const Slot& slot : skin.slots) probes_[slot.node].box.add(transformed(slot.to_node, slot.box));
    }
    for (std::uint32_t index = 0; index < subject.rig.bones.size(); ++index) {
        const RigBone& bone = subject.rig.bones[index];
        all_.bones.push_back(index);
        if (bone.parent != no_index) child_bones_[bone.parent].push_back(index);
        // A bone that holds no vertex may be a socket, or drive another model's skin: its rotation counts too.
        if (bone.node == no_index || !probes_[bone.node].box.empty()) continue;
        const double scale = stretch(subject.gauge.rest_worlds()[bone.node]);
        const double reach = scale > 1e-9 ? subject.gauge.rest_size() * shortest_lever / 2 / scale : 0;
        probes_[bone.node].box.add(Vector(0), Vector(reach));
    }
}

void Inspector::prepare(const Trial& trial) {
    reset_touched();
    worlds_.assign(subject_.gauge.rest_worlds().begin(), subject_.gauge.rest_worlds().end());
    bones_.assign(all_.bones.size(), {});
    for (const std::uint32_t bone : all_.bones) {
        bones_[bone].local = unit_trs(trial.untracked()[bone]);
        bones_[bone].local_matrix = scene::to_matrix(bones_[bone].local);
        pose_bone(bone);
    }
    idle_gaps_.assign(probes_.size(), {});
    for (const std::uint32_t node : all_.nodes) {
        probes_[node].local = probes_[node].stored;
        pose_node(node);
        idle_gaps_[node] = probes_[node].gap = gap_of(node);
    }
    idle_worlds_ = worlds_;
    idle_bones_ = bones_;
    constexpr std::array members = {&Gap::origin, &Gap::origin_size, &Gap::box, &Gap::box_size};
    for (std::size_t i = 0; i < members.size(); ++i)
        gap_rankings_[i].fill(all_.nodes, [&](std::uint32_t node) { return idle_gaps_[node].*members[i]; });
    for (int i = 0; i < 6; ++i) {
        skeleton_rankings_[i].fill(subject_.gauge.skeleton(),
                                   [&](std::uint32_t node) { return (i < 3 ? 1 : -1) * worlds_[node][3][i % 3]; });
    }
}

void Inspector::reset_touched() {
    for (const std::uint32_t node : touched_nodes_.members()) {
        worlds_[node] = idle_worlds_[node];
        probes_[node].gap = idle_gaps_[node];
        probes_[node].motion = nullptr;
        probes_[node].source_moves = false;
    }
    for (const std::uint32_t bone : suspects_.members()) bones_[bone] = idle_bones_[bone];
    touched_nodes_.clear();
    touched_bones_.clear();
    suspects_.clear();
}

void Inspector::touch(const TakeSamples& samples, const Trial& trial) {
    for (const MotionSamples& motion : samples.motions) {
        touched_nodes_.add(motion.node);
        probes_[motion.node].motion = &motion;
        const std::uint32_t bone = subject_.rig.placements[motion.node].bone;
        if (bone != no_index && subject_.rig.bones[bone].node == motion.node) bones_[bone].motion = &motion;
    }
    touched_nodes_.spread(child_nodes_);
    for (std::uint32_t index = 0; index < trial.tracked().size(); ++index) {
        const auto [bone, varies] = trial.tracked()[index];
        touched_bones_.add(bone);
        bones_[bone].tracked = index;
        bones_[bone].varies = varies;
    }
    touched_bones_.spread(child_bones_);
    for (const std::uint32_t bone : touched_bones_.members()) {
        for (const std::uint32_t node : bone_nodes_[bone]) touched_nodes_.add(node);
    }
    const auto suspect = [&](std::uint32_t bone) {
        while (bone != no_index && suspects_.add(bone)) bone = subject_.rig.bones[bone].parent;
    };
    for (const std::uint32_t bone : touched_bones_.members()) suspect(bone);
    for (const std::uint32_t node : touched_nodes_.members()) suspect(subject_.rig.placements[node].bone);
    touched_nodes_.sort();
    touched_bones_.sort();
    suspects_.sort();
}

/// Poses what is touched but does not move, and lists the rest.
void Inspector::hold_still(const Trial& trial) {
    moving_.nodes.clear();
    moving_.bones.clear();
    for (const std::uint32_t index : touched_bones_.members()) {
        PosedBone& bone = bones_[index];
        const std::uint32_t parent = subject_.rig.bones[index].parent;
        if (bone.tracked != no_index && !bone.varies) {
            bone.local = unit_trs(trial.sample(bone.tracked, 0));
            bone.local_matrix = scene::to_matrix(bone.local);
        }
        bone.moves = bone.varies || (parent != no_index && bones_[parent].moves);
        bone.moves ? moving_.bones.push_back(index) : pose_bone(index);
    }
    const auto untouched = [&](const Ranking& ranking, double otherwise = 0) {
        return ranking.greatest_outside(touched_nodes_, otherwise);
    };
    still_gap_ = untouched_gap_ = {untouched(gap_rankings_[0]), untouched(gap_rankings_[1]),
                                   untouched(gap_rankings_[2]), untouched(gap_rankings_[3])};
    for (int axis = 0; axis < 3; ++axis) {
        still_skeleton_.high[axis] = untouched(skeleton_rankings_[axis], -HUGE_VAL);
        still_skeleton_.low[axis] = -untouched(skeleton_rankings_[axis + 3], -HUGE_VAL);
    }
    for (const std::uint32_t node : touched_nodes_.members()) {
        Probe& probe = probes_[node];
        const std::uint32_t parent = subject_.scene.nodes[node].parent, bone = subject_.rig.placements[node].bone;
        probe.local = probe.motion != nullptr ? scene::to_matrix(probe.motion->values[0]) : probe.stored;
        probe.source_moves = (probe.motion != nullptr && probe.motion->values.size() > 1) ||
                             (parent != no_index && probes_[parent].source_moves);
        if (!probe.source_moves) pose_node(node);
        if (probe.source_moves || (bone != no_index && bones_[bone].moves)) {
            moving_.nodes.push_back(node);
            continue;
        }
        still_gap_.widen(probe.gap = gap_of(node));
        if (probe.in_skeleton) still_skeleton_.add(Vector(worlds_[node][3]));
    }
}

void Inspector::pose_node(std::uint32_t node) {
    const std::uint32_t parent = subject_.scene.nodes[node].parent;
    worlds_[node] = parent == no_index ? probes_[node].local : compose(worlds_[parent], probes_[node].local);
}

void Inspector::pose_bone(std::uint32_t bone) {
    const std::uint32_t parent = subject_.rig.bones[bone].parent;
    const Matrix& local = bones_[bone].local_matrix;
    bones_[bone].matrix = parent == no_index ? local : compose(bones_[parent].matrix, local);
}

void Inspector::pose_moving(const Trial& trial, std::size_t moment, float frame) {
    for (const std::uint32_t index : moving_.bones) {
        if (PosedBone& bone = bones_[index]; bone.varies) {
            bone.local = unit_trs(trial.sample(bone.tracked, frame));
            bone.local_matrix = scene::to_matrix(bone.local);
        }
        pose_bone(index);
    }
    for (const std::uint32_t node : moving_.nodes) {
        Probe& probe = probes_[node];
        if (probe.motion != nullptr && probe.motion->values.size() > 1)
            probe.local = scene::to_matrix(probe.motion->values[moment]);
        if (probe.source_moves) pose_node(node);
        probe.gap = gap_of(node);
    }
}

double Inspector::size_at(const TakeSamples& samples, std::size_t moment) {
    const auto seconds = static_cast<float>(samples.timeline.moments[moment].time - samples.take->start);
    for (const detail::SparseTrack& track : samples.morph_tracks)
        morph_weights_[track.target] = detail::evaluate(track, seconds)[0];
    Box skeleton = still_skeleton_;
    for (std::size_t i = 0; !subject_.gauge.has_mesh() && i < moving_.nodes.size(); ++i) {
        if (probes_[moving_.nodes[i]].in_skeleton) skeleton.add(Vector(worlds_[moving_.nodes[i]][3]));
    }
    return subject_.gauge.size(worlds_, morph_weights_, skeleton);
}

double Inspector::Gap::error(double size) const {
    return std::max(origin / std::max(size, origin_size), box / std::max(size, box_size));
}

void Inspector::Gap::widen(const Gap& other) {
    *this = {std::max(origin, other.origin), std::max(origin_size, other.origin_size), std::max(box, other.box),
             std::max(box_size, other.box_size)};
}

Inspector::Gap Inspector::gap_of(std::uint32_t node) const {
    const Probe& probe = probes_[node];
    const Placement& placement = subject_.rig.placements[node];
    const Matrix* const bone = placement.bone != no_index ? &bones_[placement.bone].matrix : nullptr;
    const Matrix& exact = worlds_[node];
    const Matrix off = exact - (bone != nullptr ? compose(*bone, placement.offset) : placement.offset);
    Gap gap{glm::length(Vector(off[3])), far_share * glm::length(Vector(exact[3]))};
    if (probe.prop_reach != 0) gap.origin = farthest(off, probe.prop_reach);
    if (probe.box.empty()) return gap;
    gap.box = farthest(off, probe.box) + probe.slack * (bone != nullptr && probe.slack != 0 ? stretch(*bone) : 1);
    gap.box_size = far_share * glm::length(Vector(exact * glm::dvec4(probe.box.centre(), 1)));
    return gap;
}

double Inspector::worst_error(std::span<const std::uint32_t> nodes, double size) const {
    double worst = 0;
    for (const std::uint32_t node : nodes) worst = std::max(worst, probes_[node].gap.error(size));
    return worst;
}

void Inspector::blame(std::size_t moment, double bound, double size, std::vector<double>& out) {
    const std::vector<RigBone>& bones = subject_.rig.bones;
    const bool any_bone = std::max(untouched_gap_.origin, untouched_gap_.box) / size > bound;
    const std::span<const std::uint32_t> suspects = any_bone ? all_.bones : suspects_.members();
    const double to_share = subject_.gauge.rest_size() / size / bound;
    for (const std::uint32_t bone : suspects) {
        const MotionSamples* motion = bones_[bone].motion;
        const Trs exact = motion != nullptr ? bones[bone].local(motion->at(moment)) : bones[bone].rest();
        const Trs& got = bones_[bone].local;
        const std::array gaps = {distance(exact.rotation, got.rotation), distance(exact.translation, got.translation),
                                 distance(exact.scale, got.scale)};
        Chain& chain = chains_[bone] = bones[bone].parent != no_index ? chains_[bones[bone].parent] : Chain{};
        for (std::size_t channel = 0; channel < bone_channels; ++channel) {
            const std::size_t track = std::size_t{bone} * bone_channels + channel;
            const double share = chain.shares[channel] = gaps[channel] * subject_.levers[track] * to_share;
            chain.sum += share;
            if (share > chain.worst) chain.worst = share, chain.worst_track = track;
        }
    }
    for (std::size_t place = suspects.size(); place-- > 0;) {
        const std::size_t bone = suspects[place];
        Chain& chain = chains_[bone];
        // Where the tracks are nearly exact, the fault lies in the rig, and no key can mend it.
        if (chain.sum > 0.2 && worst_error(bone_nodes_[bone], size) > bound) {
            chain.missed = true;
            out.resize(bones.size() * bone_channels);
            out[chain.worst_track] = std::max(out[chain.worst_track], 1.0);
        }
        if (!chain.missed) continue;
        if (bones[bone].parent != no_index) chains_[bones[bone].parent].missed = true;
        for (std::size_t channel = 0; channel < bone_channels; ++channel)
            out[bone * bone_channels + channel] = std::max(out[bone * bone_channels + channel], chain.shares[channel]);
    }
}

Verdict Inspector::inspect(const TakeSamples& samples, const Trial& trial) {
    return *measure(samples, trial, subject_.options.error_at_keys, false);
}

std::optional<Verdict> Inspector::approve(const TakeSamples& samples, const Trial& trial, double at_keys) {
    return measure(samples, trial, at_keys, true);
}

std::optional<Verdict> Inspector::measure(const TakeSamples& samples, const Trial& trial, double at_keys,
                                          bool gives_up) {
    reset_touched();
    touch(samples, trial);
    hold_still(trial);
    morph_weights_.assign(subject_.gauge.rest_morph_weights().begin(), subject_.gauge.rest_morph_weights().end());
    const std::vector<Moment>& moments = samples.timeline.moments;
    Sizes& sizes = sizes_[&samples];
    if (sizes.multiple != samples.multiple) sizes = {samples.multiple, std::vector<double>(moments.size())};

    Verdict verdict;
    for (std::size_t moment = 0; moment < moments.size(); ++moment) {
        if (moments[moment].kind == Moment::Kind::jump) continue;
        pose_moving(trial, moment, static_cast<float>(moments[moment].frame));
        double& size = sizes.by_moment[moment];
        if (size == 0) size = size_at(samples, moment);
        const double error = size >= std::max(still_gap_.origin_size, still_gap_.box_size)
                                 ? std::max(worst_error(moving_.nodes, size), still_gap_.error(size))
                                 : std::max(worst_error(touched_nodes_.members(), size), worst_error(all_.nodes, size));

        const bool at_key = moments[moment].kind == Moment::Kind::key;
        Finding& finding = at_key ? verdict.at_keys : verdict.between_keys;
        finding.error = std::max(finding.error, error + samples.morph_error);
        const double bound = at_key ? at_keys : subject_.options.error_between_keys * between_margin;
        if (gives_up && !(error + samples.morph_error < bound * rounding_margin)) return std::nullopt;
        const double left = std::max(bound - samples.morph_error, bound / 2);
        if (error > left && !gives_up) blame(moment, left, size, finding.blame);
    }
    return verdict;
}

}  // namespace bunshin::bake
