// What the solve stage reads of the clones that are in the lanes.

#if defined(BUNSHIN_POSE_LANE_CLONES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_LANE_CLONES_INL_H
#undef BUNSHIN_POSE_LANE_CLONES_INL_H
#else
#define BUNSHIN_POSE_LANE_CLONES_INL_H
#endif

#include "pose/lanes-inl.h"
#include "pose/recipe.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// Four floats of each clone's record. `count` is `lanes`, or 1 for one clone that every lane repeats.
template <class Record>
HWY_INLINE Quats gather(Record* const* records, std::size_t offset, std::size_t count) {
    if (count == lanes) return load_records(records, offset);
    const Floats four = hn::LoadDup128(FloatTag{}, reinterpret_cast<const float*>(records[0]) + offset);
    return {hn::Broadcast<0>(four), hn::Broadcast<1>(four), hn::Broadcast<2>(four), hn::Broadcast<3>(four)};
}

HWY_INLINE Affines gather_transforms(const Transform* const* transforms, std::size_t count) {
    const Quats back = gather(transforms, 6, count);
    return {scaled(to_axes(gather(transforms, 3, count)), {back.y, back.z, back.w}),
            vector_of(gather(transforms, 0, count))};
}

/// From each clone's model space to the world.
HWY_INLINE Affines gather_placements(const Goals* const* goals, std::size_t count) {
    static constexpr Transform origin;
    const Transform* transforms[lanes];
    bool any_matrix = false;
    for (std::size_t lane = 0; lane < count; ++lane) {
        transforms[lane] = goals[lane]->transform != nullptr ? goals[lane]->transform : &origin;
        any_matrix |= goals[lane]->matrix != nullptr;
    }
    const Affines to_world = gather_transforms(transforms, count);
    if (HWY_LIKELY(!any_matrix)) return to_world;
    HWY_ALIGN float rows[12 * lanes];
    store(to_world, rows);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const Mat3x4* matrix = goals[lane % count]->matrix;
        for (std::size_t row = 0; matrix != nullptr && row < 12; ++row)
            rows[row * lanes + lane] = matrix->m[row % 3][row / 3];
    }
    return load_affines(rows);
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
