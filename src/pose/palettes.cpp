#include "pose/palettes.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#include "pose/chain.h"
#include "pose/kernel_job.h"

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

void pose_plainly(const PaletteJob& job, PoseScratch& scratch) {
    const Binding& binding = *job.binding;
    for (std::size_t clone = 0; clone < job.recipes.size(); ++clone) {
        Chains(binding, job.recipes[clone]).all(scratch.matrices);
        Mat3x4* out = job.palettes[clone];
        for (const PaletteEntry& entry : binding.rig->palette)
            *out++ = scratch.matrices[entry.bone] * entry.inverse_bind;
        std::fill(out, job.palettes[clone] + binding.rig->palette_stride(), Mat3x4{});
    }
}

// These two must be inlined: GCC drops the call to a function that only prefetches.
template <class T>
HWY_INLINE void prefetch_keys(const T* keys, std::size_t count) {
    for (std::size_t key = 0; key < count; key += cache_line / sizeof(T)) hwy::Prefetch(keys + key);
    if (count > 0) hwy::Prefetch(keys + count - 1);
}

/// Asks for the frames that the batch from `first` on will read.
HWY_INLINE void prefetch(const PaletteJob& job, std::size_t first) {
    const Binding& binding = *job.binding;
    const LaneCounts& drawn = binding.steps.back().sampled;
    const std::size_t frame_size = binding.set->frame_size();
    for (std::size_t clone = first; clone < std::min(first + pose_batch, job.recipes.size()); ++clone) {
        for (const Sample& sample : job.recipes[clone].base) {
            const Cursor cursor = locate(binding, sample, frame_size);
            prefetch_keys(cursor.constants, drawn.keyed_scalars);
            prefetch_keys(cursor.constants + binding.set->first_step(), drawn.keyed_scalars);
            for (const std::int16_t* keys : {cursor.frame, cursor.frame + frame_size}) {
                prefetch_keys(keys, round_up(drawn.keyed_rotations, block_lanes) * 4);
                prefetch_keys(keys + binding.set->first_scalar_key(), drawn.keyed_scalars);
            }
        }
    }
}

/// Makes the KernelJob for each batch of a PaletteJob.
class Batch {
public:
    Batch(const PaletteJob& job, PoseScratch& scratch)
        : job_(job), binding_(*job.binding), scratch_(scratch), frame_size_(binding_.set->frame_size()) {}

    KernelJob prepare(std::size_t first) {
        const std::size_t count = std::min(pose_batch, job_.recipes.size() - first);
        const Recipe* recipes = &job_.recipes[first];
        KernelJob kernel{.binding = &binding_,
                         .count = count,
                         .bases = bases_.data(),
                         .recipes = recipes_.data(),
                         .palettes = &job_.palettes[first],
                         .rows = scratch_.rows.data(),
                         .singly = count <= most_singles,
                         .rigid = binding_.rigid,
                         .streaming = job_.streaming};
        bool pairs_only = true;
        for (std::size_t clone = 0; clone < count; ++clone) {
            const Recipe& recipe = recipes[clone];
            recipes_[clone] = &recipe;
            bases_[clone] = locate_pair(recipe.base, pairs_[clone].data());
            if (bases_[clone].pair && recipe.layers.empty() && recipe.edits.empty()) [[likely]]
                continue;
            pairs_only &= bases_[clone].pair && recipe.layers.empty();
            kernel.edited |= !recipe.edits.empty();
            for (const BoneEdit& edit : recipe.edits) kernel.rigid &= !edit.sets_scale;
        }
        kernel.pairs_only = pairs_only;
        const std::size_t filled = kernel.singly ? count : pose_batch;
        if (filled > count) fill_up(kernel);
        if (!kernel.pairs_only) kernel.layers = locate_the_rest(filled);
        return kernel;
    }

private:
    /// Fills both cursors even for one sample, so that a batch of pairs needs no branch. Of more than two samples, the
    /// result says only that they are no pair.
    LocatedBlend locate_pair(std::span<const Sample> samples, Cursor* two) const {
        two[0] = locate(binding_, samples.front(), frame_size_);
        if (samples.size() == 1) {
            two[1] = {two[0].frame, two[0].constants, nullptr, two[0].shares, 0, 0};
        } else {
            two[1] = locate(binding_, samples[1], frame_size_);
        }
        return {two, static_cast<std::uint32_t>(samples.size()),
                samples.size() <= 2 && two[0].patched == nullptr && two[1].patched == nullptr};
    }

    LocatedBlend locate_all(std::span<const Sample> samples, Cursor*& next) const {
        LocatedBlend blend{next, static_cast<std::uint32_t>(samples.size()), samples.size() <= 2};
        for (const Sample& sample : samples) {
            *next = locate(binding_, sample, frame_size_);
            blend.pair &= next++->patched == nullptr;
        }
        return blend;
    }

    /// Repeats the last clone in the lanes that are left.
    void fill_up(KernelJob& kernel) {
        const std::size_t last = kernel.count - 1;
        std::copy_n(kernel.palettes, kernel.count, palettes_.begin());
        std::fill(palettes_.begin() + kernel.count, palettes_.end(), palettes_[last]);
        std::fill(recipes_.begin() + kernel.count, recipes_.end(), recipes_[last]);
        std::fill(bases_.begin() + kernel.count, bases_.end(), bases_[last]);
        kernel.palettes = palettes_.data();
    }

    void make_room(std::size_t clones) {
        std::size_t cursors = 0;
        std::size_t layers = 0;
        for (const Recipe* recipe : std::span(recipes_).first(clones)) {
            cursors += recipe->base.size();
            layers += recipe->layers.size();
            for (const PoseLayer& layer : recipe->layers) cursors += layer.samples.size() + 1;
        }
        grow(scratch_.cursors, cursors);
        grow(scratch_.layers, layers);
    }

    /// Locates the bases that are no pairs, and the layers.
    std::span<const LocatedLayer> locate_the_rest(std::size_t clones) {
        make_room(clones);
        Cursor* next = scratch_.cursors.data();
        LocatedLayer* located = scratch_.layers.data();
        std::size_t most_layers = 0;
        for (std::size_t clone = 0; clone < clones; ++clone) {
            if (!bases_[clone].pair) bases_[clone] = locate_all(recipes_[clone]->base, next);
            most_layers = std::max(most_layers, recipes_[clone]->layers.size());
        }
        for (std::size_t depth = 0; depth < most_layers; ++depth) {
            for (std::size_t clone = 0; clone < clones; ++clone) {
                if (depth >= recipes_[clone]->layers.size()) continue;
                const PoseLayer& layer = recipes_[clone]->layers[depth];
                const Mask* mask = layer.mask;
                *located++ = {locate_all(layer.samples, next),
                              mask != nullptr ? mask->rotation_lanes.data() : nullptr,
                              mask != nullptr ? mask->scalar_lanes.data() : nullptr,
                              layer.weight,
                              static_cast<std::uint8_t>(clone),
                              layer.additive};
                if (layer.additive) locate_all({&layer.reference, 1}, next);
            }
        }
        return {scratch_.layers.data(), located};
    }

    const PaletteJob& job_;
    const Binding& binding_;
    PoseScratch& scratch_;
    std::size_t frame_size_;
    std::array<std::array<Cursor, 2>, pose_batch> pairs_;
    std::array<LocatedBlend, pose_batch> bases_;
    std::array<const Recipe*, pose_batch> recipes_;
    std::array<Mat3x4*, pose_batch> palettes_;
};

}  // namespace

void PoseScratch::reserve(const Binding& binding) {
    grow(rows, kernel_rows(binding) * block_lanes);
    grow(cursors, usual_cursors);
    grow(layers, usual_cursors / 2);
    grow(matrices, binding.rig->bones.size());
}

void pose_palettes(const PaletteJob& job, PoseScratch& scratch) {
    scratch.reserve(*job.binding);
    const Kernel kernel = find_kernel(job.simd);
    if (kernel == nullptr) return pose_plainly(job, scratch);
    Batch batch(job, scratch);
    if (job.prefetching) prefetch(job, 0);
    for (std::size_t first = 0; first < job.recipes.size(); first += pose_batch) {
        if (job.prefetching) prefetch(job, first + pose_batch);
        kernel(batch.prepare(first));
    }
}

}  // namespace bunshin::detail
