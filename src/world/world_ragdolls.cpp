// Reading a clone's bodies, and posing it from them.

#include <array>
#include <cstring>

#include "base/finite.h"
#include "base/text.h"
#include "bunshin/ragdoll.h"
#include "pose/chain.h"
#include "pose/query.h"
#include "world/inertial_switch.h"
#include "world/placement.h"
#include "world/world_data.h"

namespace bunshin {

using namespace detail;

namespace {

std::uint32_t find_ragdoll(Checks& checks, const ControllerData& rules, const Ref& ragdoll) {
    return checks.find("ragdoll", ragdoll, rules.model->name(), rules.ragdolls);
}

/// Calls `visit(group, index of its ragdoll, plan, ids)` for each stretch of the list whose clones are of one group.
template <class Visit>
void for_each_stretch(Entry& entry, const WorldData& world, std::span<const CloneId> clones, const Ref& ragdoll,
                      const Visit& visit) {
    for (std::size_t first = 0, end = 0; first < clones.size(); first = end) {
        if (!world.alive(clones[first])) return entry.fail(stale_id(world, clones[first]));
        const std::uint32_t group = world.state.slots[clones[first].slot].group;
        while (end < clones.size() && world.alive(clones[end]) && world.state.slots[clones[end].slot].group == group)
            ++end;
        const ControllerData& rules = world.state.groups[group].controller->data();
        const std::uint32_t index = find_ragdoll(entry, rules, ragdoll);
        if (entry.failed()) return;
        visit(group, index, rules.ragdolls[index], clones.subspan(first, end - first));
    }
}

void check_count(Checks& checks, std::string_view name, std::size_t given, std::size_t bodies) {
    if (given != bodies) checks.fail(concat(bodies, " bodies need as many ", name, ", not ", given));
}

void read_bodies(const CloneView& clone, const RagdollPlan& plan, float fraction, BodyPose* out) {
    RecipeBuffer buffer;
    const Recipe recipe = describe(clone, fraction, buffer);
    const Binding& binding = clone.model().binding;
    Chains chains(binding, recipe);
    const Mat3x4 to_world = world_matrix(clone, fraction);
    const Transform placement = parent_link(clone) != nullptr ? to_transform(to_world) : own_transform(clone, fraction);
    FixedList<Quat, max_ragdoll_bones> rotations;
    for (const RagdollStep& step : plan.steps) {
        const Quat above =
            step.parent != no_index ? rotations[step.parent] : seen_through(placement.rotation, placement.scale);
        const Quat own = rotations.push_back(
            normalize(above * seen_through(bone_local(binding, recipe, step.bone).rotation, step.mirror)));
        if (step.body == no_index) continue;
        out[step.body] = {transform_point(to_world, position_of(chains.bone(step.bone))),
                          seen_through(own * conjugate(step.to_bone), placement.scale)};
    }
}

BodyVelocity velocity_between(const BodyPose& before, const BodyPose& now, float rate) {
    const Quat turn = now.rotation * conjugate(before.rotation);
    const Vec3 axis{turn.x, turn.y, turn.z};
    const float angle = 2 * arc_tan2(length(axis), std::abs(turn.w));
    return {(now.position - before.position) * rate, normalize(axis) * ((turn.w < 0 ? -angle : angle) * rate)};
}

void put_bodies(const RagdollPlan& plan, const BodyPose* poses, float* values) {
    for (const BodyPose& pose : std::span(poses, plan.joints.size()))
        std::memcpy(std::exchange(values, values + 4), &pose.rotation, sizeof(Quat));
    for (const std::uint32_t body : plan.placed) {
        const std::array four{poses[body].position.x, poses[body].position.y, poses[body].position.z, 0.0f};
        values = std::ranges::copy(four, values).out;
    }
}

void release(const Clone& clone, const RagdollState& record, double seconds, const BodyVelocity* velocities) {
    const RagdollPlan& plan = clone.rules->ragdolls[record.ragdoll];
    std::array<float, 8 * max_ragdoll_bones> later;
    std::copy_n(clone.group->ragdolls.floats_of(record, clone.rules->ragdoll_floats), 4 * plan.values(), later.data());
    const float time_scale = clone.header().time_scale;
    for (std::size_t i = 0; velocities != nullptr && time_scale > 1e-6f && i < plan.values(); ++i) {
        const float interval = speed_interval / time_scale;
        float* value = &later[4 * i];
        std::array<float, 4> next{};
        if (i < plan.joints.size()) {
            const Vec3 half = velocities[i].angular * (interval / 2);
            const Quat q = normalize(Quat{half.x, half.y, half.z, 1}) * Quat{value[0], value[1], value[2], value[3]};
            next = {q.x, q.y, q.z, q.w};
        } else {
            const Vec3 way = velocities[plan.placed[i - plan.joints.size()]].linear * interval;
            next = {value[0] + way.x, value[1] + way.y, value[2] + way.z};
        }
        std::ranges::copy(next, value);
    }
    InertialSwitch change(clone);
    change.leave_ragdoll(later.data());
    change.arrive(seconds);
}

}  // namespace

Result<std::span<const std::uint32_t>> ragdoll_joints(const Controller& controller, Ref ragdoll) {
    Checks checks;
    const std::uint32_t index = find_ragdoll(checks, controller.data(), ragdoll);
    if (checks.failed()) return checks.error();
    return std::span<const std::uint32_t>(controller.data().ragdolls[index].joints);
}

Status read_ragdolls(const World& world, std::span<const CloneId> clones, Ref ragdoll, std::span<BodyPose> poses,
                     std::span<BodyVelocity> velocities, double step_seconds) {
    const WorldData& data = world.data();
    Entry entry(data);
    std::size_t bodies = 0;
    for_each_stretch(entry, data, clones, ragdoll,
                     [&](std::uint32_t, std::uint32_t, const RagdollPlan& plan, std::span<const CloneId> ids) {
                         bodies += plan.joints.size() * ids.size();
                     });
    check_count(entry, "poses", poses.size(), bodies);
    if (!velocities.empty()) {
        check_count(entry, "velocities, or none", velocities.size(), bodies);
        entry.number("step's length", step_seconds, time_slack);
    }
    if (entry.failed()) return entry.error();

    std::size_t at = 0;
    for_each_stretch(entry, data, clones, ragdoll,
                     [&](std::uint32_t, std::uint32_t, const RagdollPlan& plan, std::span<const CloneId> ids) {
                         for (const CloneId id : ids) {
                             const CloneView clone = CloneView::at(data.state, id.slot);
                             read_bodies(clone, plan, 1, &poses[at]);
                             if (!velocities.empty()) {
                                 std::array<BodyPose, max_ragdoll_bones> before;
                                 read_bodies(clone, plan, 0, before.data());
                                 for (std::size_t body = 0; body < plan.joints.size(); ++body)
                                     velocities[at + body] = velocity_between(before[body], poses[at + body],
                                                                              static_cast<float>(1 / step_seconds));
                             }
                             at += plan.joints.size();
                         }
                     });
    return {};
}

Status drive_ragdolls(World& world, std::span<const CloneId> clones, Ref ragdoll, std::span<const BodyPose> poses,
                      std::span<const float> weights) {
    WorldData& data = world.data();
    Entry entry(data);
    std::size_t bodies = 0;
    for_each_stretch(entry, data, clones, ragdoll,
                     [&](std::uint32_t index, std::uint32_t, const RagdollPlan& plan, std::span<const CloneId> ids) {
                         Group& group = data.state.groups[index];
                         bodies += plan.joints.size() * ids.size();
                         group.ragdolls.make_room(clones.size(), group.size(), group.controller->data().ragdoll_floats);
                     });
    check_count(entry, "poses", poses.size(), bodies);
    if (!weights.empty() && weights.size() != clones.size())
        entry.fail(concat(clones.size(), " clones need as many weights or none, not ", weights.size()));
    for (const float weight : weights) entry.number("weight", weight, 0, 1);
    for (std::size_t i = all_within(poses, largest) ? poses.size() : 0; i < poses.size() && !entry.failed(); ++i) {
        if (!all_within(poses.subspan(i, 1), largest))
            entry.fail(concat("the pose at index ", i, " has a number that is not finite, or beyond 1e9"));
    }
    if (entry.failed()) return entry.error();

    const BodyPose* next = poses.data();
    const float* weight = weights.data();
    for_each_stretch(
        entry, data, clones, ragdoll,
        [&](std::uint32_t index, std::uint32_t which, const RagdollPlan& plan, std::span<const CloneId> ids) {
            Group& group = data.state.groups[index];
            const std::size_t width = group.controller->data().ragdoll_floats;
            for (const CloneId id : ids) {
                RagdollState& record = group.ragdolls.find_or_add(data.state.slots[id.slot].row, width);
                record.ragdoll = which;
                record.weight = weights.empty() ? 1 : *weight++;
                put_bodies(plan, std::exchange(next, next + plan.joints.size()),
                           group.ragdolls.floats_of(record, width));
            }
        });
    return {};
}

Status release_ragdolls(World& world, std::span<const CloneId> clones, double seconds,
                        std::span<const BodyVelocity> velocities) {
    WorldData& data = world.data();
    Entry entry(data);
    entry.number("transition's length", seconds, 0);
    std::size_t bodies = 0;
    for (const CloneId id : clones) {
        if (!data.alive(id)) return entry.refuse(stale_id(data, id));
        const Clone clone = Clone::at(data.state, id.slot);
        const RagdollState* record = clone.group->ragdolls.find(clone.row);
        if (record == nullptr) continue;
        bodies += clone.rules->ragdolls[record->ragdoll].joints.size();
        make_room_to_switch(data.state, *clone.group, clones.size());
    }
    if (!velocities.empty()) check_count(entry, "velocities, or none", velocities.size(), bodies);
    if (!all_within(velocities, largest)) entry.fail("a velocity has a number that is not finite, or beyond 1e9");
    if (entry.failed()) return entry.error();

    for (const CloneId id : clones) {
        const Clone clone = Clone::at(data.state, id.slot);
        const RagdollState* record = clone.group->ragdolls.find(clone.row);
        if (record == nullptr) continue;
        if (seconds >= shortest_inertia)
            release(clone, *record, seconds, velocities.empty() ? nullptr : velocities.data());
        if (!velocities.empty()) velocities = velocities.subspan(clone.rules->ragdolls[record->ragdoll].joints.size());
        clone.group->ragdolls.remove(clone.row);
    }
    return {};
}

}  // namespace bunshin
