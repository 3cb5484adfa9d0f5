#include "pose/palettes.h"

#include <algorithm>
#include <array>

#include "pose/kernel_job.h"
#include "pose/query.h"

namespace bunshin::detail {
namespace {

/// Up to this many clones take less time one by one than a batch does. The two kernels round differently, so the choice
/// must not depend on the instruction set.
constexpr std::size_t most_singles = 5;

/// Enough for any ordinary batch, so that a clone which starts a fade or a layer causes no allocation.
constexpr std::size_t usual_cursors = pose_batch * 16;

template <class Vector>
void grow(Vector& vector, std::size_t size) {
    if (vector.size() < size) vector.resize(size);
}

std::size_t cursors_for(const Recipe& recipe) {
    std::size_t count = recipe.base.size();
    for (const PoseLayer& layer : recipe.layers) count += layer.samples.size() + 1;
    return count;
}

void pose_plainly(const PaletteJob& job, PoseScratch& scratch) {
    const Animation& animation = *job.animation;
    for (std::size_t clone = 0; clone < job.recipes.size(); ++clone) {
        bone_matrices(animation, job.recipes[clone], scratch.matrices);
        Mat3x4* out = job.palettes[clone];
        for (const PaletteEntry& entry : animation.skeleton.palette)
            *out++ = scratch.matrices[entry.bone] * entry.inverse_bind;
        std::fill(out, job.palettes[clone] + animation.palette_stride(), Mat3x4{});
    }
}

/// Makes the KernelJob for each batch of a PaletteJob.
class Batch {
public:
    Batch(const PaletteJob& job, PoseScratch& scratch)
        : job_(job), scratch_(scratch), frame_size_(job.animation->frame_size()) {}

    KernelJob prepare(std::size_t first) {
        const std::span<const Recipe> recipes =
            job_.recipes.subspan(first, std::min(pose_batch, job_.recipes.size() - first));
        KernelJob kernel{.animation = job_.animation,
                         .count = recipes.size(),
                         .clones = clones_.data(),
                         .palettes = &job_.palettes[first],
                         .rows = scratch_.rows.data(),
                         .singly = recipes.size() <= most_singles,
                         .rigid = job_.animation->rigid,
                         .streaming = job_.streaming};
        std::size_t more_cursors = 0;
        for (std::size_t clone = 0; clone < recipes.size(); ++clone) {
            const Recipe& recipe = recipes[clone];
            const bool pair = locate_pair(recipe, pairs_[clone]);
            clones_[clone] = {pairs_[clone].data(), &recipe, pair};
            if (!pair) more_cursors += cursors_for(recipe);
            for (const BoneEdit& edit : recipe.edits) {
                kernel.edited = true;
                kernel.rigid &= !edit.sets_scale;
            }
        }
        kernel.pairs_only = more_cursors == 0;
        if (!kernel.pairs_only) locate_others(recipes.size(), more_cursors);
        if (!kernel.singly && kernel.count < pose_batch) fill_up(kernel);
        return kernel;
    }

private:
    Cursor* locate_all(std::span<const Sample> samples, Cursor* out) const {
        for (const Sample& sample : samples) *out++ = locate(*job_.animation, sample, frame_size_);
        return out;
    }

    /// A single sample is a pair whose second has no weight.
    bool locate_pair(const Recipe& recipe, std::array<Cursor, 2>& pair) const {
        if (recipe.base.size() > 2 || !recipe.layers.empty()) return false;
        pair[0] = locate(*job_.animation, recipe.base.front(), frame_size_);
        pair[1] = locate(*job_.animation, recipe.base.back(), frame_size_);
        if (recipe.base.size() == 1) pair[1].weight = 0;
        return pair[0].patched == nullptr && pair[1].patched == nullptr;
    }

    void locate_others(std::size_t count, std::size_t cursors) {
        grow(scratch_.cursors, cursors);
        Cursor* next = scratch_.cursors.data();
        for (Located& clone : std::span(clones_).first(count)) {
            if (clone.pair) continue;
            clone.cursors = next;
            next = locate_all(clone.recipe->base, next);
            for (const PoseLayer& layer : clone.recipe->layers) {
                next = locate_all(layer.samples, next);
                if (layer.additive) next = locate_all({&layer.reference, 1}, next);
            }
        }
    }

    void fill_up(KernelJob& kernel) {
        for (std::size_t clone = 0; clone < pose_batch; ++clone) {
            const std::size_t source = std::min(clone, kernel.count - 1);
            clones_[clone] = clones_[source];
            palettes_[clone] = kernel.palettes[source];
        }
        kernel.palettes = palettes_.data();
    }

    const PaletteJob& job_;
    PoseScratch& scratch_;
    std::size_t frame_size_;
    std::array<std::array<Cursor, 2>, pose_batch> pairs_;
    std::array<Located, pose_batch> clones_;
    std::array<Mat3x4*, pose_batch> palettes_;
};

}  // namespace

void PoseScratch::reserve(const Animation& animation) {
    grow(rows, kernel_rows(animation) * block_lanes);
    grow(cursors, usual_cursors);
    grow(matrices, animation.skeleton.bones.size());
}

void pose_palettes(const PaletteJob& job, PoseScratch& scratch) {
    scratch.reserve(*job.animation);
    const Kernel kernel = find_kernel(job.simd);
    if (kernel == nullptr) return pose_plainly(job, scratch);
    Batch batch(job, scratch);
    for (std::size_t first = 0; first < job.recipes.size(); first += pose_batch) kernel(batch.prepare(first));
}

}  // namespace bunshin::detail
