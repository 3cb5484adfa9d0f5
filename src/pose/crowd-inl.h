// The crowd kernel. It samples each clone with bones in the lanes, where keys are contiguous, transposes, and walks the
// hierarchy with clones in the lanes, where nothing waits for a parent. Bones are sampled only when the walk is about
// to need them and palettes leave as they are made, so arithmetic overlaps the writes and the working set stays in L1.

#if defined(BUNSHIN_POSE_CROWD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_CROWD_INL_H
#undef BUNSHIN_POSE_CROWD_INL_H
#else
#define BUNSHIN_POSE_CROWD_INL_H
#endif

#include "pose/kernel_job.h"
#include "pose/sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// The local transforms of `lanes` clones: a row of floats for each component of each sampled channel.
class LocalRows {
public:
    HWY_INLINE LocalRows(const KernelJob& job, std::size_t first_clone)
        : animation_(*job.animation),
          bases_(job.bases + first_clone),
          layers_(layers_of(job, first_clone, lanes)),
          pairs_only_(job.pairs_only),
          rotations_(job.rows),
          scalars_(rotations_ + rotation_rows(animation_) * lanes) {}

    HWY_INLINE bool has(const LaneCounts& needed) const {
        return (static_cast<int>(needed.keyed_rotations > done_.keyed_rotations) |
                static_cast<int>(needed.held_rotations > done_.held_rotations) |
                static_cast<int>(needed.keyed_scalars > done_.keyed_scalars) |
                static_cast<int>(needed.held_scalars > done_.held_scalars)) == 0;
    }

    HWY_NOINLINE void sample(const LaneCounts& needed) {
        sample<RotationSampler<true>>(rotations_, done_.keyed_rotations, needed.keyed_rotations);
        sample<RotationSampler<false>>(rotations_, done_.held_rotations, needed.held_rotations);
        sample<ScalarSampler<true>>(scalars_, done_.keyed_scalars, needed.keyed_scalars);
        sample<ScalarSampler<false>>(scalars_, done_.held_scalars, needed.held_scalars);
    }

    HWY_INLINE Quats rotation(const ComposeStep& step) const {
        return step.lanes.rotation != no_index ? load_quats(rotations_ + step.lanes.rotation * 4 * lanes)
                                               : all(rest(step).rotation);
    }

    HWY_INLINE Vectors translation(const ComposeStep& step) const {
        return vectors(step.lanes.translation, rest(step).position);
    }
    HWY_INLINE Vectors scale(const ComposeStep& step) const { return vectors(step.lanes.scale, rest(step).scale); }

private:
    HWY_INLINE const Transform& rest(const ComposeStep& step) const {
        return animation_.skeleton.bones[step.bone].rest;
    }

    HWY_INLINE Vectors vectors(std::uint32_t lane, const Vec3& rest) const {
        return lane != no_index ? load_vectors(scalars_ + lane * lanes) : all(rest);
    }

    template <class Sampler>
    HWY_INLINE void sample(float* all_rows, std::uint32_t& done, std::uint32_t needed) const {
        for (; done < needed; done += lanes) {
            const Sampler sampler(animation_, done / lanes);
            float* rows = all_rows + sampler.first_lane() * Sampler::components * lanes;
            if (pairs_only_) {
                sample_pairs(sampler, rows);
            } else {
                sample_any(sampler, rows);
            }
            finish_transposing(rows, 4 * Sampler::components);
        }
    }

    template <class Sampler>
    HWY_INLINE void sample_pairs(const Sampler& sampler, float* rows) const {
        for (const LocatedBlend* four = bases_; four != bases_ + lanes;
             four += 4, rows += 4 * Sampler::components * lanes) {
            store_transposed(sampler.pair(four[0].cursors), sampler.pair(four[1].cursors),
                             sampler.pair(four[2].cursors), sampler.pair(four[3].cursors), rows,
                             Sampler::components * lanes);
        }
    }

    /// A pass for each stage, not for each clone: the processor overlaps short, independent rounds.
    template <class Sampler>
    HWY_NOINLINE void sample_any(const Sampler sampler, float* rows) const {
        constexpr std::size_t stride = Sampler::components * lanes;
        for (std::size_t clone = 0; clone < lanes; ++clone) store(sampler.base(bases_[clone]), rows + clone * stride);
        for (const LocatedLayer& layer : layers_) sampler.lay_over(layer, rows + layer.clone % lanes * stride);
        for (float* four = rows; four != rows + lanes * stride; four += 4 * stride) {
            for (float* row = four; row != four + stride; row += lanes) {
                const Quats clones = load_quats(row, stride);
                store_transposed(clones.x, clones.y, clones.z, clones.w, row, stride);
            }
        }
    }

    /// Each group of four clones has left `count` rows whose quads belong to different bones.
    static HWY_INLINE void finish_transposing(float* rows, std::size_t count) {
        for (std::size_t row = 0; quads > 1 && row < count; ++row) {
            Floats parts[quads];
            load_across_quads(rows + row * lanes, count * lanes, parts);
            BUNSHIN_UNROLL
            for (std::size_t quad = 0; quad < quads; ++quad) store(parts[quad], rows + (quad * count + row) * lanes);
        }
    }

    const Animation& animation_;
    const LocatedBlend* bases_;
    std::span<const LocatedLayer> layers_;
    bool pairs_only_;
    float* rotations_;
    float* scalars_;
    LaneCounts done_;
};

/// Puts the clones' BoneEdits in place of sampled values.
class Editor {
public:
    HWY_INLINE Editor(const KernelJob& job, std::size_t first_clone) {
        for (std::size_t clone = 0; job.edited && clone < lanes; ++clone) {
            edits_[clone] = job.recipes[first_clone + clone]->edits;
            if (!edits_[clone].empty()) next_bone_ = std::min(next_bone_, edits_[clone][0].bone);
        }
    }

    HWY_INLINE bool concerns(const ComposeStep& step) const { return step.bone >= next_bone_; }

    HWY_NOINLINE void edit(const LocalRows& locals, const ComposeStep& step) {
        store(locals.translation(step), rows_);
        store(locals.rotation(step), rows_ + 3 * lanes);
        store(locals.scale(step), rows_ + 7 * lanes);
        next_bone_ = no_index;
        for (std::size_t clone = 0; clone < lanes; ++clone) {
            std::span<const BoneEdit>& edits = edits_[clone];
            for (; !edits.empty() && edits[0].bone <= step.bone; edits = edits.subspan(1)) {
                if (edits[0].bone == step.bone) put(edits[0], rows_ + clone);
            }
            if (!edits.empty()) next_bone_ = std::min(next_bone_, edits[0].bone);
        }
    }

    HWY_INLINE Vectors translation() const { return load_vectors(rows_); }
    HWY_INLINE Quats rotation() const { return load_quats(rows_ + 3 * lanes); }
    HWY_INLINE Vectors scale() const { return load_vectors(rows_ + 7 * lanes); }

private:
    static void put(const BoneEdit& edit, float* lane) {
        const auto [t, r, s] = edit.local;
        const float values[] = {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z};
        for (std::size_t row = 0; row < 10; ++row) {
            if (row < 3 ? edit.sets_translation : row < 7 ? edit.sets_rotation : edit.sets_scale)
                lane[row * lanes] = values[row];
        }
    }

    HWY_ALIGN float rows_[10 * lanes];
    std::span<const BoneEdit> edits_[lanes];
    std::uint32_t next_bone_ = no_index;
};

/// Turns matrices with clones in the lanes into each clone's own palette, four entries (three cache lines) at a time.
template <bool Streaming>
class PaletteWriter {
public:
    HWY_INLINE explicit PaletteWriter(Mat3x4* const* palettes) : palettes_(palettes) {}

    HWY_INLINE void write(std::uint32_t entry, const Affines& m) {
        float* rows = staged_ + entry % 4 * 3 * lanes;
        store_transposed(m.axes.x.x, m.axes.y.x, m.axes.z.x, m.origin.x, rows, 12 * lanes);
        store_transposed(m.axes.x.y, m.axes.y.y, m.axes.z.y, m.origin.y, rows + lanes, 12 * lanes);
        store_transposed(m.axes.x.z, m.axes.y.z, m.axes.z.z, m.origin.z, rows + 2 * lanes, 12 * lanes);
        if (entry % 4 == 3) flush(entry - 3);
    }

    HWY_NOINLINE void pad(std::uint32_t size) {
        for (std::uint32_t entry = size; entry % 4 != 0; ++entry) write(entry, all(Mat3x4{}));
    }

private:
    HWY_INLINE void flush(std::uint32_t first_entry) {
        constexpr std::size_t vectors = 48 / lanes;
        for (std::size_t within = 0; within < 4; ++within) {
            Floats parts[vectors][quads];
            BUNSHIN_UNROLL
            for (std::size_t i = 0; i < vectors; ++i)
                load_across_quads(staged_ + (within * 12 + i * quads) * lanes, lanes, parts[i]);
            BUNSHIN_UNROLL
            for (std::size_t quad = 0; quad < quads; ++quad) {
                auto* to = reinterpret_cast<float*>(palettes_[quad * 4 + within] + first_entry);
                BUNSHIN_UNROLL
                for (std::size_t i = 0; i < vectors; ++i) {
                    if constexpr (Streaming) {
                        hn::Stream(parts[i][quad], FloatTag{}, to + i * lanes);
                    } else {
                        store(parts[i][quad], to + i * lanes);
                    }
                }
            }
        }
    }

    HWY_ALIGN float staged_[48 * lanes];
    Mat3x4* const* palettes_;
};

/// A bone's transform, with the slow part of making it a matrix already done.
struct Turned {
    Vectors translation;
    Quats rotation;
    Floats factor;
    Vectors scale;
};

template <bool Rigid, class Locals, class... Step>
HWY_INLINE Turned turn(const Quats& parent, const Locals& locals, const Step&... step) {
    const Quats rotation = Rigid ? multiply(parent, locals.rotation(step...)) : locals.rotation(step...);
    return {locals.translation(step...), rotation, axes_factor(rotation), Rigid ? Vectors{} : locals.scale(step...)};
}

/// Walks the hierarchy for `lanes` clones. Where nothing scales (`Rigid`), rotations compose as quaternions and an
/// inverse bind only translates. A bone's arithmetic is one long chain, so `begin` runs a step ahead of `finish` to
/// overlap two.
template <bool Rigid, bool Streaming>
class Composer {
public:
    HWY_INLINE Composer(const KernelJob& job, LocalRows& locals, Editor& editor, PaletteWriter<Streaming>& writer)
        : palette_(job.animation->skeleton.palette.data()),
          slots_(job.rows + (rotation_rows(*job.animation) + scalar_rows(*job.animation)) * lanes),
          locals_(locals),
          editor_(editor),
          writer_(writer) {}

    /// Under `Rigid`, the rotation comes out in model space; `previous` is that of the step before.
    HWY_INLINE Turned begin(const ComposeStep& step, Quats previous) const {
        if (HWY_UNLIKELY(!locals_.has(step.sampled))) locals_.sample(step.sampled);
        if (Rigid && step.load_slot != no_index) {
            previous = load_quats(slot(step.load_slot));
        } else if (Rigid && step.parent_step == no_index) {
            previous = all(Quat{});
        }
        const bool edited = editor_.concerns(step);
        if (HWY_UNLIKELY(edited)) editor_.edit(locals_, step);
        const Turned bone =
            HWY_UNLIKELY(edited) ? turn<Rigid>(previous, editor_) : turn<Rigid>(previous, locals_, step);
        if (Rigid && step.save_slot != no_index) store(bone.rotation, slot(step.save_slot));
        return bone;
    }

    /// Turns `matrix` from the previous step's into this one's, and writes its palette entries.
    HWY_INLINE void finish(const ComposeStep& step, const Turned& bone, Affines& matrix) const {
        if (step.load_slot != no_index) {
            matrix = load_affines(slot(step.load_slot) + 4 * lanes);
        } else if (step.parent_step == no_index) {
            matrix = all(Mat3x4{});
        }
        matrix.origin = transform_point(matrix, bone.translation);
        const Axes axes = to_axes(bone.rotation, bone.factor);
        matrix.axes = Rigid ? axes
                            : Axes{transform_vector(matrix.axes, scaled(axes.x, bone.scale.x)),
                                   transform_vector(matrix.axes, scaled(axes.y, bone.scale.y)),
                                   transform_vector(matrix.axes, scaled(axes.z, bone.scale.z))};
        if (step.save_slot != no_index) store(matrix, slot(step.save_slot) + 4 * lanes);

        const std::uint32_t end = step.first_entry + step.entry_count;
        for (std::uint32_t entry = step.first_entry; entry != end; ++entry) {
            const Mat3x4& bind = palette_[entry].inverse_bind;
            writer_.write(entry, Rigid ? Affines{matrix.axes, transform_point(matrix, column(bind, 3))}
                                       : multiply(matrix, all(bind)));
        }
    }

private:
    HWY_INLINE float* slot(std::size_t index) const { return slots_ + index * slot_rows * lanes; }

    const PaletteEntry* palette_;
    float* slots_;
    LocalRows& locals_;
    Editor& editor_;
    PaletteWriter<Streaming>& writer_;
};

template <bool Rigid, bool Streaming>
HWY_NOINLINE void pose_lanes(const KernelJob& job, std::size_t first_clone) {
    LocalRows locals(job, first_clone);
    Editor editor(job, first_clone);
    PaletteWriter<Streaming> writer(job.palettes + first_clone);
    const Composer<Rigid, Streaming> composer(job, locals, editor, writer);

    const std::span<const ComposeStep> steps = job.animation->steps;
    Affines matrix = all(Mat3x4{});
    Turned next = composer.begin(steps[0], all(Quat{}));
    for (const ComposeStep& step : steps) {
        const Turned bone = next;
        if (&step != &steps.back()) next = composer.begin((&step)[1], bone.rotation);
        composer.finish(step, bone, matrix);
    }
    writer.pad(static_cast<std::uint32_t>(job.animation->skeleton.palette.size()));
}

HWY_INLINE void pose_crowd(const KernelJob& job) {
    for (std::size_t first = 0; first < job.count; first += lanes) {
        if (job.rigid) {
            job.streaming ? pose_lanes<true, true>(job, first) : pose_lanes<true, false>(job, first);
        } else {
            job.streaming ? pose_lanes<false, true>(job, first) : pose_lanes<false, false>(job, first);
        }
    }
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
