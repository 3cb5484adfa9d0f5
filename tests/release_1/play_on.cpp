#include <numeric>
#include <utility>

#include "release_1/scenes.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

// Several draws in one expression stand only in braces, where C++ fixes their order.

void set_goals(World& world, CloneId clone, Random& random) {
    const Mat3x4 matrix = value_of(world.matrix(clone));
    const auto around = [&](Vec3 point) { return transform_point(matrix, point + random.vector(0.2f)); };
    must(world.reach(clone, "foot_l", {around({0.1f, 0.25f, 0}), around({0.1f, 0.5f, 1})}));
    must(world.reach(clone, "foot_r", {around({-0.1f, 0.25f, 0}), around({-0.1f, 0.5f, 1})}));
    must(world.aim(clone, "head", {.target = around({0, 1.5f, 1}), .max_angle = 1}));
}

/// Some of these are refused, which is pinned too.
Status any_call(World& world, std::vector<CloneId>& extras, Random& random) {
    const char* const limbs[] = {"hips", "chest", "head", "forearm_l", "hand_l", "hand_r", "foot_l", "toe_r", "grip_l"};
    const auto count = static_cast<std::uint32_t>(extras.size());
    CloneId& clone = extras[random.below(count)];
    const CloneId other = extras[random.below(count)];
    const char* const joint = limbs[random.below(9)];
    const std::uint32_t clip = random.below(7);
    const float share = random.unit();
    const Space space = random.below(2) == 0 ? Space::world : Space::model;
    switch (random.below(16)) {
        case 0:
            return world.cross_fade(clone, clip, share, {static_cast<Playback>(random.below(3)), 2 * share - 0.5f});
        case 1:
            return world.cross_fade(clone, clip, 0.2, {.layer = random.below(4)});
        case 2:
            return world.set_parameter(clone, random.below(2), 4 * share, {0, 0.2});
        case 3:
            return world.trigger(clone, share < 0.5f ? "attack" : "jump");
        case 4:
            return world.set_root_motion(clone, static_cast<RootMotion>(random.below(3)));
        case 5:
            return world.reach(clone, joint, {random.vector(1.5f), std::nullopt, share, space});
        case 6:
            return world.reach(clone, joint, {random.vector(1.5f), random.vector(2), 1, space});
        case 7:
            return world.aim(clone, joint, {random.vector(3), random.vector(1), share, 2, space});
        case 8:
            return world.set_joint(clone, joint, {.rotation = random.rotation(), .weight = share});
        case 9:
            return world.release_joint(clone, joint);
        case 10:
            return world.attach(clone, other, joint, {random.vector(0.3f), random.rotation()});
        case 11:
            return world.detach(clone);
        case 12:
            return world.teleport(clone, {random.vector(2), random.rotation(), {share - 1.5f, 1, 1}});
        case 13:
            return world.move(clone, {random.vector(0.3f), random.rotation(0.5f)});
        case 14:
            return world.stop(clone, share, random.below(2));
        default: {
            const CloneId copy = value_of(world.clone(other));
            return world.destroy(std::exchange(clone, copy));
        }
    }
}

void observe(const World& world, CloneId clone, const std::string& name, std::uint32_t tick, Pins& pins) {
    std::vector<std::uint32_t> joints(value_of(world.model(clone))->joints().size());
    std::iota(joints.rbegin(), joints.rend(), 0u);
    std::vector<Mat3x4> matrices(joints.size());
    const float fraction = static_cast<float>(tick % 5) * 0.23f;
    const auto query = [&](const char* label, const JointQuery& how) {
        Pin& pin = pins[name + label];
        must(world.joints(clone, joints, matrices, how));
        for (const Mat3x4& matrix : matrices) pin.add(matrix);
        for (std::size_t joint = tick % 4; joint < joints.size(); joint += 4) {
            pin.add(value_of(world.joint(clone, joint, how)));
        }
    };
    query(": joints in model space", {Space::model});
    query(": joints in the world", {});
    query(": joints at a fraction", {tick % 2 == 0 ? Space::world : Space::model, fraction});

    Pin& place = pins[name + ": place and root motion"];
    place.add(value_of(world.transform(clone)), value_of(world.matrix(clone)), value_of(world.matrix(clone, fraction)));
    if (const Result<Transform> motion = world.root_motion(clone)) place.add(*motion);
}

}  // namespace

Pins play_on(World& world, Cast cast, const std::function<void(World&)>& after_step) {
    Pins pins;
    const auto observe_all = [&](std::uint32_t tick) {
        pins["state hashes"].add(world.state_hash(), world.tick(), world.time());
        for (const Cast::Role& role : cast.roles) observe(world, role.clone, role.name, tick, pins);
        for (const CloneId clone : cast.crowd) observe(world, clone, "crowd", tick, pins);
        for (const CloneId clone : cast.extras) observe(world, clone, "extras", tick, pins);
    };
    observe_all(1);

    Random random(2);
    for (std::uint32_t tick = 0; tick < 48; ++tick) {
        for (const CloneId clone : cast.crowd) set_goals(world, clone, random);
        for (int call = 0; call < 8; ++call) {
            pins["calls that succeed"].add(static_cast<bool>(any_call(world, cast.extras, random)));
        }
        // One step takes no time, and one takes several laps.
        must(world.step(tick == 20 ? 0 : tick == 40 ? 2.7 : tick % 3 == 0 ? 1.0 / 24 : 1.0 / 60));
        for (const Event& event : world.events()) {
            pins["events"].add(event.clone, event.kind, event.name, event.value, event.fraction, event.layer,
                               event.track, event.clip);
        }
        if (after_step) after_step(world);
        observe_all(tick);
    }
    return pins;
}

}  // namespace bunshin::test
