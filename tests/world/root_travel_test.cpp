// Root motion where it is hard: upside down, and far from the origin.

#include <cmath>
#include <functional>

#include "support/figure.h"

namespace bunshin::test {
namespace {

constexpr float full_turn = 4 * quarter_turn, degree = full_turn / 360;

/// Clip 0 turns the hips by `rotation(t)` while it carries them 3 m in a second. Clip 1 stands.
ControllerPtr tumbler(const std::function<Quat(float)>& rotation) {
    JointFrames hips{0, {}};
    for (int i = 0; i <= 30; ++i)
        hips.frames.push_back({{0, 1, static_cast<float>(i) / 10}, rotation(static_cast<float>(i) / 30)});
    const Rig rig{.joints = {{"hips", no_index, {{0, 1, 0}}}, {"head", 0, {{0, 0.7f, 0}}}},
                  .clips = {{"move", 1, {hips}}, {"idle", 1}}};
    return value_of(make_controller(build(rig), {.root_motion = RootMotionDef{"hips"}}));
}

float degrees_of(Quat heading) {
    const Vec3 front = rotate(heading, z_axis);
    return std::atan2(front.x, front.z) / degree;
}

Quat wobble(float t, float degrees) { return axis_angle(z_axis, degrees * degree * std::sin(t * full_turn / 2)); }

struct Stunt {
    const char* name;
    std::function<Quat(float)> rotation;
    float widest;    ///< The most degrees that the heading may stray from an even turn.
    float turn = 0;  ///< In all.
};

TEST(TumblingRoot, TheHeadingStaysSteadyAndThePoseIsTheClips) {
    const Stunt stunts[] = {
        {"somersault", [](float t) { return axis_angle(x_axis, t * full_turn); }, 1},
        {"leaning somersault", [](float t) { return wobble(t, 10) * axis_angle(x_axis, t * full_turn); }, 15},
        {"back flip on a tilted axis",
         [](float t) {
             return axis_angle({1, 0.3f, 0}, -t * full_turn);
         },
         15},
        {"cartwheel",
         [](float t) {
             return axis_angle({0.1f, 0.1f, 1}, t * full_turn);
         },
         15},
        {"double flip",
         [](float t) {
             return axis_angle({1, 0.1f, 0}, 2 * t * full_turn);
         },
         15},
        {"handstand",
         [](float t) { return wobble(2 * t, 5) * axis_angle(x_axis, full_turn / 2 + 0.1f * std::cos(t * full_turn)); },
         5},
        {"up and down again",
         [](float t) { return wobble(t, 5) * axis_angle(x_axis, 3.5f * std::sin(t * full_turn / 2)); }, 15},
        {"turning flip",
         [](float t) {
             return axis_angle(y_axis, t * quarter_turn) * axis_angle({1, 0.1f, 0}, t * full_turn);
         },
         15, 90},
        {"head spin", [](float t) { return axis_angle(y_axis, t * quarter_turn) * axis_angle(x_axis, full_turn / 2); },
         1, 90},
    };
    for (const Stunt& stunt : stunts) {
        SCOPED_TRACE(stunt.name);
        World world;
        const CloneId clone = value_of(world.spawn({.controller = tumbler(stunt.rotation), .clip = "move"}));
        const CloneId in_pose = value_of(world.clone(clone));
        world.set_root_motion(in_pose, RootMotion::in_pose);
        for (int i = 0; i < 6; ++i) value_of(world.clone(clone));  // enough for the crowd's kernel
        for (int step = 1; step < 70; ++step) {
            world.step(1.0 / 70);
            ASSERT_NEAR(degrees_of(value_of(world.transform(clone)).rotation),
                        stunt.turn * static_cast<float>(step) / 70, stunt.widest);
            const Mat3x4 head = value_of(world.joint(clone, "head"));
            ASSERT_TRUE(near(head, value_of(world.joint(in_pose, "head")), 1e-3f)) << step;
            const std::uint32_t joint = 1;
            std::vector<Mat3x4> shown(world.size());
            world.shown_joints(world.crowds()[0].clones(), {&joint, 1}, shown);
            ASSERT_TRUE(near(shown[0], head, 1e-3f)) << step;
        }
        world.step(1.0 / 70);
        EXPECT_NEAR(degrees_of(value_of(world.transform(clone)).rotation), stunt.turn, 0.5f);
    }
}

TEST(TumblingRoot, AFadeThroughItDoesNotSpinTheBody) {
    World world;
    const auto roll = [](float t) { return axis_angle({1, 0.1f, 0}, t * full_turn); };
    const CloneId clone = value_of(world.spawn({.controller = tumbler(roll), .clip = "move", .start = 0.2}));
    world.cross_fade(clone, "idle", 2);
    for (int step = 0; step < 130; ++step) {
        world.step(tick);
        ASSERT_GT(transform_vector(value_of(world.joint(clone, "hips")), x_axis).x, 0.9f) << step;
    }
}

/// The ways for large worlds that docs/embedding.md shows. The walk's 1.5 m/s take it 54 km in ten hours.
TEST_F(WorldTest, FarFromTheOriginTravelIsKeptInDoublesOrTheOriginMoves) {
    constexpr double far = 54'000, minute = 90;
    const ControllerDef def{.root_motion = RootMotionDef{"root"}};
    const CloneId plain = spawn_with(def, "walk"), reporting = spawn_with(def, "walk"),
                  shifted = spawn_with(def, "walk");
    world.teleport(plain, {{0, 0, far}});
    world.set_root_motion(reporting, RootMotion::report);
    double reported = far, origin = far;
    for (int step = 0; step < 3600; ++step) {
        world.step(tick);
        reported += value_of(world.root_motion(reporting)).position.z;
        if (Transform now = value_of(world.transform(shifted)); now.position.z > 32) {
            origin += 32;
            now.position.z -= 32;
            world.teleport(shifted, now);
        }
    }
    EXPECT_NEAR(value_of(world.transform(plain)).position.z - far, minute * 0.9375, 0.01);  // steps of 6/256 m
    EXPECT_NEAR(reported - far, minute, 1e-3);
    EXPECT_NEAR(origin + value_of(world.transform(shifted)).position.z - far, minute, 5e-3);
}

}  // namespace
}  // namespace bunshin::test
