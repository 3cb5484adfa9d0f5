// Vectors, quaternions and matrices with one of each in every lane, compiled once for each instruction set, and for
// none. Every operation here rounds exactly and fuses only where it says so, so the bits do not depend on the lane
// count.

#if defined(BUNSHIN_POSE_LANE_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_LANE_MATH_INL_H
#undef BUNSHIN_POSE_LANE_MATH_INL_H
#else
#define BUNSHIN_POSE_LANE_MATH_INL_H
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

// These two give the bits of bunshin/math.h's functions.

HWY_INLINE Floats dot_exactly(const Quats& a, const Quats& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

HWY_INLINE Quats multiply_exactly(const Quats& a, const Quats& b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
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

/// The turn about a unit axis by an angle, whose pair has the length `size`. Each form is exact on its half of the
/// circle.
HWY_INLINE Quats turn_about(const Vectors& axis, Floats sin, Floats cos, Floats size) {
    const Choice acute = cos > all(0.0f);
    return join(scaled(axis, select(acute, sin, size - cos)), select(acute, size + cos, sin));
}

/// The shortest turn between two directions. Its w is 2 for equal ones, and 0 for opposite ones, which give no axis.
HWY_INLINE Quats turn_between(const Vectors& from, const Vectors& to) {
    const Floats factor = all(1.0f) / hn::Sqrt(dot(from, from) * dot(to, to));
    return join(scaled(cross(from, to), factor), hn::MulAdd(dot(from, to), factor, all(1.0f)));
}

/// A share of the turn, as `nlerp` from the identity gives it.
HWY_INLINE Quats part_of(const Quats& turn, Floats share) {
    const Floats rest = (all(1.0f) - share) * hn::Sqrt(dot(turn, turn));
    return join(scaled(vector_of(turn), flip_by(share, turn.w)), hn::MulAdd(hn::Abs(turn.w), share, rest));
}

HWY_INLINE Quats nlerp(const Quats& from, const Quats& to, Floats share) {
    return normalize(add_scaled(scaled(normalize(from), all(1.0f) - share), to, flip_by(share, dot(from, to))));
}

HWY_INLINE Vectors lerp(const Vectors& from, const Vectors& to, Floats share) {
    return add_scaled(scaled(from, all(1.0f) - share), to, share);
}

/// The vector turned, and scaled by the square of the turn's length.
HWY_INLINE Vectors turned_by(const Quats& turn, const Vectors& v) {
    const Vectors axis = vector_of(turn), across = cross(axis, v);
    return add_scaled(scaled(v, dot(turn, turn)), add_scaled(cross(axis, across), across, turn.w), all(2.0f));
}

/// From the axes of a rotation, through whichever component is largest.
HWY_INLINE Quats to_rotation(const Axes& a) {
    const Floats one = all(1.0f), xy = a.y.x + a.x.y, xz = a.z.x + a.x.z, yz = a.z.y + a.y.z;
    const Vectors skew{a.y.z - a.z.y, a.z.x - a.x.z, a.x.y - a.y.x};
    const Quats by_x{one + a.x.x - a.y.y - a.z.z, xy, xz, skew.x}, by_y{xy, one - a.x.x + a.y.y - a.z.z, yz, skew.y};
    const Quats by_z{xz, yz, one - a.x.x - a.y.y + a.z.z, skew.z}, by_w = join(skew, one + a.x.x + a.y.y + a.z.z);
    return normalize(select(by_w.w > one, by_w,
                            select(by_x.x > hn::Max(by_y.y, by_z.z), by_x, select(by_y.y > by_z.z, by_y, by_z))));
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
