// The start of an inertial transition, with one clone's channels in the lanes. It is simulated, so nothing is fused.

#include <algorithm>

#include "base/dispatch.h"
#include "base/fixed_list.h"
#include "pose/inertia.h"
#include "pose/query.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/switch_offsets.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "pose/cursor.h"
#include "pose/lane_math-inl.h"
#if BUNSHIN_SIMD_TARGET
#include "pose/exact_sampler-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// One component of some channels' offsets.
struct Cubic {
    Floats a, b;

    HWY_INLINE Floats at(Floats left) const { return (a + b * left) * (left * left); }
    HWY_INLINE Floats size() const { return hn::Abs(a) + hn::Abs(b); }
};

class Switcher {
public:
    HWY_INLINE Switcher(const InertiaLayout& layout, const SwitchPoses& poses, float elapsed, float seconds)
        : layout_(layout), poses_(poses), elapsed_(elapsed), seconds_(seconds), rate_(seconds > 0 ? 1 / seconds : 0) {}

    HWY_INLINE void switch_turns(std::size_t lane, float* rows) const {
        const auto difference = [&](const float* old, const float* next) HWY_ATTR {
            return multiply_exactly(load_quats(old + lane, layout_.turns),
                                    conjugate(load_quats(next + lane, layout_.turns)));
        };
        Quats now = difference(poses_.old_now, poses_.new_now), later = difference(poses_.old_later, poses_.new_later);
        const Choice differs = square_of(vector_of(now)) + square_of(vector_of(later)) > all(1e-12f);
        Floats left = time_left(load(rows), elapsed_);
        Cubic x = cubic_at(rows, 1, 4), y = cubic_at(rows, 2, 5), z = cubic_at(rows, 3, 6);
        if (any(differs)) {
            if (any(left > all(0.0f))) {
                const auto turn_at = [&](Floats time) HWY_ATTR {
                    const Vectors offset{x.at(time), y.at(time), z.at(time)};
                    return join(plus(offset, offset), all(1.0f) - square_of(offset));
                };
                // A channel with no offset keeps its bits, whichever others share its vector.
                now = select(left > all(0.0f), multiply_exactly(turn_at(left), now), now);
                later =
                    select(left > all(0.0f), multiply_exactly(turn_at(time_left(left, speed_interval)), later), later);
            }
            const Floats side = select(now.w < all(0.0f), all(-1.0f), all(1.0f));
            const Vectors from = to_offset(now, side),
                          to = to_offset(later, select(dot_exactly(now, later) < all(0.0f), hn::Neg(side), side));
            x = choose(differs, fit(from.x, to.x, most_turn), x);
            y = choose(differs, fit(from.y, to.y, most_turn), y);
            z = choose(differs, fit(from.z, to.z, most_turn), z);
            left = select(differs, all(seconds_), left);
        }
        const Choice kept = keeps(lane, left, x.size() + y.size() + z.size());
        store(hn::IfThenElseZero(kept, left), rows);
        put(kept, x, rows, 1, 4);
        put(kept, y, rows, 2, 5);
        put(kept, z, rows, 3, 6);
    }

    HWY_INLINE void switch_slides(std::size_t lane, float* rows) const {
        const std::size_t at = 4 * std::size_t{layout_.turns} + lane;
        const Floats now = load(poses_.old_now + at) - load(poses_.new_now + at),
                     later = load(poses_.old_later + at) - load(poses_.new_later + at);
        const Choice differs = hn::Abs(now) + hn::Abs(later) > all(1e-6f * layout_.reach);
        const Floats left = time_left(load(rows), elapsed_), end = select(differs, all(seconds_), left);
        const Cubic old = cubic_at(rows, 1, 2);
        const Cubic next = choose(
            differs, fit(now + old.at(left), later + old.at(time_left(left, speed_interval)), 16 * layout_.reach), old);
        const Choice kept = keeps(layout_.turns + lane, end, next.size());
        store(hn::IfThenElseZero(kept, end), rows);
        put(kept, next, rows, 1, 2);
    }

private:
    /// How far the speed of a turn alone may carry it in the whole time. A stepped key has a speed beyond any real one.
    static constexpr float most_turn = 4;

    static HWY_INLINE Floats square_of(const Vectors& v) { return v.x * v.x + v.y * v.y + v.z * v.z; }
    static HWY_INLINE Floats time_left(Floats end, float elapsed) {
        return hn::IfThenElseZero(end > all(elapsed), end - all(elapsed));
    }
    static HWY_INLINE Vectors to_offset(const Quats& q, Floats side) {
        return scaled(vector_of(q), side / (hn::Sqrt(dot_exactly(q, q)) + q.w * side));
    }
    static HWY_INLINE Cubic cubic_at(const float* rows, std::size_t a, std::size_t b) {
        return {load(rows + a * block_lanes), load(rows + b * block_lanes)};
    }
    static HWY_INLINE Cubic choose(Choice where, const Cubic& yes, const Cubic& no) {
        return {select(where, yes.a, no.a), select(where, yes.b, no.b)};
    }
    /// Adding 0 takes the sign off a zero, which a hash would see.
    static HWY_INLINE void put(Choice kept, const Cubic& cubic, float* rows, std::size_t a, std::size_t b) {
        store(hn::IfThenElseZero(kept, cubic.a + all(0.0f)), rows + a * block_lanes);
        store(hn::IfThenElseZero(kept, cubic.b + all(0.0f)), rows + b * block_lanes);
    }

    HWY_INLINE Choice keeps(std::size_t lane, Floats left, Floats size) const {
        return hn::And(left * load(layout_.live.data() + lane) > all(0.0f), size < all(most_offset));
    }

    /// Through two values that are `speed_interval` apart.
    HWY_INLINE Cubic fit(Floats now, Floats later, float most) const {
        Floats way = (later - now) * all(seconds_ / speed_interval);
        way = select(way > all(most), all(most), select(way < all(-most), all(-most), way));
        const Floats twice = now + now + way;
        return {(twice + now) * all(rate_ * rate_), twice * all(-rate_ * rate_ * rate_)};
    }

    const InertiaLayout& layout_;
    const SwitchPoses poses_;
    float elapsed_, seconds_, rate_;
};

void switch_in_lanes(const InertiaLayout& layout, const SwitchPoses& poses, float elapsed, float seconds,
                     float* offsets) {
    const Switcher switcher(layout, poses, elapsed, seconds);
    for (std::size_t lane = 0; lane < layout.turns; lane += lanes)
        switcher.switch_turns(lane, offsets + layout.turn(lane));
    for (std::size_t lane = 0; lane < layout.slides; lane += lanes)
        switcher.switch_slides(lane, offsets + layout.slide(lane));
}

#if BUNSHIN_SIMD_TARGET
void sample_in_lanes(const Binding& binding, const LocatedBlend& base, std::span<const LocatedLayer> layers,
                     std::size_t stride, float* pose) {
    const PackedSet& set = *binding.set;
    sample_exactly<ExactRotations<true>>(binding, set.rotation_blocks.keyed, base, layers, pose, stride);
    sample_exactly<ExactRotations<false>>(binding, set.rotation_blocks.held, base, layers, pose, stride);
    sample_exactly<ExactScalars<true>>(binding, set.scalar_blocks.keyed, base, layers, pose + 4 * stride, stride);
    sample_exactly<ExactScalars<false>>(binding, set.scalar_blocks.held, base, layers, pose + 4 * stride, stride);
}
#endif

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bunshin::detail {
namespace {

/// A recipe's samples, found in their clips.
class LocatedRecipe {
public:
    /// False if there are too many, or a compact clip has not been unpacked.
    bool locate_all(const PackedSet& set, const Recipe& recipe) {
        base = add(set, recipe.base);
        for (const PoseLayer& layer : recipe.layers) {
            const Mask* mask = layer.mask;
            const LocatedBlend blend = add(set, layer.samples);
            if (layer.additive) add(set, {&layer.reference, 1});
            if (!found_) break;
            layers.push_back({blend, mask != nullptr ? mask->rotation_lanes.data() : nullptr,
                              mask != nullptr ? mask->scalar_lanes.data() : nullptr, layer.weight, 0, layer.additive});
        }
        return found_;
    }

    static constexpr std::size_t most = 32;
    LocatedBlend base;
    FixedList<LocatedLayer, most> layers;

private:
    LocatedBlend add(const PackedSet& set, std::span<const Sample> samples) {
        const LocatedBlend blend{cursors_ + count_, static_cast<std::uint32_t>(samples.size()), false};
        for (const Sample& sample : samples) {
            found_ =
                found_ && count_ < most && locate(set.clips[sample.clip], sample, set.frame_size(), cursors_[count_++]);
        }
        return blend;
    }

    Cursor cursors_[most];
    std::size_t count_ = 0;
    bool found_ = true;
};

}  // namespace

void sample_pose(const Binding& binding, const InertiaLayout& layout, const Recipe& recipe, Simd simd, float* pose) {
    using Sampler = void (*)(const Binding&, const LocatedBlend&, std::span<const LocatedLayer>, std::size_t, float*);
    const Sampler in_lanes = choose_build<Sampler>(simd, nullptr, BUNSHIN_BUILDS(sample_in_lanes));
    LocatedRecipe located;
    if (in_lanes != nullptr && recipe.edits.empty() && recipe.inertia == nullptr &&
        located.locate_all(*binding.set, recipe))
        return in_lanes(binding, located.base, located.layers, layout.turns, pose);
    for (std::uint32_t bone = 0; bone < binding.set->lanes.size(); ++bone) {
        const BoneLanes& lanes = binding.set->lanes[bone];
        if (lanes == BoneLanes{}) continue;
        const Transform local = bone_local(binding, recipe, bone);
        if (lanes.rotation != no_index) layout.put_turn(pose, lanes.rotation, local.rotation);
        if (lanes.translation != no_index) layout.put_slides(pose, lanes.translation, local.position);
        if (lanes.scale != no_index) layout.put_slides(pose, lanes.scale, local.scale);
    }
}

void switch_offsets(const InertiaLayout& layout, const SwitchPoses& poses, float elapsed, float seconds, Simd simd,
                    float* offsets) {
    BUNSHIN_DISPATCH(simd, switch_in_lanes, HWY_STATIC_DISPATCH(switch_in_lanes))
    (layout, poses, elapsed, seconds, offsets);
}

}  // namespace bunshin::detail
#endif
