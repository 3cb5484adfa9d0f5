// Linear skinning with vertices in the lanes. See SkinBlocks.

#include "base/dispatch.h"
#include "model/animation.h"
#include "pose/skin_job.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/skin_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if BUNSHIN_SIMD_TARGET
#include "pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// Stores Vectors as Vec3s. No lane count is a multiple of 3, so each component goes to a different lane in each of the
/// three vectors stored: one permute a component does, and two selects a vector.
class Interleaver {
public:
    HWY_INLINE Interleaver() {
        for (std::size_t element = 0; element < 3 * lanes; ++element) {
            sources_[element % 3][element % lanes] = static_cast<std::int32_t>(element / 3);
            components_[element] = static_cast<float>(element % 3);
        }
    }

    HWY_INLINE void store(const Vectors& v, float* out) const {
        const FloatTag tag;
        const Floats x = hn::TableLookupLanes(v.x, hn::SetTableIndices(tag, sources_[0]));
        const Floats y = hn::TableLookupLanes(v.y, hn::SetTableIndices(tag, sources_[1]));
        const Floats z = hn::TableLookupLanes(v.z, hn::SetTableIndices(tag, sources_[2]));
        BUNSHIN_UNROLL
        for (std::size_t part = 0; part < 3; ++part) {
            const Floats component = load(components_ + part * lanes);
            hn::StoreU(hn::IfThenElse(component == all(0.0f), x, hn::IfThenElse(component == all(1.0f), y, z)), tag,
                       out + part * lanes);
        }
    }

private:
    HWY_ALIGN std::int32_t sources_[3][lanes];
    HWY_ALIGN float components_[3 * lanes];
};

HWY_INLINE Vectors unit_or_zero(const Vectors& v, Floats side) {
    const Floats square = dot(v, v);
    return scaled(v, hn::IfThenElseZero(square > all(0.0f), flip_by(all(1.0f), side) / hn::Sqrt(square)));
}

/// The weighted sum of a block's matrices, for the vertices from `lane` on.
HWY_INLINE Affines blend_matrices(const SkinJob& job, std::size_t block, std::size_t lane) {
    const SkinBlocks& blocks = *job.blocks;
    Vectors x = all(Vec3{});
    Vectors y = all(Vec3{});
    Vectors z = all(Vec3{});
    Vectors origin = all(Vec3{});
    const std::size_t end = blocks.first_entry[block + 1];
    for (std::size_t i = blocks.first_entry[block]; i < end; ++i) {
        const Mat3x4& matrix = job.palette[blocks.entries[i]];
        const Floats weight = load(&blocks.weights[i * block_lanes + lane]);
        x = add_scaled(x, column(matrix, 0), weight);
        y = add_scaled(y, column(matrix, 1), weight);
        z = add_scaled(z, column(matrix, 2), weight);
        origin = add_scaled(origin, column(matrix, 3), weight);
    }
    return {{x, y, z}, origin};
}

/// Where one vector's worth of vertices goes; null to skip. Tangents are read from `tangents_in`.
struct SkinTargets {
    float* positions;
    float* normals;
    float* tangents;
    const float* tangents_in;
};

template <bool InPlace>
HWY_INLINE Vectors read_vectors(const float* planes, const float* output) {
    if constexpr (!InPlace) return load_vectors(planes, block_lanes);
    Vectors v;
    hn::LoadInterleaved3(FloatTag{}, output, v.x, v.y, v.z);
    return v;
}

template <bool Exact, bool InPlace>
HWY_INLINE void skin_lanes(const SkinJob& job, std::size_t first, const Interleaver& interleaver,
                           const SkinTargets& to) {
    const std::size_t lane = first % block_lanes;
    const Affines matrix = blend_matrices(job, first / block_lanes, lane);
    const Axes& axes = matrix.axes;
    const float* planes = &job.blocks->vertices[(first - lane) * 6 + lane];
    if (to.positions != nullptr)
        interleaver.store(transform_point(matrix, read_vectors<InPlace>(planes, to.positions)), to.positions);

    const Floats side = Exact ? dot(axes.x, cross(axes.y, axes.z)) : all(1.0f);
    if (to.normals != nullptr) {
        const Vectors normal = read_vectors<InPlace>(planes + 3 * block_lanes, to.normals);
        const Axes cofactors{cross(axes.y, axes.z), cross(axes.z, axes.x), cross(axes.x, axes.y)};
        interleaver.store(
            Exact ? unit_or_zero(transform_vector(cofactors, normal), side) : transform_vector(axes, normal),
            to.normals);
    }
    if (to.tangents != nullptr) {
        Vectors tangent;
        Floats sign;
        hn::LoadInterleaved4(FloatTag{}, to.tangents_in, tangent.x, tangent.y, tangent.z, sign);
        tangent = transform_vector(axes, tangent);
        if (Exact) tangent = unit_or_zero(tangent, all(1.0f));
        hn::StoreInterleaved4(tangent.x, tangent.y, tangent.z, flip_by(sign, side), FloatTag{}, to.tangents);
    }
}

template <class T>
float* floats_from(std::span<T> values, std::size_t first) {
    return values.empty() ? nullptr : reinterpret_cast<float*>(&values[first]);
}

template <bool Exact, bool InPlace>
HWY_NOINLINE void skin_mesh(const SkinJob& job) {
    const Interleaver interleaver;
    const SkinOutput out = job.output;
    const Vec4* tangents = InPlace || out.tangents.empty() ? out.tangents.data() : job.mesh->tangents.data();
    const std::size_t count = job.mesh->positions.size();
    const std::size_t whole = count / lanes * lanes;
    for (std::size_t first = 0; first < whole; first += lanes) {
        skin_lanes<Exact, InPlace>(
            job, first, interleaver,
            {floats_from(out.positions, first), floats_from(out.normals, first), floats_from(out.tangents, first),
             out.tangents.empty() ? nullptr : reinterpret_cast<const float*>(tangents + first)});
    }
    if (whole < count) skin_plainly_from(job, whole);
}

void skin_kernel(const SkinJob& job) {
    if (job.exact_normals) {
        job.in_place ? skin_mesh<true, true>(job) : skin_mesh<true, false>(job);
    } else {
        job.in_place ? skin_mesh<false, true>(job) : skin_mesh<false, false>(job);
    }
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace bunshin::detail {

void skin_linearly(const SkinJob& job, Simd simd) { BUNSHIN_DISPATCH(simd, skin_kernel, skin_plainly)(job); }

}  // namespace bunshin::detail
#endif
