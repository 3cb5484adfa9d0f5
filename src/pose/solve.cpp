#include "pose/solve.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "base/inline_math.h"
#include "base/trig.h"
#include "pose/chain.h"
#include "pose/inertia.h"
#include "pose/query.h"

namespace bunshin::detail {
namespace {

/// A bone as the recipe has it so far.
struct Posed {
    std::uint32_t bone = 0;
    Transform local{};
    Mat3x4 parent{};

    Vec3 position() const { return transform_point(parent, local.position); }
    Mat3x4 matrix() const { return parent * to_matrix(local); }

    /// The local rotation after a further turn that is given in model space.
    Quat turned(Quat turn) const {
        const Vec3 axis{turn.x, turn.y, turn.z};
        const float size = determinant(parent) < 0 ? -length(axis) : length(axis);
        const Vec3 inside = normalize(transform_vector(inverse(parent), axis)) * size;
        return normalize(Quat{inside.x, inside.y, inside.z, turn.w} * local.rotation);
    }
};

class Editor {
public:
    Editor(const Binding& binding, Recipe& recipe, EditList& edits)
        : binding_(binding), recipe_(recipe), edits_(edits), chains_(binding, recipe) {
        edits_.clear();
    }

    const Transform& rest(std::uint32_t bone) const { return binding_.rig->bones[bone].rest; }
    Transform local(std::uint32_t bone) const { return bone_local(binding_, recipe_, bone); }
    std::uint32_t parent(std::uint32_t bone) const { return binding_.rig->bones[bone].parent; }
    Posed posed(std::uint32_t bone) { return {bone, local(bone), chains_.bone(parent(bone))}; }
    /// The same for a bone below `above`, without evaluating their common chain again.
    Posed posed(std::uint32_t bone, const Posed& above) {
        if (bone == above.bone) return above;
        return parent(bone) == above.bone ? Posed{bone, local(bone), above.matrix()} : posed(bone);
    }

    void set_rotation(std::uint32_t bone, Quat rotation) {
        BoneEdit& edit = edit_of(bone);
        edit.sets_rotation = true;
        edit.local.rotation = rotation;
    }
    void set_position(std::uint32_t bone, Vec3 position) {
        BoneEdit& edit = edit_of(bone);
        edit.sets_translation = true;
        edit.local.position = position;
    }
    void set_scale(std::uint32_t bone, Vec3 scale) {
        BoneEdit& edit = edit_of(bone);
        edit.sets_scale = true;
        edit.local.scale = scale;
    }

private:
    BoneEdit& edit_of(std::uint32_t bone) {
        chains_.forget(bone);
        BoneEdit* place =
            std::find_if(edits_.begin(), edits_.end(), [&](const BoneEdit& edit) { return edit.bone >= bone; });
        if (place == edits_.end() || place->bone != bone) {
            edits_.emplace_back().bone = bone;
            std::rotate(place, edits_.end() - 1, edits_.end());
            recipe_.edits = edits_;
        }
        return *place;
    }

    const Binding& binding_;
    Recipe& recipe_;
    EditList& edits_;
    Chains chains_;
};

float angle_between(Vec3 a, Vec3 b) { return arc_tan2(length(cross(a, b)), dot(a, b)); }

/// At right angles to both or, if they are in line, to `a`.
Vec3 normal_of(Vec3 a, Vec3 b) {
    a = normalize(a);
    const Vec3 normal = cross(a, normalize(b));
    return length(normal) > 1e-6f ? normal : cross(a, std::abs(a.x) < 0.7f ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
}

/// The shortest turn from one direction towards another.
Quat turn_towards(Vec3 from, Vec3 to, float most = pi) {
    return axis_angle(normal_of(from, to), std::min(angle_between(from, to), most));
}

Transform blended_start(const RootHold& rules, std::span<const Sample> samples) {
    StrideBlend blend;
    for (const Sample& sample : samples) blend.add(rules.starts[sample.clip], sample.weight);
    return rules.to_transform(blend.result());
}

/// Keeps the root's place on the ground, and its heading, where the clips start them.
void hold_root(const RootHold& rules, std::span<const Sample> samples, Editor& editor) {
    if (rules.only_travels) {
        editor.set_position(rules.bone, editor.rest(rules.bone).position);
        editor.set_rotation(rules.bone, editor.rest(rules.bone).rotation);
        return;
    }
    const Posed root = editor.posed(rules.bone);
    const Transform& local = root.local;
    if (editor.parent(rules.bone) == no_index && is_unmirrored(local)) {
        const Transform held = held_at_top(rules, samples, local);
        editor.set_position(rules.bone, held.position);
        if (rules.turn) editor.set_rotation(rules.bone, held.rotation);
        return;
    }
    const Transform start = blended_start(rules, samples);
    const Transform ground = rules.to_transform(rules.ground(to_transform(root.matrix()), samples));
    const Vec3 back = transform_vector(inverse(root.parent), start.position - ground.position);
    editor.set_position(rules.bone, local.position + back);
    if (rules.turn) editor.set_rotation(rules.bone, root.turned(start.rotation * conjugate(ground.rotation)));
}

void settle_apart(const Inertia& inertia, Editor& editor) {
    const InertiaLayout& layout = *inertia.layout;
    for (std::size_t i = 0; i < layout.apart.size(); ++i) {
        const Transform local = editor.local(layout.apart[i]);
        editor.set_rotation(layout.apart[i], inertia.turn(layout.sampled_turns + i) * local.rotation);
        editor.set_position(layout.apart[i], local.position + inertia.slides(layout.apart_slide(i)));
    }
}

void take_outside_pose(const OutsidePose& pose, Editor& editor) {
    const Transform& placement = pose.placement;
    const Mat3x4 from_world = inverse(to_matrix(placement));
    FixedList<Quat, max_ragdoll_bones> outside;
    for (const RagdollStep& step : pose.plan->steps) {
        const Quat above =
            step.parent != no_index ? outside[step.parent] : seen_through(placement.rotation, placement.scale);
        const Transform local = editor.local(step.bone);
        if (step.body == no_index) {
            outside.push_back(above * seen_through(local.rotation, step.mirror));
            continue;
        }
        const float* q = pose.values + 4 * std::size_t{step.body};
        const bool turns = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] > least_rotation;
        const Quat given = turns ? normalize(seen_through({q[0], q[1], q[2], q[3]}, placement.scale)) : Quat{};
        const Quat own = outside.push_back(given * step.to_bone);
        const float share = pose.weight * step.share;
        if (share == 0) continue;
        editor.set_rotation(step.bone, nlerp(local.rotation, seen_through(conjugate(above) * own, step.mirror), share));
        if (step.position == no_index) continue;
        const float* p = pose.values + 4 * std::size_t{step.position};
        const Vec3 inside =
            transform_point(inverse(editor.posed(step.bone).parent), transform_point(from_world, {p[0], p[1], p[2]}));
        editor.set_position(step.bone, lerp(local.position, inside, share));
    }
}

void place(const GoalShape& shape, const GoalValue& pose, Editor& editor) {
    const std::uint32_t bone = shape.bone;
    const Transform want = to_bone_local(*shape.joint, {pose.point, pose.rotation, pose.vector});
    const Transform now = pose.weight < 1 ? editor.local(bone) : want;
    if (pose.flags & GoalValue::has_position) editor.set_position(bone, lerp(now.position, want.position, pose.weight));
    if (pose.flags & GoalValue::has_rotation)
        editor.set_rotation(bone, nlerp(now.rotation, want.rotation, pose.weight));
    if (pose.flags & GoalValue::has_scale) editor.set_scale(bone, lerp(now.scale, want.scale, pose.weight));
}

void shift(const GoalShape& shape, const GoalValue& value, Editor& editor) {
    const Posed bone = editor.posed(shape.bone);
    editor.set_position(bone.bone,
                        bone.local.position + transform_vector(inverse(bone.parent), value.point) * value.weight);
}

void aim(const GoalShape& shape, const GoalValue& value, Editor& editor) {
    const Posed turning = editor.posed(shape.bone);
    const Posed joint = editor.posed(shape.joint->bone, turning);
    const Vec3 from = transform_vector(joint.matrix(), shape.axis), to = value.point - joint.position();
    Quat turn = turn_towards(from, to, shape.max_angle);
    if (shape.share < 1) {
        const Quat part = nlerp({}, turn_towards(from, to), shape.share);
        if (part.w > turn.w) turn = part;
    }
    editor.set_rotation(turning.bone, nlerp(turning.local.rotation, turning.turned(turn), value.weight));
}

/// A limb, in model space.
struct Limb {
    Vec3 top, thigh, shin;
    Vec3 way;  ///< From the top to the target.

    float product() const { return 2 * length(thigh) * length(shin); }
    /// Of the angle by which the limb must bend to be as long as the way.
    float cosine() const { return (dot(way, way) - dot(thigh, thigh) - dot(shin, shin)) / product(); }
};

struct Bend {
    Quat turn;
    std::optional<Vec3> axis;  ///< Set if it also holds for a straight limb.
};

Bend bend_as_posed(const Limb& limb) {
    const float more = arc_cos(limb.cosine()) - angle_between(limb.thigh, limb.shin);
    return {axis_angle(normal_of(limb.thigh, limb.shin), more)};
}

/// `towards` is where the end of a straight limb goes.
Bend bend_with_hinge(const Limb& limb, Vec3 towards) {
    const Vec3 thigh = normalize(limb.thigh), shin = normalize(limb.shin);
    const Vec3 posed = cross(thigh, shin), hinge = normalize(normal_of(thigh, towards));
    const float help =
        std::max(least_bend - dot(posed, hinge), 0.0f) * std::clamp(2 - length(posed) / nearly_straight, 0.0f, 1.0f);
    const Vec3 sum = posed + hinge * help;
    const Vec3 axis = length(sum) > 1e-6f ? normalize(sum) : hinge;
    // The shin may lie a little outside the plane in which it turns.
    const float sin = dot(axis, posed), cos = dot(thigh, shin), in_plane = std::sqrt(sin * sin + cos * cos);
    return {axis_angle(axis, arc_cos(limb.cosine() / in_plane) - arc_tan2(sin, cos)), axis};
}

/// Swings the bent limb onto the way, and rolls it about that line towards the pole.
Quat swing_of(const Limb& limb, const Bend& bend, const GoalValue& value) {
    const Quat swing = turn_towards(limb.thigh + rotate(bend.turn, limb.shin), limb.way);
    if (!(value.flags & GoalValue::has_pole)) return swing;
    const Vec3 line = normalize(limb.way);
    const Vec3 from = bend.axis ? -rotate(swing, *bend.axis) : cross(line, rotate(swing, limb.thigh));
    const Vec3 to = cross(line, value.vector - limb.top);
    // A straight limb with no hinge has no side to turn to the pole.
    if (!bend.axis && !(length(from) > 1e-4f * length(limb.thigh))) return swing;
    return axis_angle(line, arc_tan2(dot(cross(from, to), line), dot(from, to))) * swing;
}

/// `wanted` has the axes of the end's bone in model space or, unless the shape is relative, those of its joint.
void turn_end(const GoalShape& shape, Mat3x4 wanted, float weight, Editor& editor) {
    const Posed end = editor.posed(shape.joint->bone);
    const auto sign = [](float value) { return value < 0 ? -1.0f : 1.0f; };
    const Vec3 scale = end.local.scale;
    const Mat3x4 unflip = to_matrix({.scale = {sign(scale.x), sign(scale.y), sign(scale.z)}});
    wanted = inverse(end.parent) * wanted;
    if (!shape.relative) {
        // A mirrored joint has its x axis flipped, as in `to_transform`.
        const Mat3x4 back = inverse(shape.joint->offset);
        const float flip = sign(determinant(wanted)) * sign(determinant(back)) * determinant(unflip);
        wanted = wanted * to_matrix({.scale = {flip, 1, 1}}) * back;
    }
    editor.set_rotation(end.bone, nlerp(end.local.rotation, to_transform(wanted * unflip).rotation, weight));
}

/// `to_model` is for the rotation; the points of `value` are in model space.
void reach(const GoalShape& shape, const GoalValue& value, const Mat3x4& to_model, Editor& editor) {
    const Posed upper = editor.posed(shape.bone);
    const Posed middle = editor.posed(shape.middle, upper);
    const Mat3x4 end = editor.posed(shape.joint->bone, middle).matrix();
    const Vec3 top = upper.position(), tip = transform_point(end, position_of(shape.joint->offset));
    const Limb limb{top, middle.position() - top, tip - middle.position(),
                    (shape.relative ? tip + value.point : value.point) - top};
    if (!(limb.product() > 0)) return;

    const Bend bend = shape.axis == Vec3{} ? bend_as_posed(limb)
                                           : bend_with_hinge(limb, transform_vector(upper.matrix(), shape.axis));
    const Quat swing = swing_of(limb, bend, value);
    editor.set_rotation(middle.bone, nlerp(middle.local.rotation, middle.turned(bend.turn), value.weight));
    editor.set_rotation(upper.bone, nlerp(upper.local.rotation, upper.turned(swing), value.weight));
    if (value.flags & GoalValue::has_rotation) {
        const Mat3x4 turn = to_matrix({.rotation = value.rotation});
        turn_end(shape, shape.relative ? turn * end : to_model * turn, value.weight, editor);
    }
}

/// `to_model` is the identity unless the shape is in the world.
void apply_goal(const GoalShape& shape, GoalValue value, const Mat3x4& to_model, Editor& editor) {
    if (shape.in_world) {
        value.point = transform_point(to_model, value.point);
        value.vector = transform_point(to_model, value.vector);
    }
    switch (shape.kind) {
        case GoalShape::place:
            return place(shape, value, editor);
        case GoalShape::shift:
            return shift(shape, value, editor);
        case GoalShape::reach:
            return reach(shape, value, to_model, editor);
        case GoalShape::aim:
            return aim(shape, value, editor);
    }
}

}  // namespace

Transform held_at_top(const RootHold& rules, std::span<const Sample> samples, Transform local) {
    const Transform start = blended_start(rules, samples), ground = rules.to_transform(rules.ground(local, samples));
    local.position = inlined::add(local.position, inlined::subtract(start.position, ground.position));
    if (rules.turn)
        local.rotation =
            inlined::multiply(inlined::multiply(start.rotation, conjugate(ground.rotation)), local.rotation);
    return local;
}

void solve(const Binding& binding, Recipe& recipe, EditList& edits) {
    const Goals& goals = *std::exchange(recipe.goals, nullptr);
    Editor editor(binding, recipe, edits);
    std::optional<Mat3x4> from_world;
    const auto apply = [&](const GoalShape& shape, const GoalValue& value) {
        if (value.weight == 0) return;
        if (shape.in_world && !from_world)
            from_world = inverse(goals.matrix != nullptr ? *goals.matrix : to_matrix(*goals.transform));
        apply_goal(shape, value, shape.in_world ? *from_world : Mat3x4{}, editor);
    };
    if (goals.root != nullptr) hold_root(*goals.root, recipe.base, editor);
    if (recipe.inertia != nullptr) settle_apart(*recipe.inertia, editor);
    if (goals.outside != nullptr) take_outside_pose(*goals.outside, editor);
    for (const GoalStep& step : goals.simulated.steps()) apply(step.shape, goals.simulated.values[step.value]);
    for (const OwnGoal& own : goals.own) apply(own.shape, own.value);
    for (const GoalStep& step : goals.shown.steps()) apply(step.shape, goals.shown.values[step.value]);
}

}  // namespace bunshin::detail
