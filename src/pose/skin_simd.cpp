// Linear skinning with vertices in the lanes. See SkinBlocks.

#include <algorithm>

#include "base/dispatch.h"
#include "clips/binding.h"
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

/// Where one vector's worth of vertices goes; null to skip. Tangents are read from `tangents_in`.
struct SkinTargets {
    Vec3* positions;
    Vec3* normals;
    Vec4* tangents;
    const Vec4* tangents_in;
};

template <bool Exact, bool InPlace>
class Skinner {
public:
    HWY_INLINE explicit Skinner(const SkinJob& job)
        : palette_(job.palette),
          first_entry_(job.blocks->first_entry.data()),
          entries_(job.blocks->entries.data()),
          weights_(job.blocks->weights.data()),
          vertices_(job.blocks->vertices.data()) {}

    /// Skins the vertices from `first` on, to the targets from `at` on.
    HWY_INLINE void skin(std::size_t first, const Interleaver& interleaver, const SkinTargets& to,
                         std::size_t at) const {
        const std::size_t lane = lanes == block_lanes ? 0 : first % block_lanes;
        const Affines matrix = blend_matrices(first / block_lanes, lane);
        const Axes& axes = matrix.axes;
        const float* planes = vertices_ + (first - lane) * 6 + lane;
        if (to.positions != nullptr) {
            float* out = &to.positions[at].x;
            interleaver.store(transform_point(matrix, read(planes, out)), out);
        }
        const Floats side = Exact ? dot(axes.x, cross(axes.y, axes.z)) : all(1.0f);
        if (to.normals != nullptr) {
            float* out = &to.normals[at].x;
            const Vectors normal = read(planes + 3 * block_lanes, out);
            const Axes cofactors{cross(axes.y, axes.z), cross(axes.z, axes.x), cross(axes.x, axes.y)};
            interleaver.store(
                Exact ? unit_or_zero(transform_vector(cofactors, normal), side) : transform_vector(axes, normal), out);
        }
        if (to.tangents != nullptr) {
            Vectors tangent;
            Floats sign;
            hn::LoadInterleaved4(FloatTag{}, &to.tangents_in[at].x, tangent.x, tangent.y, tangent.z, sign);
            tangent = transform_vector(axes, tangent);
            if (Exact) tangent = unit_or_zero(tangent, all(1.0f));
            hn::StoreInterleaved4(tangent.x, tangent.y, tangent.z, flip_by(sign, side), FloatTag{}, &to.tangents[at].x);
        }
    }

private:
    HWY_INLINE Affines blend_matrices(std::size_t block, std::size_t lane) const {
        const std::uint16_t* entry = entries_ + first_entry_[block];
        const std::uint16_t* end = entries_ + first_entry_[block + 1];
        const float* weights = weights_ + std::size_t{first_entry_[block]} * block_lanes + lane;
        Vectors x = scaled(column(palette_[*entry], 0), load(weights));
        Vectors y = scaled(column(palette_[*entry], 1), load(weights));
        Vectors z = scaled(column(palette_[*entry], 2), load(weights));
        Vectors origin = scaled(column(palette_[*entry], 3), load(weights));
        while (++entry != end) {
            const Mat3x4& matrix = palette_[*entry];
            const Floats weight = load(weights += block_lanes);
            x = add_scaled(x, column(matrix, 0), weight);
            y = add_scaled(y, column(matrix, 1), weight);
            z = add_scaled(z, column(matrix, 2), weight);
            origin = add_scaled(origin, column(matrix, 3), weight);
        }
        return {{x, y, z}, origin};
    }

    static HWY_INLINE Vectors read(const float* planes, const float* output) {
        if constexpr (!InPlace) return load_vectors(planes, block_lanes);
        Vectors v;
        hn::LoadInterleaved3(FloatTag{}, output, v.x, v.y, v.z);
        return v;
    }

    const Mat3x4* palette_;
    const std::uint32_t* first_entry_;
    const std::uint16_t* entries_;
    const float* weights_;
    const float* vertices_;
};

/// Stands in for the last few elements of an output, so that the kernel can write a whole vector's worth.
template <class T>
class Tail {
public:
    Tail(const T* input, std::span<T> output, std::size_t first)
        : output_(output.empty() ? output : output.subspan(first)) {
        if (!output.empty()) std::copy_n(input + first, output_.size(), values_);
    }
    T* data() { return output_.empty() ? nullptr : values_; }
    void write_back() const { std::copy_n(values_, output_.size(), output_.begin()); }

private:
    std::span<T> output_;
    T values_[lanes];
};

template <class T>
T* data_or_null(std::span<T> values) {
    return values.empty() ? nullptr : values.data();
}

template <bool Exact, bool InPlace>
HWY_NOINLINE void skin_mesh(const SkinJob& job) {
    const Interleaver interleaver;
    const Skinner<Exact, InPlace> skinner(job);
    const SkinOutput& out = job.output;
    const SkinTargets to{data_or_null(out.positions), data_or_null(out.normals), data_or_null(out.tangents),
                         InPlace ? out.tangents.data() : job.mesh->tangents.data()};
    const std::size_t count = job.mesh->positions.size();
    const std::size_t whole = count / lanes * lanes;
    for (std::size_t first = 0; first < whole; first += lanes) skinner.skin(first, interleaver, to, first);
    if (whole == count) return;

    Tail<Vec3> positions(to.positions, out.positions, whole);
    Tail<Vec3> normals(to.normals, out.normals, whole);
    Tail<Vec4> tangents(to.tangents_in, out.tangents, whole);
    skinner.skin(whole, interleaver, {positions.data(), normals.data(), tangents.data(), tangents.data()}, 0);
    positions.write_back();
    normals.write_back();
    tangents.write_back();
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
