// Moves numbers between lanes and each clone's own memory.

#if defined(BUNSHIN_POSE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_LANES_INL_H
#undef BUNSHIN_POSE_LANES_INL_H
#else
#define BUNSHIN_POSE_LANES_INL_H
#endif

#include "pose/lane_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// The 128-bit parts of a vector. Shuffles inside one are cheap.
inline constexpr std::size_t quads = lanes / 4;

/// Transposes each quad of four vectors as a 4x4 matrix, in place.
template <class V>
HWY_INLINE void transpose_in_quads(V& a, V& b, V& c, V& d) {
    const hn::DFromV<V> floats;
    const hn::Repartition<std::uint64_t, decltype(floats)> pairs;
    const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(floats, a, b));
    const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(floats, a, b));
    const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(floats, c, d));
    const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(floats, c, d));
    a = hn::BitCast(floats, hn::InterleaveLower(pairs, ab_low, cd_low));
    b = hn::BitCast(floats, hn::InterleaveUpper(pairs, ab_low, cd_low));
    c = hn::BitCast(floats, hn::InterleaveLower(pairs, ab_high, cd_high));
    d = hn::BitCast(floats, hn::InterleaveUpper(pairs, ab_high, cd_high));
}

/// Transposes four vectors in their quads, and stores them `stride` floats apart.
HWY_INLINE void store_transposed(Floats a, Floats b, Floats c, Floats d, float* rows, std::size_t stride) {
    transpose_in_quads(a, b, c, d);
    store(Quats{a, b, c, d}, rows, stride);
}

/// The same for each component, whose rows follow each other.
HWY_INLINE void store_transposed(const Quats& a, const Quats& b, const Quats& c, const Quats& d, float* rows,
                                 std::size_t stride) {
    store_transposed(a.x, b.x, c.x, d.x, rows, stride);
    store_transposed(a.y, b.y, c.y, d.y, rows + lanes, stride);
    store_transposed(a.z, b.z, c.z, d.z, rows + 2 * lanes, stride);
    store_transposed(a.w, b.w, c.w, d.w, rows + 3 * lanes, stride);
}

/// Loads `quads` vectors that lie `stride` floats apart. Quad j of out[i] is quad i of the j-th.
HWY_INLINE void load_across_quads(const float* rows, [[maybe_unused]] std::size_t stride, Floats* out) {
    [[maybe_unused]] const FloatTag tag;
#if HWY_TARGET == HWY_AVX3
    // Highway has no shuffle that takes any quads of two vectors.
    const Quats in = load_quats(rows, stride);
    const __m512 front = _mm512_shuffle_f32x4(in.x.raw, in.y.raw, 0x44);
    const __m512 back = _mm512_shuffle_f32x4(in.x.raw, in.y.raw, 0xEE);
    const __m512 next_front = _mm512_shuffle_f32x4(in.z.raw, in.w.raw, 0x44);
    const __m512 next_back = _mm512_shuffle_f32x4(in.z.raw, in.w.raw, 0xEE);
    out[0] = Floats{_mm512_shuffle_f32x4(front, next_front, 0x88)};
    out[1] = Floats{_mm512_shuffle_f32x4(front, next_front, 0xDD)};
    out[2] = Floats{_mm512_shuffle_f32x4(back, next_back, 0x88)};
    out[3] = Floats{_mm512_shuffle_f32x4(back, next_back, 0xDD)};
#elif HWY_TARGET == HWY_AVX2
    const hn::Half<FloatTag> half;
    out[0] = hn::Combine(tag, hn::Load(half, rows + stride), hn::Load(half, rows));
    out[1] = hn::Combine(tag, hn::Load(half, rows + stride + 4), hn::Load(half, rows + 4));
#else
    out[0] = load(rows);
#endif
}

/// The vector whose quad i is the 16 bytes at `address_of(i)`.
template <class AddressOf>
HWY_INLINE Floats join_quads(const AddressOf& address_of) {
    const auto quad = [&](std::size_t i) HWY_ATTR {
        return hn::LoadU(hn::Full128<float>{}, reinterpret_cast<const float*>(address_of(i)));
    };
#if HWY_TARGET == HWY_AVX3
    // One load for each quad, which Highway's halves of halves would not give.
    const __m512 two = _mm512_insertf32x4(_mm512_castps128_ps512(quad(0).raw), quad(1).raw, 1);
    return Floats{_mm512_insertf32x4(_mm512_insertf32x4(two, quad(2).raw, 2), quad(3).raw, 3)};
#elif HWY_TARGET == HWY_AVX2
    return hn::Combine(FloatTag{}, quad(1), quad(0));
#else
    return quad(0);
#endif
}

// A record is one lane's own struct in memory. These move four floats of each, from the float `offset` on.

template <class Record>
HWY_INLINE Quats load_records(Record* const* records, std::size_t offset) {
    const auto every_fourth = [&](std::size_t lane) HWY_ATTR {
        return join_quads(
            [&](std::size_t quad) { return reinterpret_cast<const float*>(records[lane + 4 * quad]) + offset; });
    };
    Quats rows{every_fourth(0), every_fourth(1), every_fourth(2), every_fourth(3)};
    transpose_in_quads(rows.x, rows.y, rows.z, rows.w);
    return rows;
}

template <class Record>
HWY_INLINE void store_records(const Quats& rows, Record* const* records, std::size_t offset) {
    HWY_ALIGN float staged[4 * lanes];
    store_transposed(rows.x, rows.y, rows.z, rows.w, staged, lanes);
    const hn::Full128<float> quad;
    BUNSHIN_UNROLL
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        hn::StoreU(hn::Load(quad, staged + lane % 4 * lanes + lane / 4 * 4), quad,
                   reinterpret_cast<float*>(records[lane]) + offset);
    }
}

HWY_INLINE Affines load_matrices(const Mat3x4* const* matrices) {
    const Quats x = load_records(matrices, 0), y = load_records(matrices, 4), z = load_records(matrices, 8);
    return {transposed({vector_of(x), vector_of(y), vector_of(z)}), {x.w, y.w, z.w}};
}

/// Into records that start with a Mat3x4.
template <class Record>
HWY_INLINE void store_matrices(const Affines& m, Record* const* records) {
    store_records({m.axes.x.x, m.axes.y.x, m.axes.z.x, m.origin.x}, records, 0);
    store_records({m.axes.x.y, m.axes.y.y, m.axes.z.y, m.origin.y}, records, 4);
    store_records({m.axes.x.z, m.axes.y.z, m.axes.z.z, m.origin.z}, records, 8);
}

template <class Record>
HWY_INLINE void store_bounds(const Vectors& min, const Vectors& max, Record* const* records, std::size_t offset) {
    store_records(join(min, max.x), records, offset);
    store_records({min.z, max.x, max.y, max.z}, records, offset + 2);
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
