#include "bake/measure.h"

#include <algorithm>
#include <array>

#include "pose/query.h"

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

/// The tracks from a root down to one bone.
struct Chain {
    double sum = 0, worst = 0;
    std::size_t worst_track = 0;
};

}  // namespace

Inspector::Inspector(const Subject& subject, std::span<const Skin> skins, const Palette& palette)
    : subject_(subject),
      bone_matrices_(subject.rig.bones.size()),
      bone_locals_(subject.rig.bones.size()),
      bone_errors_(subject.rig.bones.size()) {
    for (std::uint32_t node = 0; node < subject.scene.nodes.size(); ++node) {
        nodes_.push_back({node, unit_matrix(subject.scene.nodes[node].local), {}, palette.slack[node]});
    }
    for (const Skin& skin : skins) {
        for (const Slot& slot : skin.slots) nodes_[slot.node].box.add(transformed(slot.to_node, slot.box));
    }
    // A bone that holds no vertex may be a socket, or drive another model's skin: its rotation counts too.
    for (const RigBone& bone : subject.rig.bones) {
        if (bone.node == no_index || !nodes_[bone.node].box.empty()) continue;
        const double scale = stretch(subject.gauge.rest_worlds()[bone.node]);
        const double reach = scale > 1e-9 ? subject.gauge.rest_size() * shortest_lever / 2 / scale : 0;
        nodes_[bone.node].box.add(Vector(0), Vector(reach));
    }
}

void Inspector::choose_probes(const TakeSamples& samples) {
    probes_.clear();
    std::vector<bool> moves(nodes_.size());
    bone_motions_.assign(subject_.rig.bones.size(), nullptr);
    auto motion = samples.motions.begin();
    for (const Probe& node : nodes_) {
        const std::uint32_t parent = subject_.scene.nodes[node.node].parent;
        const std::uint32_t bone = subject_.rig.placements[node.node].bone;
        const bool keyed = motion != samples.motions.end() && motion->node == node.node;
        moves[node.node] = keyed || bone != no_index || (parent != no_index && moves[parent]);
        if (moves[node.node]) probes_.push_back(node);
        if (!keyed) continue;
        if (bone != no_index && subject_.rig.bones[bone].node == node.node) bone_motions_[bone] = &*motion;
        if (motion->values.size() == 1) {
            probes_.back().stored = scene::to_matrix(motion->values[0]);
        } else {
            probes_.back().motion = &*motion;
        }
        ++motion;
    }
}

void Inspector::choose_moving(const detail::PackedClip& clip) {
    const std::vector<RigBone>& bones = subject_.rig.bones;
    std::vector<bool> bone_moves(bones.size()), node_moves(nodes_.size());
    for (const detail::SparseTrack& track : clip.sparse) {
        if (track.channel != detail::Channel::morph) bone_moves[track.target] = true;
    }
    whole_ = moving_ = {};
    still_probes_.clear();
    for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
        const bool keyed = bone_motions_[bone] != nullptr && bone_motions_[bone]->values.size() > 1;
        if (keyed || (bones[bone].parent != no_index && bone_moves[bones[bone].parent])) bone_moves[bone] = true;
        whole_.bones.push_back(bone);
        if (bone_moves[bone]) moving_.bones.push_back(bone);
    }
    for (std::uint32_t probe = 0; probe < probes_.size(); ++probe) {
        const std::uint32_t node = probes_[probe].node, parent = subject_.scene.nodes[node].parent;
        const std::uint32_t bone = subject_.rig.placements[node].bone;
        node_moves[node] = probes_[probe].motion != nullptr || (parent != no_index && node_moves[parent]);
        whole_.probes.push_back(probe);
        (node_moves[node] || (bone != no_index && bone_moves[bone]) ? moving_.probes : still_probes_).push_back(probe);
    }
}

void Inspector::pose_source(const TakeSamples& samples, std::size_t moment, const Part& part) {
    for (const std::uint32_t index : part.probes) {
        const Probe& probe = probes_[index];
        const Matrix local = probe.motion != nullptr ? scene::to_matrix(probe.motion->values[moment]) : probe.stored;
        const std::uint32_t parent = subject_.scene.nodes[probe.node].parent;
        worlds_[probe.node] = parent == no_index ? local : compose(worlds_[parent], local);
    }
    const auto seconds = static_cast<float>(samples.timeline.moments[moment].time - samples.take->start);
    for (const detail::SparseTrack& track : samples.morph_tracks) {
        morph_weights_[track.target] = detail::evaluate(track, seconds)[0];
    }
}

void Inspector::pose_bones(const detail::Binding& binding, float frame, const Part& part) {
    for (const std::uint32_t bone : part.bones) {
        Trs& local = bone_locals_[bone];
        local = scene::widen(detail::sample_bone(binding, 0, frame, bone));
        local.rotation = glm::normalize(local.rotation);
        const Matrix matrix = scene::to_matrix(local);
        const std::uint32_t parent = subject_.rig.bones[bone].parent;
        bone_matrices_[bone] = parent == no_index ? matrix : compose(bone_matrices_[parent], matrix);
    }
}

double Inspector::Gap::error(double size) const {
    return std::max(origin / std::max(size, origin_size), box / std::max(size, box_size));
}

Inspector::Gap Inspector::gap_of(const Probe& probe) const {
    const Placement& placement = subject_.rig.placements[probe.node];
    const bool on_bone = placement.bone != no_index;
    const Matrix& exact = worlds_[probe.node];
    const Matrix off = exact - (on_bone ? compose(bone_matrices_[placement.bone], placement.offset) : placement.offset);
    Gap gap{glm::length(Vector(off[3])), far_share * glm::length(Vector(exact[3]))};
    if (probe.box.empty()) return gap;
    const bool stretches = on_bone && probe.slack != 0;
    gap.box = farthest(off, probe.box) + probe.slack * (stretches ? stretch(bone_matrices_[placement.bone]) : 1);
    gap.box_size = far_share * glm::length(Vector(exact * glm::dvec4(probe.box.centre(), 1)));
    return gap;
}

/// Returns the part's worst error, and leaves each of its bones' in `bone_errors_`.
double Inspector::compare(double size, const Part& part) {
    for (const std::uint32_t bone : part.bones) bone_errors_[bone] = 0;
    double worst = 0;
    for (const std::uint32_t probe : part.probes) {
        const double error = gap_of(probes_[probe]).error(size);
        const std::uint32_t bone = subject_.rig.placements[probes_[probe].node].bone;
        if (bone != no_index) bone_errors_[bone] = std::max(bone_errors_[bone], error);
        worst = std::max(worst, error);
    }
    return worst;
}

/// Its error is the worst of those probes' in any pose that is at least as large as both its sizes.
Inspector::Gap Inspector::widest_still_gap() const {
    Gap widest;
    for (const std::uint32_t probe : still_probes_) {
        const Gap gap = gap_of(probes_[probe]);
        widest = {std::max(widest.origin, gap.origin), std::max(widest.origin_size, gap.origin_size),
                  std::max(widest.box, gap.box), std::max(widest.box_size, gap.box_size)};
    }
    return widest;
}

void Inspector::blame(std::size_t moment, double bound, double size, std::vector<double>& out) {
    const std::vector<RigBone>& bones = subject_.rig.bones;
    const double to_share = subject_.gauge.rest_size() / size / bound;
    std::vector<double> shares(bones.size() * bone_channels);
    std::vector<Chain> chains(bones.size());
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const MotionSamples* motion = bone_motions_[bone];
        const Trs exact = motion != nullptr ? bones[bone].local(motion->at(moment)) : bones[bone].rest();
        const Trs& got = bone_locals_[bone];
        const std::array gaps = {distance(exact.rotation, got.rotation), distance(exact.translation, got.translation),
                                 distance(exact.scale, got.scale)};
        Chain& chain = chains[bone];
        if (bones[bone].parent != no_index) chain = chains[bones[bone].parent];
        for (std::size_t channel = 0; channel < bone_channels; ++channel) {
            const std::size_t track = bone * bone_channels + channel;
            shares[track] = gaps[channel] * subject_.levers[track] * to_share;
            chain.sum += shares[track];
            if (shares[track] > chain.worst) chain = {chain.sum, shares[track], track};
        }
    }

    std::vector<bool> missed(bones.size());
    for (std::size_t bone = bones.size(); bone-- > 0;) {
        // Where the tracks are nearly exact, the fault lies in the rig, and no key can mend it.
        if (bone_errors_[bone] > bound && chains[bone].sum > 0.2) {
            missed[bone] = true;
            out.resize(shares.size());
            out[chains[bone].worst_track] = std::max(out[chains[bone].worst_track], 1.0);
        }
        if (!missed[bone]) continue;
        if (bones[bone].parent != no_index) missed[bones[bone].parent] = true;
        for (std::size_t track = bone * bone_channels; track < (bone + 1) * bone_channels; ++track) {
            out[track] = std::max(out[track], shares[track]);
        }
    }
}

Verdict Inspector::inspect(const TakeSamples& samples, const detail::Binding& binding) {
    return *measure(samples, binding, subject_.options.error_at_keys, false);
}

std::optional<Verdict> Inspector::approve(const TakeSamples& samples, const detail::Binding& binding, double at_keys) {
    return measure(samples, binding, at_keys, true);
}

std::optional<Verdict> Inspector::measure(const TakeSamples& samples, const detail::Binding& binding, double at_keys,
                                          bool gives_up) {
    const Gauge& gauge = subject_.gauge;
    worlds_.assign(gauge.rest_worlds().begin(), gauge.rest_worlds().end());
    morph_weights_.assign(gauge.rest_morph_weights().begin(), gauge.rest_morph_weights().end());
    choose_probes(samples);
    choose_moving(binding.set->clips[0]);

    std::optional<Gap> still;
    Verdict verdict;
    const std::vector<Moment>& moments = samples.timeline.moments;
    for (std::size_t moment = 0; moment < moments.size(); ++moment) {
        if (moments[moment].kind == Moment::Kind::jump) continue;
        pose_source(samples, moment, still ? moving_ : whole_);
        pose_bones(binding, static_cast<float>(moments[moment].frame), still ? moving_ : whole_);
        if (!still) still = widest_still_gap();
        const double size = gauge.size(worlds_, morph_weights_);
        const double error = size >= std::max(still->origin_size, still->box_size)
                                 ? std::max(compare(size, moving_), still->error(size))
                                 : compare(size, whole_);

        const bool at_key = moments[moment].kind == Moment::Kind::key;
        Finding& finding = at_key ? verdict.at_keys : verdict.between_keys;
        finding.error = std::max(finding.error, error + samples.morph_error);
        const double bound = at_key ? at_keys : subject_.options.error_between_keys * between_margin;
        if (gives_up && !(error + samples.morph_error < bound * rounding_margin)) return std::nullopt;
        const double left = std::max(bound - samples.morph_error, bound / 2);
        if (!(error > left) || gives_up) continue;
        if (!still_probes_.empty()) compare(size, whole_);
        blame(moment, left, size, finding.blame);
    }
    return verdict;
}

}  // namespace bunshin::bake
