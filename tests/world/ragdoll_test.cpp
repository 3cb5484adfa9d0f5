#include "bunshin/ragdoll.h"

#include <cmath>

#include "support/figure.h"

namespace bunshin::test {
namespace {

class Ragdolls : public WorldTest {
protected:
    static ControllerDef some_bodies() {
        return {.ragdolls = {{.name = "body", .joints = {"hand", "hips", "arm"}},
                             {.name = "arm", .joints = {"hand", "hips", "arm"}, .mask = {{"arm"}}}}};
    }
    std::vector<BodyPose> read(CloneId clone, std::size_t bodies, std::vector<BodyVelocity>* velocities = nullptr) {
        std::vector<BodyPose> poses(bodies);
        if (velocities != nullptr) velocities->resize(bodies);
        EXPECT_TRUE(succeeds(read_ragdolls(world, {&clone, 1}, 0, poses,
                                           velocities != nullptr ? *velocities : std::span<BodyVelocity>(), tick)));
        return poses;
    }
    /// On its side, 5 m away, with the arm and the hand turned further.
    static std::vector<BodyPose> fallen() {
        return {
            {{}, axis_angle(x_axis, 2)}, {{5, 0.2f, 0}, axis_angle(z_axis, quarter_turn)}, {{}, axis_angle(y_axis, 1)}};
    }
};

TEST_F(Ragdolls, BodiesAreWhereTheyAreGivenWhereverTheCloneIs) {
    const CloneId clone = spawn_with(some_bodies(), "walk");
    const std::vector<BodyPose> poses = fallen();
    ASSERT_TRUE(succeeds(drive_ragdolls(world, {&clone, 1}, "body", poses)));
    for (const Transform& at : {Transform{}, Transform{{1, 2, 3}, axis_angle({1, 2, 3}, 1), {2, 2, 2}}}) {
        world.set_transform(clone, at);
        run(3);
        EXPECT_TRUE(near(place(clone, "hips"), poses[1].position, 1e-5f));
        for (const auto& [joint, body] : {std::pair("hand", 0), {"hips", 1}, {"arm", 2}})
            EXPECT_TRUE(near(to_transform(value_of(world.joint(clone, joint))).rotation, poses[body].rotation, 1e-5f));
        EXPECT_NEAR(length(place(clone, "hand") - place(clone, "forearm")), 0.3f * at.scale.x, 1e-5f);
    }
}

TEST_F(Ragdolls, AMaskAndAWeightBlendItIn) {
    const CloneId clone = spawn_with(some_bodies(), "stand");
    std::vector<BodyPose> poses = read(clone, 3);
    poses[1].position = {9, 9, 9};
    poses[0].rotation = poses[2].rotation = axis_angle(z_axis, 1);
    const float half = 0.5f;
    ASSERT_TRUE(succeeds(drive_ragdolls(world, {&clone, 1}, "arm", poses, {&half, 1})));
    EXPECT_TRUE(
        near(place(clone, "hand"), Vec3{0.2f, 1.5f, 0} + rotate(axis_angle(z_axis, 0.5f), x_axis) * 0.6f, 1e-5f));
    EXPECT_TRUE(near(place(clone, "hand", {.before_ik = true}), {0.8f, 1.5f, 0}, 1e-6f));
}

TEST_F(Ragdolls, VelocitiesAreThoseOfTheLastStep) {
    const CloneId clone = spawn_with(some_bodies(), "punch");
    run(5);
    world.set_position(clone, {0, 0.1f, 0});
    std::vector<BodyVelocity> velocities;
    const std::vector<BodyPose> poses = read(clone, 3, &velocities);
    EXPECT_TRUE(near(poses[0].position, place(clone, "hand"), 1e-6f));
    EXPECT_TRUE(near(velocities[1].linear, {0, 6, 0}, 1e-3f));
    EXPECT_TRUE(near(velocities[2].angular, {0, -4 * quarter_turn, 0}, 0.02f));
}

TEST_F(Ragdolls, ItGetsUpFromWhereItLiesAndAtItsSpeed) {
    ControllerDef def = some_bodies();
    def.root_motion = RootMotionDef{"root"};
    const CloneId clone = spawn_with(def, "crouch");
    world.set_position(clone, {5, 0, 0});
    ASSERT_TRUE(succeeds(drive_ragdolls(world, {&clone, 1}, 0, fallen())));
    const Mat3x4 hand = value_of(world.joint(clone, "hand"));
    const Vec3 hips = place(clone, "hips");
    const std::vector<BodyVelocity> sliding(3, {{0, 0, 2}, {}});
    ASSERT_TRUE(succeeds(release_ragdolls(world, {&clone, 1}, 0.5, sliding)));
    EXPECT_TRUE(near(value_of(world.joint(clone, "hand")), hand, 1e-5f));
    world.pose();
    EXPECT_TRUE(near(transform_point(value_of(world.palette(clone))[6], {0.8f, 1.5f, 0}),
                     place(clone, "hand", {Space::model}), 1e-5f));
    run(1, 0.001);
    EXPECT_TRUE(near((place(clone, "hips") - hips) * 1000, {0, 0, 2}, 0.02f));
    run(31);
    EXPECT_TRUE(near(place(clone, "hand"), {5.8f, 1, 0}, 1e-5f));
}

TEST(RagdollCrowd, AWholePoseReadFromOneCloneAndGivenToAnotherIsTheSameInEveryKernel) {
    for (std::uint32_t round = 0; round < 8; ++round) {
        Rig rig = random_rig(round, {.joints = 100});
        if (round % 2 == 1) rig.joints[3].rest.scale = {-1, 1, 1};
        const ControllerPtr controller =
            value_of(make_controller(build(rig), {.ragdolls = {{.name = "all", .positions = true}}}));
        World world({.simd = round < 2 ? Simd::scalar : Simd::avx512});
        const std::size_t count = round < 4 ? 1 : 9;
        std::vector<CloneId> sources, copies;
        Random random(round);
        for (std::size_t i = 0; i < count; ++i) {
            const Transform at{random.vector(3), random.rotation(), {i % 2 == 0 ? -2.0f : 2.0f, 2, 2}};
            sources.push_back(
                value_of(world.spawn({.controller = controller, .transform = at, .clip = 0, .start = random.unit()})));
            copies.push_back(value_of(world.spawn({.controller = controller, .transform = at, .clip = 1})));
        }
        std::vector<BodyPose> poses(count * value_of(ragdoll_joints(*controller, "all")).size());
        ASSERT_TRUE(succeeds(read_ragdolls(world, sources, "all", poses)));
        ASSERT_TRUE(succeeds(drive_ragdolls(world, copies, "all", poses)));
        const std::uint64_t hash = world.state_hash();
        ASSERT_TRUE(succeeds(world.restore(world.save().to_bytes())));
        EXPECT_EQ(world.state_hash(), hash);
        world.pose();
        for (std::size_t i = 0; i < count; ++i) {
            for (std::uint32_t joint = 0; joint < 100; joint += 9) {
                EXPECT_TRUE(
                    near(value_of(world.palette(copies[i]))[joint], value_of(world.palette(sources[i]))[joint], 1e-4f))
                    << round;
                EXPECT_TRUE(
                    near(value_of(world.joint(copies[i], joint)), value_of(world.joint(sources[i], joint)), 1e-4f))
                    << round;
            }
        }
    }
}

TEST_F(Ragdolls, MistakesChangeNothing) {
    const CloneId clone = spawn_with(some_bodies()), plain = spawn();
    const std::uint64_t hash = world.state_hash();
    std::vector<BodyPose> poses = fallen();
    EXPECT_TRUE(fails_with(drive_ragdolls(world, {&clone, 1}, "leg", poses), "body"));
    EXPECT_TRUE(fails_with(drive_ragdolls(world, std::array{clone, plain}, 0, poses), "ragdoll"));
    EXPECT_TRUE(
        fails_with(drive_ragdolls(world, std::array{clone, clone}, 0, poses), "6 bodies need as many poses, not 3"));
    poses[2].rotation.x = NAN;
    EXPECT_TRUE(fails_with(drive_ragdolls(world, {&clone, 1}, 0, poses), "index 2"));
    EXPECT_TRUE(fails_with(release_ragdolls(world, std::array{CloneId{}}, 1), "clone"));
    EXPECT_EQ(world.state_hash(), hash);
    EXPECT_TRUE(fails_with(read_controller(figure(), "[[ragdolls]]\nname = 'a'\njoints = ['arm', 'arm']"),
                           ":3: joint 'arm' is listed twice"));
}

}  // namespace
}  // namespace bunshin::test
