#include <cmath>
#include <numeric>

#include "support/figure.h"

namespace bunshin::test {
namespace {

using Joints = WorldTest;
using Sockets = WorldTest;

class Travel : public WorldTest {
protected:
    CloneId traveller(Ref clip, const RootMotionDef& def = {"root"}) { return spawn_with({.root_motion = def}, clip); }
    Transform where(CloneId clone) const { return value_of(world.transform(clone)); }
};

TEST_F(Travel, AHundredQuarterTurnsComeBackToTheStartAtAnyStepSize) {
    for (const int steps : {1, 7, 100, 730, 6000}) {
        const CloneId clone = traveller("turn");
        run(steps, 100.0 / steps);
        EXPECT_TRUE(near(where(clone).position, {}, 1e-3f)) << steps;
        EXPECT_TRUE(near(where(clone).rotation, Quat{}, 1e-3f)) << steps;
        run(1, 1.5);
        EXPECT_TRUE(near(where(clone).position, {1.7071f, 0, 0.7071f}, 1e-3f)) << steps;
        world.destroy(clone);
    }
}

TEST_F(Travel, MovesFromThePoseToTheCloneAndLeavesJointsWhereTheClipHasThem) {
    const CloneId moved = traveller("turn"), kept = traveller("turn");
    world.set_root_motion(kept, RootMotion::in_pose);
    for (const CloneId clone : {moved, kept}) {
        world.teleport(clone, {{3, 0, 1}, axis_angle(y_axis, 1), {-2, 2, 2}});
    }
    run(40);
    world.pose();
    EXPECT_TRUE(near(value_of(world.joint(moved, "hand")), value_of(world.joint(kept, "hand")), 1e-3f));
    EXPECT_TRUE(near(value_of(world.palette(moved))[0], Mat3x4{}, 1e-4f));
    EXPECT_EQ(where(kept).position, (Vec3{3, 0, 1}));
}

TEST_F(Travel, ASeekAddsNoneAndPingPongReverses) {
    const CloneId clone = traveller("walk");
    world.set_track_position(clone, 0, 0.9);
    world.set_track_position(clone, 0, 0.1, {.delay = 0.2});
    run(1, 0.4);
    EXPECT_NEAR(where(clone).position.z, 0.6f, 1e-4f);
    world.teleport(clone, {});
    world.play(clone, "turn", {.playback = Playback::ping_pong});
    run(60);
    EXPECT_TRUE(near(where(clone).position, {1, 0, 1}, 1e-4f));
    run(20, 0.15);
    EXPECT_TRUE(near(where(clone).position, {}, 1e-4f));
}

TEST_F(Travel, TheGameCanTakeChangeOrRefuseIt) {
    const CloneId clone = traveller("walk");
    world.set_root_motion(clone, RootMotion::report);
    world.set_transform(clone, {.rotation = axis_angle(y_axis, quarter_turn)});
    world.set_track(clone, 1, {.clip = "stand", .weight = 2});
    run(1, 0.5);
    EXPECT_EQ(where(clone).position, Vec3{});
    const Transform travel = value_of(world.root_motion(clone));
    EXPECT_TRUE(near(travel.position, {0, 0, 0.25f}, 1e-4f));
    world.move(clone, {travel.position * 4, travel.rotation});
    EXPECT_TRUE(near(where(clone).position, x_axis, 1e-3f));
}

TEST_F(Travel, LeavesARootItsBobAndTiltAndItsStartingPlace) {
    const Quat facing = axis_angle(y_axis, 0.5f), tilted = axis_angle(y_axis, 1.5f) * axis_angle(x_axis, 0.4f);
    const ModelPtr model =
        build({.joints = {{"hips"}}, .clips = {{"hop", 1, {{0, {{{0.2f, 1, 0}, facing}, {{1, 2, 3}, tilted}}}}}}});
    const ControllerPtr controller = value_of(make_controller(model, {.root_motion = RootMotionDef{"hips"}}));
    const CloneId plain = value_of(world.spawn({.model = model, .clip = 0}));
    const CloneId clone = value_of(world.spawn({.controller = controller, .clip = 0}));
    run(30);
    EXPECT_TRUE(near(place(clone, 0, {Space::model}), {0.2f, 1.5f, 0}, 1e-4f));
    EXPECT_TRUE(near(value_of(world.joint(clone, 0)), value_of(world.joint(plain, 0)), 1e-4f));
}

TEST_F(Travel, WorksOnAJointBelowATurnedAndScaledParent) {
    Rig rig{.joints = {{"armature", no_index, {{}, axis_angle(x_axis, -quarter_turn), {0.01f, 0.01f, 0.01f}}},
                       {"hips", 0, {{0, 0, 100}}}},
            .clips = {{"leap", 1, {{1, {{{0, 0, 100}}, {{0, -200, 150}, axis_angle(z_axis, 1)}}}}}}};
    const ModelPtr model = build(rig);
    const CloneId plain = value_of(world.spawn({.model = model, .clip = 0}));
    const auto spawn_taking = [&](const RootMotionDef& def) {
        return value_of(world.spawn({.controller = value_of(make_controller(model, {.root_motion = def})), .clip = 0}));
    };
    const CloneId flat = spawn_taking({"hips"}), all = spawn_taking({.joint = "hips", .turn = false, .vertical = true});
    run(30);
    EXPECT_TRUE(near(where(flat).position, {0, 0, 1}, 1e-3f));
    EXPECT_TRUE(near(where(flat).rotation, axis_angle(y_axis, 0.5f), 1e-3f));
    EXPECT_TRUE(near(where(all).position, {0, 0.25f, 1}, 1e-3f));
    EXPECT_EQ(where(all).rotation, Quat{});
    for (const CloneId clone : {flat, all}) {
        EXPECT_TRUE(near(value_of(world.joint(clone, "hips")), value_of(world.joint(plain, "hips")), 1e-4f));
    }
}

TEST_F(Joints, SeveralAtOnceHaveTheBitsOfEachAlone) {
    const ModelPtr model = build(random_rig(9, {.joints = 200, .scaled = true}));
    const CloneId clone = value_of(world.spawn({.model = model, .transform = {{1, 2, 3}}, .clip = 1}));
    run(7);
    std::vector<std::uint32_t> joints(200);
    std::iota(joints.rbegin(), joints.rend(), 0);
    std::vector<Mat3x4> matrices(joints.size());
    ASSERT_TRUE(succeeds(world.joints(clone, joints, matrices, {.fraction = 0.5f})));
    for (std::size_t i = 0; i < joints.size(); ++i) {
        ASSERT_EQ(matrices[i], value_of(world.joint(clone, joints[i], {.fraction = 0.5f})));
    }
    EXPECT_TRUE(fails_with(world.joints(clone, joints, std::span(matrices).first(3)), "do not fit"));
}

TEST_F(Joints, AFractionOfTheStepFollowsTheRealArc) {
    const CloneId coarse = spawn("punch");
    world.set_track_position(coarse, 0, 0.45);
    world.cross_fade(coarse, "crouch", 1);
    World fine;
    fine.restore(world.save());
    run(1, 0.25);
    world.set_position(coarse, {0, 0, 4});
    world.set_position(coarse, {0, 0, 8});
    for (int i = 0; i <= 8; ++i) {
        const Vec3 expected = position_of(value_of(fine.joint(coarse, "hand"))) + Vec3{0, 0, static_cast<float>(i)};
        EXPECT_TRUE(near(place(coarse, "hand", {.fraction = static_cast<float>(i) / 8}), expected, 1e-4f)) << i;
        fine.step(0.25 / 8);
    }
    world.teleport(coarse, {{5, 0, 0}});
    EXPECT_EQ(position_of(value_of(world.matrix(coarse, 0))), (Vec3{5, 0, 0}));
    world.set_position(coarse, {6, 0, 0});
    run(1);
    EXPECT_EQ(position_of(value_of(world.matrix(coarse, 0))), (Vec3{6, 0, 0}));
}

TEST_F(Joints, CodeSetsPartsOfAJointUntilItIsReleased) {
    const CloneId clone = spawn("crouch");
    world.set_joint(clone, "arm", {.rotation = axis_angle(z_axis, quarter_turn)});
    world.set_joint(clone, "forearm", {.scale = Vec3{2, 2, 2}});
    world.set_joint(clone, "hips", {.position = Vec3{0, 1.5f, 0}, .weight = 0.5f});
    world.pose();
    EXPECT_TRUE(near(place(clone, "hand"), {0.2f, 2.4f, 0}, 1e-5f));
    EXPECT_TRUE(near(transform_point(value_of(world.palette(clone))[6], {0.8f, 1.5f, 0}), {0.2f, 2.4f, 0}, 1e-5f));
    for (const char* joint : {"arm", "forearm", "hips"}) world.release_joint(clone, joint);
    EXPECT_TRUE(near(place(clone, "hand"), {0.8f, 1, 0}, 1e-5f));
}

TEST_F(Joints, ALimbReachesItsTargetWithItsElbowTowardsThePole) {
    Random random(6);
    const CloneId clone = spawn("punch");
    for (int i = 0; i < 100; ++i) {
        run(1);
        world.teleport(clone, {random.vector(3), random.rotation(), {1.5f, 1.5f, 1.5f}});
        world.set_joint(clone, "spine", {.rotation = random.rotation(), .scale = Vec3{i % 3 == 0 ? -1.0f : 1, 1, 1}});
        const Vec3 shoulder = place(clone, "arm"), line = normalize(random.vector(1)), pole = random.vector(5);
        const float distance = random.between(0.1f, 1.1f);
        ASSERT_TRUE(succeeds(world.reach(clone, "hand", {.target = shoulder + line * distance, .pole = pole})));
        ASSERT_TRUE(near(place(clone, "hand"), shoulder + line * std::min(distance, 0.9f), 1e-4f)) << i;
        if (distance > 0.85f) continue;
        const Vec3 elbow_side = normalize(cross(line, place(clone, "forearm") - shoulder));
        ASSERT_TRUE(near(elbow_side, normalize(cross(line, pole - shoulder)), 1e-3f)) << i;
    }
    EXPECT_TRUE(fails_with(world.reach(clone, "hips", {}), "'root' has no parent"));
    EXPECT_TRUE(fails_with(world.reach(clone, "hand", {.middle = "head"}), "'head' is not above 'hand'"));
}

TEST_F(Joints, AReachWithoutAPoleKeepsTheBendAndCanSkipJoints) {
    const CloneId clone = spawn();
    world.set_joint(clone, "forearm", {.rotation = axis_angle(z_axis, 0.3f)});
    world.reach(clone, "hand", {.target = {0.5f, 1.5f, 0}, .space = Space::model});
    EXPECT_TRUE(near(place(clone, "forearm"), {0.35f, 1.5f - 0.3f * std::sqrt(0.75f), 0}, 1e-5f));
    world.reach(clone, "hand", {.target = {0.2f, 1.5f, 0}});
    EXPECT_TRUE(near(place(clone, "hand"), {0.2f, 1.5f, 0}, 1e-3f));
    world.reach(clone, "hand", {.target = {0, 1, 0.5f}, .upper = "spine"});
    EXPECT_TRUE(near(place(clone, "hand"), {0, 1, 0.5f}, 1e-5f));
}

TEST_F(Joints, AHeadAimsAsFarAsItsLimitAndWeightAllow) {
    const CloneId clone = spawn();
    const auto gaze = [&] { return transform_vector(value_of(world.joint(clone, "head")), z_axis); };
    world.set_joint(clone, "spine", {.rotation = axis_angle(y_axis, 2)});
    world.aim(clone, "head", {.target = {3, 5.75f, 0}});
    EXPECT_TRUE(near(gaze(), {0.6f, 0.8f, 0}, 1e-5f));
    world.release_joint(clone, "spine");
    world.aim(clone, "head", {.target = {9, 1.75f, 0}, .weight = 0.5f, .max_angle = 1});
    EXPECT_TRUE(near(gaze(), {std::sin(0.5f), 0, std::cos(0.5f)}, 1e-5f));
    world.aim(clone, "head", {.target = {0, 1.75f, -1}});
    EXPECT_TRUE(near(gaze(), -z_axis, 1e-5f));
}

TEST_F(Sockets, ASwordIsOnTheHandThatIkMovesInTheSameFrame) {
    const CloneId sword = spawn(), hero = spawn_with({.root_motion = RootMotionDef{"root"}}, "walk");
    const Transform grip{{0.05f, 0, 0}, axis_angle(x_axis, 1)};
    ASSERT_TRUE(succeeds(world.attach(sword, hero, "hand", grip)));
    for (int i = 0; i < 5; ++i) {
        run(1);
        const Vec3 target{0.4f, 1.3f + 0.1f * i, 0.3f};
        world.reach(hero, "hand", {.target = target});
        world.pose();
        const Mat3x4 drawn_hand =
            world.crowds()[1].matrix(0) * value_of(world.palette(hero))[6] * to_matrix({{0.8f, 1.5f, 0}});
        EXPECT_TRUE(near(position_of(drawn_hand), target, 1e-4f));
        EXPECT_TRUE(near(world.crowds()[0].matrix(0), drawn_hand * to_matrix(grip), 1e-4f));
        EXPECT_TRUE(near(value_of(world.joint(sword, "root")), drawn_hand * to_matrix(grip), 1e-4f));
    }
}

TEST_F(Sockets, WhatIsDroppedOrOrphanedStaysWhereItWas) {
    const CloneId hero = spawn("punch"), sword = spawn(), shield = spawn(), gem = spawn();
    world.attach(sword, hero, "hand");
    world.attach(shield, hero, "forearm");
    world.attach(gem, sword, "head");
    run(10);
    const Vec3 gem_place = place(gem, "hand"), shield_place = place(shield, "hand");
    EXPECT_TRUE(fails_with(world.set_position(sword, {}), "is attached to clone 0"));
    EXPECT_TRUE(fails_with(world.attach(hero, gem, "root"), "attached to itself"));
    const CloneId copy = value_of(world.clone(gem));
    world.detach(shield);
    world.destroy(hero);
    run(10);
    EXPECT_TRUE(near(place(gem, "hand"), gem_place, 1e-5f));
    EXPECT_TRUE(near(place(copy, "hand"), gem_place, 1e-5f));
    EXPECT_TRUE(near(place(shield, "hand"), shield_place, 1e-5f));
    EXPECT_TRUE(succeeds(world.set_position(sword, {})));
}

TEST_F(Sockets, ChainsHaveALimitFromEitherEnd) {
    const CloneId top = spawn();
    CloneId last = top;
    for (int depth = 1; depth <= 8; ++depth) {
        const CloneId next = spawn();
        ASSERT_TRUE(succeeds(world.attach(next, last, "hips")));
        last = next;
    }
    EXPECT_EQ(place(last, "root").y, 8);
    EXPECT_TRUE(fails_with(world.attach(spawn(), last, 0), "at most 8 deep"));
    EXPECT_TRUE(fails_with(world.attach(top, spawn(), 0), "at most 8 deep"));
}

}  // namespace
}  // namespace bunshin::test
