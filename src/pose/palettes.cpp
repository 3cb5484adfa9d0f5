#include "pose/palettes.h"

#include "pose/query.h"

namespace bunshin::detail {

void PoseScratch::reserve(const Animation& animation) {
    if (matrices.size() < animation.skeleton.bones.size()) matrices.resize(animation.skeleton.bones.size());
}

void pose_palettes(const PaletteJob& job, PoseScratch& scratch) {
    const Animation& animation = *job.animation;
    scratch.reserve(animation);
    for (std::size_t clone = 0; clone < job.recipes.size(); ++clone) {
        bone_matrices(animation, job.recipes[clone], scratch.matrices);
        Mat3x4* out = job.palettes[clone];
        for (const PaletteEntry& entry : animation.skeleton.palette)
            *out++ = scratch.matrices[entry.bone] * entry.inverse_bind;
    }
}

void finish_streaming() {}

}  // namespace bunshin::detail
