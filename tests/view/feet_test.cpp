#include "bunshin/feet.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "bunshin/draw_list.h"
#include "play/ninja.h"
#include "support/allocations.h"

namespace bunshin::test {
namespace {

using GroundAt = std::function<GroundSample(Vec3)>;

constexpr double frame = 1.0 / 60;

GroundSample rolling_hills(Vec3 p) {
    return {0.25f * std::sin(p.z) + 0.15f * p.x, {-0.15f, 1, -0.25f * std::cos(p.z)}};
}

GroundSample stairs(Vec3 p) { return {0.17f * std::floor(p.z / 0.4f)}; }

class Feet : public testing::Test {
protected:
    static ControllerDef rules(Vec3 up = {0, 1, 0}) {
        return {.parameters = {{"on_ground", 1}},
                .root_motion = RootMotionDef{.joint = "root", .up = up},
                .feet = FeetDef{.legs = {{"foot_l"}, {"foot_r"}}, .weight = "on_ground"}};
    }

    void spawn(const char* clip) {
        clone = value_of(world.spawn({.controller = value_of(make_controller(ninja_model(), rules())), .clip = clip}));
    }

    void plant(const GroundAt& ground_at) {
        ground.clear();
        for (const Vec3 point : value_of(planter.probe(world, frame))) ground.push_back(ground_at(point));
        ASSERT_TRUE(succeeds(planter.plant(world, ground)));
    }

    /// A tick in which the game keeps the clone on the ground.
    void walk(const GroundAt& ground_at) {
        world.step(frame);
        const Vec3 place = value_of(world.transform(clone)).position;
        world.set_position(clone, {place.x, ground_at(place).height, place.z});
        plant(ground_at);
    }

    Mat3x4 shown(const char* name) {
        const std::uint32_t joint = value_of(ninja_model()->find_joint(name));
        Mat3x4 matrix;
        EXPECT_TRUE(succeeds(world.shown_joints({&clone, 1}, {&joint, 1}, {&matrix, 1})));
        return matrix;
    }
    Mat3x4 animated(const char* name) const { return value_of(world.joint(clone, name)); }

    /// How far the left toe strays along the ground from tick 8 to 24 of the walk's second lap, when it is planted.
    float slide(const GroundAt& ground_at, float extra_speed) {
        Bounds path;
        for (int tick = 1; tick <= 84; ++tick) {
            world.move(clone,
                       {{0, 0, extra_speed * static_cast<float>(frame)}, axis_angle({0, 1, 0}, extra_speed * 0.02f)});
            walk(ground_at);
            const Vec3 toe = position_of(shown("toe_l"));
            path = tick <= 68 ? Bounds{toe, toe} : merge(path, {toe, toe});
        }
        return std::hypot(path.max.x - path.min.x, path.max.z - path.min.z);
    }

    World world;
    FootPlanter planter;
    CloneId clone;
    std::vector<GroundSample> ground;
};

TEST_F(Feet, OnLevelGroundAStandingPoseStaysAsItIs) {
    spawn("idle");
    for (int tick = 0; tick < 60; ++tick) walk([](Vec3) { return GroundSample{}; });
    for (const char* joint : {"hips", "shin_l", "foot_l", "toe_r"})
        EXPECT_TRUE(near(shown(joint), animated(joint), 2e-3f)) << joint;
}

TEST_F(Feet, AStepUpOrDownLeavesBothFeetFlatAndOnTheGround) {
    spawn("idle");
    for (const float step : {0.25f, -0.25f}) {
        for (int tick = 0; tick < 60; ++tick) plant([=](Vec3 p) { return GroundSample{p.x > 0 ? step : 0}; });
        EXPECT_TRUE(near(shown("foot_l"), to_matrix({{0, step, 0}}) * animated("foot_l"), 1e-3f));
        EXPECT_TRUE(near(shown("foot_r"), animated("foot_r"), 1e-3f));
        EXPECT_NEAR(position_of(shown("hips")).y - position_of(animated("hips")).y, std::min(step, 0.0f), 1e-3f);
    }
}

TEST_F(Feet, AFootLiesOnTheSlopeUpToItsLimit) {
    spawn("idle");
    for (const float angle : {0.35f, -0.35f, 1.1f}) {
        const Quat slope = axis_angle({1, 0, 0}, angle), limited = axis_angle({1, 0, 0}, std::min(angle, 0.8f));
        for (int tick = 0; tick < 60; ++tick)
            plant([=](Vec3 p) { return GroundSample{-std::tan(angle) * p.z, rotate(slope, {0, 3, 0})}; });
        EXPECT_TRUE(
            near(to_transform(shown("foot_l")).rotation, limited * to_transform(animated("foot_l")).rotation, 5e-3f));
        for (const char* joint : {"foot_r", "toe_r"}) {
            const float above = dot(position_of(shown(joint)), rotate(slope, {0, 1, 0}));
            EXPECT_TRUE(angle > 1 || std::abs(above - position_of(animated(joint)).y) < 2e-3f) << joint << ' ' << above;
        }
    }
}

TEST_F(Feet, AnInertialTransitionDoesNotDragAPlantedToe) {
    const GroundAt level = [](Vec3) { return GroundSample{}; };
    spawn("walk_forward_root");
    for (int tick = 0; tick < 70; ++tick) walk(level);
    const Vec3 pinned = position_of(shown("toe_l")), from = position_of(animated("toe_l"));
    world.cross_fade(clone, "idle", 0.3, {.blend = Blend::inertial});
    for (int tick = 0; tick < 30; ++tick) {
        walk(level);
        const Vec3 way = position_of(shown("toe_l")) - pinned;
        EXPECT_LT(std::hypot(way.x, way.z), 0.003f) << tick;
    }
    EXPECT_GT(length(position_of(animated("toe_l")) - from), 0.02f);
}

TEST_F(Feet, APlantedToeHoldsWhileTheCloneSlipsAndTurns) {
    spawn("walk_forward_root");
    EXPECT_LT(slide([](Vec3) { return GroundSample{}; }, 0.3f), 1e-3f);
    world.destroy(clone);
    spawn("walk_forward_root");
    EXPECT_LT(slide(rolling_hills, 0.3f), 5e-3f);
    world.set_parameter(clone, "on_ground", 0);
    world.play(clone, "walk_forward_root", {.start = 0});
    EXPECT_GT(slide(rolling_hills, 0.3f), 0.05f);
}

TEST_F(Feet, AClipThatPlaysOnTheSpotHasContactsToo) {
    spawn("walk");
    const auto level = [](Vec3) { return GroundSample{}; };
    for (int tick = 0; tick < 8; ++tick) {
        world.move(clone, {{0, 0, 1.5f * static_cast<float>(frame)}});
        walk(level);
    }
    const Vec3 planted = position_of(shown("toe_l"));
    for (int tick = 0; tick < 16; ++tick) {
        world.move(clone, {{0, 0, 1.5f * static_cast<float>(frame)}});
        walk(level);
    }
    EXPECT_NEAR(position_of(shown("toe_l")).z, planted.z, 1e-3f);
}

TEST_F(Feet, NeitherHillsNorStairsMakeAKneePopOrAToeSink) {
    for (const bool smooth : {true, false}) {
        spawn("walk_forward_root");
        float fastest = 0, fastest_animated = 0, deepest = 0;
        Vec3 knee, animated_knee;
        for (int tick = 0; tick < 300; ++tick) {
            walk(smooth ? rolling_hills : stairs);
            const Vec3 now = position_of(shown("shin_l")), toe = position_of(shown("toe_l"));
            const Vec3 plain =
                position_of(value_of(world.joint(clone, "shin_l", {Space::model}))) + Vec3{0, 0, 1.3f * tick / 60};
            if (tick > 0) fastest = std::max(fastest, length(now - knee));
            if (tick > 0) fastest_animated = std::max(fastest_animated, length(plain - animated_knee));
            deepest = std::max(deepest, rolling_hills(toe).height - toe.y);
            knee = now, animated_knee = plain;
        }
        EXPECT_LT(fastest, (smooth ? 1.5f : 2.5f) * fastest_animated);
        EXPECT_TRUE(!smooth || deepest <= 0) << deepest;
        world.destroy(clone);
    }
}

TEST_F(Feet, GroundThatIsOutOfReachIsIgnoredAndATeleportLetsGo) {
    spawn("idle");
    for (int tick = 0; tick < 30; ++tick) plant([](Vec3) { return GroundSample{-1e9f, {}}; });
    EXPECT_TRUE(near(shown("foot_l"), animated("foot_l"), 1e-4f));
    world.teleport(clone, {});
    const auto level = [](Vec3) { return GroundSample{}; };
    plant(level);
    world.set_position(clone, {0.05f, 0, 0});
    plant(level);
    EXPECT_NEAR(position_of(shown("toe_l")).x, position_of(animated("toe_l")).x - 0.05f, 1e-4f);
    world.teleport(clone, {{0.1f, 0, 0}});
    plant(level);
    EXPECT_TRUE(near(shown("toe_l"), animated("toe_l"), 1e-4f));
}

TEST_F(Feet, TheyAreNoPartOfTheSimulationAndARollbackDoesNotJoltThem) {
    spawn("walk_forward_root");
    for (int tick = 0; tick < 20; ++tick) walk(rolling_hills);
    const Snapshot saved = world.save();
    const Mat3x4 foot = shown("foot_l");
    plant(rolling_hills);
    EXPECT_EQ(world.state_hash(), saved.hash());
    value_of(world.spawn({.model = ninja_model()}));
    world.restore(saved);
    EXPECT_TRUE(near(shown("foot_l"), foot, 5e-3f));
    EXPECT_FALSE(near(animated("foot_l"), foot, 2e-2f));
}

TEST_F(Feet, TheyWorkInAnotherConventionOnAMirroredGiant) {
    const ModelPtr model = value_of(in_convention(ninja_model(), {Handedness::left, Axis::plus_z, Axis::plus_x, 0.01}));
    clone = value_of(world.spawn({.controller = value_of(make_controller(model, rules({0, 0, 1}))),
                                  .transform = {.scale = {2, -2, 2}},
                                  .clip = "idle"}));
    const Vec3 normal = normalize(Vec3{0.2f, -0.3f, 1});
    for (int tick = 0; tick < 30; ++tick) plant([=](Vec3 p) { return GroundSample{0.3f * p.y - 0.2f * p.x, normal}; });
    for (const char* joint : {"foot_l", "toe_l", "foot_r"})
        EXPECT_NEAR(dot(position_of(shown(joint)), normal), position_of(animated(joint)).z, 0.4f) << joint;
}

TEST_F(Feet, BadAnswersAreErrorsThatChangeNothing) {
    spawn("idle");
    EXPECT_TRUE(fails_with(planter.plant(world, {}), "needs a probe"));
    EXPECT_TRUE(fails_with(planter.probe(world, NAN), "frame's length"));
    EXPECT_TRUE(fails_with(planter.probe(world, std::vector<CloneId>(1), frame), "does not exist"));
    ASSERT_EQ(value_of(planter.probe(world, {&clone, 1}, frame)).size(), 4u);
    std::vector<GroundSample> answers(4, {0.2f});
    EXPECT_TRUE(fails_with(planter.plant(world, std::span(answers).first(3)), "4 points need as many"));
    answers[3].normal.x = NAN;
    EXPECT_TRUE(fails_with(planter.plant(world, answers), "at index 3"));
    EXPECT_TRUE(near(shown("foot_l"), animated("foot_l"), 1e-5f));
    answers[3].normal.x = 0;
    world.destroy(clone);
    EXPECT_TRUE(succeeds(planter.plant(world, answers)));
}

TEST_F(Feet, AWarmFrameWithEverythingOnAllocatesNothing) {
    ControllerDef def = rules();
    def.goals = {{.name = "look", .kind = GoalKind::aim, .joint = "head"},
                 {.name = "hand", .joint = "hand_l", .simulated = true}};
    const ControllerPtr controller = value_of(make_controller(ninja_model(), def));
    const ModelPtr sword = value_of(Library().load(project_file("assets/sword.glb")));
    std::vector<CloneId> clones(40);
    for (std::size_t i = 0; i < clones.size(); ++i) {
        clones[i] = value_of(
            world.spawn({.controller = controller, .transform = {{0, 0, -static_cast<float>(i)}}, .clip = "walk"}));
        world.attach(value_of(world.spawn({.model = sword})), clones[i], "grip_r", {}, {.joint_scale = false});
    }
    const std::vector<Vec3> targets(clones.size(), {1, 1, 1});
    const GroundAt hills = rolling_hills;
    Snapshot snapshot;
    DrawList list;
    const auto run = [&] {
        for (int tick = 0; tick < 5; ++tick) {
            world.save(snapshot);
            world.step(frame);
            world.restore(snapshot);
            world.step(frame);
            for (const char* goal : {"look", "hand"}) world.set_goals(clones, goal, {targets});
            plant(hills);
            world.pose_with({.fraction = 0.5f, .full_detail_distance = 10, .keep_previous = true});
            list.begin({.position = {0, 2, 30}});
            list.add(world);
            list.finish();
        }
    };
    run();
    const std::size_t before = allocations().count;
    run();
    EXPECT_EQ(allocations().count, before);
    EXPECT_EQ(list.previous().size(), 80u);
}

}  // namespace
}  // namespace bunshin::test
