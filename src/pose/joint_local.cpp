#include "pose/joint_local.h"

#include "pose/query.h"

namespace bunshin::detail {

Transform sample_joint(const ModelData& model, std::uint32_t clip, float time, std::uint32_t joint) {
    const JointPlacement& placement = model.placements[joint];
    const Transform local = sample_bone(model.binding, clip, time, placement.bone);
    const std::vector<Bone>& bones = model.binding.rig->bones;
    Mat3x4 at_rest, moved;
    bool moves = false;
    for (std::uint32_t bone = bones[placement.bone].parent; bone != no_index && model.bone_joints[bone] == no_index;
         bone = bones[bone].parent) {
        moves = moves || model.binding.set->lanes[bone] != BoneLanes{};
        at_rest = to_matrix(bones[bone].rest) * at_rest;
        moved = to_matrix(sample_bone(model.binding, clip, time, bone)) * moved;
    }
    return to_joint_local(placement, moves ? to_transform(inverse(at_rest) * moved * to_matrix(local)) : local);
}

}  // namespace bunshin::detail
