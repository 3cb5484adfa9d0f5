#include "bind/frames.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "bind/axes.h"
#include "scene/evaluate.h"

namespace bunshin::scene {
namespace {

using Worlds = std::vector<Matrix>;

/// Sizes nearer than this are put down to proportions or to the pose. An inch is further from a centimetre.
constexpr double unit_gap = 2.2;

bool within(double factor, double a, double b) { return a <= b * factor && b <= a * factor; }

double median(std::vector<double> values, double if_empty) {
    if (values.empty()) return if_empty;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

/// Negative for a mirror.
double size_of(const Matrix& world) { return std::cbrt(glm::determinant(glm::dmat3(world))); }
Quaternion turn_of(const Matrix& world) { return decompose(size_of(world) < 0 ? -world : world).rotation; }
Vector offset(const Worlds& worlds, std::uint32_t from, std::uint32_t to) { return {worlds[to][3] - worlds[from][3]}; }

/// The stored pose, and then a few of the takes.
std::vector<Worlds> sample_poses(const Scene& clips) {
    constexpr std::size_t most_poses = 16;
    std::vector<Worlds> poses{evaluate(clips).worlds};
    for (const Take& take : clips.takes) {
        if (take.nodes.empty() || poses.size() > most_poses) continue;
        for (const double share : {0.0, 0.31, 0.62, 1.0})
            poses.push_back(evaluate(clips, take, share * take.duration).worlds);
    }
    return poses;
}

class FrameFitter {
public:
    FrameFitter(const Scene& character, const Scene& clips, const Partners& partners)
        : clips_(clips), ours_(evaluate(character).worlds), poses_(sample_poses(clips)) {
        for (std::uint32_t node = 0; node < partners.size(); ++node) {
            const Node& own = character.nodes[node];
            joint_of_.push_back(own.parent == no_index ? no_index : joint_of_[own.parent]);
            if (partners[node] == no_index || own.helper) continue;
            joints_.push_back({node, partners[node], joint_of_.back()});
            joint_of_.back() = static_cast<std::uint32_t>(joints_.size() - 1);
        }
        for (Joint& joint : joints_) joint.has_bone = joint.parent != no_index && is_bone(joints_[joint.parent], joint);
    }

    Frames fit(Warnings& warnings) const {
        const Worlds& sized_pose =
            *std::min_element(poses_.begin(), poses_.end(), [&](const Worlds& a, const Worlds& b) {
                return std::abs(std::log(length_ratio(a))) < std::abs(std::log(length_ratio(b)));
            });
        const double scale = world_scale(sized_pose);
        if (scale != 1) warnings.add(detail::concat("its motion is scaled by ", scale, " to the size of the model"));
        const Quaternion turn = world_turn();
        if (turn.w != 1) warnings.add("its motion is turned from Z up to Y up, to match the model");
        const AxisFit axes = fit_axes(joint_pairs(turn));
        if (axes.estimated) {
            warnings.add(
                "both its joints' axes and its stored pose differ from the model's, so the twist of limbs is "
                "estimated");
        }

        const std::vector<double> sizes = joint_sizes(sized_pose, scale);
        Frames frames{to_matrix({.rotation = turn, .scale = Vector(scale)})};
        for (const std::uint32_t joint : joint_of_) {
            frames.joints.push_back(joint == no_index
                                        ? Matrix(1)
                                        : to_matrix({.rotation = axes.turns[joint], .scale = Vector(sizes[joint])}));
        }
        return frames;
    }

private:
    struct Joint {
        std::uint32_t ours, theirs;  ///< Nodes.
        std::uint32_t parent;        ///< In `joints_`.
        bool has_bone = false;       ///< Whether a bone leads to it from its parent.
    };

    /// A bone has a length in both files, and does not slide as hips do under a root.
    bool is_bone(const Joint& from, const Joint& to) const {
        constexpr double shortest = 1e-7, slack = 0.02;
        const Vector stored = offset(poses_[0], from.theirs, to.theirs);
        if (!(glm::length(stored) > shortest && glm::length(offset(ours_, from.ours, to.ours)) > shortest))
            return false;
        const glm::dvec4 local(glm::inverse(glm::dmat3(poses_[0][from.theirs])) * stored, 0);
        return std::all_of(poses_.begin(), poses_.end(), [&](const Worlds& pose) {
            const Vector rigid(pose[from.theirs] * local);
            return glm::distance(rigid, offset(pose, from.theirs, to.theirs)) <= slack * glm::length(rigid);
        });
    }

    /// Of our bones to theirs.
    double length_ratio(const Worlds& pose) const {
        std::vector<double> ratios;
        for (const Joint& joint : joints_) {
            if (!joint.has_bone) continue;
            const Joint& parent = joints_[joint.parent];
            const double ratio = glm::length(offset(ours_, parent.ours, joint.ours)) /
                                 glm::length(offset(pose, parent.theirs, joint.theirs));
            if (std::isnormal(ratio)) ratios.push_back(ratio);
        }
        return median(std::move(ratios), 1);
    }

    /// Of our world scale to theirs; not a normal number where either is 0.
    double size_ratio(const Joint& joint, const Worlds& pose) const {
        return size_of(ours_[joint.ours]) / size_of(pose[joint.theirs]);
    }

    double usual_size_ratio(const Worlds& pose) const {
        std::vector<double> ratios;
        for (const Joint& joint : joints_) {
            if (const double ratio = size_ratio(joint, pose); std::isnormal(ratio)) ratios.push_back(std::abs(ratio));
        }
        return median(std::move(ratios), 1);
    }

    /// Not 1 where a file has no unit or the wrong one, or where the model is the same skeleton under a scale.
    double world_scale(const Worlds& pose) const {
        constexpr double noise = 1.01;
        const double ratio = length_ratio(pose);
        if (!within(unit_gap, ratio, 1)) return ratio;
        const bool steady = std::all_of(poses_.begin(), poses_.end(),
                                        [&](const Worlds& each) { return within(noise, length_ratio(each), ratio); });
        return steady && !within(noise, ratio, 1) && within(noise, ratio, usual_size_ratio(pose)) ? ratio : 1;
    }

    /// Captured motion does not say which way is up, but it stores a rest pose without rotations, which shows it.
    Quaternion world_turn() const {
        const Quaternion none(1, 0, 0, 0), z_to_y(std::sqrt(0.5), -std::sqrt(0.5), 0, 0);
        const auto unturned = [&](const Node& node) { return node.local.rotation == none; };
        if (clips_.rig || !clips_.instances.empty() || !std::all_of(clips_.nodes.begin(), clips_.nodes.end(), unturned))
            return none;
        double total = 0, as_is = 0, turned = 0;
        for (const Joint& joint : joints_) {
            if (!joint.has_bone) continue;
            const Vector ours = offset(ours_, joints_[joint.parent].ours, joint.ours);
            const Vector theirs = glm::normalize(offset(poses_[0], joints_[joint.parent].theirs, joint.theirs));
            total += glm::length(ours);
            as_is += glm::dot(ours, theirs);
            turned += glm::dot(ours, z_to_y * theirs);
        }
        return turned > 0.7 * total && turned > as_is + 0.2 * total ? z_to_y : none;
    }

    std::vector<JointPair> joint_pairs(const Quaternion& turn) const {
        std::vector<JointPair> pairs;
        std::vector<double> longest(joints_.size());
        for (const Joint& joint : joints_) {
            const Matrix& stored = poses_[0][joint.theirs];
            const bool moves = std::any_of(poses_.begin(), poses_.end(),
                                           [&](const Worlds& pose) { return pose[joint.theirs] != stored; });
            pairs.push_back({joint.parent, turn_of(ours_[joint.ours]), turn * turn_of(stored), {}, moves});
            if (!joint.has_bone) continue;
            const Joint& parent = joints_[joint.parent];
            const Vector ours = offset(ours_, parent.ours, joint.ours);
            std::vector<BonePair>& bones = pairs[joint.parent].bones;
            bones.push_back(
                {glm::normalize(ours), turn * glm::normalize(offset(poses_[0], parent.theirs, joint.theirs))});
            if (glm::length(ours) <= longest[joint.parent]) continue;
            longest[joint.parent] = glm::length(ours);
            std::swap(bones.front(), bones.back());
        }
        return pairs;
    }

    /// A unit that one file holds in a node's scale shows in all the joints below it. A scale that differs in only a
    /// few joints is part of the pose.
    std::vector<double> joint_sizes(const Worlds& pose, double scale) const {
        const double usual = usual_size_ratio(pose) / scale;
        std::vector<double> sizes;
        for (const Joint& joint : joints_) {
            const bool top = joint.parent == no_index;
            const double ratio = size_ratio(joint, pose) / scale, above = top ? 1 : sizes[joint.parent];
            double size = std::abs(above);
            if (std::isnormal(ratio) && !within(unit_gap, std::abs(ratio), size)) {
                size = within(unit_gap, std::abs(ratio), usual) ? usual : top ? std::abs(ratio) : size;
            }
            sizes.push_back(std::copysign(size, std::isnormal(ratio) ? ratio : above));
        }
        return sizes;
    }

    const Scene& clips_;
    Worlds ours_;
    std::vector<Worlds> poses_;
    std::vector<Joint> joints_;
    std::vector<std::uint32_t> joint_of_;  ///< For each of our nodes, the joint that it is or that is next above it.
};

}  // namespace

Frames fit_frames(const Scene& character, const Scene& clips, const Partners& partners, Warnings& warnings) {
    return FrameFitter(character, clips, partners).fit(warnings);
}

}  // namespace bunshin::scene
