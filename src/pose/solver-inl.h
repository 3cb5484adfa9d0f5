// The solve stage, with clones in the lanes: the twin of pose/solve.cpp, without trigonometry. An angle is a pair of
// its sine and cosine, and a turn is a quaternion of any length.
//
// Where rounding would decide a pose, as for a straight limb with no hinge, the two solvers could part by centimetres.
// Such a lane is marked unsure, whatever numbers it then gets, and the scalar solver does that clone again.

#if defined(BUNSHIN_POSE_SOLVER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BUNSHIN_POSE_SOLVER_INL_H
#undef BUNSHIN_POSE_SOLVER_INL_H
#else
#define BUNSHIN_POSE_SOLVER_INL_H
#endif

#include "base/trig.h"
#include "pose/outside-inl.h"
#include "pose/query.h"
#include "pose/solve.h"

HWY_BEFORE_NAMESPACE();
namespace bunshin::detail::HWY_NAMESPACE {

/// In pose/springs.cpp. Every clone has springs.
void swing_lanes(const Goals* const* goals, std::size_t count, LaneBones& bones, float* work);

class Solver {
public:
    /// `count` is `lanes`, or 1 for one clone that every lane repeats.
    HWY_INLINE Solver(const KernelJob& job, std::size_t first, std::size_t count, LaneBones& bones)
        : job_(job), binding_(*job.binding), recipes_(job.recipes + first), count_(count), bones_(bones) {}

    HWY_NOINLINE void solve_all() {
        static constexpr Goals none;
        const RootHold* root = nullptr;
        std::size_t own = 0;
        bool outside = false;
        for (std::size_t lane = 0; lane < count_; ++lane) {
            const Recipe& recipe = *recipes_[lane];
            for (const BoneEdit& edit : recipe.edits) bones_.put(edit, lane);
            const Goals& goals = *(goals_[lane] = recipe.goals != nullptr ? recipe.goals : &none);
            if (goals.root != nullptr) root = goals.root;
            own += goals.own.size();
            outside |= goals.outside != nullptr;
        }
        unsure_ = hn::FirstN(FloatTag{}, 0);
        if (root != nullptr) hold(*root);
        if (!job_.inertias.empty()) settle_apart(*job_.inertias[0].inertia.layout, recipes_, count_, bones_);
        if (outside) unsure_ = hn::Or(unsure_, take_outside_poses(goals_, count_, bones_, job_.work));
        solve_rows(&Goals::simulated);
        if (own > 0) solve_own();
        solve_rows(&Goals::shown);
        if (HWY_UNLIKELY(any(unsure_))) solve_again();
        if (goals_[0]->springs != nullptr) swing_lanes(goals_, count_, bones_, job_.work);
    }

private:
    HWY_INLINE void solve_rows(GoalRow Goals::*row) {
        const std::span<const GoalStep> steps = (goals_[0]->*row).steps();
        for (std::size_t lane = 0; !steps.empty() && lane < count_; ++lane) values_[lane] = (goals_[lane]->*row).values;
        for (const GoalStep& step : steps) solve_one(step.shape, step.value);
    }

    /// Each round takes the next goal of the first clone that has one, and those of the others that have its shape.
    HWY_NOINLINE void solve_own() {
        static constexpr GoalValue idle;
        std::size_t done[lanes] = {};
        for (std::size_t first = 0; first < count_; ++first) {
            while (done[first] < goals_[first]->own.size()) {
                const GoalShape& shape = goals_[first]->own[done[first]].shape;
                for (std::size_t lane = 0; lane < count_; ++lane) {
                    const std::span<const OwnGoal> own = goals_[lane]->own;
                    const bool has = done[lane] < own.size() && (lane == first || own[done[lane]].shape == shape);
                    values_[lane] = has ? &own[done[lane]++].value : &idle;
                }
                solve_one(shape, 0);
            }
        }
    }

    HWY_NOINLINE void solve_again() {
        HWY_ALIGN float unsure[lanes];
        store(select(unsure_, all(1.0f), all(0.0f)), unsure);
        EditList edits;
        for (std::size_t lane = 0; lane < count_; ++lane) {
            if (unsure[lane] == 0 || recipes_[lane]->goals == nullptr) continue;
            Recipe recipe = *recipes_[lane];
            solve(binding_, recipe, edits);
            // The lanes may have changed bones that the scalar solver leaves alone.
            bones_.for_each_changed(lane, [&](std::uint32_t bone) {
                bones_.put({bone, true, true, true, bone_local(binding_, recipe, bone)}, lane);
            });
            for (const BoneEdit& edit : edits) bones_.put(edit, lane);
        }
    }

    /// The active lanes that have a flag. `second` is the second four floats of their values.
    HWY_INLINE Choice flagged(const Quats& second, GoalValue::Flag flag) const {
        const auto bit = hn::Set(IntTag{}, static_cast<std::int32_t>(flag));
        return hn::And(active_, hn::RebindMask(FloatTag{}, hn::TestBit(hn::BitCast(IntTag{}, second.w), bit)));
    }

    /// Written so that a NaN fails it.
    HWY_INLINE void require(Choice sure) { unsure_ = hn::Or(unsure_, hn::AndNot(sure, active_)); }
    HWY_INLINE void require_finite(Floats square) { require(square < all(1e30f)); }

    HWY_NOINLINE void invert_placements() {
        const Affines to_world = gather_placements(goals_, count_);
        from_world_ = inverse(to_world.axes);
        place_ = to_world.origin;
        inverted_ = true;
    }

    HWY_INLINE Vectors in_model(const GoalShape& shape, const Quats& point) const {
        return shape.in_world ? transform_vector(from_world_, minus(vector_of(point), place_)) : vector_of(point);
    }

    /// One of the three groups of four floats of the goal's values.
    HWY_INLINE Quats group(std::size_t index) const { return gather(values_, (value_ * 3 + index) * 4, count_); }

    HWY_NOINLINE void solve_one(const GoalShape& shape, std::size_t value) {
        value_ = value;
        const Quats first = group(0);
        weight_ = first.w;
        active_ = weight_ > all(0.0f);
        if (!any(active_)) return;
        if (shape.in_world && !inverted_) invert_placements();
        point_ = in_model(shape, first);
        switch (shape.kind) {
            case GoalShape::place:
                return place(shape);
            case GoalShape::shift:
                return shift(bones_.node(shape.bone), scaled(point_, weight_));
            case GoalShape::reach:
                return reach(shape);
            case GoalShape::aim:
                return aim(shape);
        }
    }

    /// Turns a bone further, by its share of a turn that is given in model space.
    HWY_INLINE void turn(std::uint32_t node, const Quats& by) {
        Vectors axis = vector_of(by);
        if (const std::uint32_t parent = bones_.parent(node); parent != no_index) {
            const Axes above = bones_.matrix(parent).axes;
            if (bones_.rigid()) {
                axis = transform_vector(transposed(above), axis);
            } else {
                const Vectors inside = transform_vector(adjugate(above), axis);
                const Floats square = dot(inside, inside);
                require(hn::Abs(determinant(above)) > all(1e-30f));
                axis = scaled(inside, hn::IfThenElseZero(square > all(0.0f), hn::Sqrt(dot(axis, axis) / square)));
            }
        }
        // At full weight the root can be left out, for the same bits.
        const bool partly = any(hn::And(active_, weight_ < all(1.0f)));
        const Quats part =
            partly ? part_of(join(axis, by.w), weight_) : join(scaled(axis, flip_by(weight_, by.w)), hn::Abs(by.w));
        const Quats turned = normalize(multiply(part, bones_.rotation(node)));
        require(dot(turned, turned) > all(0.5f));
        bones_.set_rotation(node, active_, turned);
    }

    HWY_NOINLINE void shift(std::uint32_t node, Vectors by) {
        if (const std::uint32_t parent = bones_.parent(node); parent != no_index) {
            by = transform_vector(inverse(bones_.matrix(parent).axes), by);
        }
        require_finite(dot(by, by));
        bones_.set_translation(node, active_, plus(bones_.translation(node), by));
    }

    /// The bone's rotation in model space, which is the product of its chain's unless one of them mirrors or shears.
    HWY_INLINE Quats model_rotation(std::uint32_t node) {
        Quats rotation = bones_.rotation(node);
        for (std::uint32_t each = node; each != no_index; each = bones_.parent(each)) {
            if (each != node) rotation = normalize(multiply(bones_.rotation(each), rotation));
            if (bones_.rigid()) continue;
            const Vectors scale = bones_.scale(each);
            const Floats least = hn::Min(hn::Min(scale.x, scale.y), scale.z),
                         most = hn::Max(hn::Max(scale.x, scale.y), scale.z);
            require(least > (each == node ? all(0.0f) : most * all(0.9999f)));
        }
        return rotation;
    }

    HWY_NOINLINE void hold(const RootHold& root) {
        HWY_ALIGN float held[lanes] = {};
        for (std::size_t lane = 0; lane < count_; ++lane) held[lane] = goals_[lane]->root != nullptr ? 1 : 0;
        weight_ = load(held);
        active_ = weight_ > all(0.0f);
        const std::uint32_t node = bones_.node(root.bone);
        if (root.only_travels) {
            const Transform& rest = binding_.rig->bones[root.bone].rest;
            const BoneLanes& sampled = binding_.set->lanes[root.bone];
            if (sampled.translation != no_index) bones_.set_translation(node, active_, all(rest.position));
            if (sampled.rotation != no_index) bones_.set_rotation(node, active_, all(rest.rotation));
            return;
        }
        HWY_ALIGN float starts[5 * lanes];
        for (std::size_t lane = 0; lane < count_; ++lane) blend_starts(root, recipes_[lane]->base, starts + lane);
        const auto start = [&](std::size_t row) HWY_ATTR {
            return count_ == lanes ? load(starts + row * lanes) : all(starts[row * lanes]);
        };
        const Vectors up = all(root.up), place = bones_.origin(node);
        const Vectors ground = root.vertical ? place : add_scaled(place, up, hn::Neg(dot(place, up)));
        shift(node, minus({start(0), start(1), start(2)}, ground));
        if (!root.turn) return;
        if (HWY_UNLIKELY(!root.headings.empty())) {
            for (std::size_t lane = 0; lane < count_; ++lane) held[lane] = root.tumbles(recipes_[lane]->base) ? 0 : 1;
            require(load(held) > all(0.0f));
        }
        const Quats moved = multiply(model_rotation(node), conjugate(all(root.rest)));
        const Floats cos = moved.w, sin = dot(vector_of(moved), up);
        require(hn::MulAdd(cos, cos, sin * sin) > all(1e-5f));
        turn(node,
             join(scaled(up, hn::NegMulAdd(start(3), sin, start(4) * cos)), hn::MulAdd(start(3), cos, start(4) * sin)));
    }

    /// Writes a lane of five rows: the place, then the cosine and sine of half the heading.
    static HWY_INLINE void blend_starts(const RootHold& root, std::span<const Sample> samples, float* lane) {
        float x = 0, y = 0, z = 0, cos = 0, sin = 0;
        for (const Sample& sample : samples) {
            const Vec3& place = root.start_places[sample.clip];
            x += place.x * sample.weight, y += place.y * sample.weight, z += place.z * sample.weight;
            if (!root.turn) continue;
            const auto own_cos = static_cast<float>(root.starts[sample.clip].cos),
                       own_sin = static_cast<float>(root.starts[sample.clip].sin);
            const float weight = own_cos * cos + own_sin * sin < 0 ? -sample.weight : sample.weight;
            cos += own_cos * weight, sin += own_sin * weight;
        }
        lane[0] = x, lane[lanes] = y, lane[2 * lanes] = z, lane[3 * lanes] = cos, lane[4 * lanes] = sin;
    }

    HWY_NOINLINE void place(const GoalShape& shape) {
        const JointPlacement& joint = *shape.joint;
        const std::uint32_t node = bones_.node(shape.bone);
        const Quats second = group(1);
        if (const Choice where = flagged(second, GoalValue::has_position); any(where)) {
            const Vectors position = transform_point(all(to_matrix(joint.before)), point_);
            bones_.set_translation(node, where, lerp(bones_.translation(node), position, weight_));
        }
        if (const Choice where = flagged(second, GoalValue::has_rotation); any(where)) {
            const Quats rotation = multiply(multiply(all(joint.before.rotation), group(2)), all(joint.after));
            bones_.set_rotation(node, where, nlerp(bones_.rotation(node), normalize(rotation), weight_));
        }
        if (const Choice where = flagged(second, GoalValue::has_scale); any(where)) {
            const Vectors factor = all(joint.scale_factor),
                          scale{second.x * factor.x, second.y * factor.y, second.z * factor.z};
            bones_.set_scale(node, where, lerp(bones_.scale(node), scale, weight_));
        }
    }

    HWY_NOINLINE void aim(const GoalShape& shape) {
        const Affines joint = bones_.matrix(bones_.node(shape.joint->bone));
        Quats by = turn_between(transform_vector(joint.axes, all(shape.axis)), minus(point_, joint.origin));
        require(by.w > all(1e-4f));
        if (shape.share < 1) by = part_of(by, all(shape.share));
        if (shape.max_angle < pi) {
            const SinCos half = sin_cos(shape.max_angle / 2);
            const Vectors axis = vector_of(by);
            const Floats size = hn::Sqrt(dot(axis, axis));
            const Quats most = join(scaled(axis, all(half.sin)), size * all(half.cos));
            by = select(most.w > by.w * all(half.sin), most, by);
        }
        turn(bones_.node(shape.bone), by);
    }

    /// The axis about which a limb bends, with the angles that it has and should have.
    struct Bend {
        Vectors axis;
        Floats sin, cos, wanted_cos;
        Floats factor;  ///< One over the product of the two lengths.
    };

    HWY_INLINE Bend find_bend(const GoalShape& shape, const Vectors& thigh, const Vectors& shin, const Vectors& way) {
        const Floats thigh_square = dot(thigh, thigh), shin_square = dot(shin, shin);
        const Floats factor = all(1.0f) / hn::Sqrt(thigh_square * shin_square);
        const Floats wanted = (dot(way, way) - thigh_square - shin_square) * all(0.5f) * factor;
        const Vectors posed = scaled(cross(thigh, shin), factor);
        const Floats cos = dot(thigh, shin) * factor, sin = hn::Sqrt(dot(posed, posed));
        if (shape.axis == Vec3{}) {
            require(hn::And(sin > all(1e-3f), hn::Abs(wanted - all(1.0f)) > all(1e-5f)));
            require(wanted > all(-0.999f));
            return {scaled(posed, all(1.0f) / sin), sin, cos, wanted, factor};
        }
        const Choice helped = sin < all(2 * nearly_straight);
        const Bend plain{scaled(posed, all(1.0f) / sin), sin, cos, wanted, factor};
        if (!any(helped)) return plain;
        const Axes upper = bones_.matrix(bones_.node(shape.bone)).axes;
        const Vectors hinge = normalize(cross(thigh, transform_vector(upper, all(shape.axis))));
        const Floats fade = hn::Min(hn::NegMulAdd(sin, all(1 / nearly_straight), all(2.0f)), all(1.0f));
        const Vectors sum = add_scaled(posed, hinge, hn::Max(all(least_bend) - dot(posed, hinge), all(0.0f)) * fade);
        require(hn::Or(hn::Not(helped), dot(sum, sum) > all(1e-6f)));
        const Vectors axis = normalize(sum);
        const Floats along = dot(axis, posed), in_plane = all(1.0f) / hn::Sqrt(hn::MulAdd(along, along, cos * cos));
        return {select(helped, axis, plain.axis), select(helped, along * in_plane, sin),
                select(helped, cos * in_plane, cos), select(helped, wanted * in_plane, wanted), factor};
    }

    HWY_NOINLINE void reach(const GoalShape& shape) {
        const std::uint32_t end = bones_.node(shape.joint->bone), middle = bones_.node(shape.middle),
                            upper = bones_.node(shape.bone);
        const Vec3 offset{shape.joint->offset.m[0][3], shape.joint->offset.m[1][3], shape.joint->offset.m[2][3]};
        const Vectors tip = offset == Vec3{} ? bones_.origin(end) : transform_point(bones_.matrix(end), all(offset));
        const Vectors top = bones_.origin(upper), knee = bones_.origin(middle);
        const Vectors thigh = minus(knee, top), shin = minus(tip, knee);
        const Vectors way = minus(shape.relative ? plus(tip, point_) : point_, top);

        const Floats one = all(1.0f);
        const Bend bend = find_bend(shape, thigh, shin, way);
        const Floats wanted_cos = hn::Min(hn::Max(bend.wanted_cos, all(-1.0f)), one);
        const Floats wanted_sin = hn::Sqrt((one - wanted_cos) * (one + wanted_cos));
        const Floats cos = hn::MulAdd(wanted_cos, bend.cos, wanted_sin * bend.sin);
        const Floats sin = hn::NegMulAdd(wanted_cos, bend.sin, wanted_sin * bend.cos);
        const Vectors bent = add_scaled(add_scaled(add_scaled(thigh, shin, cos), cross(bend.axis, shin), sin),
                                        bend.axis, dot(bend.axis, shin) * (one - cos));
        const Floats lengths = hn::Sqrt(dot(bent, bent) * dot(way, way)) * bend.factor;
        Quats swing = join(scaled(cross(bent, way), bend.factor), hn::MulAdd(dot(bent, way), bend.factor, lengths));
        require(hn::And(swing.w > lengths * all(1e-4f), dot(bent, bent) > dot(thigh, thigh) * all(1e-4f)));

        const Quats second = group(1);
        Choice rolls = flagged(second, GoalValue::has_pole);
        if (shape.axis == Vec3{}) rolls = hn::And(rolls, wanted_cos < one);
        if (any(rolls)) {
            const Vectors line = normalize(way), pole = minus(in_model(shape, second), top);
            const Vectors from = turned_by(swing, bend.axis), to = cross(pole, line);
            const Floats roll_sin = dot(cross(from, to), line), roll_cos = dot(from, to);
            const Floats size = hn::Sqrt(hn::MulAdd(roll_sin, roll_sin, roll_cos * roll_cos));
            require(hn::Or(hn::Not(rolls), dot(to, to) > dot(pole, pole) * all(1e-6f)));
            swing = select(rolls, multiply(turn_about(line, roll_sin, roll_cos, size), swing), swing);
        }

        const Choice turns_end = flagged(second, GoalValue::has_rotation);
        if (any(turns_end)) {
            wanted_ = to_axes(group(2));
            if (shape.relative) wanted_ = multiply(wanted_, bones_.matrix(end).axes);
        }
        turn(middle, turn_about(bend.axis, sin, cos, one));
        turn(upper, swing);
        if (any(turns_end)) turn_end(shape, end, turns_end);
    }

    HWY_NOINLINE void turn_end(const GoalShape& shape, std::uint32_t end, Choice where) {
        const Floats one = all(1.0f);
        const Vectors scale = bones_.scale(end),
                      signs{flip_by(one, scale.x), flip_by(one, scale.y), flip_by(one, scale.z)};
        Axes local = multiply(inverse(bones_.matrix(bones_.parent(end)).axes),
                              shape.in_world ? multiply(from_world_, wanted_) : wanted_);
        if (!shape.relative) {
            const Axes back = inverse(all(shape.joint->offset).axes);
            local.x =
                scaled(local.x, flip_by(flip_by(signs.x * signs.y * signs.z, determinant(local)), determinant(back)));
            local = multiply(local, back);
        }
        local = scaled(Axes{normalize(local.x), normalize(local.y), normalize(local.z)}, signs);
        const Floats shear =
            hn::Abs(dot(local.x, local.y)) + hn::Abs(dot(local.y, local.z)) + hn::Abs(dot(local.z, local.x));
        active_ = where;
        require(shear < all(1e-3f));
        bones_.set_rotation(end, where, nlerp(bones_.rotation(end), to_rotation(local), weight_));
    }

    const KernelJob& job_;
    const Binding& binding_;
    const Recipe* const* recipes_;
    std::size_t count_;
    LaneBones& bones_;
    const Goals* goals_[lanes];
    Choice unsure_;
    bool inverted_ = false;  ///< Whether the next two are known.
    Axes from_world_;
    Vectors place_;

    // Of the goal that is being solved.
    const GoalValue* values_[lanes];
    std::size_t value_ = 0;  ///< How far behind those it is.
    Choice active_;
    Floats weight_;
    Vectors point_;  ///< In model space.
    Axes wanted_;    ///< For the end of a reach.
};

/// Solves the goals of the clones from `first` on, and writes their sockets. See Solver for `count`.
HWY_NOINLINE void solve_clones(const KernelJob& job, std::size_t first, std::size_t count, LaneBones& bones) {
    Solver(job, first, count, bones).solve_all();
    for (std::size_t index = 0; index < job.sockets.size(); ++index) {
        const Socket& socket = job.sockets[index];
        const Affines m =
            multiply(bones.matrix(socket.bone != no_index ? bones.node(socket.bone) : no_index), all(socket.offset));
        Mat3x4 unused;
        Mat3x4* out[lanes];
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            Mat3x4* sockets = lane < count ? job.outputs[first + lane].sockets : nullptr;
            out[lane] = sockets != nullptr ? sockets + index : &unused;
        }
        store_matrices(m, out);
    }
}

}  // namespace bunshin::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
