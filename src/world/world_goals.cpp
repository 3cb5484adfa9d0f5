// World: goals and joints for a whole crowd.

#include <cstring>

#include "base/finite.h"
#include "base/text.h"
#include "world/poser.h"
#include "world/shown_view.h"

namespace bunshin {

using namespace detail;

namespace {

Status check_values(std::size_t clones, const GoalValues& values) {
    Checks checks;
    const auto check_size = [&](std::string_view name, std::size_t size) {
        if (size != 0 && size != clones)
            checks.fail(concat(clones, " clones need as many ", name, " or none, not ", size));
    };
    check_size("targets", values.targets.size());
    check_size("poles", values.poles.size());
    check_size("rotations", values.rotations.size());
    check_size("weights", values.weights.size());
    if (checks.failed()) return checks.error();
    const bool points = all_within(values.targets, static_cast<float>(largest)) &&
                        all_within(values.poles, static_cast<float>(largest));
    for (std::size_t i = 0; i < clones && !(points && values.rotations.empty() && values.weights.empty()); ++i) {
        if (!points && !values.targets.empty()) checks.vector("target", values.targets[i]);
        if (!points && !values.poles.empty()) checks.vector("pole", values.poles[i]);
        if (!values.rotations.empty()) checks.rotation(values.rotations[i]);
        if (!values.weights.empty()) checks.number("weight", values.weights[i], 0, 1);
        if (checks.failed()) return Error{checks.error().code, concat("at index ", i, ": ", checks.error().message)};
    }
    return {};
}

Result<const NamedGoal*> find_goal(const ControllerData& rules, const Ref& ref, const GoalValues& values) {
    Checks checks;
    const ModelData& model = rules.model->data();
    const std::uint32_t index = checks.find("goal", ref, model.name, rules.goals);
    if (checks.failed()) return checks.error();
    const NamedGoal& goal = rules.goals[index];
    const auto refuse = [&](bool given, std::string_view why) {
        if (given) checks.fail(concat("goal ", quote(goal.name), why));
    };
    refuse(goal.kind != GoalKind::reach && !values.poles.empty(), " is no reach, so it takes no poles");
    refuse(goal.kind == GoalKind::aim && !values.rotations.empty(), " is an aim, so it takes no rotations");
    refuse(
        goal.kind == GoalKind::reach && values.targets.empty() && !(values.poles.empty() && values.rotations.empty()),
        " is a reach, so its poles and rotations need targets");
    if (!values.rotations.empty()) checks.movable_joint(model, goal.joint);
    if (checks.failed()) return checks.error();
    return &goal;
}

/// Gives the clones from `first` to `end` their values, each in `value_of(i)`.
template <class ValueOf>
void put_values(const GoalValues& values, std::size_t first, std::size_t end, const ValueOf& value_of) {
    const std::uint32_t flags = (values.targets.empty() ? 0u : GoalValue::has_position) |
                                (values.poles.empty() ? 0u : GoalValue::has_pole) |
                                (values.rotations.empty() ? 0u : GoalValue::has_rotation);
    const Vec3 *targets = values.targets.data(), *poles = values.poles.data();
    const bool has_targets = !values.targets.empty(), has_poles = !values.poles.empty();
    for (std::size_t i = first; flags != 0 && i < end; ++i) {
        GoalValue& value = value_of(i);
        value.flags = flags;
        value.weight = 1;
        if (has_targets) value.point = targets[i];
        if (has_poles) value.vector = poles[i];
    }
    for (std::size_t i = first; !values.rotations.empty() && i < end; ++i)
        value_of(i).rotation = Checks().rotation(values.rotations[i]);
    for (std::size_t i = first; (flags == 0 || !values.weights.empty()) && i < end; ++i) {
        // A goal that never had a target has nothing to turn on.
        value_of(i).weight = value_of(i).flags == 0 ? 0 : values.weights.empty() ? 1 : values.weights[i];
    }
}

/// Whether the list is a stretch of one Crowd::clones, which needs no looking up.
bool in_crowd_order(const WorldData& world, std::span<const CloneId> clones) {
    if (clones.empty() || !world.alive(clones[0])) return false;
    const Slot& slot = world.state.slots[clones[0].slot];
    const std::span<const CloneId> rest = std::span(world.state.groups[slot.group].ids).subspan(slot.row);
    return clones.size() <= rest.size() && std::memcmp(clones.data(), rest.data(), clones.size_bytes()) == 0;
}

/// Checks the ids, and calls `check(rules)` wherever the group changes along the list.
template <class Check>
Status check_clones(const WorldData& world, std::span<const CloneId> clones, const Check& check) {
    std::uint32_t checked = no_index;
    for (const CloneId id : clones) {
        if (!world.alive(id)) return stale_id(world, id);
        const std::uint32_t group = world.state.slots[id.slot].group;
        if (std::exchange(checked, group) == group) continue;
        if (Status status = check(world.state.groups[group].controller->data()); !status) return status;
    }
    return {};
}

}  // namespace

Status World::set_goals(std::span<const CloneId> clones, Ref goal, const GoalValues& values) {
    Entry entry(*data_);
    if (Status status = check_values(clones.size(), values); !status) return entry.refuse(status.error());
    const bool in_order = in_crowd_order(*data_, clones);
    const auto has_goal = [&](const ControllerData& rules) -> Status { return find_goal(rules, goal, values); };
    if (Status status = in_order ? Status() : check_clones(*data_, clones, has_goal); !status)
        return entry.refuse(status.error());
    const Slot* const slots = data_->state.slots.data();
    for (std::size_t first = 0, end = 0; first < clones.size(); first = end) {
        const Clone clone = Clone::at(data_->state, clones[first].slot);
        const Result<const NamedGoal*> named = find_goal(*clone.rules, goal, values);
        if (!named) return entry.refuse(named.error());  // only for clones in order, of which none has changed yet
        const NamedGoal& found = **named;
        GoalValue* const rows =
            (found.simulated ? clone.group->goals : data_->shown_of(clones[first]).goals).data() + found.value;
        const std::size_t width = (found.simulated ? clone.rules->simulated : clone.rules->shown).values;
        if (in_order) {
            put_values(values, 0, end = clones.size(),
                       [=, row = clone.row](std::size_t i) -> GoalValue& { return rows[(row + i) * width]; });
        } else {
            while (end < clones.size() && slots[clones[end].slot].group == slots[clones[first].slot].group) ++end;
            put_values(values, first, end,
                       [=](std::size_t i) -> GoalValue& { return rows[slots[clones[i].slot].row * width]; });
        }
    }
    return {};
}

Status World::shown_joints(std::span<const CloneId> clones, std::span<const std::uint32_t> joints,
                           std::span<Mat3x4> out, const JointQuery& query) {
    Entry checks(*data_);
    checks.number("fraction", query.fraction, 0, 1);
    if (out.size() < clones.size() * joints.size()) {
        checks.fail(
            concat(joints.size(), " joints of ", clones.size(), " clones do not fit in ", out.size(), " matrices"));
    }
    if (checks.failed()) return checks.error();
    const auto has_joints = [&](const ControllerData& rules) {
        for (const std::uint32_t joint : joints)
            checks.find("joint", joint, rules.model->name(), rules.model->joints());
        return checks.failed() ? Status(checks.error()) : Status();
    };
    if (Status status = check_clones(*data_, clones, has_joints); !status) return checks.refuse(status.error());

    find_joints(*data_, clones, joints, out.data(), query.fraction, query.before_ik ? GoalSet::root : GoalSet::shown);
    for (std::size_t i = 0; query.space == Space::world && i < clones.size(); ++i) {
        const Mat3x4 to_world = world_matrix(CloneView::at(data_->state, clones[i].slot), query.fraction);
        for (Mat3x4& matrix : out.subspan(i * joints.size(), joints.size())) matrix = to_world * matrix;
    }
    return {};
}

}  // namespace bunshin
