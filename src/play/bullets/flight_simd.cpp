// `fly` with a bullet in every lane.

#include "base/dispatch.h"
#include "play/bullets/flight.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "play/bullets/flight_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if BUNSHIN_SIMD_TARGET
#include "pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {
namespace {

using Mask = hn::Mask<FloatTag>;

/// The gather fills the window in which the CPU would look ahead by itself.
constexpr std::ptrdiff_t blocks_ahead = 12;

HWY_INLINE Floats root(Floats value) { return hn::Sqrt(value); }
HWY_INLINE Floats choose(Mask mask, Floats yes, Floats no) { return hn::IfThenElse(mask, yes, no); }

#include "play/bullets/steer-inl.h"

HWY_INLINE std::uint32_t bits_of(Mask mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(FloatTag{}, mask, bytes);
    return bytes[0] | bytes[1] << 8;
}

struct Box {
    Vectors min, max;

    HWY_INLINE explicit Box(const Bounds& bounds) : min(all(bounds.min)), max(all(bounds.max)) {}
    HWY_INLINE Mask holds(const Vectors& p) const {
        return hn::And(hn::And(hn::And(p.x >= min.x, p.x <= max.x), hn::And(p.y >= min.y, p.y <= max.y)),
                       hn::And(p.z >= min.z, p.z <= max.z));
    }
};

/// Occupancy::marked.
class Marks {
public:
    HWY_INLINE explicit Marks(const Occupancy& grid)
        : box_(grid.layout.bounds),
          cells_a_metre_(all(grid.layout.cells_a_metre)),
          row_(all(static_cast<float>(grid.layout.row))),
          layer_(all(static_cast<float>(grid.layout.layer))),
          words_(reinterpret_cast<const std::int32_t*>(grid.words.data())) {}

    HWY_INLINE Mask at(const Vectors& point) const {
        const IntTag tag;
        const Mask inside = box_.holds(point);
        if (hn::AllFalse(FloatTag{}, inside)) return inside;
        const Vectors cell = times(minus(point, box_.min), cells_a_metre_);
        // There are fewer than 2^24 cells, so floats count them exactly.
        const Floats index = hn::Floor(cell.y) * layer_ + hn::Floor(cell.z) * row_ + hn::Floor(cell.x);
        const Ints bit = hn::ConvertTo(tag, hn::IfThenElseZero(inside, index));
        const Ints word = hn::GatherIndex(tag, words_, hn::ShiftRight<5>(bit));
        const Ints on_top = word << hn::AndNot(bit, hn::Set(tag, 31));
        return hn::And(inside, hn::RebindMask(FloatTag{}, on_top < hn::Zero(tag)));
    }

private:
    using IntTag = hn::RebindToSigned<FloatTag>;
    using Ints = hn::Vec<IntTag>;

    Box box_;
    Floats cells_a_metre_, row_, layer_;
    const std::int32_t* words_;
};

template <bool Steers>
HWY_NOINLINE HWY_FLATTEN void fly_blocks(const Flight& flight, std::span<BulletBlock> blocks, FlightFlags* flags) {
    const Marks marks(*flight.occupancy);
    const Box field(flight.field);
    const Floats seconds = all(flight.seconds), half = all(flight.seconds / 2), lifetime = all(flight.lifetime);
    const Floats fast_squared = all(flight.fast_squared), rate = all(flight.trails_a_second);
    const BulletBlock* const flock_end = flight.flock_end;
    const bool trails = flight.trails_a_second > 0;
    for (BulletBlock& block : blocks) {
        if (flock_end - &block > blocks_ahead) (&block)[blocks_ahead].prefetch();
        std::uint32_t close = 0, ending = 0, trailing = 0;
        BUNSHIN_UNROLL
        for (std::size_t lane = 0; lane < bullets_a_block; lane += lanes) {
            const Vectors start{load(block.x + lane), load(block.y + lane), load(block.z + lane)};
            Vectors velocity{load(block.vx + lane), load(block.vy + lane), load(block.vz + lane)};
            if constexpr (Steers) {
                velocity = steer(flight.steering, start, velocity);
                store(velocity.x, block.vx + lane);
                store(velocity.y, block.vy + lane);
                store(velocity.z, block.vz + lane);
            }
            const Vectors end = plus(start, times(velocity, seconds));
            const Floats old_age = load(block.age + lane);
            const Floats age = old_age + seconds;
            store(end.x, block.x + lane);
            store(end.y, block.y + lane);
            store(end.z, block.z + lane);
            store(age, block.age + lane);

            const Mask fast = inner(velocity, velocity) > fast_squared;
            close |= bits_of(hn::Or(fast, marks.at(plus(start, times(velocity, half))))) << lane;
            ending |= bits_of(hn::Or(age >= lifetime, hn::Not(field.holds(end)))) << lane;
            if (trails) trailing |= bits_of(hn::Floor(age * rate) > old_age * rate) << lane;
        }
        *flags++ = {static_cast<std::uint16_t>(close), static_cast<std::uint16_t>(ending),
                    static_cast<std::uint16_t>(trailing)};
    }
}

}  // namespace

void fly_kernel(const Flight& flight, std::span<BulletBlock> blocks, FlightFlags* flags) {
    const Steering& steering = flight.steering;
    const bool steers = steering.accelerates || steering.turns || steering.homes || steering.throttles;
    steers ? fly_blocks<true>(flight, blocks, flags) : fly_blocks<false>(flight, blocks, flags);
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace bunshin::detail {

void fly(const Flight& flight, std::span<BulletBlock> blocks, FlightFlags* flags, Simd simd) {
    BUNSHIN_DISPATCH(simd, fly_kernel, fly_plainly)(flight, blocks, flags);
}

}  // namespace bunshin::detail
#endif
