// World: joint queries, and joints that code moves.

#include "base/text.h"
#include "pose/chain.h"
#include "pose/query.h"
#include "world/placement.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

Status put_constraint(Call& call, Constraint constraint) {
    const Clone& clone = call.clone;
    Pool<Constraint>& pool = clone.state->constraints;
    Link& head = clone.header().constraints;
    const auto same = [&](const Constraint& each) {
        return each.kind == constraint.kind && each.joint == constraint.joint;
    };
    if (Constraint* old = pool.find(head, same)) {
        constraint.next = old->next;
        *old = constraint;
    } else if (pool.count(head) < max_constraints) {
        pool.append(head, constraint);
    } else {
        return call.refuse(
            {ErrorCode::limit_exceeded, concat("a clone has at most ", max_constraints, " constraints")});
    }
    return {};
}

std::uint16_t flag_if(bool condition, Constraint::Flag flag) {
    return condition ? static_cast<std::uint16_t>(flag) : 0;
}

GoalSet goals_of(const JointQuery& query) { return query.before_ik ? GoalSet::root : GoalSet::simulated; }

}  // namespace

Result<Mat3x4> World::joint(CloneId clone, Ref joint, const JointQuery& query) const {
    Call call(*data_, clone);
    const std::uint32_t index = call.joint(joint);
    call.number("fraction", query.fraction, 0, 1);
    if (call.failed()) return call.error();
    RecipeBuffer buffer;
    const Mat3x4 matrix =
        joint_matrix(call.clone.model(), describe(call.clone, query.fraction, buffer, goals_of(query)), index);
    return query.space == Space::world ? world_matrix(call.clone, query.fraction) * matrix : matrix;
}

Status World::joints(CloneId clone, std::span<const std::uint32_t> joints, std::span<Mat3x4> out,
                     const JointQuery& query) const {
    Call call(*data_, clone);
    for (const std::uint32_t joint : joints) call.joint(joint);
    call.number("fraction", query.fraction, 0, 1);
    if (out.size() < joints.size()) call.fail(concat(joints.size(), " joints do not fit in ", out.size(), " matrices"));
    if (call.failed()) return call.error();

    const ModelData& model = call.clone.model();
    RecipeBuffer buffer;
    const Recipe recipe = describe(call.clone, query.fraction, buffer, goals_of(query));
    Chains chains(model.binding, recipe);
    const Mat3x4 to_world = query.space == Space::world ? world_matrix(call.clone, query.fraction) : Mat3x4{};
    for (std::size_t i = 0; i < joints.size(); ++i) {
        out[i] = chains.joint(model.placements[joints[i]]);
        if (query.space == Space::world) out[i] = to_world * out[i];
    }
    return {};
}

Status World::set_joint(CloneId clone, Ref joint, const JointPose& pose) {
    Call call(*data_, clone);
    const std::uint32_t index = call.movable_joint(joint);
    const Transform local = call.transform(
        {pose.position.value_or(Vec3{}), pose.rotation.value_or(Quat{}), pose.scale.value_or(Vec3{1, 1, 1})});
    call.number("weight", pose.weight, 0, 1);
    if (call.failed()) return call.error();
    const std::uint16_t flags = flag_if(pose.position.has_value(), Constraint::has_position) |
                                flag_if(pose.rotation.has_value(), Constraint::has_rotation) |
                                flag_if(pose.scale.has_value(), Constraint::has_scale);
    return put_constraint(call, {.kind = Constraint::pose,
                                 .flags = flags,
                                 .joint = index,
                                 .weight = pose.weight,
                                 .point = local.position,
                                 .vector = local.scale,
                                 .rotation = local.rotation});
}

Status World::reach(CloneId clone, Ref end, const Reach& reach) {
    Call call(*data_, clone);
    if (call.failed()) return call.error();
    const auto [upper, middle, index] = find_limb(call, call.clone.model(), end, reach.middle, reach.upper);
    if (reach.rotation) call.movable_joint(index);
    const Quat rotation = reach.rotation ? call.rotation(*reach.rotation) : Quat{};
    call.vector("target", reach.target);
    call.vector("pole", reach.pole.value_or(Vec3{}));
    call.number("weight", reach.weight, 0, 1);
    if (call.failed()) return call.error();
    const std::uint16_t flags = flag_if(reach.pole.has_value(), Constraint::has_pole) |
                                flag_if(reach.rotation.has_value(), Constraint::has_rotation) |
                                flag_if(reach.space == Space::world, Constraint::in_world);
    return put_constraint(call, {.kind = Constraint::reach,
                                 .flags = flags,
                                 .joint = index,
                                 .middle = middle,
                                 .upper = upper,
                                 .weight = reach.weight,
                                 .point = reach.target,
                                 .vector = reach.pole.value_or(Vec3{}),
                                 .rotation = rotation});
}

Status World::aim(CloneId clone, Ref joint, const Aim& aim) {
    Call call(*data_, clone);
    const std::uint32_t index = call.movable_joint(joint);
    const Vec3 forward = call.direction("forward direction", aim.forward);
    call.vector("target", aim.target);
    call.number("weight", aim.weight, 0, 1);
    call.number("largest angle", aim.max_angle, 0);
    if (call.failed()) return call.error();
    const Mat3x4& from_model = call.clone.rules->inverse_rest[call.clone.model().placements[index].bone];
    return put_constraint(call, {.kind = Constraint::aim,
                                 .flags = flag_if(aim.space == Space::world, Constraint::in_world),
                                 .joint = index,
                                 .weight = aim.weight,
                                 .max_angle = aim.max_angle,
                                 .point = aim.target,
                                 .vector = normalize(transform_vector(from_model, forward))});
}

Status World::release_joint(CloneId clone, Ref joint) {
    Call call(*data_, clone);
    const std::uint32_t index = call.joint(joint);
    if (call.failed()) return call.error();
    data_->state.constraints.erase_if(call.clone.header().constraints,
                                      [&](const Constraint& each) { return each.joint == index; });
    return {};
}

}  // namespace bunshin
