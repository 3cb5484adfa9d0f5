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

HWY_INLINE Vectors load_or(const float* rows, const Vec3& rest) {
    return rows != nullptr ? load_vectors(rows) : all(rest);
}

/// The local transforms of `lanes` clones: a row of floats for each component of each sampled channel.
class LocalRows {
public:
    HWY_INLINE LocalRows(const KernelJob& job, std::size_t first_clone)
        : binding_(*job.binding),
          bones_(binding_.rig->bones.data()),
          bases_(job.bases + first_clone),
          layers_(job.layers),
          first_clone_(first_clone),
          pairs_only_(job.pairs_only),
          rotations_(job.rows),
          scalars_(rotations_ + rotation_rows(binding_) * lanes) {}

    HWY_NOINLINE void sample(const LaneCounts& needed) {
        sample<RotationSampler<true>>(rotations_, done_.keyed_rotations, needed.keyed_rotations);
        sample<RotationSampler<false>>(rotations_, done_.held_rotations, needed.held_rotations);
        sample<ScalarSampler<true>>(scalars_, done_.keyed_scalars, needed.keyed_scalars);
        sample<ScalarSampler<false>>(scalars_, done_.held_scalars, needed.held_scalars);
    }

    HWY_INLINE const Transform& rest(const BoundStep& step) const { return bones_[step.bone].rest; }

    HWY_INLINE Quats rotation(const BoundStep& step) const {
        return step.lanes.rotation != no_index ? load_quats(rotations_ + std::size_t{step.lanes.rotation} * 4 * lanes)
                                               : all(rest(step).rotation);
    }

    HWY_INLINE const float* scalars(std::uint32_t lane) const {
        return lane != no_index ? scalars_ + lane * lanes : nullptr;
    }

private:
    template <class Sampler>
    HWY_INLINE void sample(float* all_rows, std::uint32_t& done, std::uint32_t needed) const {
        for (; done < needed; done += lanes) {
            const Sampler sampler(binding_, done / lanes);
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
        for (const LocatedLayer& layer : layers_) {
            if (const std::size_t lane = layer.clone - first_clone_; lane < lanes)
                sampler.lay_over(layer, rows + lane * stride);
        }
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

    const Binding& binding_;
    const Bone* bones_;
    const LocatedBlend* bases_;
    std::span<const LocatedLayer> layers_;
    std::size_t first_clone_;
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

    HWY_INLINE bool concerns(const BoundStep& step) const { return step.bone >= next_bone_; }

    /// Gives rows of the translation, rotation and scale, which last until the second call from now.
    HWY_NOINLINE const float* edit(const LocalRows& locals, const BoundStep& step) {
        float* rows = rows_[++calls_ % 2];
        store(load_or(locals.scalars(step.lanes.translation), locals.rest(step).position), rows);
        store(locals.rotation(step), rows + 3 * lanes);
        store(load_or(locals.scalars(step.lanes.scale), locals.rest(step).scale), rows + 7 * lanes);
        next_bone_ = no_index;
        for (std::size_t clone = 0; clone < lanes; ++clone) {
            std::span<const BoneEdit>& edits = edits_[clone];
            for (; !edits.empty() && edits[0].bone <= step.bone; edits = edits.subspan(1)) {
                if (edits[0].bone == step.bone) put(edits[0], rows + clone);
            }
            if (!edits.empty()) next_bone_ = std::min(next_bone_, edits[0].bone);
        }
        return rows;
    }

private:
    static void put(const BoneEdit& edit, float* lane) {
        const auto [t, r, s] = edit.local;
        const float values[] = {t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z};
        for (std::size_t row = 0; row < 10; ++row) {
            if (row < 3 ? edit.sets_translation : row < 7 ? edit.sets_rotation : edit.sets_scale)
                lane[row * lanes] = values[row];
        }
    }

    HWY_ALIGN float rows_[2][10 * lanes];
    std::uint32_t calls_ = 0;
    std::span<const BoneEdit> edits_[lanes];
    std::uint32_t next_bone_ = no_index;
};

/// Turns matrices with clones in the lanes into each clone's own palette, four entries (three cache lines) at a time.
/// Each entry that comes in sends a quarter of the four before it on their way, so the writes are spread evenly.
template <bool Streaming>
class PaletteWriter {
public:
    HWY_INLINE explicit PaletteWriter(Mat3x4* const* palettes) : palettes_(palettes) {}

    HWY_INLINE void write(std::size_t entry, const Affines& m) {
        float* rows = staged_ + entry % 8 * 3 * lanes;
        store_transposed(m.axes.x.x, m.axes.y.x, m.axes.z.x, m.origin.x, rows, quarter_size);
        store_transposed(m.axes.x.y, m.axes.y.y, m.axes.z.y, m.origin.y, rows + lanes, quarter_size);
        store_transposed(m.axes.x.z, m.axes.y.z, m.axes.z.z, m.origin.z, rows + 2 * lanes, quarter_size);
        if (HWY_LIKELY(entry >= 4)) send_quarter(entry - 4);
    }

    HWY_NOINLINE void finish(std::size_t size) {
        for (; size % 4 != 0; ++size) write(size, all(Mat3x4{}));
        for (std::size_t turn = size - 4; turn < size; ++turn) send_quarter(turn);
    }

private:
    /// Every fourth clone's rows of the last eight entries.
    static constexpr std::size_t quarter_size = 8 * 3 * lanes;

    /// Sends the four entries that `turn` is among, of every fourth clone.
    HWY_INLINE void send_quarter(std::size_t turn) {
        constexpr std::size_t vectors = 48 / lanes;
        const std::size_t quarter = turn % 4;
        const float* rows = staged_ + quarter * quarter_size + (turn & 4) * 3 * lanes;
        Mat3x4* const* palettes = palettes_ + quarter;
        Floats parts[vectors][quads];
        BUNSHIN_UNROLL
        for (std::size_t i = 0; i < vectors; ++i) load_across_quads(rows + i * quads * lanes, lanes, parts[i]);
        BUNSHIN_UNROLL
        for (std::size_t quad = 0; quad < quads; ++quad) {
            auto* to = reinterpret_cast<float*>(palettes[quad * 4] + (turn - quarter));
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

    HWY_ALIGN float staged_[4 * quarter_size];
    Mat3x4* const* palettes_;
};

/// A bone's rotation, with the slow part of making it a matrix already done, and where to find the rest.
struct Turned {
    Quats rotation;
    Floats factor;
    const float* translation;  ///< Rows, or null for the rest value.
    const float* scale;
};

/// Walks the hierarchy for `lanes` clones. Where nothing scales (`Rigid`), rotations compose as quaternions and an
/// inverse bind only translates. A bone's arithmetic is one long chain, so `begin` runs a step ahead of `finish` to
/// overlap two.
template <bool Rigid, bool Streaming>
class Composer {
public:
    HWY_INLINE Composer(const KernelJob& job, LocalRows& locals, Editor& editor, PaletteWriter<Streaming>& writer)
        : palette_(job.binding->rig->palette.data()),
          slots_(job.rows + (rotation_rows(*job.binding) + scalar_rows(*job.binding)) * lanes),
          locals_(locals),
          editor_(editor),
          writer_(writer) {}

    /// Under `Rigid`, the rotation comes out in model space; `previous` is that of the step before.
    HWY_INLINE Turned begin(const BoundStep& step, Quats previous) const {
        if (HWY_UNLIKELY(step.samples)) locals_.sample(step.sampled);
        if (Rigid && step.load_slot != no_index) {
            previous = load_quats(slot(step.load_slot));
        } else if (Rigid && step.parent_step == no_index) {
            previous = all(Quat{});
        }
        Turned bone;
        if (HWY_UNLIKELY(editor_.concerns(step))) {
            bone.translation = editor_.edit(locals_, step);
            bone.rotation = load_quats(bone.translation + 3 * lanes);
            bone.scale = bone.translation + 7 * lanes;
        } else {
            bone.translation = locals_.scalars(step.lanes.translation);
            bone.rotation = locals_.rotation(step);
            bone.scale = locals_.scalars(step.lanes.scale);
        }
        if (Rigid) bone.rotation = multiply(previous, bone.rotation);
        bone.factor = axes_factor(bone.rotation);
        if (Rigid && step.save_slot != no_index) store(bone.rotation, slot(step.save_slot));
        return bone;
    }

    /// Turns `matrix` from the previous step's into this one's, and writes its palette entries.
    HWY_INLINE void finish(const BoundStep& step, const Turned& bone, Affines& matrix) const {
        if (step.load_slot != no_index) {
            matrix = load_affines(slot(step.load_slot) + 4 * lanes);
        } else if (step.parent_step == no_index) {
            matrix = all(Mat3x4{});
        }
        matrix.origin = transform_point(matrix, load_or(bone.translation, locals_.rest(step).position));
        const Axes axes = to_axes(bone.rotation, bone.factor);
        if constexpr (Rigid) {
            matrix.axes = axes;
        } else {
            const Vectors scale = load_or(bone.scale, locals_.rest(step).scale);
            matrix.axes = {transform_vector(matrix.axes, scaled(axes.x, scale.x)),
                           transform_vector(matrix.axes, scaled(axes.y, scale.y)),
                           transform_vector(matrix.axes, scaled(axes.z, scale.z))};
        }
        if (step.save_slot != no_index) store(matrix, slot(step.save_slot) + 4 * lanes);

        if (step.entry_count == 0) return;
        write(step.first_entry, matrix);
        if (HWY_UNLIKELY(step.entry_count > 1)) write_others(step, matrix);
    }

private:
    HWY_INLINE void write(std::size_t entry, const Affines& matrix) const {
        const Mat3x4& bind = palette_[entry].inverse_bind;
        writer_.write(entry, Rigid ? Affines{matrix.axes, transform_point(matrix, column(bind, 3))}
                                   : multiply(matrix, all(bind)));
    }

    HWY_INLINE void write_others(const BoundStep& step, const Affines& matrix) const {
        for (std::size_t other = 1; other < step.entry_count; ++other) write(step.first_entry + other, matrix);
    }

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

    const std::span<const BoundStep> steps = job.binding->steps;
    Affines matrix = all(Mat3x4{});
    Turned next = composer.begin(steps[0], all(Quat{}));
    for (const BoundStep& step : steps) {
        const Turned bone = next;
        if (&step != &steps.back()) next = composer.begin((&step)[1], bone.rotation);
        composer.finish(step, bone, matrix);
    }
    writer.finish(static_cast<std::uint32_t>(job.binding->rig->palette.size()));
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
