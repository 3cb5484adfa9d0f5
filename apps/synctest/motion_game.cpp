#include "synctest/motion_game.h"

#include <algorithm>
#include <bit>

#include "bunshin/ragdoll.h"

namespace bunshin::synctest {
namespace {

void make_some_inertial(std::vector<TransitionDef>& transitions, std::vector<StateDef>& states, Dice& dice) {
    for (TransitionDef& transition : transitions) transition.blend = static_cast<Blend>(dice.below(2));
    for (StateDef& state : states) make_some_inertial(state.transitions, state.states, dice);
}

/// Physics that only shakes the bodies.
Status tumble(World& world, std::span<const CloneId> clone, const Controller& controller, Dice& dice,
              std::uint64_t& digest) {
    const std::uint32_t ragdoll = dice.below(2);
    std::vector<BodyPose> poses(ragdoll_joints(controller, ragdoll)->size());
    std::vector<BodyVelocity> velocities(poses.size());
    if (Status status = read_ragdolls(world, clone, ragdoll, poses, velocities, 1.0 / 60); !status) return status;
    digest = mix(digest, std::bit_cast<std::uint32_t>(velocities.back().angular.x));
    for (BodyPose& pose : poses) pose = {pose.position + dice.point(0.1f), nlerp(pose.rotation, dice.rotation(), 0.2f)};
    const float weight = dice.one_in(2) ? 1 : dice.unit();
    if (Status status = drive_ragdolls(world, clone, ragdoll, poses, {&weight, 1}); !status || !dice.one_in(3))
        return status;
    return release_ragdolls(world, clone, dice.seconds(), velocities);
}

}  // namespace

void add_motion_rules(ControllerDef& def, const Model& model, std::span<const std::uint32_t> movable, Dice& dice) {
    for (LayerDef& layer : def.layers) make_some_inertial(layer.transitions, layer.states, dice);
    const auto name = [&](std::size_t index) { return model.joints()[movable[index]].name; };
    const auto any = [&] { return name(dice.below(movable.size())); };
    def.ragdolls = {{.name = "few", .joints = {name(0)}, .mask = {{any()}}}, {.name = "many", .positions = true}};
    for (std::size_t i = 0; i < std::min<std::size_t>(movable.size(), 24); ++i) {
        def.ragdolls[1].joints.push_back(name(i));
        if (i % 3 == 2) def.ragdolls[0].joints.push_back(name(i));
    }
    def.goals = {{.name = "look", .kind = GoalKind::aim, .joint = any(), .simulated = true}};
    if (model.springs().chains.empty()) def.springs.chains = {{.joints = {any()}, .settings = {{.gravity = 1}}}};
}

Status direct_motion(World& world, CloneId clone, const Controller& controller, Dice& dice, std::uint64_t& digest) {
    const std::span<const CloneId> one(&clone, 1);
    const bool controlled = static_cast<bool>(world.parameter(clone, 0));
    switch (dice.below(controlled ? 8 : 4)) {
        case 0:
            // What is only shown must change nothing, though a replay shows it at another time.
            return world.pose(one);
        case 4:
            return tumble(world, one, controller, dice, digest);
        case 5:
        case 6:
            return release_ragdolls(world, one, dice.seconds());
        case 7: {
            const Vec3 target = dice.point(5);
            return world.set_goals(one, "look", {{&target, 1}});
        }
        default: {
            const std::uint32_t clip = dice.below(controller.model()->clips().size());
            const double seconds = dice.seconds();
            return world.cross_fade(clone, clip, seconds,
                                    {.layer = controlled ? dice.below(3) : 0, .blend = Blend::inertial});
        }
    }
}

}  // namespace bunshin::synctest
