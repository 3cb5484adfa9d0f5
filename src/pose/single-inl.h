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

    HWY_INLINE Column point(float a, float b, float c) const { return origin + vector(a, b, c); }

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

/// One clone's local transforms: for each vector of rotation lanes, nine rows of matrix elements; then the scalars.
class SingleLocals {
public:
    HWY_INLINE SingleLocals(const KernelJob& job, std::size_t clone)
        : binding_(*job.binding),
          bones_(binding_.rig->bones.data()),
          base_(job.bases[clone]),
          layers_(job.layers),
          clone_(clone),
          axes_(job.rows),
          scalars_(axes_ + std::size_t{binding_.set->rotation_blocks.total()} * block_lanes * 9) {
        const LaneCounts& needed = binding_.steps.back().sampled;
        sample_rotations<true>(needed.keyed_rotations);
        sample_rotations<false>(needed.held_rotations);
        sample_scalars<true>(needed.keyed_scalars);
        sample_scalars<false>(needed.held_scalars);
    }

    template <bool Rigid>
    HWY_INLINE Columns child(const Columns& parent, const BoundStep& step, const BoneEdit* edit) const {
        const Transform& rest = bones_[step.bone].rest;
        Columns out;
        const bool turned = edit != nullptr && edit->sets_rotation;
        if (HWY_LIKELY(step.lanes.rotation != no_index && !turned)) {
            const float* m = axes_ + step.lanes.rotation / lanes * 9 * lanes + step.lanes.rotation % lanes;
            out = turn(parent, m);
        } else {
            HWY_ALIGN float m[9 * lanes];
            store(to_axes(all(turned ? edit->local.rotation : rest.rotation)), m);
            out = turn(parent, m);
        }
        const float* t = edit != nullptr && edit->sets_translation ? &edit->local.position.x
                                                                   : vector(step.lanes.translation, rest.position);
        out.origin = parent.point(t[0], t[1], t[2]);
        if constexpr (!Rigid) {
            const float* s =
                edit != nullptr && edit->sets_scale ? &edit->local.scale.x : vector(step.lanes.scale, rest.scale);
            out.x = out.x * hn::Set(ColumnTag{}, s[0]);
            out.y = out.y * hn::Set(ColumnTag{}, s[1]);
            out.z = out.z * hn::Set(ColumnTag{}, s[2]);
        }
        return out;
    }

private:
    static HWY_INLINE Columns turn(const Columns& parent, const float* m) {
        return {parent.vector(m[0], m[lanes], m[2 * lanes]), parent.vector(m[3 * lanes], m[4 * lanes], m[5 * lanes]),
                parent.vector(m[6 * lanes], m[7 * lanes], m[8 * lanes]), parent.origin};
    }

    HWY_INLINE const float* vector(std::uint32_t lane, const Vec3& rest) const {
        return lane != no_index ? scalars_ + lane : &rest.x;
    }

    template <class Sampler>
    HWY_INLINE void sample(const Sampler& sampler, float* rows) const {
        store(sampler.base(base_), rows);
        for (const LocatedLayer& layer : layers_) {
            if (layer.clone == clone_) sampler.lay_over(layer, rows);
        }
    }

    template <bool Keyed>
    HWY_INLINE void sample_rotations(std::uint32_t count) const {
        for (std::uint32_t index = 0; index * lanes < count; ++index) {
            const RotationSampler<Keyed> sampler(binding_, index);
            float* rows = axes_ + std::size_t{sampler.first_lane()} * 9;
            sample(sampler, rows);
            store(to_axes(load_quats(rows)), rows);
        }
    }

    template <bool Keyed>
    HWY_INLINE void sample_scalars(std::uint32_t count) const {
        for (std::uint32_t index = 0; index * lanes < count; ++index) {
            const ScalarSampler<Keyed> sampler(binding_, index);
            sample(sampler, scalars_ + sampler.first_lane());
        }
    }

    const Binding& binding_;
    const Bone* bones_;
    LocatedBlend base_;
    std::span<const LocatedLayer> layers_;
    std::size_t clone_;
    float* axes_;
    float* scalars_;
};

template <bool Rigid, bool Edited>
HWY_NOINLINE void pose_single(const KernelJob& job, std::size_t clone) {
    alignas(16) static constexpr float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    const Binding& binding = *job.binding;
    const std::span<const PaletteEntry> palette = binding.rig->palette;
    const SingleLocals locals(job, clone);
    float* slots = job.rows + (rotation_rows(binding) + scalar_rows(binding)) * lanes;
    std::span<const BoneEdit> edits = job.recipes[clone]->edits;
    Mat3x4* out = job.palettes[clone];

    Columns bone = Columns::from(identity);
    for (const BoundStep& step : binding.steps) {
        if (step.load_slot != no_index) {
            bone = Columns::from(slots + step.load_slot * 16);
        } else if (step.parent_step == no_index) {
            bone = Columns::from(identity);
        }
        while (Edited && !edits.empty() && edits[0].bone < step.bone) edits = edits.subspan(1);
        bone = locals.child<Rigid>(bone, step,
                                   Edited && !edits.empty() && edits[0].bone == step.bone ? edits.data() : nullptr);
        if (step.save_slot != no_index) bone.save(slots + step.save_slot * 16);
        for (std::uint32_t entry = step.first_entry; entry < step.first_entry + step.entry_count; ++entry) {
            write(Rigid ? bone.shifted(palette[entry].inverse_bind) : bone.times(palette[entry].inverse_bind),
                  out[entry]);
        }
    }
    std::fill(out + palette.size(), out + binding.rig->palette_stride(), Mat3x4{});
}

HWY_INLINE void pose_singly(const KernelJob& job) {
    for (std::size_t clone = 0; clone < job.count; ++clone) {
        if (job.rigid) {
            job.edited ? pose_single<true, true>(job, clone) : pose_single<true, false>(job, clone);
        } else {
            pose_single<false, true>(job, clone);
        }
    }
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
