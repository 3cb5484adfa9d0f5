// Vectors, quaternions and matrices with one of each in every lane, compiled once for each instruction set.
// Every operation here rounds exactly and fuses only where it says so, so the bits do not depend on the lane count.

#if defined(BUNSHIN_POSE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_LANES_INL_H
#undef BUNSHIN_POSE_LANES_INL_H
#else
#define BUNSHIN_POSE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include "base/compiler.h"
#include "bunshin/math.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using Floats = hn::Vec<FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;
/// Some of the lanes.
using Choice = decltype(Floats{} == Floats{});

inline constexpr std::size_t lanes = hn::MaxLanes(FloatTag{});
/// The 128-bit parts of a vector. Shuffles inside one are cheap.
inline constexpr std::size_t quads = lanes / 4;

HWY_INLINE Floats all(float value) { return hn::Set(FloatTag{}, value); }
HWY_INLINE Floats load(const float* aligned) { return hn::Load(FloatTag{}, aligned); }
HWY_INLINE void store(Floats value, float* aligned) { hn::Store(value, FloatTag{}, aligned); }

/// `value`, negated where `side` is negative.
HWY_INLINE Floats flip_by(Floats value, Floats side) { return hn::Xor(value, hn::And(side, hn::SignBit(FloatTag{}))); }

struct Vectors {
    Floats x, y, z;
};

struct Quats {
    Floats x, y, z, w;
};

/// The columns of a 3x3 matrix.
struct Axes {
    Vectors x, y, z;
};

struct Affines {
    Axes axes;
    Vectors origin;
};

HWY_INLINE Vectors all(Vec3 v) { return {all(v.x), all(v.y), all(v.z)}; }
HWY_INLINE Quats all(Quat q) { return {all(q.x), all(q.y), all(q.z), all(q.w)}; }
HWY_INLINE Vectors column(const Mat3x4& matrix, int i) {
    return {all(matrix.m[0][i]), all(matrix.m[1][i]), all(matrix.m[2][i])};
}
HWY_INLINE Affines all(const Mat3x4& matrix) {
    return {{column(matrix, 0), column(matrix, 1), column(matrix, 2)}, column(matrix, 3)};
}

// In memory, components follow each other `stride` floats apart.

HWY_INLINE Vectors load_vectors(const float* rows, std::size_t stride = lanes) {
    return {load(rows), load(rows + stride), load(rows + 2 * stride)};
}

HWY_INLINE Quats load_quats(const float* rows, std::size_t stride = lanes) {
    return {load(rows), load(rows + stride), load(rows + 2 * stride), load(rows + 3 * stride)};
}

HWY_INLINE Affines load_affines(const float* rows) {
    return {{load_vectors(rows), load_vectors(rows + 3 * lanes), load_vectors(rows + 6 * lanes)},
            load_vectors(rows + 9 * lanes)};
}

HWY_INLINE void store(const Vectors& v, float* rows) {
    store(v.x, rows);
    store(v.y, rows + lanes);
    store(v.z, rows + 2 * lanes);
}

HWY_INLINE void store(const Quats& q, float* rows, std::size_t stride = lanes) {
    store(q.x, rows);
    store(q.y, rows + stride);
    store(q.z, rows + 2 * stride);
    store(q.w, rows + 3 * stride);
}

HWY_INLINE void store(const Axes& axes, float* rows) {
    store(axes.x, rows);
    store(axes.y, rows + 3 * lanes);
    store(axes.z, rows + 6 * lanes);
}

HWY_INLINE void store(const Affines& affines, float* rows) {
    store(affines.axes, rows);
    store(affines.origin, rows + 9 * lanes);
}

HWY_INLINE Vectors plus(const Vectors& a, const Vectors& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Vectors minus(const Vectors& a, const Vectors& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Vectors vector_of(const Quats& q) { return {q.x, q.y, q.z}; }
HWY_INLINE Quats join(const Vectors& v, Floats w) { return {v.x, v.y, v.z, w}; }

HWY_INLINE Floats select(Choice where, Floats yes, Floats no) { return hn::IfThenElse(where, yes, no); }
HWY_INLINE Vectors select(Choice where, const Vectors& yes, const Vectors& no) {
    return {select(where, yes.x, no.x), select(where, yes.y, no.y), select(where, yes.z, no.z)};
}
HWY_INLINE Quats select(Choice where, const Quats& yes, const Quats& no) {
    return join(select(where, vector_of(yes), vector_of(no)), select(where, yes.w, no.w));
}
HWY_INLINE bool any(Choice where) { return !hn::AllFalse(FloatTag{}, where); }

HWY_INLINE std::uint32_t bits_of(Choice mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(FloatTag{}, mask, bytes);
    return bytes[0] | bytes[1] << 8;
}

HWY_INLINE Vectors scaled(const Vectors& v, Floats factor) { return {v.x * factor, v.y * factor, v.z * factor}; }
HWY_INLINE Quats scaled(const Quats& q, Floats factor) {
    return {q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

HWY_INLINE Vectors add_scaled(const Vectors& sum, const Vectors& v, Floats factor) {
    return {hn::MulAdd(v.x, factor, sum.x), hn::MulAdd(v.y, factor, sum.y), hn::MulAdd(v.z, factor, sum.z)};
}

HWY_INLINE Quats add_scaled(const Quats& sum, const Quats& q, Floats factor) {
    return {hn::MulAdd(q.x, factor, sum.x), hn::MulAdd(q.y, factor, sum.y), hn::MulAdd(q.z, factor, sum.z),
            hn::MulAdd(q.w, factor, sum.w)};
}

HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
    return hn::MulAdd(a.z, b.z, hn::MulAdd(a.y, b.y, a.x * b.x));
}

HWY_INLINE Floats dot(const Quats& a, const Quats& b) {
    return hn::MulAdd(a.y, b.y, a.x * b.x) + hn::MulAdd(a.w, b.w, a.z * b.z);
}

HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b) {
    return {hn::NegMulAdd(a.z, b.y, a.y * b.z), hn::NegMulAdd(a.x, b.z, a.z * b.x), hn::NegMulAdd(a.y, b.x, a.x * b.y)};
}

HWY_INLINE Quats normalize(const Quats& q) { return scaled(q, all(1.0f) / hn::Sqrt(dot(q, q))); }
HWY_INLINE Vectors normalize(const Vectors& v) { return scaled(v, all(1.0f) / hn::Sqrt(dot(v, v))); }
HWY_INLINE Quats conjugate(const Quats& q) { return {hn::Neg(q.x), hn::Neg(q.y), hn::Neg(q.z), q.w}; }

HWY_INLINE Quats multiply(const Quats& a, const Quats& b) {
    using hn::MulAdd;
    using hn::NegMulAdd;
    return {NegMulAdd(a.z, b.y, MulAdd(a.y, b.z, MulAdd(a.x, b.w, a.w * b.x))),
            NegMulAdd(a.x, b.z, MulAdd(a.z, b.x, MulAdd(a.y, b.w, a.w * b.y))),
            NegMulAdd(a.y, b.x, MulAdd(a.x, b.y, MulAdd(a.z, b.w, a.w * b.z))),
            NegMulAdd(a.z, b.z, NegMulAdd(a.y, b.y, NegMulAdd(a.x, b.x, a.w * b.w)))};
}

/// What `to_axes` needs to know of a quaternion's length, which may be anything but 0.
HWY_INLINE Floats axes_factor(const Quats& q) { return all(2.0f) / dot(q, q); }

HWY_INLINE Axes to_axes(const Quats& q, Floats twice) {
    using hn::MulAdd;
    using hn::NegMulAdd;
    const Floats x = q.x * twice;
    const Floats y = q.y * twice;
    const Floats z = q.z * twice;
    const Floats wx = q.w * x;
    const Floats wy = q.w * y;
    const Floats wz = q.w * z;
    const Floats but_z = NegMulAdd(q.z, z, all(1.0f));
    return {{NegMulAdd(q.y, y, but_z), MulAdd(q.x, y, wz), hn::MulSub(q.x, z, wy)},
            {hn::MulSub(q.x, y, wz), NegMulAdd(q.x, x, but_z), MulAdd(q.y, z, wx)},
            {MulAdd(q.x, z, wy), hn::MulSub(q.y, z, wx), NegMulAdd(q.x, x, NegMulAdd(q.y, y, all(1.0f)))}};
}

HWY_INLINE Axes to_axes(const Quats& q) { return to_axes(q, axes_factor(q)); }

HWY_INLINE Vectors transform_vector(const Axes& axes, const Vectors& v) {
    return add_scaled(add_scaled(scaled(axes.x, v.x), axes.y, v.y), axes.z, v.z);
}

HWY_INLINE Vectors transform_point(const Affines& a, const Vectors& v) {
    return add_scaled(add_scaled(add_scaled(a.origin, a.axes.x, v.x), a.axes.y, v.y), a.axes.z, v.z);
}

HWY_INLINE Axes multiply(const Axes& a, const Axes& b) {
    return {transform_vector(a, b.x), transform_vector(a, b.y), transform_vector(a, b.z)};
}

HWY_INLINE Affines multiply(const Affines& a, const Affines& b) {
    return {multiply(a.axes, b.axes), transform_point(a, b.origin)};
}

HWY_INLINE Axes scaled(const Axes& a, const Vectors& scale) {
    return {scaled(a.x, scale.x), scaled(a.y, scale.y), scaled(a.z, scale.z)};
}

HWY_INLINE Axes transposed(const Axes& a) {
    return {{a.x.x, a.y.x, a.z.x}, {a.x.y, a.y.y, a.z.y}, {a.x.z, a.y.z, a.z.z}};
}

HWY_INLINE Axes sizes_of(const Axes& a) {
    const auto sizes = [](const Vectors& v) HWY_ATTR { return Vectors{hn::Abs(v.x), hn::Abs(v.y), hn::Abs(v.z)}; };
    return {sizes(a.x), sizes(a.y), sizes(a.z)};
}

HWY_INLINE Floats determinant(const Axes& a) { return dot(a.x, cross(a.y, a.z)); }

/// The inverse times the determinant.
HWY_INLINE Axes adjugate(const Axes& a) { return transposed({cross(a.y, a.z), cross(a.z, a.x), cross(a.x, a.y)}); }

HWY_INLINE Axes inverse(const Axes& a) {
    const Floats factor = all(1.0f) / determinant(a);
    return scaled(adjugate(a), {factor, factor, factor});
}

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
