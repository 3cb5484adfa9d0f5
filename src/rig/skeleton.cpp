#include "rig/skeleton.h"

#include <algorithm>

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

std::uint32_t first_entry_of(const Skeleton& skeleton, std::uint32_t bone) {
    const auto entry = std::ranges::lower_bound(skeleton.palette, bone, {}, &PaletteEntry::bone);
    const bool found = entry != skeleton.palette.end() && entry->bone == bone;
    return found ? static_cast<std::uint32_t>(entry - skeleton.palette.begin()) : no_index;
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
