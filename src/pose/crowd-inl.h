// The crowd kernel: it samples, solves, and walks the hierarchy with clones in the lanes, where nothing waits for a
// parent. Bones are sampled only when they are about to be needed and palettes leave as they are made, so arithmetic
// overlaps the writes and the working set stays small.

#if defined(BUNSHIN_POSE_CROWD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_CROWD_INL_H
#undef BUNSHIN_POSE_CROWD_INL_H
#else
#define BUNSHIN_POSE_CROWD_INL_H
#endif

#include "pose/local_rows-inl.h"
#include "pose/palette_writer-inl.h"
#include "pose/solver-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// A bone's rotation, with the slow part of making it a matrix already done.
struct Turned {
    Quats rotation;
    Floats factor;
};

/// Walks the hierarchy for `lanes` clones. Where nothing scales (`Rigid`), rotations compose as quaternions and an
/// inverse bind only translates. A bone's arithmetic is one long chain, so its rotation is begun a step ahead, to
/// overlap two; and its origin is found while its parent's axes are in registers, so that they need not be kept.
template <bool Rigid, bool Measured, bool Streaming>
class Composer {
public:
    HWY_INLINE Composer(const KernelJob& job, LocalRows& locals, const LaneBones& solved,
                        PaletteWriter<Streaming>& writer, BoundsMeter& meter)
        : palette_(job.binding->rig->palette.data()),
          slots_(job.rows + (rotation_rows(*job.binding) + scalar_rows(*job.binding)) * lanes),
          view_(locals.view()),
          first_laneless_(solved.first_changed_apart()),
          locals_(locals),
          solved_(solved),
          writer_(writer),
          meter_(meter) {}

    HWY_INLINE void compose(std::span<const BoundStep> steps) const {
        Turned next = begin(steps[0], all(Quat{}));
        Affines matrix{all(Mat3x4{}).axes, translation(steps[0])};
        for (const BoundStep *step = steps.data(), *last = &steps.back();; ++step) {
            const Turned bone = next;
            if (HWY_LIKELY(step != last)) next = begin(step[1], bone.rotation);
            const Axes axes = to_axes(bone.rotation, bone.factor);
            if constexpr (Rigid) {
                matrix.axes = axes;
            } else {
                matrix.axes = multiply(matrix.axes, scaled(axes, scale(*step)));
            }
            if (HWY_UNLIKELY(step->save_slot != no_index)) store(matrix, slot(step->save_slot) + 4 * lanes);
            if (step == last) return write_slowly(*step, matrix);

            const Affines own = matrix;
            descend(step[1], matrix);
            if (HWY_LIKELY(step->entry_count == 1)) {
                write(*step, own);
            } else if (step->entry_count != 0) {
                write_slowly(*step, own);
            }
        }
    }

private:
    /// A bone that a goal has changed, if that may be in a channel that is not among the sampled rows.
    HWY_INLINE const SolveNode* laneless(const BoundStep& step) const {
        return HWY_UNLIKELY(step.bone >= first_laneless_) && step.repeats == no_index ? solved_.changed(step.bone)
                                                                                      : nullptr;
    }

    HWY_INLINE Vectors translation(const BoundStep& step) const {
        const SolveNode* node = laneless(step);
        return HWY_UNLIKELY(node != nullptr) ? load_vectors(node->translation)
                                             : view_.vector(step.lanes.translation, step.rest.position);
    }

    HWY_INLINE Vectors scale(const BoundStep& step) const {
        const SolveNode* node = laneless(step);
        return HWY_UNLIKELY(node != nullptr) ? load_vectors(node->scale)
                                             : view_.vector(step.lanes.scale, step.rest.scale);
    }

    /// Under `Rigid`, the rotation comes out in model space; `previous` is that of the step before.
    HWY_INLINE Turned begin(const BoundStep& step, Quats previous) const {
        if (HWY_UNLIKELY(!step.follows)) {
            if (step.samples) locals_.sample(step.sampled);
            if (Rigid && step.load_slot != no_index) previous = load_quats(slot(step.load_slot));
            if (Rigid && step.parent_step == no_index) previous = all(Quat{});
        }
        const SolveNode* node = laneless(step);
        Quats rotation = HWY_UNLIKELY(node != nullptr) ? load_quats(node->rotation)
                                                       : view_.rotation(step.lanes.rotation, step.rest.rotation);
        if (Rigid) rotation = multiply(previous, rotation);
        if (Rigid && HWY_UNLIKELY(step.save_slot != no_index)) store(rotation, slot(step.save_slot));
        return {rotation, axes_factor(rotation)};
    }

    /// From the matrix of the step before to the axes of this one's parent, and its own origin.
    HWY_INLINE void descend(const BoundStep& step, Affines& matrix) const {
        if (HWY_LIKELY(step.follows)) {
            matrix.origin = transform_point(matrix, translation(step));
        } else if (step.load_slot != no_index) {
            const Affines parent = load_affines(slot(step.load_slot) + 4 * lanes);
            matrix = {parent.axes, transform_point(parent, translation(step))};
        } else {
            if (step.parent_step == no_index) matrix = all(Mat3x4{});
            matrix.origin = transform_point(matrix, translation(step));
        }
    }

    HWY_INLINE void write(const BoundStep& step, const Affines& matrix) const {
        const std::size_t entry = step.first_entry;
        const Affines skin =
            Rigid ? Affines{matrix.axes, transform_point(matrix, all(step.bind))}
                  : multiply(matrix, all(palette_[step.repeats != no_index ? step.repeats : entry].inverse_bind));
        if (Measured) meter_.include(entry, skin);
        writer_.write(entry, skin);
    }

    HWY_INLINE void write_slowly(const BoundStep& step, const Affines& matrix) const {
        HWY_ALIGN float rows[12 * lanes];
        store(matrix, rows);
        write_entries(palette_, step, rows, writer_, Measured ? &meter_ : nullptr);
    }

    /// For a step of any number of entries.
    static HWY_NOINLINE void write_entries(const PaletteEntry* palette, const BoundStep& step, const float* rows,
                                           PaletteWriter<Streaming>& writer, BoundsMeter* meter) {
        const bool folded = step.repeats != no_index;
        for (std::size_t entry = step.first_entry; entry < step.first_entry + (folded ? 1 : step.entry_count);
             ++entry) {
            const Mat3x4& bind = palette[folded ? step.repeats : entry].inverse_bind;
            const Affines matrix = load_affines(rows);
            const Affines skin =
                Rigid ? Affines{matrix.axes, transform_point(matrix, column(bind, 3))} : multiply(matrix, all(bind));
            if (Measured) meter->include(entry, skin);
            writer.write(entry, skin);
        }
        if (folded) writer.repeat(step.first_entry, step.entry_count - 1);
    }

    HWY_INLINE float* slot(std::size_t index) const { return slots_ + index * slot_rows * lanes; }

    const PaletteEntry* palette_;
    float* slots_;
    LocalView view_;
    std::uint32_t first_laneless_;
    LocalRows& locals_;
    const LaneBones& solved_;
    PaletteWriter<Streaming>& writer_;
    BoundsMeter& meter_;
};

template <bool Rigid, bool Measured, bool Streaming>
HWY_NOINLINE void compose_lanes(const KernelJob& job, std::size_t first_clone, LocalRows& locals,
                                const LaneBones& solved) {
    PaletteWriter<Streaming> writer(job.palettes + first_clone);
    BoundsMeter meter(job, first_clone);
    Composer<Rigid, Measured, Streaming>(job, locals, solved, writer, meter).compose(job.binding->steps[job.level]);
    writer.finish(job.binding->rig->palette.size());
    if (Measured) meter.finish();
}

template <bool Streaming>
HWY_INLINE auto composer_for(const KernelJob& job) {
    // The general kernel is built once for both, to keep the build short: a test for bounds is little beside its work.
    if (!job.rigid) return compose_lanes<false, true, Streaming>;
    return job.boxes != nullptr ? compose_lanes<true, true, Streaming> : compose_lanes<true, false, Streaming>;
}

HWY_INLINE void pose_crowd(const KernelJob& job) {
    const auto compose = job.streaming ? composer_for<true>(job) : composer_for<false>(job);
    for (std::size_t first = 0; first < job.count; first += lanes) {
        LocalRows locals(job, first);
        LaneBones bones(job, LocalRows::fetch, &locals);
        if (job.solves) solve_clones(job, first, lanes, bones);
        if (job.palettes != nullptr) compose(job, first, locals, bones);
    }
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
