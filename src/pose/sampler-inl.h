// Samples and blends one clone, with its bones in the lanes. Each clone may have blends and layers of its own.

#if defined(BUNSHIN_POSE_SAMPLER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_SAMPLER_INL_H
#undef BUNSHIN_POSE_SAMPLER_INL_H
#else
#define BUNSHIN_POSE_SAMPLER_INL_H
#endif

#include "base/prefetch.h"
#include "pose/kernel_job.h"
#include "pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

using KeyTag = hn::Repartition<std::int16_t, FloatTag>;

/// Interpolates lanes that each hold a key of one frame and the same key of the next.
HWY_INLINE Floats blend_pairs(hn::Vec<KeyTag> pairs, const Cursor& cursor) {
    const auto shares = hn::BitCast(KeyTag{}, hn::Set(IntTag{}, cursor.shares));
    auto odd = hn::Zero(IntTag{});
    const auto even = hn::ReorderWidenMulAccumulate(IntTag{}, pairs, shares, hn::Zero(IntTag{}), odd);
    return hn::ConvertTo(FloatTag{}, hn::RearrangeToOddPlusEven(even, odd));
}

HWY_INLINE Floats share_of(const LocatedLayer& layer, const float* mask, std::uint32_t first_lane) {
    return mask != nullptr ? all(layer.weight) * load(mask + first_lane) : all(layer.weight);
}

HWY_INLINE bool all_zero(Floats values) { return hn::AllTrue(FloatTag{}, values == all(0.0f)); }

/// Samples one vector's worth of rotation lanes.
template <bool Keyed>
class RotationSampler {
public:
    static constexpr std::size_t components = 4;

    /// `index` counts vectors from the start of the keyed or held lanes.
    HWY_INLINE RotationSampler(const Binding& binding, std::uint32_t index)
        : first_lane_(index * lanes + (Keyed ? 0 : binding.set->rotation_blocks.keyed * block_lanes)),
          offset_(Keyed ? rotation_key_index(first_lane_, 0) : binding.set->held_rotation_index(first_lane_, 0)),
          frame_size_(binding.set->frame_size()) {}

    std::uint32_t first_lane() const { return first_lane_; }

    /// No result has a length below 0.5 or much above 1, which is all that composing asks.
    HWY_INLINE Quats pair(const Cursor* two) const {
        const Quats a = read(two[0]);
        const Quats b = read(two[1]);
        // Giving b the length of a takes half the roots and divisions that normalising both would.
        const Floats weight =
            Keyed ? all(two[1].weight) * all(unit) * hn::Sqrt(dot(a, a) / dot(b, b)) : all(two[1].weight);
        return add_scaled(scaled(a, Keyed ? all(two[0].weight) * all(unit) : all(two[0].weight)), b,
                          flip_by(weight, dot(a, b)));
    }

    HWY_INLINE Quats base(const LocatedBlend& samples) const {
        if (HWY_UNLIKELY(!samples.pair)) return blend(samples.cursors, samples.count);
        return samples.count == 2 ? pair(samples.cursors)
               : Keyed            ? scaled(read(*samples.cursors), all(unit))
                                  : read(*samples.cursors);
    }

    HWY_INLINE Floats mask(const LocatedStack& stack) const { return load(stack.rotation_mask + first_lane_); }

    template <Blending Kind>
    HWY_INLINE Quats stacked(const LocatedStack& stack) const {
        const auto alone = [&](const Cursor& cursor)
                               HWY_ATTR { return Keyed ? scaled(read(cursor), all(unit)) : read(cursor); };
        if constexpr (Kind == Blending::covered) return alone(stack.above[0]);
        const Quats below = pair(stack.base);
        if constexpr (Kind == Blending::pairs) return below;
        if constexpr (Kind == Blending::masked) return select(mask(stack) > all(0.0f), alone(stack.above[0]), below);
        const Quats above = Kind == Blending::one_above ? read(stack.above[0]) : pair(stack.above);
        return cover < !Keyed && Kind == Blending::one_above > (below, above, all(stack.weight) * mask(stack));
    }

    /// `rows` holds the pose below the layer, and then the result.
    HWY_INLINE void lay_over(const LocatedLayer& layer, float* rows) const {
        const Floats share = share_of(layer, layer.rotation_mask, first_lane_);
        if (all_zero(share)) return;
        const Quats below = load_quats(rows);
        const Quats above = base(layer.blend);
        const Quats result =
            layer.additive
                ? add(below, multiply(conjugate(read_patched(layer.blend.cursors[layer.blend.count])), above), share)
                : cover(below, above, share);
        // A masked bone keeps its very bits, so it does not matter which others share its vector.
        const auto masked = share == all(0.0f);
        store(Quats{hn::IfThenElse(masked, below.x, result.x), hn::IfThenElse(masked, below.y, result.y),
                    hn::IfThenElse(masked, below.z, result.z), hn::IfThenElse(masked, below.w, result.w)},
              rows);
    }

    /// A pair, with no work for a second sample that has no weight.
    HWY_INLINE Quats one_or_two(const Cursor* two) const {
        return two[1].weight != 0 ? pair(two) : Keyed ? scaled(read(*two), all(unit)) : read(*two);
    }

    /// Adds a clone's inertia to the pose in `rows`.
    HWY_INLINE void settle(const Inertia& inertia, float* rows) const {
        const float* offsets = inertia.offsets + inertia.layout->turn(first_lane_);
        if (first_lane_ % block_lanes == 0)
            prefetch_later(inertia.upcoming + (offsets - inertia.offsets), rows_of_a_turn * block_lanes);
        const Floats left = hn::Max(load(offsets) - all(inertia.elapsed), all(0.0f));
        if (all_zero(left)) return;
        const Quats a = load_quats(offsets, block_lanes);
        const Vectors offset = scaled(
            add_scaled({a.y, a.z, a.w}, load_vectors(offsets + 4 * block_lanes, block_lanes), left), left * left);
        const Floats twice = all(2.0f) / (dot(offset, offset) + all(1.0f));
        const Quats below = load_quats(rows);
        store(select(left > all(0.0f), multiply(join(scaled(offset, twice), twice - all(1.0f)), below), below), rows);
    }

protected:
    HWY_INLINE Quats read_patched(const Cursor& cursor) const {
        if (HWY_LIKELY(cursor.patched == nullptr)) return read(cursor);
        HWY_ALIGN float rows[4 * lanes];
        store(read(cursor), rows);
        patch_rotations(cursor, first_lane_, lanes, rows);
        return load_quats(rows);
    }

private:
    /// What brings a rotation from `read` to about unit length.
    static constexpr float unit = Keyed ? 1.0f / whole_share / 32768 : 1;

    /// Only directions matter. This factor pulls a length back towards 1 without a root, so layers cannot wear it away.
    static HWY_INLINE Floats lift_for(Floats square) { return all(2.0f) - square; }

    template <bool AboveIsUnit = false>
    static HWY_INLINE Quats cover(const Quats& below, const Quats& above, Floats share) {
        const Floats square = dot(below, below), lift = lift_for(square), part = share * lift;
        const Floats take =
            flip_by(part, dot(below, above)) * hn::Sqrt(AboveIsUnit ? square : square / dot(above, above));
        return add_scaled(scaled(below, lift - part), above, take);
    }

    static HWY_INLINE Quats add(const Quats& below, const Quats& change, Floats share) {
        const Floats lift = lift_for(dot(below, below));
        Quats part = scaled(change, flip_by(share * lift, change.w) / hn::Sqrt(dot(change, change)));
        part.w = hn::MulAdd(all(1.0f) - share, lift, part.w);
        return multiply(below, part);
    }

    HWY_INLINE Quats read(const Cursor& cursor) const {
        if constexpr (Keyed) {
            const KeyTag tag;
            const std::int16_t* keys = cursor.frame + offset_;
            const auto xy = hn::LoadU(tag, keys);
            const auto zw = hn::LoadU(tag, keys + 2 * block_lanes);
            const auto next_xy = hn::LoadU(tag, keys + frame_size_);
            const auto next_zw = hn::LoadU(tag, keys + frame_size_ + 2 * block_lanes);
            return {blend_pairs(hn::InterleaveLower(tag, xy, next_xy), cursor),
                    blend_pairs(hn::InterleaveUpper(tag, xy, next_xy), cursor),
                    blend_pairs(hn::InterleaveLower(tag, zw, next_zw), cursor),
                    blend_pairs(hn::InterleaveUpper(tag, zw, next_zw), cursor)};
        } else {
            return load_quats(cursor.constants + offset_, block_lanes);
        }
    }

    /// What gives a rotation from `read` the length `weight`.
    static HWY_INLINE Floats factor(const Quats& q, float weight) {
        return Keyed ? all(weight) / hn::Sqrt(dot(q, q)) : all(weight);
    }

    /// Of unit length.
    HWY_INLINE Quats blend(const Cursor* cursors, std::size_t count) const {
        Quats sum = read_patched(cursors[0]);
        sum = scaled(sum, factor(sum, count == 1 ? 1 : cursors[0].weight));
        if (count == 1) return sum;
        for (std::size_t i = 1; i < count; ++i) {
            const Quats next = read_patched(cursors[i]);
            sum = add_scaled(sum, next, flip_by(factor(next, cursors[i].weight), dot(sum, next)));
        }
        return normalize(sum);
    }

    std::uint32_t first_lane_;
    std::size_t offset_, frame_size_;
};

/// Samples one vector's worth of the lanes of translations and scales.
template <bool Keyed>
class ScalarSampler {
public:
    static constexpr std::size_t components = 1;

    HWY_INLINE ScalarSampler(const Binding& binding, std::uint32_t index)
        : first_lane_(index * lanes + (Keyed ? 0 : binding.set->scalar_blocks.keyed * block_lanes)),
          key_(binding.set->first_scalar_key() + first_lane_),
          step_(binding.set->first_step() + first_lane_),
          frame_size_(binding.set->frame_size()) {}

    std::uint32_t first_lane() const { return first_lane_; }

    HWY_INLINE Floats pair(const Cursor* two) const {
        return hn::MulAdd(read(two[1]), all(two[1].weight), read(two[0]) * all(two[0].weight));
    }

    HWY_INLINE Floats base(const LocatedBlend& samples) const {
        if (HWY_UNLIKELY(!samples.pair)) return blend(samples.cursors, samples.count);
        return samples.count == 2 ? pair(samples.cursors) : read(*samples.cursors);
    }

    HWY_INLINE Floats mask(const LocatedStack& stack) const { return load(stack.scalar_mask + first_lane_); }

    template <Blending Kind>
    HWY_INLINE Floats stacked(const LocatedStack& stack) const {
        if constexpr (Kind == Blending::covered) return read(stack.above[0]);
        const Floats below = pair(stack.base);
        if constexpr (Kind == Blending::pairs) return below;
        if constexpr (Kind == Blending::masked) return select(mask(stack) > all(0.0f), read(stack.above[0]), below);
        const Floats above = Kind == Blending::one_above ? read(stack.above[0]) : pair(stack.above);
        return hn::MulAdd(above - below, all(stack.weight) * mask(stack), below);
    }

    HWY_INLINE void lay_over(const LocatedLayer& layer, float* row) const {
        const Floats share = share_of(layer, layer.scalar_mask, first_lane_);
        if (all_zero(share)) return;
        const Floats below = load(row);
        const Floats from = layer.additive ? read_patched(layer.blend.cursors[layer.blend.count]) : below;
        const Floats result = hn::MulAdd(base(layer.blend) - from, share, below);
        store(hn::IfThenElse(share == all(0.0f), below, result), row);
    }

    HWY_INLINE Floats one_or_two(const Cursor* two) const { return two[1].weight != 0 ? pair(two) : read(*two); }

    HWY_INLINE void settle(const Inertia& inertia, float* row) const {
        const float* offsets = inertia.offsets + inertia.layout->slide(first_lane_);
        if (first_lane_ % block_lanes == 0)
            prefetch_later(inertia.upcoming + (offsets - inertia.offsets), rows_of_a_slide * block_lanes);
        const Floats left = hn::Max(load(offsets) - all(inertia.elapsed), all(0.0f));
        if (all_zero(left)) return;
        const Floats slope = hn::MulAdd(load(offsets + 2 * block_lanes), left, load(offsets + block_lanes));
        store(select(left > all(0.0f), hn::MulAdd(slope, left * left, load(row)), load(row)), row);
    }

protected:
    template <bool Fused = true>
    HWY_INLINE Floats read(const Cursor& cursor) const {
        const Floats offset = load(cursor.constants + first_lane_);
        if constexpr (!Keyed) return offset;
        const hn::Rebind<std::uint16_t, FloatTag> narrow;
        const auto* keys = reinterpret_cast<const std::uint16_t*>(cursor.frame + key_);
        const auto now = hn::PromoteTo(IntTag{}, hn::Load(narrow, keys));
        const auto next = hn::PromoteTo(IntTag{}, hn::Load(narrow, keys + frame_size_));
        const Floats key = blend_pairs(hn::BitCast(KeyTag{}, hn::Or(now, hn::ShiftLeft<16>(next))), cursor);
        const Floats steps = key * all(1.0f / whole_share), step = load(cursor.constants + step_);
        return Fused ? hn::MulAdd(steps, step, offset) : offset + step * steps;
    }

    template <bool Fused = true>
    HWY_INLINE Floats read_patched(const Cursor& cursor) const {
        if (HWY_LIKELY(cursor.patched == nullptr)) return read<Fused>(cursor);
        HWY_ALIGN float row[lanes];
        store(read<Fused>(cursor), row);
        patch_scalars(cursor, first_lane_, lanes, row);
        return load(row);
    }

private:
    HWY_INLINE Floats blend(const Cursor* cursors, std::size_t count) const {
        Floats sum = read_patched(cursors[0]) * all(cursors[0].weight);
        for (std::size_t i = 1; i < count; ++i) sum = hn::MulAdd(read_patched(cursors[i]), all(cursors[i].weight), sum);
        return sum;
    }

    std::uint32_t first_lane_;
    std::size_t key_, step_, frame_size_;
};

/// Where a mask leaves one side out of a whole vector, that side is not sampled. The bits are the same.
template <class Sampler>
HWY_INLINE Blending blending_for(const Sampler& sampler, Blending batch, const LocatedStack& first) {
    if (batch != Blending::masked) return batch;
    const Choice above = sampler.mask(first) > all(0.0f);
    return !any(above) ? Blending::pairs : !any(hn::Not(above)) ? Blending::covered : Blending::masked;
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
