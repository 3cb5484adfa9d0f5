#include "view/place_batch.h"

#include <cstddef>

#include "base/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "view/place_batch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if BUNSHIN_SIMD_TARGET
#include "pose/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {
namespace {

// These follow base/inline_math.h, with nothing fused.

HWY_INLINE Floats inner(const Vectors& a, const Vectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

HWY_INLINE Vectors carried(const Axes& a, const Vectors& v) {
    return plus(plus(scaled(a.x, v.x), scaled(a.y, v.y)), scaled(a.z, v.z));
}

HWY_INLINE Affines product(const Affines& a, const Affines& b) {
    const Vectors zero = all(Vec3{});
    return {{plus(carried(a.axes, b.axes.x), zero), plus(carried(a.axes, b.axes.y), zero),
             plus(carried(a.axes, b.axes.z), zero)},
            plus(carried(a.axes, b.origin), a.origin)};
}

HWY_INLINE Affines matrices_of(const Transform* const* transforms) {
    const auto [x, y, z, w] = load_records(transforms, 3);
    const Quats back = load_records(transforms, 6);
    const Floats one = all(1.0f), two = all(2.0f);
    const Axes turn{{one - two * (y * y + z * z), two * (x * y + z * w), two * (x * z - y * w)},
                    {two * (x * y - z * w), one - two * (x * x + z * z), two * (y * z + x * w)},
                    {two * (x * z + y * w), two * (y * z - x * w), one - two * (x * x + y * y)}};
    return {scaled(turn, {back.y, back.z, back.w}), vector_of(load_records(transforms, 0))};
}

HWY_INLINE Affines sockets_of(const PlaceBatch& batch, std::size_t first) {
    const Affines joint = load_matrices(batch.sockets + first);
    const Choice drops = load(batch.drops_scale + first) > all(0.0f);
    const auto factor = [&](const Vectors& axis) HWY_ATTR {
        const Floats size = hn::Sqrt(inner(axis, axis));
        return select(drops, hn::IfThenElseZero(size > all(0.0f), all(1.0f) / size), all(1.0f));
    };
    return {scaled(joint.axes, {factor(joint.axes.x), factor(joint.axes.y), factor(joint.axes.z)}), joint.origin};
}

/// As in view_culling.cpp. The corners are relative to the eye.
HWY_INLINE Floats deepest(const Vectors& low, const Vectors& high, Vec3 normal) {
    return inner(all(normal),
                 {normal.x > 0 ? high.x : low.x, normal.y > 0 ? high.y : low.y, normal.z > 0 ? high.z : low.z});
}

HWY_INLINE Floats cull(const ViewCulling& view, const Affines& matrix, const Vectors& min, const Vectors& max) {
    const Vectors low = minus(min, all(view.eye())), high = minus(max, all(view.eye())), size = minus(max, min);
    const Floats zero = all(0.0f);
    Choice seen = zero == zero;
    for (const Vec3 normal : view.normals()) seen = hn::And(seen, deepest(low, high, normal) >= zero);
    const Vec3 forward = view.normals()[0];
    const Floats diagonal = hn::Sqrt(inner(size, size));
    Floats room = hn::Neg(deepest(low, high, {-forward.x, -forward.y, -forward.z})) * all(view.picture_height() / 2);
    const auto flag = [](Choice where, PlaceBatch::Result result)
                          HWY_ATTR { return hn::IfThenElseZero(where, all(static_cast<float>(result))); };
    Floats result = flag(seen, PlaceBatch::in_view) + flag(determinant(matrix.axes) < zero, PlaceBatch::mirrored) +
                    flag(inner(size, all(Vec3{})) == zero, PlaceBatch::finite);
    for (std::uint32_t size_class = 1; size_class < size_classes; ++size_class, room = room * all(0.5f)) {
        result = result + flag(diagonal <= room, PlaceBatch::size_class_step);
    }
    return result;
}

}  // namespace

void place_kernel(const ViewCulling& view, PlaceBatch& batch) {
    for (std::size_t first = 0; first < PlaceBatch::size; first += lanes) {
        Affines matrix = matrices_of(batch.transforms + first);
        if (batch.attached)
            matrix = product(product(matrices_of(batch.parents + first), sockets_of(batch, first)), matrix);
        store_matrices(matrix, batch.objects + first);

        const Quats back = load_records(batch.bounds + first, 2);
        const Vectors low = vector_of(load_records(batch.bounds + first, 0)), high{back.y, back.z, back.w};
        const Vectors centre = plus(carried(matrix.axes, scaled(plus(low, high), all(0.5f))), matrix.origin);
        const Vectors extent = carried(sizes_of(matrix.axes), scaled(minus(high, low), all(0.5f)));
        const Vectors min = minus(centre, extent), max = plus(centre, extent);
        store_bounds(min, max, batch.objects + first, offsetof(DrawObject, bounds) / sizeof(float));
        hn::Store(hn::ConvertTo(IntTag{}, cull(view, matrix, min, max)), IntTag{}, batch.results + first);
    }
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace bunshin::detail {

PlaceKernel find_place_kernel(Simd simd) {
    return choose_build<PlaceKernel>(simd, nullptr, BUNSHIN_BUILDS(place_kernel));
}

}  // namespace bunshin::detail
#endif
