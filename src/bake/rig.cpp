#include "bake/rig.h"

#include <algorithm>

#include "bake/props.h"
#include "base/model_parts.h"

namespace bunshin::bake {
namespace {

using scene::narrow;
using scene::to_matrix;

Matrix scaling(const Vector& scale) { return to_matrix({.scale = scale}); }

void mark_movable(const Job& job, std::vector<bool>& is_bone) {
    for (const std::string& name : job.options.bake.movable_joints) {
        for (const std::uint32_t node : nodes_named(job.scene, name, "movable_joints")) is_bone[node] = true;
    }
}

void mark_springs_and_eyes(const Job& job, std::vector<bool>& is_bone) {
    for (const SpringDef& chain : job.scene.springs.chains) {
        for (const std::string& joint : chain.joints) is_bone[detail::referenced_joint(joint)] = true;
    }
    const Gaze& gaze = job.scene.face.gaze;
    for (const std::uint32_t eye : {gaze.left_eye, gaze.right_eye}) {
        if (job.options.bake.springs && gaze.kind == GazeKind::joints && eye != no_index) is_bone[eye] = true;
    }
}

/// Marks the joints that have weights, and those without that lie between them, since IK may bend either.
void mark_skin_joints(const scene::Scene& scene, std::span<const Skin> skins, std::vector<bool>& is_bone) {
    const std::size_t count = scene.nodes.size();
    std::vector<bool> listed(count);
    std::vector<bool> at_or_above(count);  // of a joint with weights
    for (const Skin& skin : skins) {
        for (const Slot& slot : std::span(skin.slots).first(skin.instance->skin.size())) {
            listed[slot.node] = true;
            if (!slot.box.empty()) at_or_above[slot.node] = true;
        }
    }
    std::vector<bool> at_or_below = at_or_above;
    for (std::size_t node = count; node-- > 0;) {
        if (at_or_above[node] && scene.nodes[node].parent != no_index) at_or_above[scene.nodes[node].parent] = true;
    }
    for (std::size_t node = 0; node < count; ++node) {
        const std::uint32_t parent = scene.nodes[node].parent;
        if (parent != no_index && at_or_below[parent]) at_or_below[node] = true;
        if (listed[node] && at_or_above[node] && at_or_below[node]) is_bone[node] = true;
    }
}

class RigMaker {
public:
    RigMaker(const Job& job, std::span<const Skin> skins, std::span<const NodeLevers> levers, Noise noise)
        : nodes_(job.scene.nodes), levers_(levers), noise_(noise), is_bone_(nodes_.size()), cancelled_(nodes_.size()) {
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            const PerChannel &change = levers[node].change, &lever = levers[node].lever;
            is_bone_[node] = matters(change.rotation, lever.rotation, noise.motion) ||
                             matters(change.translation, lever.translation, noise.motion) ||
                             matters(change.scale, lever.scale, noise.shape);
        }
        mark_skin_joints(job.scene, skins, is_bone_);
        mark_movable(job, is_bone_);
        mark_springs_and_eyes(job, is_bone_);
        // A set's tracks are its joints' own transforms, which mean the same on every model.
        if (job.options.bake.clips_only) is_bone_.assign(nodes_.size(), true);
        if (!job.options.bake.clips_only) find_cancelled_scales();
    }

    Rig make() {
        holders_.resize(nodes_.size());
        for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
            const std::uint32_t parent = nodes_[node].parent;
            const Placement above = parent == no_index ? Placement{} : rig_.placements[parent];
            rig_.placements.push_back(is_bone_[node] ? add_bone(node, above)
                                                     : Placement{above.bone, above.offset * local_matrix(node)});
        }
        return std::move(rig_);
    }

private:
    static bool matters(double change, double lever, double noise) { return change > 0 && change * lever > noise; }
    bool folds(const Similarity& above, std::uint32_t node) const {
        return !matters(above.misfit, levers_[node].parent_lever, noise_.shape);
    }
    Matrix local_matrix(std::uint32_t node) const { return to_matrix(nodes_[node].local); }

    /// A bone's constant scale is cancelled if the bones below it can take it into their keys.
    void find_cancelled_scales() {
        std::vector<Placement> frames(nodes_.size());  // on the nearest node at or above that is a bone, less its scale
        for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
            const std::uint32_t parent = nodes_[node].parent;
            const Placement above = parent == no_index ? Placement{} : frames[parent];
            if (!is_bone_[node]) {
                frames[node] = {above.bone, above.offset * local_matrix(node)};
                continue;
            }
            if (above.bone != no_index && !folds(nearest_similarity(above.offset), node))
                cancelled_[above.bone] = false;
            const Vector sizes = glm::abs(nodes_[node].local.scale);
            cancelled_[node] = std::min({sizes.x, sizes.y, sizes.z}) > 1e-9 &&
                               !matters(levers_[node].change.scale, levers_[node].lever.scale, noise_.shape);
            frames[node] = {node, scaling(nodes_[node].local.scale)};
        }
    }

    /// Moves what no key can absorb, an uneven scale or a shear, into a constant bone that a node's children share.
    Placement hold(std::uint32_t node, const Placement& placement) {
        if (holders_[node].bone == no_index) {
            const scene::ShearedTrs parts = scene::decompose_exactly(placement.offset);
            holders_[node] = {rig_.add_constant_bone(placement.bone, parts.outer),
                              to_matrix({.rotation = parts.inner})};
        }
        return holders_[node];
    }

    Placement add_bone(std::uint32_t node, Placement above) {
        Similarity before = nearest_similarity(above.offset);
        if (!folds(before, node)) {
            above = hold(nodes_[node].parent, above);
            before = nearest_similarity(above.offset);
        }
        RigBone bone{.parent = above.bone, .node = node, .stored = nodes_[node].local, .before = before.trs};
        bone.stored.rotation = glm::normalize(bone.stored.rotation);
        bone.unscaled = cancelled_[node];
        if (bone.unscaled) bone.scale_factor = 1.0 / bone.stored.scale;
        rig_.bones.push_back(bone);
        return {static_cast<std::uint32_t>(rig_.bones.size() - 1), scaling(before.trs.scale / bone.scale_factor)};
    }

    const std::vector<scene::Node>& nodes_;
    std::span<const NodeLevers> levers_;
    Noise noise_;
    std::vector<bool> is_bone_, cancelled_;
    std::vector<Placement> holders_;
    Rig rig_;
};

}  // namespace

Trs RigBone::local(const Trs& node_local) const {
    return {before.translation + before.rotation * (before.scale * node_local.translation),
            before.rotation * node_local.rotation * after, unscaled ? Vector(1) : node_local.scale * scale_factor};
}

std::uint32_t Rig::add_constant_bone(std::uint32_t parent, const Trs& local) {
    bones.push_back({.parent = parent, .stored = local, .unscaled = local.scale == Vector(1)});
    return static_cast<std::uint32_t>(bones.size() - 1);
}

std::vector<Matrix> Rig::rest_matrices() const {
    std::vector<Matrix> matrices;
    matrices.reserve(bones.size());
    for (const RigBone& bone : bones) {
        const Matrix local = to_matrix(bone.rest());
        matrices.push_back(bone.parent == no_index ? local : matrices[bone.parent] * local);
    }
    return matrices;
}

void Rig::turn(std::span<const Quaternion> turns) {
    for (std::size_t index = 0; index < bones.size(); ++index) {
        RigBone& bone = bones[index];
        bone.after = bone.after * turns[index];
        if (bone.parent == no_index) continue;
        const Quaternion undo = glm::conjugate(turns[bone.parent]);
        bone.before = {undo * bone.before.translation, undo * bone.before.rotation, bone.before.scale};
    }
    for (Placement& placement : placements) {
        if (placement.bone == no_index) continue;
        placement.offset = to_matrix({.rotation = glm::conjugate(turns[placement.bone])}) * placement.offset;
    }
}

std::vector<std::uint32_t> Rig::sort_depth_first() {
    std::vector<std::uint32_t> sizes(bones.size(), 1);
    for (std::size_t bone = bones.size(); bone-- > 0;) {
        if (bones[bone].parent != no_index) sizes[bones[bone].parent] += sizes[bone];
    }
    std::vector<std::uint32_t> places(bones.size());
    std::vector<std::uint32_t> next_child(bones.size());
    std::vector<RigBone> sorted(bones.size());
    std::uint32_t next_root = 0;
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const std::uint32_t parent = bones[bone].parent;
        std::uint32_t& next = parent == no_index ? next_root : next_child[parent];
        places[bone] = next;
        next += sizes[bone];
        next_child[bone] = places[bone] + 1;
        sorted[places[bone]] = bones[bone];
        if (parent != no_index) sorted[places[bone]].parent = places[parent];
    }
    bones = std::move(sorted);
    for (Placement& placement : placements) {
        if (placement.bone != no_index) placement.bone = places[placement.bone];
    }
    return places;
}

std::vector<detail::Bone> Rig::model_bones() const {
    std::vector<detail::Bone> out;
    out.reserve(bones.size());
    for (const RigBone& bone : bones) out.push_back({bone.parent, narrow(bone.rest())});
    return out;
}

std::vector<detail::JointPlacement> Rig::model_placements() const {
    std::vector<detail::JointPlacement> out;
    out.reserve(placements.size());
    for (const Placement& placement : placements) out.push_back({placement.bone, narrow(placement.offset)});
    for (const RigBone& bone : bones) {
        if (bone.node == no_index) continue;
        detail::JointPlacement& placement = out[bone.node];
        placement.movable = true;
        placement.before = narrow(bone.before);
        placement.after = narrow(bone.after);
        placement.scale_factor = narrow(bone.scale_factor);
    }
    return out;
}

Rig make_rig(const Job& job, std::span<const Skin> skins, std::span<const NodeLevers> levers, Noise noise) {
    return RigMaker(job, skins, levers, noise).make();
}

}  // namespace bunshin::bake
