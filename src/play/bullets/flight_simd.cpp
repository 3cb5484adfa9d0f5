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

/// A block takes too many instructions for the CPU to look this far ahead by itself.
constexpr std::ptrdiff_t blocks_ahead = 12;
constexpr std::size_t lag = 4;

HWY_INLINE Floats root(Floats value) { return hn::Sqrt(value); }
HWY_INLINE Floats choose(Mask mask, Floats yes, Floats no) { return hn::IfThenElse(mask, yes, no); }

#include "play/bullets/steer-inl.h"

struct Box {
    Vectors min, max;

    HWY_INLINE explicit Box(const Bounds& bounds) : min(all(bounds.min)), max(all(bounds.max)) {}
    HWY_INLINE Mask holds(const Vectors& p) const {
        return hn::And(hn::And(hn::And(p.x >= min.x, p.x <= max.x), hn::And(p.y >= min.y, p.y <= max.y)),
                       hn::And(p.z >= min.z, p.z <= max.z));
    }
};

/// CellLayout::cell.
class Cells {
public:
    HWY_INLINE explicit Cells(const CellLayout& layout)
        : box_(layout.bounds),
          cells_a_metre_(all(layout.cells_a_metre)),
          row_(all(static_cast<float>(layout.row))),
          layer_(all(static_cast<float>(layout.layer))) {}

    /// Gives the lanes that are inside the grid. The others get cell 0.
    HWY_INLINE Mask locate(const Vectors& point, std::int32_t* out) const {
        const hn::RebindToSigned<FloatTag> tag;
        const Mask inside = box_.holds(point);
        const Vectors cell = times(minus(point, box_.min), cells_a_metre_);
        // There are fewer than 2^24 cells, so floats count them exactly.
        const Floats index = hn::Floor(cell.y) * layer_ + hn::Floor(cell.z) * row_ + hn::Floor(cell.x);
        hn::Store(hn::ConvertTo(tag, hn::IfThenElseZero(inside, index)), tag, out);
        return inside;
    }

private:
    Box box_;
    Floats cells_a_metre_, row_, layer_;
};

struct alignas(cache_line) BlockCells {
    std::int32_t cells[bullets_a_block];
};

/// Plain loads are as fast as a gather, which some CPUs lack and others make very slow.
HWY_INLINE std::uint32_t marked_lanes(const std::uint32_t* words, const BlockCells& block) {
    std::uint32_t marked = 0;
    BUNSHIN_UNROLL
    for (std::size_t lane = bullets_a_block; lane-- > 0;) {
        const auto cell = static_cast<std::uint32_t>(block.cells[lane]);
        marked = 2 * marked + (words[cell / 32] >> cell % 32 & 1);
    }
    return marked;
}

template <bool Steers>
HWY_NOINLINE HWY_FLATTEN void fly_blocks(const Flight& flight, std::span<BulletBlock> blocks, FlightFlags* flags) {
    const Cells grid(flight.occupancy->layout);
    const std::uint32_t* const words = flight.occupancy->words.data();
    const Box field(flight.field);
    const Floats seconds = all(flight.seconds), half = all(flight.seconds / 2), lifetime = all(flight.lifetime);
    const Floats fast_squared = all(flight.fast_squared), rate = all(flight.trails_a_second);
    const BulletBlock* const flock_end = flight.flock_end;
    const bool trails = flight.trails_a_second > 0;
    // The grid is read for an earlier block, whose cells are long known, so that the reads wait for no arithmetic.
    BlockCells cells[lag];
    std::uint32_t insides[lag] = {};
    const auto look_up = [&](std::size_t turn) {
        if (const std::uint32_t inside = insides[turn % lag]) {
            flags[turn - lag].close |= inside & marked_lanes(words, cells[turn % lag]);
        }
    };
    for (std::size_t turn = 0; turn < blocks.size(); ++turn) {
        look_up(turn);
        BulletBlock& block = blocks[turn];
        if (flock_end - &block > blocks_ahead) (&block)[blocks_ahead].prefetch();
        std::uint32_t fast = 0, inside = 0, ending = 0, trailing = 0;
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

            fast |= bits_of(inner(velocity, velocity) > fast_squared) << lane;
            inside |= bits_of(grid.locate(plus(start, times(velocity, half)), cells[turn % lag].cells + lane)) << lane;
            ending |= bits_of(hn::Or(age >= lifetime, hn::Not(field.holds(end)))) << lane;
            if (trails) trailing |= bits_of(hn::Floor(age * rate) > old_age * rate) << lane;
        }
        insides[turn % lag] = inside;
        flags[turn] = {static_cast<std::uint16_t>(fast), static_cast<std::uint16_t>(ending),
                       static_cast<std::uint16_t>(trailing)};
    }
    for (std::size_t turn = blocks.size(); turn < blocks.size() + lag; ++turn) look_up(turn);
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
