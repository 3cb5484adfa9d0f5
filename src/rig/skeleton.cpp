#include "rig/skeleton.h"

namespace bunshin::detail {

std::vector<bool> find_drawn(const Skeleton& skeleton) {
    std::vector<bool> drawn(skeleton.bones.size());
    for (const PaletteEntry& entry : skeleton.palette) {
        for (std::uint32_t bone = entry.bone; bone != no_index && !drawn[bone]; bone = skeleton.bones[bone].parent) {
            drawn[bone] = true;
        }
    }
    return drawn;
}

std::vector<Mat3x4> rest_matrices(const Skeleton& skeleton) {
    std::vector<Mat3x4> matrices;
    matrices.reserve(skeleton.bones.size());
    for (const Bone& bone : skeleton.bones) {
        matrices.push_back(bone.parent == no_index ? to_matrix(bone.rest)
                                                   : matrices[bone.parent] * to_matrix(bone.rest));
    }
    return matrices;
}

}  // namespace bunshin::detail
