#include "pose/palettes.h"

#include <algorithm>
#include <array>

#include "base/prefetch.h"
#include "pose/chain.h"
#include "pose/query.h"
#include "pose/solve.h"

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
    const Rig& rig = *job.binding->rig;
    EditList edits;
    for (std::size_t clone = 0; clone < job.recipes.size(); ++clone) {
        Recipe recipe = job.recipes[clone];
        const Goals* goals = recipe.goals;
        if (goals != nullptr) solve(*job.binding, recipe, edits);
        Chains chains(*job.binding, recipe);
        const bool swings = goals != nullptr && goals->springs != nullptr;
        if (swings) {
            for (std::uint32_t bone = 0; bone < rig.bones.size(); ++bone)
                scratch.locals[bone] = bone_local(*job.binding, recipe, bone);
            swing_plainly(*job.binding, *goals->springs,
                          goals->matrix != nullptr ? *goals->matrix : to_matrix(*goals->transform),
                          scratch.locals.data(), scratch.matrices.data(), scratch.work.data());
        }
        Mat3x4* sockets = job.outputs.empty() ? nullptr : job.outputs[clone].sockets;
        for (std::size_t i = 0; sockets != nullptr && i < job.sockets.size(); ++i) {
            const auto& [bone, offset] = job.sockets[i];
            sockets[i] = (swings && bone != no_index ? scratch.matrices[bone] : chains.bone(bone)) * offset;
        }
        if (job.palettes.empty()) continue;
        if (!swings) chains.all(scratch.matrices);
        Mat3x4* out = job.palettes[clone];
        for (const ComposeStep& step : rig.plans[job.level].steps) {
            for (std::uint32_t index = step.first_entry; index < step.first_entry + step.entry_count; ++index) {
                const PaletteEntry& entry = rig.palette[step.repeats != no_index ? step.repeats : index];
                out[index] = scratch.matrices[entry.bone] * entry.inverse_bind;
            }
        }
        std::fill(out + rig.palette.size(), out + rig.palette_stride(), Mat3x4{});
    }
}

/// For the clones from `first` on, whose kernel does not measure them.
void measure_bounds(const PaletteJob& job, std::size_t first) {
    for (std::size_t clone = first; !job.boxes.empty() && clone < job.outputs.size(); ++clone) {
        const PoseOutput& output = job.outputs[clone];
        if (output.bounds != nullptr) *output.bounds = bounds_of(job.boxes, job.palettes[clone], output.margin);
    }
}

/// Makes the KernelJob for each batch of a PaletteJob.
class Batch {
public:
    Batch(const PaletteJob& job, PoseScratch& scratch)
        : job_(job),
          set_(*job.binding->set),
          clips_(set_.clips.data()),
          scratch_(scratch),
          frame_size_(set_.frame_size()) {}

    KernelJob prepare(std::size_t first) {
        const std::size_t count = std::min(pose_batch, job_.recipes.size() - first);
        const std::span<const Recipe> recipes = job_.recipes.subspan(first, count);
        KernelJob kernel{.binding = job_.binding,
                         .level = job_.level,
                         .count = count,
                         .stacks = stacks_.data(),
                         .bases = bases_.data(),
                         .recipes = recipes_.data(),
                         .palettes = job_.palettes.empty() ? nullptr : &job_.palettes[first],
                         .outputs = job_.outputs.empty() ? nullptr : &job_.outputs[first],
                         .boxes = job_.boxes.empty() ? nullptr : job_.boxes.data(),
                         .work = scratch_.work.data(),
                         .rows = scratch_.rows.data(),
                         .singly = count <= most_singles,
                         .streaming = job_.streaming};
        std::size_t layers = 0, solved = 0, settling = 0;
        bool scales = false;
        for (std::size_t clone = 0; clone < count; ++clone) {
            const Recipe& recipe = recipes[clone];
            recipes_[clone] = &recipe;
            layers |= recipe.layers.size();
            solved |= recipe.edits.size() | reinterpret_cast<std::uintptr_t>(recipe.goals);
            scales |= recipe.scales;
            settling |= reinterpret_cast<std::uintptr_t>(recipe.inertia);
        }
        for (std::size_t clone = 0; !job_.sockets.empty() && clone < count && kernel.sockets.empty(); ++clone) {
            if (kernel.outputs[clone].sockets != nullptr) kernel.sockets = job_.sockets;
        }
        kernel.rigid = job_.binding->rigid && !scales;
        kernel.solves = solved != 0 || !kernel.sockets.empty();
        if (kernel.solves) kernel.solving = scratch_.solve_memory(*job_.binding);
        begin_keys(kernel, 4 * pose_batch);
        kernel.blending = layers == 0   ? stack_up<false>(recipes)
                          : layers == 1 ? stack_up<true>(recipes)
                                        : Blending::any;
        const std::size_t filled = kernel.singly ? count : pose_batch;
        if (filled > count) fill_up(kernel);
        if (kernel.blending == Blending::any) kernel.layers = locate_any(kernel, filled);
        if (settling != 0) kernel.inertias = locate_inertias(filled);
        if (job_.prefetching) prefetch_keys(kernel);
        return kernel;
    }

private:
    /// Only the solve stage reads bones that the level does not draw.
    void begin_keys(const KernelJob& kernel, std::size_t cursors) const {
        const LaneCounts all{no_index, no_index, no_index, no_index};
        if (set_.working)
            scratch_.spare_keys.begin(set_, cursors,
                                      kernel.solves ? all : job_.binding->steps[job_.level].back().sampled, job_.simd);
    }

    /// Gives the same keys with no weight, field by field for the reason that `locate` gives.
    BUNSHIN_INLINE static void repeat(const Cursor& from, Cursor& to) {
        to.frame = from.frame;
        to.constants = from.constants;
        to.shares = from.shares;
        to.weight = 0;
    }

    /// Fills both cursors even for one sample, so that the kernels need no branch. False unless the samples are a pair.
    BUNSHIN_INLINE bool locate_pair(const PackedClip* clips, std::size_t frame_size, std::span<const Sample> samples,
                                    Cursor* two) const {
        const PackedClip& first = clips[samples[0].clip];
        if (first.patched) return false;
        if (!locate(first, samples[0], frame_size, two[0])) scratch_.spare_keys.supply(set_, two[0]);
        if (samples.size() == 1) return repeat(two[0], two[1]), true;
        const PackedClip& second = clips[samples[1].clip];
        if (second.patched || samples.size() > 2) return false;
        if (!locate(second, samples[1], frame_size, two[1])) scratch_.spare_keys.supply(set_, two[1]);
        return true;
    }

    /// No recipe has more than one layer.
    template <bool Layered>
    BUNSHIN_NOINLINE Blending stack_up(std::span<const Recipe> recipes) {
        const float* const ones = scratch_.ones.data();
        const PackedClip* const clips = clips_;
        const std::size_t frame_size = frame_size_;
        std::size_t above = 1;
        const Mask* const first_mask = Layered && !recipes[0].layers.empty() ? recipes[0].layers[0].mask : nullptr;
        bool replaces = first_mask == nullptr || first_mask->sharp;
        LocatedStack* stack = stacks_.data();
        for (const Recipe& recipe : recipes) {
            if (!locate_pair(clips, frame_size, recipe.base, stack->base)) return Blending::any;
            if (Layered && recipe.layers.empty()) {
                for (Cursor& cursor : stack->above) repeat(stack->base[0], cursor);
                stack->above[0].weight = 1;
                stack->rotation_mask = stack->scalar_mask = ones;
                stack->weight = 0;
                replaces = false;
            } else if (Layered) {
                const PoseLayer& layer = recipe.layers[0];
                if (layer.additive || !locate_pair(clips, frame_size, layer.samples, stack->above))
                    return Blending::any;
                const Mask* mask = layer.mask;
                stack->rotation_mask = mask != nullptr ? mask->rotation_lanes.data() : ones;
                stack->scalar_mask = mask != nullptr ? mask->scalar_lanes.data() : ones;
                stack->weight = layer.weight;
                above |= layer.samples.size();
                replaces &= layer.weight == 1 && mask == first_mask;
            }
            ++stack;
        }
        if (!Layered) return Blending::pairs;
        return above != 1 ? Blending::two_above : replaces ? Blending::masked : Blending::one_above;
    }

    /// The kernel would otherwise wait for these a few at a time.
    BUNSHIN_INLINE void prefetch_keys(const KernelJob& kernel) const {
        const LaneCounts& drawn = job_.binding->steps[job_.level].back().sampled;
        const std::size_t rotations = round_up(drawn.keyed_rotations, block_lanes) * 4,
                          scalars = set_.first_scalar_key();
        const auto ask_for = [&](const Cursor& cursor) BUNSHIN_INLINE_LAMBDA {
            for (const std::int16_t* keys : {cursor.frame, cursor.frame + frame_size_}) {
                prefetch(keys, rotations);
                prefetch(keys + scalars, drawn.keyed_scalars);
            }
        };
        for (const Cursor* cursor = scratch_.cursors.data();
             kernel.blending == Blending::any && cursor != end_of_cursors_; ++cursor)
            ask_for(*cursor);
        for (std::size_t clone = 0; kernel.blending != Blending::any && clone < kernel.count; ++clone) {
            ask_for(stacks_[clone].base[0]);
            ask_for(stacks_[clone].base[1]);
            if (kernel.blending != Blending::pairs) ask_for(stacks_[clone].above[0]);
            if (kernel.blending == Blending::two_above) ask_for(stacks_[clone].above[1]);
        }
    }

    LocatedBlend locate_all(std::span<const Sample> samples, Cursor*& next) const {
        LocatedBlend blend{next, static_cast<std::uint32_t>(samples.size()), samples.size() <= 2};
        for (const Sample& sample : samples) {
            if (!locate(clips_[sample.clip], sample, frame_size_, *next)) scratch_.spare_keys.supply(set_, *next);
            blend.pair &= next++->patched == nullptr;
        }
        return blend;
    }

    BUNSHIN_NOINLINE std::span<const LocatedInertia> locate_inertias(std::size_t clones) {
        std::size_t count = 0;
        for (std::size_t clone = 0; clone < clones; ++clone) {
            if (const Inertia* inertia = recipes_[clone]->inertia) inertias_[count++] = {*inertia, clone};
        }
        return std::span(inertias_).first(count);
    }

    /// Repeats the last clone in the lanes that are left.
    void fill_up(KernelJob& kernel) {
        const std::size_t last = kernel.count - 1;
        const auto fill = [&](auto& whole, const auto* given) {
            for (std::size_t lane = 0; given != nullptr && lane < pose_batch; ++lane)
                whole[lane] = given[std::min(lane, last)];
            return given != nullptr ? whole.data() : nullptr;
        };
        kernel.palettes = fill(palettes_, kernel.palettes);
        kernel.outputs = fill(outputs_, kernel.outputs);
        fill(recipes_, kernel.recipes);
        if (kernel.blending != Blending::any) std::fill(stacks_.begin() + kernel.count, stacks_.end(), stacks_[last]);
    }

    /// Gives the number of cursors.
    std::size_t make_room(std::size_t clones) {
        std::size_t cursors = 0;
        std::size_t layers = 0;
        for (const Recipe* recipe : std::span(recipes_).first(clones)) {
            cursors += recipe->base.size();
            layers += recipe->layers.size();
            for (const PoseLayer& layer : recipe->layers) cursors += layer.samples.size() + 1;
        }
        grow(scratch_.cursors, cursors);
        grow(scratch_.layers, layers);
        return cursors;
    }

    /// Fills `bases_`, and gives the layers.
    std::span<const LocatedLayer> locate_any(const KernelJob& kernel, std::size_t clones) {
        begin_keys(kernel, make_room(clones));
        Cursor* next = scratch_.cursors.data();
        LocatedLayer* located = scratch_.layers.data();
        std::size_t most_layers = 0;
        for (std::size_t clone = 0; clone < clones; ++clone) {
            bases_[clone] = locate_all(recipes_[clone]->base, next);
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
        end_of_cursors_ = next;
        return {scratch_.layers.data(), located};
    }

    const PaletteJob& job_;
    const PackedSet& set_;
    const PackedClip* clips_;
    PoseScratch& scratch_;
    std::size_t frame_size_;
    const Cursor* end_of_cursors_ = nullptr;
    std::array<LocatedStack, pose_batch> stacks_;
    std::array<LocatedBlend, pose_batch> bases_;
    std::array<LocatedInertia, pose_batch> inertias_;
    std::array<const Recipe*, pose_batch> recipes_;
    std::array<Mat3x4*, pose_batch> palettes_;
    std::array<PoseOutput, pose_batch> outputs_;
};

}  // namespace

void PoseScratch::reserve(const Binding& binding, std::size_t work_rows) {
    grow(work, work_rows * block_lanes);
    if (work_rows != 0) grow(locals, binding.rig->bones.size());
    grow(rows, kernel_rows(binding) * block_lanes);
    const std::size_t mask_lanes = std::max(rotation_rows(binding) / 4, scalar_rows(binding));
    if (ones.size() < mask_lanes) ones.resize(mask_lanes, 1);
    grow(cursors, usual_cursors);
    grow(layers, usual_cursors / 2);
    spare_keys.reserve(*binding.set, usual_cursors / 2);
    grow(matrices, binding.rig->bones.size());
}

void PoseScratch::reserve_most(const Binding& binding, std::size_t samples_a_clone, std::size_t layers_a_clone) {
    const std::size_t bones = binding.rig->bones.size();
    if (nodes.capacity() >= std::max<std::size_t>(bones, 1)) return;
    cursors.reserve(pose_batch * (samples_a_clone + layers_a_clone));
    layers.reserve(pose_batch * layers_a_clone);
    node_of.reserve(bones);
    stack.reserve(bones);
    solve_rows.reserve(bones * node_rows * block_lanes);
    nodes.reserve(std::max<std::size_t>(bones, 1));
}

SolveMemory PoseScratch::solve_memory(const Binding& binding) {
    if (const std::size_t bones = binding.rig->bones.size(); nodes.size() < bones) {
        node_of.resize(bones, no_index);
        stack.resize(bones);
        solve_rows.resize(bones * node_rows * block_lanes);
        nodes.resize(bones);
    }
    return {node_of.data(), nodes.data(), stack.data(), solve_rows.data()};
}

void pose_palettes(const PaletteJob& job, PoseScratch& scratch) {
    scratch.reserve(*job.binding, job.work_rows);
    const Kernel kernel = find_kernel(job.simd);
    if (kernel == nullptr) {
        pose_plainly(job, scratch);
        return measure_bounds(job, 0);
    }
    Batch batch(job, scratch);
    for (std::size_t first = 0; first < job.recipes.size(); first += pose_batch) {
        const KernelJob prepared = batch.prepare(first);
        // Every width gives the same bits, and half a batch would leave half of the widest lanes idle.
        const bool narrower = job.simd == Simd::avx512 && !prepared.singly && prepared.count <= pose_batch / 2;
        (narrower ? find_kernel(Simd::avx2) : kernel)(prepared);
        if (prepared.singly) measure_bounds(job, first);
    }
}

}  // namespace bunshin::detail
