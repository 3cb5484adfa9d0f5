#include "bind/axes.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <optional>
#include <tuple>

#include "bunshin/model.h"

namespace bunshin::scene {
namespace {

const Quaternion no_turn(1, 0, 0, 0);
/// Cosines: of an angle that only rounding explains, and of one that different proportions may.
const double same = std::cos(0.5 * radians_per_degree), alike = std::cos(30 * radians_per_degree);

bool same_turn(const Quaternion& a, const Quaternion& b) {
    const double half_cosine = glm::dot(a, b);
    return 2 * half_cosine * half_cosine - 1 > same;
}

/// The 24 turns that take axes to axes, the identity first.
std::vector<Quaternion> axis_swaps() {
    const Vector axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
    std::vector<Quaternion> swaps;
    for (const Vector& x : axes) {
        for (const Vector& y : axes) {
            if (glm::dot(x, y) == 0) swaps.push_back(glm::quat_cast(glm::dmat3(x, y, glm::cross(x, y))));
        }
    }
    return swaps;
}

/// The turn that is right if both files store the same pose.
Quaternion stored_turn(const JointPair& joint) { return glm::conjugate(joint.theirs) * joint.ours; }

std::size_t bones_within(double cosine, const JointPair& joint, const Quaternion& turn) {
    const Quaternion to_theirs = joint.theirs * turn * glm::conjugate(joint.ours);
    const auto fits = [&](const BonePair& bone) { return glm::dot(to_theirs * bone.ours, bone.theirs) > cosine; };
    return static_cast<std::size_t>(std::count_if(joint.bones.begin(), joint.bones.end(), fits));
}

/// The turn that is right if the joint is bent alike in both stored poses.
Quaternion carried_turn(const JointPair& joint, const JointPair& parent, const Quaternion& parent_turn) {
    return glm::conjugate(joint.theirs) * parent.theirs * parent_turn * glm::conjugate(parent.ours) * joint.ours;
}

/// A lone bone from the top is often not one: it leads from a scene's root or an armature to the hips.
bool holds_the_rig(const JointPair& joint) { return joint.parent == no_index && joint.bones.size() == 1; }

struct Evidence {
    std::size_t bones = 0, alike_bones = 0, same_bones = 0, same_bends = 0;
    std::size_t unturned = 0;
    double stored_likeness = 0;

    auto rank() const { return std::tie(alike_bones, same_bones, same_bends, unturned, stored_likeness); }
};

Evidence weigh(const std::vector<JointPair>& joints, const Quaternion& swap, bool count_holders) {
    Evidence evidence{.unturned = swap == no_turn};
    for (const JointPair& joint : joints) {
        evidence.stored_likeness += std::abs(glm::dot(swap, stored_turn(joint)));
        const bool top = joint.parent == no_index;
        evidence.same_bends += !top && same_turn(swap, carried_turn(joint, joints[joint.parent], swap));
        if (holds_the_rig(joint) && !count_holders) continue;
        evidence.bones += joint.bones.size();
        evidence.alike_bones += bones_within(alike, joint, swap);
        evidence.same_bones += bones_within(same, joint, swap);
    }
    return evidence;
}

/// The one swap of axes, usually none, that explains the whole skeleton, if there is one.
std::optional<Quaternion> common_swap(const std::vector<JointPair>& joints) {
    Evidence most = weigh(joints, no_turn, false);
    const bool count_holders = most.bones == 0;
    if (count_holders) most = weigh(joints, no_turn, true);
    Quaternion best = no_turn;
    if (most.bones == 0) return best;
    for (const Quaternion& swap : axis_swaps()) {
        const Evidence evidence = weigh(joints, swap, count_holders);
        if (evidence.rank() <= most.rank()) continue;
        most = evidence;
        best = swap;
    }
    if (most.same_bones == most.bones) return best;
    const bool same_pose = std::all_of(joints.begin(), joints.end(), [](const JointPair& joint) {
        return bones_within(same, joint, stored_turn(joint)) == joint.bones.size();
    });
    // A near miss is put down to other proportions, unless the stored poses agree exactly.
    return !same_pose && 4 * most.alike_bones >= 3 * most.bones ? std::optional(best) : std::nullopt;
}

/// Exporters swap the axes of bones, but treat in their own ways the nodes above them and the props that they carry.
std::vector<Quaternion> apply_swap(const std::vector<JointPair>& joints, const Quaternion& swap) {
    const std::vector<Quaternion> swaps = axis_swaps();
    std::vector<Quaternion> turns;
    std::vector<bool> in_skeleton;
    for (const JointPair& joint : joints) {
        const bool below = joint.parent != no_index && in_skeleton[joint.parent];
        const bool confirmed = bones_within(alike, joint, swap) > 0;
        const auto stored = std::find_if(swaps.begin(), swaps.end(),
                                         [&](const Quaternion& each) { return same_turn(each, stored_turn(joint)); });
        Quaternion turn = swap;
        if (below) {
            const bool prop = joint.bones.empty() &&
                              same_turn(no_turn, carried_turn(joint, joints[joint.parent], turns[joint.parent]));
            if (prop) turn = no_turn;
        } else if (!confirmed && stored != swaps.end()) {
            const bool changes_up_axis =
                std::abs(std::abs(stored->x) - std::sqrt(0.5)) + std::abs(stored->y) + std::abs(stored->z) < 1e-9;
            if (!joint.moves || (joint.bones.empty() ? changes_up_axis : bones_within(same, joint, *stored) > 0))
                turn = *stored;
        }
        turns.push_back(turn);
        in_skeleton.push_back(below || confirmed);
    }
    return turns;
}

/// The least turn from one unit vector to another. If they are opposite, it is about `spare_axis` or any that serves.
Quaternion swing(const Vector& from, const Vector& to, Vector spare_axis = Vector(0)) {
    const double cosine = glm::dot(from, to);
    if (cosine > -1 + 1e-12) return glm::normalize(Quaternion(1 + cosine, glm::cross(from, to)));
    if (spare_axis == Vector(0))
        spare_axis = glm::cross(from, std::abs(from.x) < 0.7 ? Vector(1, 0, 0) : Vector(0, 1, 0));
    return {0, glm::normalize(spare_axis)};
}

/// Corrects a turn of the world so that it lays our bones along theirs, as well as can be.
Quaternion align(Quaternion turn, const std::vector<BonePair>& bones) {
    if (bones.empty()) return turn;
    const Vector along = bones.front().theirs;
    turn = swing(turn * bones.front().ours, along) * turn;
    const auto across = [&](const Vector& bone) { return bone - along * glm::dot(bone, along); };
    const auto sideways = std::find_if(bones.begin(), bones.end(), [&](const BonePair& bone) {
        return std::min(glm::length(across(bone.theirs)), glm::length(across(turn * bone.ours))) > 0.2;
    });
    if (sideways == bones.end()) return turn;
    turn = swing(glm::normalize(across(turn * sideways->ours)), glm::normalize(across(sideways->theirs)), along) * turn;
    // Each bone pulls like a spring until they balance.
    for (int round = 0; round < 32; ++round) {
        Vector torque(0);
        for (const BonePair& bone : bones) torque += glm::cross(turn * bone.ours, bone.theirs);
        turn = glm::normalize(Quaternion(1, torque / (2.0 * static_cast<double>(bones.size()))) * turn);
    }
    return turn;
}

/// For skeletons whose axes have nothing in common: brings our stored pose into theirs, joint by joint.
AxisFit match_poses(const std::vector<JointPair>& joints) {
    AxisFit fit;
    std::vector<Quaternion> world_turns;
    for (const JointPair& joint : joints) {
        const Quaternion carried = joint.parent == no_index ? no_turn : world_turns[joint.parent];
        const bool upright = holds_the_rig(joint) && !joint.moves;
        world_turns.push_back(upright ? no_turn : align(carried, joint.bones));
        fit.estimated = fit.estimated || !same_turn(carried, world_turns.back());
        fit.turns.push_back(glm::conjugate(joint.theirs) * world_turns.back() * joint.ours);
    }
    return fit;
}

}  // namespace

AxisFit fit_axes(const std::vector<JointPair>& joints) {
    const std::optional<Quaternion> swap = common_swap(joints);
    return swap ? AxisFit{apply_swap(joints, *swap)} : match_poses(joints);
}

}  // namespace bunshin::scene
