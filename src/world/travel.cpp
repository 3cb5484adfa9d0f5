#include "world/travel.h"

#include "base/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/travel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Highway 1.0.3 has no arithmetic on doubles for WebAssembly, whose clones travel one at a time.
#if BUNSHIN_SIMD_TARGET && HWY_TARGET != HWY_WASM
#include "pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

using DoubleTag = hn::ScalableTag<double>;
using Doubles = hn::Vec<DoubleTag>;

HWY_INLINE Doubles every(double value) { return hn::Set(DoubleTag{}, value); }

// These follow their namesakes in pose/root_hold.h and control/root_motion.cpp.

struct Strides {
    Doubles side, front, up, cos, sin;
};

HWY_INLINE Strides then(const Strides& a, const Strides& b) {
    const Doubles cos = a.cos * a.cos - a.sin * a.sin, sin = every(2) * a.cos * a.sin;
    return {a.side + cos * b.side + sin * b.front, a.front + cos * b.front - sin * b.side, a.up + b.up,
            a.cos * b.cos - a.sin * b.sin, a.sin * b.cos + a.cos * b.sin};
}

HWY_INLINE Strides normalized(const Strides& s) {
    const Doubles square = s.cos * s.cos + s.sin * s.sin;
    if (hn::AllTrue(DoubleTag{}, square == every(1))) return s;  // as where the root does not turn
    const Doubles size = hn::Sqrt(square);
    return {s.side, s.front, s.up, hn::IfThenElse(size > every(0), s.cos / size, every(1)),
            hn::IfThenElseZero(size > every(0), s.sin / size)};
}

HWY_INLINE Strides reversed(const Strides& s) {
    const Doubles zero = every(0);
    return then({zero, zero, zero, s.cos, hn::Neg(s.sin)},
                {hn::Neg(s.side), hn::Neg(s.front), hn::Neg(s.up), every(1), zero});
}

HWY_INLINE Strides add(const Strides& sum, const Strides& s, Doubles weight) {
    const Doubles turn = hn::IfThenElse(s.cos * sum.cos + s.sin * sum.sin < every(0), hn::Neg(weight), weight);
    return {sum.side + s.side * weight, sum.front + s.front * weight, sum.up + s.up * weight, sum.cos + s.cos * turn,
            sum.sin + s.sin * turn};
}

/// Doubles `offset` and `offset + 1` of each lane's record.
HWY_INLINE void load_two(const double* const* records, std::size_t offset, Doubles& first, Doubles& second) {
    const auto every_second = [&](std::size_t lane) HWY_ATTR {
        return hn::BitCast(DoubleTag{},
                           join_quads([&](std::size_t quad) { return records[lane + 2 * quad] + offset; }));
    };
    const Doubles even = every_second(0), odd = every_second(1);
    first = hn::InterleaveLower(DoubleTag{}, even, odd);
    second = hn::InterleaveUpper(DoubleTag{}, even, odd);
}

/// Where the legs of a batch start, or where they end. They are all found first, so that no load waits for a division.
struct Places {
    HWY_ALIGN double shares[TravelBatch::size];
    HWY_ALIGN std::int32_t keys[TravelBatch::size];
};

HWY_INLINE void find_places(const TravelBatch::Legs& legs, const double* times, std::size_t first, Places& places) {
    const DoubleTag tag;
    const hn::Rebind<std::int32_t, DoubleTag> narrow;
    const Doubles last = hn::Load(tag, legs.intervals + first);
    const Doubles place = hn::Load(tag, times + first) / hn::Load(tag, legs.duration + first) * last;
    const Doubles key = hn::Min(hn::Trunc(place), last - every(1));
    hn::Store(place - key, tag, places.shares + first);
    hn::Store(hn::DemoteTo(narrow, key), narrow, places.keys + first);
}

HWY_INLINE Strides key_at(const TravelBatch::Legs& legs, const Places& places, std::size_t first) {
    const Doubles share = hn::Load(DoubleTag{}, places.shares + first);
    const double* records[lanes / 2];
    BUNSHIN_UNROLL
    for (std::size_t lane = 0; lane < lanes / 2; ++lane)
        records[lane] = &legs.keys[first + lane][places.keys[first + lane]].side;
    Strides a, b;
    load_two(records, 0, a.side, a.front);
    load_two(records, 2, a.up, a.cos);
    load_two(records, 4, a.sin, b.side);
    load_two(records, 6, b.front, b.up);
    load_two(records, 8, b.cos, b.sin);
    const auto mix = [&](Doubles from, Doubles to) HWY_ATTR { return from + (to - from) * share; };
    return normalized(
        {mix(a.side, b.side), mix(a.front, b.front), mix(a.up, b.up), mix(a.cos, b.cos), mix(a.sin, b.sin)});
}

/// The weighted sum of a vector's legs, with what their weights lack of 1 going to standing still.
HWY_INLINE Strides sum_legs(const TravelBatch& batch, const Places (*places)[2], std::size_t first) {
    const Doubles zero = every(0);
    Strides sum{zero, zero, zero, zero, zero};
    Doubles total = zero;
    for (std::size_t leg = 0; leg < batch.legs; ++leg) {
        const TravelBatch::Legs& legs = batch.each[leg];
        const Doubles weight = hn::Load(DoubleTag{}, legs.weight + first);
        if (hn::AllTrue(DoubleTag{}, weight == zero)) continue;
        sum =
            add(sum, then(reversed(key_at(legs, places[leg][0], first)), key_at(legs, places[leg][1], first)), weight);
        total = total + weight;
    }
    return add(sum, {zero, zero, zero, every(1), zero}, hn::Max(every(1) - total, zero));
}

/// Writes rows of the travel along x, y and z, and of the sine and cosine of half its turn.
HWY_INLINE void write_travel(const RootHold& root, const Strides& sum, std::size_t first, float* rows) {
    const Doubles zero = every(0);
    const Strides travel = then({zero, zero, zero, every(1), zero}, normalized(sum));
    const auto along = [&](float Vec3::*axis) HWY_ATTR {
        return every(root.side.*axis) * travel.side + every(root.front.*axis) * travel.front +
               every(root.up.*axis) * travel.up;
    };
    const hn::Rebind<float, DoubleTag> narrow;
    const Doubles results[] = {along(&Vec3::x), along(&Vec3::y), along(&Vec3::z), travel.sin, travel.cos};
    BUNSHIN_UNROLL
    for (std::size_t row = 0; row < 5; ++row)
        hn::Store(hn::DemoteTo(narrow, results[row]), narrow, rows + row * TravelBatch::size + first);
}

HWY_INLINE Vectors exact_cross(const Vectors& a, const Vectors& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// As `move_by` in world/placement.cpp.
HWY_INLINE void move(Transform* const* transforms, const Vectors& travel, const Quats& turn) {
    const Quats front = load_records(transforms, 0), back = load_records(transforms, 6);
    const Quats a = load_records(transforms, 3);
    const Vectors scale{back.y, back.z, back.w}, step{travel.x * scale.x, travel.y * scale.y, travel.z * scale.z};
    const Vectors twice = scaled(exact_cross(vector_of(a), step), all(2.0f));
    const Vectors position =
        plus(vector_of(front), plus(plus(step, scaled(twice, a.w)), exact_cross(vector_of(a), twice)));
    store_records(join(position, a.x), transforms, 0);

    const Floats zero = all(0.0f), one = all(1.0f);
    const Choice straight = hn::And(hn::And(turn.x == zero, turn.y == zero), hn::And(turn.z == zero, turn.w == one));
    if (hn::AllTrue(FloatTag{}, straight)) return;
    const auto sign = [&](Floats value) HWY_ATTR { return select(value < zero, all(-1.0f), one); };
    const Floats x = sign(scale.x), y = sign(scale.y), z = sign(scale.z);
    const Quats b{turn.x * y * z, turn.y * x * z, turn.z * x * y, turn.w};
    const Quats q{a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                  a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
    const Floats size = hn::Sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    const Quats turned = select(size > zero, Quats{q.x / size, q.y / size, q.z / size, q.w / size}, all(Quat{}));
    store_records(select(straight, a, turned), transforms, 3);
}

void travel_kernel(const RootHold& root, const TravelBatch& batch) {
    constexpr std::size_t size = TravelBatch::size;
    HWY_ALIGN float rows[5 * size];
    const std::size_t end = round_up(batch.count, lanes);
    Places places[TravelBatch::most_legs][2];
    for (std::size_t leg = 0; leg < batch.legs; ++leg) {
        for (std::size_t first = 0; first < end; first += lanes / 2) {
            find_places(batch.each[leg], batch.each[leg].from, first, places[leg][0]);
            find_places(batch.each[leg], batch.each[leg].to, first, places[leg][1]);
        }
    }
    Strides sums[size / (lanes / 2)];
    for (std::size_t first = 0; first < end; first += lanes / 2)
        sums[first / (lanes / 2)] = sum_legs(batch, places, first);
    for (std::size_t first = 0; first < end; first += lanes / 2)
        write_travel(root, sums[first / (lanes / 2)], first, rows);
    for (std::size_t first = 0; first < batch.count; first += lanes) {
        const Vectors travel = load_vectors(rows + first, size);
        const Quats turn = join(scaled(all(root.up), load(rows + 3 * size + first)), load(rows + 4 * size + first));
        store_records(join(travel, turn.x), batch.roots + first, 0);
        store_records(turn, batch.roots + first, 3);
        move(batch.transforms + first, travel, turn);
    }
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace bunshin::detail {

TravelKernel find_travel_kernel(Simd simd) {
    return choose_build<TravelKernel>(simd, nullptr, BUNSHIN_CHOOSE_NEON(travel_kernel), HWY_CHOOSE_AVX2(travel_kernel),
                                      HWY_CHOOSE_AVX3(travel_kernel), nullptr);
}

}  // namespace bunshin::detail
#endif
