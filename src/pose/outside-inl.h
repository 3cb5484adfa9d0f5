// The parts of the solve stage that come before the goals, with clones in the lanes: offsets that waited for the root's
// travel to be taken out, and poses from outside. Their twins are in pose/solve.cpp.

#if defined(BUNSHIN_POSE_OUTSIDE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_OUTSIDE_INL_H
#undef BUNSHIN_POSE_OUTSIDE_INL_H
#else
#define BUNSHIN_POSE_OUTSIDE_INL_H
#endif

#include "base/prefetch.h"
#include "pose/lane_bones-inl.h"
#include "pose/lane_clones-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

HWY_NOINLINE void settle_apart(const InertiaLayout& layout, const Recipe* const* recipes, std::size_t count,
                               LaneBones& bones) {
    struct Offset {
        Quat turn;
        Vec3 slide;
        float present;
    };
    for (std::size_t i = 0; i < layout.apart.size(); ++i) {
        Offset offsets[lanes];
        const Offset* records[lanes];
        for (std::size_t lane = 0; lane < count; ++lane) {
            const Inertia* inertia = recipes[lane]->inertia;
            offsets[lane] = inertia == nullptr ? Offset{}
                                               : Offset{inertia->turn(layout.sampled_turns + i),
                                                        inertia->slides(layout.apart_slide(i)), 1};
            records[lane] = offsets + lane;
            if (inertia == nullptr || i % block_lanes != 0) continue;
            prefetch_later(inertia->upcoming + layout.turn(layout.sampled_turns + i), rows_of_a_turn * block_lanes);
            prefetch_later(inertia->upcoming + layout.slide(layout.apart_slide(i)), rows_of_a_slide * block_lanes);
        }
        const std::uint32_t node = bones.node(layout.apart[i]);
        const Quats slide = gather(records, 4, count);
        const Choice present = slide.w > all(0.0f);
        bones.set_rotation(node, present, multiply(gather(records, 0, count), bones.rotation(node)));
        bones.set_translation(node, present, plus(bones.translation(node), vector_of(slide)));
    }
}

HWY_INLINE Quats seen_through(const Quats& q, const Vectors& scale) {
    return {flip_by(q.x, hn::Xor(scale.y, scale.z)), flip_by(q.y, hn::Xor(scale.x, scale.z)),
            flip_by(q.z, hn::Xor(scale.x, scale.y)), q.w};
}

/// For the lanes that have a weight; the others repeat one of those. Gives those that the scalar solver must redo.
HWY_NOINLINE Choice take_ragdoll(const RagdollPlan& plan, const OutsidePose* const* poses, Floats weight,
                                 std::size_t count, LaneBones& bones, float* work) {
    const float* values[lanes];
    const Transform* placements[lanes];
    for (std::size_t lane = 0; lane < count; ++lane) {
        values[lane] = poses[lane]->values;
        placements[lane] = &poses[lane]->placement;
    }
    const Quats back = gather(placements, 6, count);
    // Adding 0 takes the sign off a zero.
    const Vectors scale = plus({back.y, back.z, back.w}, all(Vec3{}));
    const Quats top = seen_through(gather(placements, 3, count), scale);
    const Choice active = weight > all(0.0f);
    const bool whole = !any(hn::And(active, weight < all(1.0f)));
    Choice unsure = hn::FirstN(FloatTag{}, 0);
    float* outside = work;
    for (const RagdollStep& step : plan.steps) {
        const Quats above = step.parent != no_index ? load_quats(work + step.parent * (4 * lanes)) : top;
        const std::uint32_t node = bones.node(step.bone);
        for (std::size_t lane = step.body % 4; step.body != no_index && lane < count; lane += 4)
            prefetch_later(poses[lane]->upcoming + 4 * std::size_t{step.body}, 1);
        const bool mirrors = step.mirror != Vec3{1, 1, 1};
        const auto as_stored = [&](const Quats& q) HWY_ATTR { return mirrors ? seen_through(q, all(step.mirror)) : q; };
        Quats own = step.body == no_index ? multiply(above, as_stored(bones.rotation(node)))
                                          : seen_through(gather(values, 4 * std::size_t{step.body}, count), scale);
        own = select(dot(own, own) > all(least_rotation), normalize(own), all(Quat{}));
        if (step.body != no_index) own = multiply(own, all(step.to_bone));
        store(own, std::exchange(outside, outside + 4 * lanes));
        if (step.body == no_index || step.share == 0) continue;
        const Floats share = weight * all(step.share);
        Quats local = as_stored(multiply(conjugate(above), own));
        if (!whole || step.share < 1)
            local = select(share < all(1.0f), nlerp(bones.rotation(node), local, share), local);
        bones.set_rotation(node, active, local);
        if (step.position == no_index) continue;
        for (std::size_t lane = 0; lane < count; ++lane)
            prefetch_later(poses[lane]->upcoming + 4 * std::size_t{step.position}, 1);
        const Affines to_world = gather_transforms(placements, count), parent = bones.matrix(bones.parent(node));
        const Vectors way = minus(vector_of(gather(values, 4 * std::size_t{step.position}, count)), to_world.origin);
        const Vectors inside =
            transform_vector(inverse(parent.axes), minus(transform_vector(inverse(to_world.axes), way), parent.origin));
        unsure = hn::Or(unsure, hn::AndNot(dot(inside, inside) < all(1e30f), active));
        bones.set_translation(node, active, lerp(bones.translation(node), inside, share));
    }
    return unsure;
}

/// Each round takes the clones that have the same ragdoll.
HWY_NOINLINE Choice take_outside_poses(const Goals* const* goals, std::size_t count, LaneBones& bones, float* work) {
    Choice unsure = hn::FirstN(FloatTag{}, 0);
    std::uint32_t done = 0;
    for (std::size_t first = 0; first < count; ++first) {
        const OutsidePose* leader = goals[first]->outside;
        if (leader == nullptr || (done >> first & 1) != 0) continue;
        const OutsidePose* poses[lanes];
        HWY_ALIGN float weights[lanes];
        for (std::size_t lane = 0; lane < count; ++lane) {
            const OutsidePose* own = goals[lane]->outside;
            const bool same = own != nullptr && own->plan == leader->plan;
            poses[lane] = same ? own : leader;
            weights[lane] = same ? own->weight : 0;
            done |= same ? 1u << lane : 0;
        }
        const Floats weight = count == lanes ? load(weights) : all(weights[0]);
        unsure = hn::Or(unsure, take_ragdoll(*leader->plan, poses, weight, count, bones, work));
    }
    return unsure;
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
