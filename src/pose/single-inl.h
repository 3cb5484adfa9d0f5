// The kernel for a clone on its own, which would leave the crowd kernel's lanes idle. It samples and makes rotation
// matrices with bones in the lanes, then walks the hierarchy with a matrix column in each 128-bit register.

#if defined(BUNSHIN_POSE_SINGLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_SINGLE_INL_H
#undef BUNSHIN_POSE_SINGLE_INL_H
#else
#define BUNSHIN_POSE_SINGLE_INL_H
#endif

#include "pose/kernel_job.h"
#include "pose/sampler-inl.h"
#include "pose/solver-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

using ColumnTag = hn::Full128<float>;
using Column = hn::Vec<ColumnTag>;

struct Columns {
    Column x, y, z, origin;

    HWY_INLINE Column vector(float a, float b, float c) const {
        return hn::MulAdd(z, hn::Set(ColumnTag{}, c),
                          hn::MulAdd(y, hn::Set(ColumnTag{}, b), x * hn::Set(ColumnTag{}, a)));
    }

    HWY_INLINE Column point(float a, float b, float c) const {
        return hn::MulAdd(z, hn::Set(ColumnTag{}, c),
                          hn::MulAdd(y, hn::Set(ColumnTag{}, b), hn::MulAdd(x, hn::Set(ColumnTag{}, a), origin)));
    }

    HWY_INLINE Columns shifted(const Mat3x4& by) const { return {x, y, z, point(by.m[0][3], by.m[1][3], by.m[2][3])}; }

    HWY_INLINE Columns times(const Mat3x4& right) const {
        const auto& m = right.m;
        return {vector(m[0][0], m[1][0], m[2][0]), vector(m[0][1], m[1][1], m[2][1]), vector(m[0][2], m[1][2], m[2][2]),
                point(m[0][3], m[1][3], m[2][3])};
    }

    static HWY_INLINE Columns from(const float* slot) {
        const ColumnTag tag;
        return {hn::Load(tag, slot), hn::Load(tag, slot + 4), hn::Load(tag, slot + 8), hn::Load(tag, slot + 12)};
    }

    HWY_INLINE void save(float* slot) const {
        hn::Store(x, ColumnTag{}, slot);
        hn::Store(y, ColumnTag{}, slot + 4);
        hn::Store(z, ColumnTag{}, slot + 8);
        hn::Store(origin, ColumnTag{}, slot + 12);
    }
};

HWY_INLINE void write(Columns columns, Mat3x4& out) {
    transpose_in_quads(columns.x, columns.y, columns.z, columns.origin);
    hn::Store(columns.x, ColumnTag{}, out.m[0]);
    hn::Store(columns.y, ColumnTag{}, out.m[1]);
    hn::Store(columns.z, ColumnTag{}, out.m[2]);
}

/// One clone's local transforms: for each vector of rotation lanes, nine rows of matrix elements and four of
/// quaternions; then the scalars.
class SingleLocals {
public:
    HWY_INLINE SingleLocals(const KernelJob& job, std::size_t clone)
        : binding_(*job.binding),
          bones_(binding_.rig->bones.data()),
          stack_(job.stacks[clone]),
          base_(job.bases[clone]),
          blending_(job.blending),
          layers_(job.layers),
          inertia_(job.recipes[clone]->inertia),
          clone_(clone),
          axes_(job.rows),
          scalars_(axes_ + std::size_t{binding_.set->rotation_blocks.total()} * block_lanes * rotation_size) {
        sample(binding_.steps[job.level].back().sampled);
    }

    /// A LaneBones::Fetch.
    static void fetch(void* source, SolveNode& node, float* rows) {
        const std::uint32_t bone = node.bone;
        auto& self = *static_cast<SingleLocals*>(source);
        const BoneLanes& own = self.binding_.set->lanes[bone];
        const Transform& rest = self.bones_[bone].rest;
        if (!self.done_.covers(self.binding_.needs[bone])) self.sample(self.binding_.needs[bone]);
        const float *t = self.vector(own.translation, rest.position), *s = self.vector(own.scale, rest.scale);
        const float* q = own.rotation != no_index ? self.axes(own.rotation) + 9 * lanes : &rest.rotation.x;
        const std::size_t stride = own.rotation != no_index ? lanes : 1;
        store(all(Vec3{t[0], t[1], t[2]}), node.translation = rows + translation_row * lanes);
        store(all(Quat{q[0], q[stride], q[2 * stride], q[3 * stride]}), node.rotation = rows + rotation_row * lanes);
        store(all(Vec3{s[0], s[1], s[2]}), node.scale = rows + scale_row * lanes);
    }

    /// `solved` is set if a goal has changed the bone.
    template <bool Rigid>
    HWY_INLINE Columns child(const Columns& parent, const BoundStep& step, const SolveNode* solved) const {
        const Transform& rest = step.rest;
        Columns out;
        if (HWY_LIKELY(step.lanes.rotation != no_index && solved == nullptr)) {
            out = turn(parent, axes(step.lanes.rotation));
        } else {
            HWY_ALIGN float m[9 * lanes];
            store(to_axes(solved != nullptr ? load_quats(solved->rotation) : all(rest.rotation)), m);
            out = turn(parent, m);
        }
        const std::size_t stride = solved != nullptr ? lanes : 1;
        const float* t = solved != nullptr ? solved->translation : vector(step.lanes.translation, rest.position);
        out.origin = parent.point(t[0], t[stride], t[2 * stride]);
        if constexpr (!Rigid) {
            const float* s = solved != nullptr ? solved->scale : vector(step.lanes.scale, rest.scale);
            out.x = out.x * hn::Set(ColumnTag{}, s[0]);
            out.y = out.y * hn::Set(ColumnTag{}, s[stride]);
            out.z = out.z * hn::Set(ColumnTag{}, s[2 * stride]);
        }
        return out;
    }

private:
    static constexpr std::size_t rotation_size = 9 + 4;

    HWY_INLINE float* axes(std::uint32_t lane) const {
        return axes_ + lane / lanes * rotation_size * lanes + lane % lanes;
    }

    static HWY_INLINE Columns turn(const Columns& parent, const float* m) {
        return {parent.vector(m[0], m[lanes], m[2 * lanes]), parent.vector(m[3 * lanes], m[4 * lanes], m[5 * lanes]),
                parent.vector(m[6 * lanes], m[7 * lanes], m[8 * lanes]), parent.origin};
    }

    HWY_INLINE const float* vector(std::uint32_t lane, const Vec3& rest) const {
        return lane != no_index ? scalars_ + lane : &rest.x;
    }

    template <class Sampler>
    HWY_INLINE void sample(const Sampler& sampler, float* rows) const {
        switch (blending_for(sampler, blending_, stack_)) {
            case Blending::pairs:
                return store(sampler.template stacked<Blending::pairs>(stack_), rows);
            case Blending::covered:
            case Blending::masked:
                return store(sampler.template stacked<Blending::masked>(stack_), rows);
            case Blending::one_above:
                return store(sampler.template stacked<Blending::one_above>(stack_), rows);
            case Blending::two_above:
                return store(sampler.template stacked<Blending::two_above>(stack_), rows);
            case Blending::any:
                break;
        }
        store(sampler.base(base_), rows);
        for (const LocatedLayer& layer : layers_) {
            if (layer.clone == clone_) sampler.lay_over(layer, rows);
        }
    }

    template <bool Keyed>
    HWY_INLINE void sample_rotations(std::uint32_t& done, std::uint32_t needed) const {
        for (; done < needed; done += lanes) {
            const RotationSampler<Keyed> sampler(binding_, done / lanes);
            float* rows = axes(sampler.first_lane());
            sample(sampler, rows + 9 * lanes);
            if (HWY_UNLIKELY(inertia_ != nullptr)) sampler.settle(*inertia_, rows + 9 * lanes);
            store(to_axes(load_quats(rows + 9 * lanes)), rows);
        }
    }

    template <bool Keyed>
    HWY_INLINE void sample_scalars(std::uint32_t& done, std::uint32_t needed) const {
        for (; done < needed; done += lanes) {
            const ScalarSampler<Keyed> sampler(binding_, done / lanes);
            sample(sampler, scalars_ + sampler.first_lane());
            if (HWY_UNLIKELY(inertia_ != nullptr)) sampler.settle(*inertia_, scalars_ + sampler.first_lane());
        }
    }

    HWY_NOINLINE void sample(const LaneCounts& needed) {
        sample_rotations<true>(done_.keyed_rotations, needed.keyed_rotations);
        sample_rotations<false>(done_.held_rotations, needed.held_rotations);
        sample_scalars<true>(done_.keyed_scalars, needed.keyed_scalars);
        sample_scalars<false>(done_.held_scalars, needed.held_scalars);
    }

    const Binding& binding_;
    const Bone* bones_;
    const LocatedStack& stack_;
    const LocatedBlend& base_;
    Blending blending_;
    std::span<const LocatedLayer> layers_;
    const Inertia* inertia_;
    std::size_t clone_;
    float* axes_;
    float* scalars_;
    LaneCounts done_;
};

template <bool Rigid, bool Solved>
HWY_NOINLINE void compose_single(const KernelJob& job, Mat3x4* out, const SingleLocals& locals,
                                 const LaneBones& solved) {
    alignas(16) static constexpr float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    const Binding& binding = *job.binding;
    const std::span<const PaletteEntry> palette = binding.rig->palette;
    float* slots = job.rows + (rotation_rows(binding) + scalar_rows(binding)) * lanes;

    const std::uint32_t first_solved = solved.first_changed_apart();
    Columns bone = Columns::from(identity);
    for (const BoundStep& step : binding.steps[job.level]) {
        if (step.load_slot != no_index) {
            bone = Columns::from(slots + step.load_slot * 16);
        } else if (step.parent_step == no_index) {
            bone = Columns::from(identity);
        }
        if (HWY_LIKELY(step.repeats == no_index)) {
            bone = locals.child<Rigid>(bone, step,
                                       Solved && step.bone >= first_solved ? solved.changed(step.bone) : nullptr);
        }
        if (step.save_slot != no_index) bone.save(slots + step.save_slot * 16);
        if (Rigid && HWY_LIKELY(step.entry_count == 1)) {
            write({bone.x, bone.y, bone.z, bone.point(step.bind.x, step.bind.y, step.bind.z)}, out[step.first_entry]);
            continue;
        }
        for (std::uint32_t entry = step.first_entry; entry < step.first_entry + step.entry_count; ++entry) {
            const Mat3x4& bind = palette[step.repeats != no_index ? step.repeats : entry].inverse_bind;
            write(Rigid ? bone.shifted(bind) : bone.times(bind), out[entry]);
        }
    }
    std::fill(out + palette.size(), out + binding.rig->palette_stride(), Mat3x4{});
}

HWY_INLINE void pose_singly(const KernelJob& job) {
    const auto compose = !job.rigid   ? compose_single<false, true>
                         : job.solves ? compose_single<true, true>
                                      : compose_single<true, false>;
    for (std::size_t clone = 0; clone < job.count; ++clone) {
        SingleLocals locals(job, clone);
        LaneBones bones(job, SingleLocals::fetch, &locals);
        if (job.solves) solve_clones(job, clone, 1, bones);
        if (job.palettes != nullptr) compose(job, job.palettes[clone], locals, bones);
    }
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
