// Hands clones to the Swinger: those of a kernel's lanes, or one at a time without SIMD.

#include "base/dispatch.h"
#include "base/inline_math.h"
#include "pose/recipe.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/springs.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "pose/swing-inl.h"
#if BUNSHIN_SIMD_TARGET
#include "pose/lane_bones-inl.h"
#include "pose/lane_clones-inl.h"
#endif

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

#if BUNSHIN_SIMD_TARGET
void swing_lanes(const Goals* const* goals, std::size_t count, LaneBones& bones, float* work) {
    const SpringRun* runs[lanes];
    const float* memories[lanes];
    float* next_memories[lanes];
    for (std::size_t lane = 0; lane < count; ++lane) {
        runs[lane] = goals[lane]->springs;
        memories[lane] = runs[lane]->memory;
        next_memories[lane] = runs[lane]->next_memory;
    }
    const SpringLanes run{gather(runs, 0, count), gather(runs, 4, count), gather(runs, 8, count).x,
                          gather_placements(goals, count)};
    if (!any(run.wind.w > all(0.0f))) return;
    const SpringPlan& plan = *runs[0]->plan;
    for (std::size_t at = 0; at < plan.memory; at += 4) store(gather(memories, at, count), work + at * lanes);
    Swinger<LaneBones>(plan, run, bones, work).swing();
    if (next_memories[0] == nullptr) return;
    for (std::size_t at = 0; count == lanes && at < plan.memory; at += 4)
        store_records(load_quats(work + at * lanes), next_memories, at);
    for (std::size_t at = 0; count != lanes && at < plan.memory; ++at) next_memories[0][at] = work[at * lanes];
}
#endif

#if HWY_TARGET == HWY_STATIC_TARGET
/// One clone, which every lane repeats.
class PlainBones {
public:
    PlainBones(const Binding& binding, Transform* locals, Mat3x4* matrices)
        : bones_(binding.rig->bones), locals_(locals), matrices_(matrices) {}

    static bool rigid() { return false; }
    static std::uint32_t node(std::uint32_t bone) { return bone; }
    HWY_INLINE Vectors translation(std::uint32_t bone) const { return all(locals_[bone].position); }
    HWY_INLINE Quats rotation(std::uint32_t bone) const { return all(locals_[bone].rotation); }
    HWY_INLINE Vectors scale(std::uint32_t bone) const { return all(locals_[bone].scale); }
    HWY_INLINE Affines matrix(std::uint32_t bone) {
        compose();
        return all(bone != no_index ? matrices_[bone] : Mat3x4{});
    }

    HWY_INLINE void set_rotation(std::uint32_t bone, Choice where, const Quats& q) {
        if (!any(where)) return;
        locals_[bone].rotation = {hn::GetLane(q.x), hn::GetLane(q.y), hn::GetLane(q.z), hn::GetLane(q.w)};
        stale_ = std::min<std::size_t>(stale_, bone);
    }

    void compose() {
        for (; stale_ < bones_.size(); ++stale_) {
            const std::uint32_t parent = bones_[stale_].parent;
            const Mat3x4 local = inlined::to_matrix(locals_[stale_]);
            matrices_[stale_] = parent != no_index ? inlined::multiply(matrices_[parent], local) : local;
        }
    }

private:
    std::span<const Bone> bones_;
    Transform* locals_;
    Mat3x4* matrices_;
    std::size_t stale_ = 0;  ///< The first bone whose matrix is.
};

void swing_one(const Binding& binding, const SpringRun& run, const Mat3x4& to_world, Transform* locals,
               Mat3x4* matrices, float* work) {
    const SpringPlan& plan = *run.plan;
    const SpringLanes repeated{join(all(run.wind), all(run.weight)),
                               all(Quat{run.whole_steps, run.first_moment, run.moment_step, run.last_part}),
                               all(run.start), all(to_world)};
    for (std::size_t at = 0; at < plan.memory; ++at) store(all(run.memory[at]), work + at * lanes);
    PlainBones bones(binding, locals, matrices);
    Swinger<PlainBones>(plan, repeated, bones, work).swing();
    bones.compose();
    for (std::size_t at = 0; run.next_memory != nullptr && at < plan.memory; ++at)
        run.next_memory[at] = work[at * lanes];
}
#endif

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void bunshin::detail::swing_plainly(const Binding& binding, const SpringRun& run, const Mat3x4& to_world,
                                    Transform* locals, Mat3x4* matrices, float* work) {
    HWY_STATIC_DISPATCH(swing_one)(binding, run, to_world, locals, matrices, work);
}
#endif
