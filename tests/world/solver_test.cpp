// The solver in lanes against the scalar one, which the joint queries use.

#include <gtest/gtest.h>

#include <algorithm>

#include "base/hash.h"
#include "bunshin/pose.h"
#include "bunshin/world.h"
#include "support/expect.h"
#include "support/rigs.h"
#include "support/threads.h"

namespace bunshin::test {
namespace {

enum class Scales : std::uint8_t { none, even, mirrored, uneven };

/// Joints 0 to 7 are one chain. With `straight`, its middle never bends.
ModelPtr solver_model(Scales scales, bool straight = false) {
    Rig rig = random_rig(7, {.joints = 20, .scaled = scales == Scales::uneven});
    for (std::uint32_t joint = 1; joint < 8; ++joint) rig.joints[joint].parent = joint - 1;
    if (scales == Scales::even) rig.joints[1].rest.scale = {1.5f, 1.5f, 1.5f};
    if (scales == Scales::mirrored) rig.joints[1].rest.scale = {-1, 1, 1};
    for (RigClip& clip : rig.clips) {
        std::erase_if(clip.joints, [&](const JointFrames& each) {
            return (each.joint == 1 && scales != Scales::uneven) || (straight && (each.joint == 3 || each.joint == 4));
        });
    }
    if (straight) rig.joints[3].rest.position = rig.joints[4].rest.position = {0, -0.2f, 0};
    return build(rig);
}

ControllerDef solver_rules(const char* root) {
    return {.layers = {{.name = "base"}, {.name = "upper", .mask = {{"joint3", 0.7f}}}},
            .root_motion = RootMotionDef{.joint = root},
            .goals = {{.name = "reach", .joint = "joint4", .simulated = true},
                      {.name = "far",
                       .joint = "joint7",
                       .simulated = true,
                       .space = Space::model,
                       .middle = "joint5",
                       .upper = "joint3"},
                      {.name = "aim",
                       .kind = GoalKind::aim,
                       .joint = "joint6",
                       .simulated = true,
                       .max_angle = 0.8f,
                       .spread = {{"joint2", 0.3f, 0.2f}, {"joint5"}}},
                      {.name = "set", .kind = GoalKind::joint, .joint = "joint9", .simulated = true}}};
}

/// Each clone gets its own choice of goals and constraints.
void give_random_goals(World& world, CloneId clone, Random& random) {
    const auto near_joint = [&](const char* joint, Space space) {
        return position_of(value_of(world.joint(clone, joint, {.space = space, .before_ik = true}))) +
               random.vector(0.25f);
    };
    const auto sometimes = [&] { return random.below(2) == 0; };
    const auto weight = [&] { return sometimes() ? 1 : random.unit(); };
    const auto feed = [&](const char* goal, Vec3 target, std::size_t poles, std::size_t rotations) {
        const Vec3 pole = target + random.vector(2);
        const Quat rotation = random.rotation();
        const float share = weight();
        ASSERT_TRUE(succeeds(
            world.set_goals({&clone, 1}, goal, {{&target, 1}, {&pole, poles}, {&rotation, rotations}, {&share, 1}})));
    };
    const std::size_t poles = random.below(2), rotations = random.below(2);
    if (sometimes()) feed("reach", near_joint("joint4", Space::world), poles, rotations);
    if (sometimes()) feed("far", near_joint("joint7", Space::model), rotations, poles);
    if (sometimes()) feed("aim", random.vector(9), 0, 0);
    if (sometimes()) feed("set", random.vector(0.2f), 0, rotations);
    if (sometimes()) {
        Reach reach{.target = near_joint("joint4", Space::world), .weight = weight()};
        if (sometimes()) reach.pole = random.vector(9);
        if (sometimes()) reach.rotation = random.rotation();
        ASSERT_TRUE(succeeds(world.reach(clone, "joint4", reach)));
    }
    if (sometimes()) {
        const std::uint32_t joint = 10 + random.below(3);
        ASSERT_TRUE(succeeds(world.aim(clone, joint, {random.vector(9), {0, 1, 0}, weight(), random.between(0, 4)})));
    }
    if (sometimes()) {
        const std::uint32_t joint = 8 + random.below(12);
        JointPose pose{random.vector(0.2f), random.rotation(), {}, weight()};
        if (random.below(16) == 0) pose.scale = Vec3{1, 1, 1} + random.vector(0.3f);
        ASSERT_TRUE(succeeds(world.set_joint(clone, joint, pose)));
    }
    if (random.below(4) == 0) world.set_root_motion(clone, RootMotion::in_pose);
}

World solver_world(const ControllerPtr& rules, std::size_t count, const WorldOptions& options) {
    World world(options);
    Random random(count);
    for (std::size_t i = 0; i < count; ++i) {
        const float size = random.between(0.5f, 2);
        const Transform place{random.vector(5), random.rotation(), {i % 5 == 4 ? -size : size, size, size}};
        const CloneId clone = value_of(world.spawn({.controller = rules, .transform = place}));
        for (std::uint32_t track = 0; track < 3; ++track) {
            world.set_track(clone, track,
                            {.clip = track, .weight = random.unit(), .position = random.unit(), .layer = track / 2});
        }
    }
    world.step(0.05);
    for (const CloneId clone : world.crowds()[0].clones()) give_random_goals(world, clone, random);
    return world;
}

std::vector<Mat3x4> queried_palette(const World& world, CloneId clone, float fraction) {
    const ModelPtr model = value_of(world.model(clone));
    std::vector<Mat3x4> joints, palette(model->palette_size());
    for (std::uint32_t joint = 0; joint < model->joints().size(); ++joint) {
        joints.push_back(value_of(world.joint(clone, joint, {Space::model, fraction})));
    }
    to_palette(*model, joints, palette);
    return palette;
}

void expect_palettes_match_queries(const ControllerPtr& rules, std::size_t count, float fraction) {
    World world = solver_world(rules, count, {}), narrow = solver_world(rules, count, {.simd = Simd::avx2});
    ASSERT_TRUE(succeeds(world.pose_with({.fraction = fraction})));
    ASSERT_TRUE(succeeds(narrow.pose_with({.fraction = fraction})));
    EXPECT_TRUE(std::ranges::equal(world.crowds()[0].palettes(), narrow.crowds()[0].palettes()));
    for (const CloneId clone : world.crowds()[0].clones()) {
        const std::vector<Mat3x4> wanted = queried_palette(world, clone, fraction);
        for (std::size_t entry = 0; entry < wanted.size(); ++entry) {
            ASSERT_TRUE(near(value_of(world.palette(clone))[entry], wanted[entry], 1e-3f))
                << "clone " << clone.slot << " of " << count << ", entry " << entry;
        }
    }
}

class Solver : public testing::TestWithParam<Scales> {};

TEST_P(Solver, PalettesAgreeWithJointQueriesWithinAMillimetre) {
    for (const char* root : {"joint0", "joint2"}) {
        const ControllerPtr rules = value_of(make_controller(solver_model(GetParam()), solver_rules(root)));
        for (const std::size_t count : {1, 4, 7, 43})
            expect_palettes_match_queries(rules, count, count == 7 ? 0.3f : 1);
    }
}

TEST_P(Solver, TheyAgreeWhereALimbIsStraight) {
    expect_palettes_match_queries(value_of(make_controller(solver_model(GetParam(), true), solver_rules("joint0"))), 35,
                                  1);
}

INSTANTIATE_TEST_SUITE_P(Rigs, Solver, testing::Values(Scales::none, Scales::even, Scales::mirrored, Scales::uneven));

TEST(Solving, WorksInEveryConvention) {
    for (const Convention& convention : {direct3d_convention, z_up_convention}) {
        const ModelPtr model = value_of(in_convention(solver_model(Scales::none), convention));
        expect_palettes_match_queries(value_of(make_controller(model, solver_rules("joint0"))), 20, 1);
    }
}

TEST(Solving, GivesTheSameBitsOnAnyNumberOfThreads) {
    const ControllerPtr rules = value_of(make_controller(solver_model(Scales::none), solver_rules("joint0")));
    World alone = solver_world(rules, 300, {}), shared = solver_world(rules, 300, {.executor = plain_threads(3)});
    ASSERT_TRUE(succeeds(alone.pose_with({})) && succeeds(shared.pose_with({})));
    EXPECT_TRUE(std::ranges::equal(alone.crowds()[0].palettes(), shared.crowds()[0].palettes()));
}

// Saved games and peers depend on these.
TEST(Solving, SimulatedGoalsMatchTheGoldenHashes) {
    for (const Simd simd : {best_simd(), Simd::scalar}) {
        World world = solver_world(value_of(make_controller(solver_model(Scales::mirrored), solver_rules("joint0"))),
                                   40, {.simd = simd});
        for (int tick = 0; tick < 50; ++tick) world.step(1.0 / 60);
        std::uint64_t joints = 0;
        for (const CloneId clone : world.crowds()[0].clones())
            joints = detail::hash_values(queried_palette(world, clone, 1), joints);
        EXPECT_EQ(world.state_hash(), 0xea368c8f550efc00u) << std::hex << world.state_hash();
        EXPECT_EQ(joints, 0x3306432fec128b90u) << std::hex << joints;
    }
}

}  // namespace
}  // namespace bunshin::test
