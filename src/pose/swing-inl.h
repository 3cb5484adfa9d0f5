// Springs, with clones in the lanes. A step is VRM's: each tip keeps some of its last move, is pulled, put back at its
// bone's length and pushed out of colliders. Steps that end within a frame see the frames on their way from the last
// frame's places to this one's.

#if defined(BUNSHIN_POSE_SWING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_SWING_INL_H
#undef BUNSHIN_POSE_SWING_INL_H
#else
#define BUNSHIN_POSE_SWING_INL_H
#endif

#include <algorithm>
#include <utility>

#include "pose/lane_math-inl.h"
#include "pose/spring_plan.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// A SpringRun in each lane.
struct SpringLanes {
    Quats wind;   ///< With the weight.
    Quats steps;  ///< From `whole_steps` to `last_part`.
    Floats start;
    Affines to_world;
};

HWY_INLINE Affines inverse(const Affines& a) {
    const Axes axes = inverse(a.axes);
    return {axes, transform_vector(axes, minus(all(Vec3{}), a.origin))};
}

/// `Bones` has the calls of LaneBones. The first rows of `work` hold the clones' memory, which it brings up to date.
template <class Bones>
class Swinger {
public:
    HWY_INLINE Swinger(const SpringPlan& plan, const SpringLanes& run, Bones& bones, float* work)
        : plan_(plan), run_(run), bones_(bones), memory_(work), matrices_(work + plan.memory * lanes) {}

    HWY_NOINLINE void swing() {
        const Affines before = load_affines(memory_);
        const Axes from_world = inverse(run_.to_world.axes);
        const Affines moved{multiply(from_world, before.axes),
                            transform_vector(from_world, minus(before.origin, run_.to_world.origin))};
        store(run_.to_world, memory_);
        const Axes& axes = run_.to_world.axes;
        const Floats size = hn::Sqrt((dot(axes.x, axes.x) + dot(axes.y, axes.y) + dot(axes.z, axes.z)) * all(1.0f / 3));
        pulls_ = scaled(from_world, {size, size, size});
        wind_ = transform_vector(pulls_, vector_of(run_.wind));
        forgotten_ = run_.start == all(SpringRun::forgotten);
        for (const SpringSystem& system : plan_.systems) {
            present_ = matrices_ + (system.frames.size() + system.nodes.size()) * 12 * lanes;
            colliders_ = present_ + system.frames.size() * 12 * lanes;
            swing(system, moved);
        }
    }

private:
    static HWY_INLINE float* matrix_at(float* rows, std::size_t index) { return rows + index * 12 * lanes; }

    HWY_INLINE void swing(const SpringSystem& system, const Affines& clone_moved) {
        float* const past = memory_ + system.memory * lanes;
        for (std::size_t i = 0; i < system.frames.size(); ++i) {
            const std::uint32_t bone = system.frames[i];
            store(bones_.matrix(bone != no_index ? bones_.node(bone) : no_index), matrix_at(matrices_, i));
        }
        moved_ = system.center == no_index ? clone_moved
                                           : multiply(load_affines(matrix_at(matrices_, system.center)),
                                                      inverse(load_affines(matrix_at(past, system.center))));
        const Choice carried = bring_forward(system, past);
        if (HWY_UNLIKELY(any(run_.steps.x > all(0.0f)))) take_whole_steps(system, past, carried);
        for (std::size_t row = 0; row < system.frames.size() * 12; ++row)
            store(load(matrices_ + row * lanes), past + row * lanes);
        step<true>(system, run_.steps.w, run_.steps.w == all(1.0f));
    }

    /// Moves the tips into this frame's model space. Gives the lanes where they went along with their anchors.
    HWY_NOINLINE Choice bring_forward(const SpringSystem& system, float* past) const {
        const Affines moved = moved_;
        const Floats reach = all(plan_.jump) * (run_.steps.x + all(1.0f));
        Choice stopped = run_.start == all(SpringRun::carried_to_rest);
        for (std::size_t i = 0; i < system.frames.size(); ++i) {
            const Vectors way = minus(transform_point(moved, load_affines(matrix_at(past, i)).origin),
                                      load_affines(matrix_at(matrices_, i)).origin);
            stopped = hn::Or(stopped, hn::Not(dot(way, way) <= reach * reach));
        }
        const Choice carried = hn::Or(stopped, run_.start == all(SpringRun::carried));
        const bool any_carried = any(carried);
        for (const SpringNode& node : system.nodes) {
            if (node.memory == no_index) continue;
            float* rows = memory_ + node.memory * lanes;
            Vectors tip = transform_point(moved, load_vectors(rows)),
                    before = transform_point(moved, load_vectors(rows + 3 * lanes));
            if (HWY_UNLIKELY(any_carried)) {
                const Affines along = multiply(load_affines(matrix_at(matrices_, node.anchor)),
                                               inverse(load_affines(matrix_at(past, node.anchor))));
                tip = select(carried, transform_point(along, load_vectors(rows)), tip);
                before = select(stopped, tip,
                                select(carried, transform_point(along, load_vectors(rows + 3 * lanes)), before));
            }
            store(tip, rows);
            store(before, rows + 3 * lanes);
        }
        return carried;
    }

    HWY_NOINLINE void take_whole_steps(const SpringSystem& system, float* past, Choice carried) {
        const std::size_t rows = system.frames.size() * 12;
        for (std::size_t i = 0; i < system.frames.size(); ++i)
            store(multiply(moved_, load_affines(matrix_at(past, i))), matrix_at(past, i));
        std::copy_n(matrices_, rows * lanes, present_);
        for (Floats done = all(0.0f); any(done < run_.steps.x); done = done + all(1.0f)) {
            const Floats moment = hn::MulAdd(done, run_.steps.z, run_.steps.y);
            for (std::size_t at = 0; at < rows * lanes; at += lanes) {
                const Floats from = load(past + at), to = load(present_ + at);
                store(select(carried, to, hn::MulAdd(to - from, moment, from)), matrices_ + at);
            }
            step<false>(system, all(1.0f), done < run_.steps.x);
        }
        std::copy_n(present_, rows * lanes, matrices_);
    }

    HWY_INLINE void place_colliders(const SpringSystem& system) const {
        float* rows = colliders_;
        for (const SpringCollider& collider : system.colliders) {
            const Affines frame = load_affines(matrix_at(matrices_, collider.frame));
            store(transform_point(frame, all(collider.position)), rows);
            if (collider.shape != ColliderShape::sphere) {
                const Vectors direction = transform_vector(frame.axes, all(collider.direction));
                const Floats square = dot(direction, direction);
                const bool plane = collider.shape == ColliderShape::plane;
                store(join(direction,
                           hn::IfThenElseZero(square > all(1e-30f), all(1.0f) / (plane ? hn::Sqrt(square) : square))),
                      rows + 3 * lanes);
            }
            rows += 7 * lanes;
        }
    }

    /// Takes `part` of a step. It is remembered in the lanes that are `kept`.
    template <bool Shown>
    HWY_NOINLINE void step(const SpringSystem& system, Floats part, Choice kept) {
        place_colliders(system);
        float* own_matrix = matrix_at(matrices_, system.frames.size());
        const bool rigid = bones_.rigid(), partly = Shown && any(run_.wind.w < all(1.0f));
        for (const SpringNode& each : system.nodes) {
            const std::uint32_t node = bones_.node(each.bone);
            const Affines parent = load_affines(matrix_at(matrices_, each.parent));
            const Vectors head = transform_point(parent, bones_.translation(node)), scale = bones_.scale(node);
            Quats rotation = bones_.rotation(node);
            if (each.memory != no_index) {
                const Vectors tip = all(each.tip);
                const Vectors from = scaled(
                    turned_by(rotation, rigid ? tip : Vectors{tip.x * scale.x, tip.y * scale.y, tip.z * scale.z}),
                    all(1.0f) / dot(rotation, rotation));
                const Vectors way = move_tip(system, each, head, transform_vector(parent.axes, from), part, kept);
                const Vectors to = transform_vector(rigid ? transposed(parent.axes) : inverse(parent.axes), way);
                const Floats lengths = rigid ? dot(from, from) : hn::Sqrt(dot(from, from) * dot(to, to));
                Quats turn = scaled(join(cross(from, to), lengths + dot(from, to)), all(1.0f) / lengths);
                turn = select(turn.w > all(1e-6f), turn, all(Quat{}));
                const Quats posed = std::exchange(rotation, multiply(turn, rotation));
                if (Shown) {
                    const Quats shown =
                        partly ? select(run_.wind.w < all(1.0f), multiply(part_of(turn, run_.wind.w), posed), rotation)
                               : rotation;
                    bones_.set_rotation(node, run_.wind.w > all(0.0f), normalize(shown));
                }
            }
            if (each.carries) {
                const Axes axes = to_axes(rotation);
                store(Affines{multiply(parent.axes, rigid ? axes : scaled(axes, scale)), head}, own_matrix);
            }
            own_matrix += 12 * lanes;
        }
    }

    /// Gives the way from the head to the tip. `rest` is that way as the clips have it.
    HWY_INLINE Vectors move_tip(const SpringSystem& system, const SpringNode& node, const Vectors& head,
                                const Vectors& rest, Floats part, Choice kept) const {
        float* rows = memory_ + node.memory * lanes;
        const Vectors tip = load_vectors(rows), before = load_vectors(rows + 3 * lanes);
        const Floats square = dot(rest, rest), length = hn::Sqrt(square);
        Vectors move = add_scaled(scaled(minus(tip, before), all(node.kept)), wind_, all(node.wind));
        if (node.gravity != Vec3{}) move = plus(move, transform_vector(pulls_, all(node.gravity)));
        move = add_scaled(move, rest, all(node.stiffness) / length);
        Vectors way = add_scaled(minus(tip, head), move, part);
        // Written so that a NaN starts afresh too.
        const Floats size = dot(way, way);
        const Choice fresh = hn::Or(forgotten_, hn::Not(hn::And(size > square * all(1e-12f), size < all(1e30f))));
        way = select(fresh, rest, scaled(way, length / hn::Sqrt(size)));

        const Floats firmness = select(fresh, all(1.0f), part);
        for (const std::uint32_t index : node.colliders) {
            collide(system.colliders[index], colliders_ + index * (7 * lanes), node.radius, head, length, firmness,
                    way);
        }
        if (node.limited) {
            const Floats cos = dot(way, rest) / square;
            const Vectors aside = add_scaled(way, rest, hn::Neg(cos));
            const Floats width = dot(aside, aside);
            const Vectors edge =
                add_scaled(scaled(rest, all(node.limit.cos)), aside, all(node.limit.sin) * length / hn::Sqrt(width));
            way = select(cos < all(node.limit.cos), select(width > square * all(1e-12f), edge, rest), way);
        }
        const Vectors next = plus(head, way);
        store(select(hn::Or(kept, fresh), next, tip), rows);
        store(select(fresh, next, select(kept, tip, before)), rows + 3 * lanes);
        return way;
    }

    static HWY_INLINE void collide(const SpringCollider& collider, const float* rows, float radius, const Vectors& head,
                                   Floats length, Floats firmness, Vectors& way) {
        Vectors out = minus(plus(head, way), load_vectors(rows));
        Choice touches;
        Floats push;
        if (collider.shape == ColliderShape::plane) {
            const Quats normal = load_quats(rows + 3 * lanes);
            push = hn::NegMulAdd(dot(out, vector_of(normal)), normal.w, all(radius)) * normal.w;
            out = vector_of(normal);
            touches = push > all(0.0f);
            if (!any(touches)) return;
        } else {
            if (collider.shape == ColliderShape::capsule) {
                const Quats axis = load_quats(rows + 3 * lanes);
                const Floats along = hn::Min(hn::Max(dot(out, vector_of(axis)) * axis.w, all(0.0f)), all(1.0f));
                out = add_scaled(out, vector_of(axis), hn::Neg(along));
            }
            const float gap = collider.inside ? std::max(collider.radius - radius, 0.0f) : collider.radius + radius;
            const Floats square = dot(out, out);
            touches = collider.inside ? square > all(gap * gap) : square < all(gap * gap);
            if (!any(touches)) return;
            push = all(gap) / hn::Sqrt(square) - all(1.0f);
        }
        const Vectors pushed = add_scaled(way, out, push * firmness);
        const Floats size = dot(pushed, pushed);
        touches = hn::And(touches, hn::And(size > all(1e-30f), size < all(1e30f)));
        way = select(touches, scaled(pushed, length / hn::Sqrt(size)), way);
    }

    const SpringPlan& plan_;
    const SpringLanes& run_;
    Bones& bones_;
    float* memory_;
    float* matrices_;  ///< The frames at the moment of the step, then the nodes.
    float *present_, *colliders_;
    Affines moved_;
    Axes pulls_;  ///< From the world, keeping a pull's size in proportion to the clone.
    Vectors wind_;
    Choice forgotten_;
};

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
