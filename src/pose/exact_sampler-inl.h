// Samples one clone with its bones in the lanes, repeating the operations of pose/query.cpp in their order and fusing
// none. So the simulation may depend on it.

#if defined(BUNSHIN_POSE_EXACT_SAMPLER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_EXACT_SAMPLER_INL_H
#undef BUNSHIN_POSE_EXACT_SAMPLER_INL_H
#else
#define BUNSHIN_POSE_EXACT_SAMPLER_INL_H
#endif

#include "pose/sampler-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

HWY_INLINE Quats normalize_exactly(const Quats& q) {
    const Floats size = hn::Sqrt(dot_exactly(q, q));
    return select(size > all(0.0f), Quats{q.x / size, q.y / size, q.z / size, q.w / size}, all(Quat{}));
}

/// `sum` plus `q` times a weight, on the side of the sum.
HWY_INLINE Quats add_nearer(const Quats& sum, const Quats& side, const Quats& q, Floats weight) {
    const Floats w = select(dot_exactly(side, q) < all(0.0f), hn::Neg(weight), weight);
    return {sum.x + q.x * w, sum.y + q.y * w, sum.z + q.z * w, sum.w + q.w * w};
}

HWY_INLINE Quats nlerp_exactly(const Quats& a, const Quats& b, Floats share) {
    return normalize_exactly(add_nearer(scaled(a, all(1.0f) - share), a, b, share));
}

template <bool Keyed>
struct ExactRotations : RotationSampler<Keyed> {
    HWY_INLINE ExactRotations(const Binding& binding, std::uint32_t index) : RotationSampler<Keyed>(binding, index) {}

    HWY_INLINE Quats one(const Cursor& cursor) const {
        return Keyed ? normalize_exactly(this->read_patched(cursor)) : this->read_patched(cursor);
    }

    HWY_INLINE Quats several(const LocatedBlend& blend) const {
        Quats sum = all(Quat{0, 0, 0, 0});
        for (const Cursor& cursor : std::span(blend.cursors, blend.count)) {
            const Quats next = one(cursor);
            if (blend.count == 1) return next;
            sum = add_nearer(sum, sum, next, all(cursor.weight));
        }
        return normalize_exactly(sum);
    }

    HWY_INLINE Quats over(const Quats& below, const LocatedLayer& layer) const {
        const Floats share = share_of(layer, layer.rotation_mask, this->first_lane());
        if (all_zero(share)) return below;
        Quats above = several(layer.blend);
        if (layer.additive) above = multiply_exactly(conjugate(one(layer.blend.cursors[layer.blend.count])), above);
        const Quats mixed = nlerp_exactly(layer.additive ? all(Quat{}) : below, above, share);
        return select(share == all(0.0f), below, layer.additive ? multiply_exactly(below, mixed) : mixed);
    }
};

template <bool Keyed>
struct ExactScalars : ScalarSampler<Keyed> {
    HWY_INLINE ExactScalars(const Binding& binding, std::uint32_t index) : ScalarSampler<Keyed>(binding, index) {}

    HWY_INLINE Floats several(const LocatedBlend& blend) const {
        Floats sum = all(0.0f);
        for (const Cursor& cursor : std::span(blend.cursors, blend.count)) {
            const Floats next = this->template read_patched<false>(cursor);
            if (blend.count == 1) return next;
            sum = sum + next * all(cursor.weight);
        }
        return sum;
    }

    HWY_INLINE Floats over(Floats below, const LocatedLayer& layer) const {
        const Floats share = share_of(layer, layer.scalar_mask, this->first_lane());
        if (all_zero(share)) return below;
        const Floats from =
            layer.additive ? this->template read_patched<false>(layer.blend.cursors[layer.blend.count]) : below;
        return select(share == all(0.0f), below, below + (several(layer.blend) - from) * share);
    }
};

/// Writes `blocks` of one kind of lane into a pose, whose rows are `stride` floats long.
template <class Sampler>
HWY_INLINE void sample_exactly(const Binding& binding, std::uint32_t blocks, const LocatedBlend& base,
                               std::span<const LocatedLayer> layers, float* rows, std::size_t stride) {
    for (std::uint32_t index = 0; index < blocks * block_lanes / lanes; ++index) {
        const Sampler sampler(binding, index);
        auto value = sampler.several(base);
        for (const LocatedLayer& layer : layers) value = sampler.over(value, layer);
        if constexpr (Sampler::components == 4) {
            store(value, rows + sampler.first_lane(), stride);
        } else {
            store(value, rows + sampler.first_lane());
        }
    }
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
