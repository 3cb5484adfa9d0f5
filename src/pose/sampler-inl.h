// Samples and blends one clone, with its bones in the lanes. Each clone may have a recipe of its own shape.

#if defined(BUNSHIN_POSE_SAMPLER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_SAMPLER_INL_H
#undef BUNSHIN_POSE_SAMPLER_INL_H
#else
#define BUNSHIN_POSE_SAMPLER_INL_H
#endif

#include "pose/cursor.h"
#include "pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

using IntTag = hn::RebindToSigned<FloatTag>;
using KeyTag = hn::Repartition<std::int16_t, FloatTag>;

/// Interpolates lanes that each hold a key of one frame and the same key of the next.
HWY_INLINE Floats blend_pairs(hn::Vec<KeyTag> pairs, const Cursor& cursor) {
    const auto shares = hn::BitCast(KeyTag{}, hn::Set(IntTag{}, cursor.shares));
    auto odd = hn::Zero(IntTag{});
    const auto even = hn::ReorderWidenMulAccumulate(IntTag{}, pairs, shares, hn::Zero(IntTag{}), odd);
    return hn::ConvertTo(FloatTag{}, hn::RearrangeToOddPlusEven(even, odd));
}

/// Samples one vector's worth of rotation lanes.
template <bool Keyed>
class RotationSampler {
public:
    /// `index` counts vectors from the start of the keyed or held lanes.
    HWY_INLINE RotationSampler(const Animation& animation, std::uint32_t index)
        : first_lane_(index * lanes + (Keyed ? 0 : animation.rotation_blocks.keyed * block_lanes)),
          offset_(Keyed ? rotation_key_index(first_lane_, 0) : animation.held_rotation_index(first_lane_, 0)),
          frame_size_(animation.frame_size()) {}

    std::uint32_t first_lane() const { return first_lane_; }

    /// The result's length is between 0.7 and 1.
    HWY_INLINE Quats operator()(const Located& clone) const {
        if (HWY_UNLIKELY(!clone.pair)) {
            Quats pose;
            any_recipe(clone, pose);
            return pose;
        }
        return pair(clone);
    }

    HWY_INLINE Quats pair(const Located& clone) const {
        const Quats a = read(clone.cursors[0]);
        const Quats b = read(clone.cursors[1]);
        return add_scaled(scaled(a, factor(a, clone.cursors[0].weight)), b,
                          flip_by(factor(b, clone.cursors[1].weight), dot(a, b)));
    }

private:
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

    HWY_INLINE Quats read_patched(const Cursor& cursor) const {
        if (HWY_LIKELY(cursor.patched == nullptr)) return read(cursor);
        HWY_ALIGN float rows[4 * lanes];
        store(read(cursor), rows);
        patch_rotations(cursor, first_lane_, lanes, rows);
        return load_quats(rows);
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

    static HWY_INLINE Quats mix(const Quats& from, const Quats& to, Floats share) {
        return add_scaled(scaled(from, all(1.0f) - share), to, flip_by(share, dot(from, to)));
    }

    HWY_NOINLINE void any_recipe(const Located& clone, Quats& out) const {
        const Recipe& recipe = *clone.recipe;
        const Cursor* cursors = clone.cursors;
        Quats pose = blend(cursors, recipe.base.size());
        cursors += recipe.base.size();
        bool unit = true;
        for (const PoseLayer& layer : recipe.layers) {
            const Floats share = layer.mask != nullptr
                                     ? all(layer.weight) * load(&layer.mask->rotation_lanes[first_lane_])
                                     : all(layer.weight);
            const Quats above = blend(cursors, layer.samples.size());
            cursors += layer.samples.size();
            if (!unit) pose = normalize(pose);
            pose = layer.additive
                       ? multiply(pose, mix(all(Quat{}), multiply(conjugate(blend(cursors++, 1)), above), share))
                       : mix(pose, above, share);
            unit = false;
        }
        out = pose;
    }

    std::uint32_t first_lane_;
    std::size_t offset_, frame_size_;
};

/// Samples one vector's worth of the lanes of translations and scales.
template <bool Keyed>
class ScalarSampler {
public:
    HWY_INLINE ScalarSampler(const Animation& animation, std::uint32_t index)
        : first_lane_(index * lanes + (Keyed ? 0 : animation.scalar_blocks.keyed * block_lanes)),
          key_(animation.first_scalar_key() + first_lane_),
          step_(animation.first_step() + first_lane_),
          frame_size_(animation.frame_size()) {}

    std::uint32_t first_lane() const { return first_lane_; }

    HWY_INLINE Floats operator()(const Located& clone) const {
        return HWY_UNLIKELY(!clone.pair) ? any_recipe(clone) : pair(clone);
    }

    HWY_INLINE Floats pair(const Located& clone) const {
        return hn::MulAdd(read(clone.cursors[1]), all(clone.cursors[1].weight),
                          read(clone.cursors[0]) * all(clone.cursors[0].weight));
    }

private:
    HWY_INLINE Floats read(const Cursor& cursor) const {
        const Floats offset = load(cursor.constants + first_lane_);
        if constexpr (!Keyed) return offset;
        const hn::Rebind<std::uint16_t, FloatTag> narrow;
        const auto* keys = reinterpret_cast<const std::uint16_t*>(cursor.frame + key_);
        const auto now = hn::PromoteTo(IntTag{}, hn::Load(narrow, keys));
        const auto next = hn::PromoteTo(IntTag{}, hn::Load(narrow, keys + frame_size_));
        const Floats key = blend_pairs(hn::BitCast(KeyTag{}, hn::Or(now, hn::ShiftLeft<16>(next))), cursor);
        return hn::MulAdd(key * all(1.0f / whole_share), load(cursor.constants + step_), offset);
    }

    HWY_INLINE Floats read_patched(const Cursor& cursor) const {
        if (HWY_LIKELY(cursor.patched == nullptr)) return read(cursor);
        HWY_ALIGN float row[lanes];
        store(read(cursor), row);
        patch_scalars(cursor, first_lane_, lanes, row);
        return load(row);
    }

    HWY_INLINE Floats blend(const Cursor* cursors, std::size_t count) const {
        Floats sum = read_patched(cursors[0]) * all(cursors[0].weight);
        for (std::size_t i = 1; i < count; ++i) sum = hn::MulAdd(read_patched(cursors[i]), all(cursors[i].weight), sum);
        return sum;
    }

    HWY_NOINLINE Floats any_recipe(const Located& clone) const {
        const Recipe& recipe = *clone.recipe;
        const Cursor* cursors = clone.cursors;
        Floats pose = blend(cursors, recipe.base.size());
        cursors += recipe.base.size();
        for (const PoseLayer& layer : recipe.layers) {
            const Floats share = layer.mask != nullptr
                                     ? all(layer.weight) * load(&layer.mask->scalar_lanes[first_lane_])
                                     : all(layer.weight);
            const Floats above = blend(cursors, layer.samples.size());
            cursors += layer.samples.size();
            pose = hn::MulAdd(above - (layer.additive ? read_patched(*cursors++) : pose), share, pose);
        }
        return pose;
    }

    std::uint32_t first_lane_;
    std::size_t key_, step_, frame_size_;
};

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
