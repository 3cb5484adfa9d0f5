// Spaces within spaces, matched speeds, transitions in phase, and warped root motion.

#include <cmath>

#include "bunshin/control.h"
#include "support/figure.h"

namespace bunshin::test {
namespace {

ControllerDef gaits() {
    return {.parameters = {{"x"}, {"y"}, {"speed"}},
            .events = footstep_events(),
            .blend_spaces = {{"line", "x", "", {{"stand", 0}, {"walk", 1.5f}, {"run", 4}}, {"left", "right"}, true}},
            .root_motion = RootMotionDef{"root"},
            .windows = {{"leap", "turn", 0.2, 0.8, true},
                        {"leap", "punch", 0.1, 0.4, true},
                        {"leap", "walk", 0.5, {}, true},
                        {"plain", "run"}}};
}

class Gait : public WorldTest {
protected:
    Vec3 position(CloneId clone) const { return value_of(world.transform(clone)).position; }
    Vec3 velocity(const ControllerDef& def, const char* clip, Vec3 parameters, int steps = 240) {
        const CloneId clone = spawn_with(def, clip);
        world.set_parameter(clone, "x", parameters.x);
        world.set_parameter(clone, "y", parameters.y);
        world.set_parameter(clone, "speed", parameters.z);
        run(steps, 4.0 / steps);
        const Vec3 end = position(clone);
        world.destroy(clone);
        return end * 0.25f;
    }
};

TEST_F(Gait, AMatchedLineMovesAtTheSpeedThatItIsGiven) {
    for (const float speed : {0.0f, 0.3f, 1.5f, 2.65f, 4.0f, 7.0f}) {
        for (const int steps : {240, 1})
            EXPECT_TRUE(near(velocity(gaits(), "line", {speed}, steps), z_axis * speed, 2e-3f));
    }
    ControllerDef def = gaits();
    EXPECT_NEAR(velocity(def, "line", {1000}).z, 16, 0.01);  // four times the run
    def.blend_spaces[0].points.erase(def.blend_spaces[0].points.begin());
    EXPECT_NEAR(velocity(def, "line", {0.5f}).z, 0.5, 1e-3);
    EXPECT_EQ(velocity(def, "line", {0}).z, 0);
    def.blend_spaces[0].match_travel = false;
    EXPECT_LT(velocity(def, "line", {2.65f}).z, 2.5);
    def.blend_spaces[0] = {"line", "x", "", {{"punch"}}, {}, true};
    EXPECT_TRUE(fails_with(make_controller(figure(), def), "none of these moves 'root'"));
}

TEST_F(Gait, APlaneMatchesTheLengthOfItsParametersOrAThird) {
    ControllerDef def = gaits();
    def.blend_spaces.push_back({"plane", "x", "y", {{"punch", 0, 0}, {"slide", 1, 0}, {"walk", 0, 1.5f}}, {}, true});
    def.blend_spaces.push_back({"named", "x", "", {{"walk", 0}, {"turn", 1}}, {}, false, "speed"});
    EXPECT_TRUE(near(velocity(def, "plane", {0.3f, 0.6f}), {0.3f, 0, 0.6f}, 1e-3f));
    EXPECT_NEAR(velocity(def, "named", {0, 0, 2}).z, 2, 1e-3);
    const float angle = 4 * 0.5f;  // along a circle of radius 1
    EXPECT_TRUE(near(velocity(def, "named", {1, 0, 0.5f}) * 4, {1 - std::cos(angle), 0, std::sin(angle)}, 5e-3f));
}

TEST_F(Gait, SpacesWithinSpacesMultiplyTheirWeightsAndShareAClock) {
    ControllerDef def = gaits();
    def.blend_spaces.push_back({"outer", "y", "", {{"line", 0}, {"low", 1}}});
    def.blend_spaces.push_back({"low", "x", "", {{"walk", 0}, {"crouch", 4}}});
    const CloneId clone = spawn_with(def, "outer");
    world.set_parameter(clone, "x", 2);
    world.set_parameter(clone, "y", 0.25f);
    EXPECT_NEAR(place(clone, "hips").y, 1 - 0.5 * 0.25 * 0.5, 1e-4);
    const std::vector<std::string> steps = run(240);
    ASSERT_GT(steps.size(), 6u);
    for (std::size_t i = 0; i < steps.size(); ++i) EXPECT_EQ(steps[i], i % 2 == 0 ? "left" : "right");
    EXPECT_NEAR(position(clone).z, 8, 0.01);
}

TEST_F(Gait, SpacesWithinSpacesHaveLimits) {
    ControllerDef def{.parameters = {{"x"}}, .blend_spaces = {{"0", "x", "", {{"walk", 0}, {"run", 1}}}}};
    const auto wrap = [&](bool twice) {
        const std::string inner = def.blend_spaces.back().name;
        def.blend_spaces.push_back({inner + "0", "x", "", {{inner, 0}, {twice ? inner : "walk", 1}}});
        return make_controller(figure(), def);
    };
    EXPECT_TRUE(wrap(true) && wrap(true));
    EXPECT_TRUE(fails_with(wrap(true), "at most 12 clips at once, and this one could show 16"));
    def.blend_spaces.pop_back();
    EXPECT_TRUE(wrap(false));
    EXPECT_TRUE(fails_with(wrap(false), "at most 4 deep"));
}

TEST_F(Gait, ATransitionInPhaseKeepsTheFeetTogetherThroughItsFade) {
    ControllerDef def = gaits();
    def.triggers = {"go"};
    def.layers = {
        {.name = "base",
         .states = {{"walking", "walk"}, {"running", "run"}, {"blending", "line"}},
         .transitions = {{.from = "walking", .to = "running", .when = {"go"}, .fade = 0.5, .in_phase = true},
                         {.from = "running", .to = "blending", .when = {"go"}, .fade = 0.5, .in_phase = true},
                         {.from = "blending", .to = "walking", .when = {"go"}, .fade = 0.5, .in_phase = true}}}};
    const CloneId clone = spawn_with(def);
    world.set_parameter(clone, "x", 3);
    // In cycles since the left foot landed.
    const auto phase = [&](std::uint32_t number) {
        const Track now = track(clone, number);
        return now.clip.index() == 4   ? now.position
               : now.clip.index() == 5 ? now.position / 0.6 + 0.5
                                       : now.position / 2;
    };
    for (int i = 0; i < 12; ++i) {
        run(5 + 7 * i);
        const std::uint32_t old = value_of(world.current_track(clone));
        world.trigger(clone, "go");
        for (int step = 0; step < 30; ++step) {
            run(1);
            const std::uint32_t next = value_of(world.current_track(clone));
            ASSERT_NE(next, old);
            ASSERT_NEAR(std::remainder(phase(old) - phase(next), 1), 0, 1e-4) << i << ' ' << step;
        }
        EXPECT_EQ(track(clone, value_of(world.current_track(clone))).speed, 1);
    }
}

TEST_F(Gait, WithoutMarkersATransitionKeepsTheShareOfTheClip) {
    for (const bool events : {false, true}) {
        const CloneId clone = spawn_with(
            {.events = events ? footstep_events() : std::vector<EventDef>(),
             .layers = {{.name = "base",
                         .states = {{"one", "walk"}, {"two", "punch"}},
                         .transitions = {{.from = "one", .to = "two", .after = 0.5, .fade = 0, .in_phase = true}}}}});
        run(31);
        EXPECT_NEAR(track(clone).position, (events ? 0 : 0.25) + tick, 1e-6);
    }
}

TEST_F(Gait, AWarpLandsOnItsTargetWhateverTheStepFadeOrPlace) {
    Random random(3);
    const ControllerPtr rules = value_of(make_controller(figure(), gaits()));
    for (int i = 0; i < 60; ++i) {
        const Vec3 scale = i % 3 == 0 ? Vec3{-2, 2, 2} : Vec3{1, 1, 1};
        const CloneId clone =
            value_of(world.spawn({.controller = rules,
                                  .transform = {random.vector(5), axis_angle(y_axis, random.between(-3, 3)), scale},
                                  .clip = "run"}));
        const WarpTarget target{position(clone) + random.vector(3), axis_angle(y_axis, random.between(-3, 3))};
        const bool turning = i % 2 == 0;
        world.cross_fade(clone, turning ? "turn" : "punch", random.between(0, 1), {Playback::once});
        ASSERT_TRUE(succeeds(warp_to(world, clone, "leap", target)));
        const int steps = 1 + static_cast<int>(random.below(50));
        run(steps, (turning ? 0.8 : 0.4) / steps);
        const Transform end = value_of(world.transform(clone));
        ASSERT_TRUE(near(end.position, target.position, 2e-5f)) << i;
        ASSERT_TRUE(near(end.rotation, *target.rotation, 2e-6f)) << i;
        world.destroy(clone);
    }
}

TEST_F(Gait, AWarpIsEvenStaysInItsWindowAndIsSpent) {
    const CloneId clone = spawn_with(gaits(), "walk");
    warp_to(world, clone, "leap", {{1, 0.5f, 3}});
    run(30);
    EXPECT_TRUE(near(position(clone), {0, 0, 0.75f}, 1e-4f));
    run(15);
    EXPECT_TRUE(near(position(clone), {0.5f, 0.25f, 1.875f}, 1e-3f));
    run(1, 0.35);  // past the end of the window, and of the loop
    EXPECT_TRUE(near(position(clone), {1, 0.5f, 3.15f}, 1e-4f));
    run(60);
    EXPECT_TRUE(near(position(clone), {1, 0.5f, 4.65f}, 1e-4f));

    for (const bool interrupted : {true, false}) {
        world.play(clone, "walk", {.start = 0.6});
        warp_to(world, clone, "leap", {});
        run(3);
        ASSERT_TRUE(interrupted ? world.play(clone, "stand") : cancel_warp(world, clone, "leap"));
        run(1);
        const Vec3 start = position(clone);
        world.play(clone, "walk", {.start = 0.0});
        run(60);
        EXPECT_TRUE(near(position(clone) - start, {0, 0, 1.5f}, 1e-4f));
    }
    EXPECT_TRUE(fails_with(warp_to(world, clone, "plain", {}), "give it 'warp = true'"));
    EXPECT_TRUE(fails_with(warp_to(world, clone, "leap", {{NAN, 0, 0}}), "the target must be"));
}

TEST_F(Gait, AWarpFollowsAMovingTargetAndCanBeReported) {
    const CloneId clone = spawn_with(gaits(), "turn");
    world.set_root_motion(clone, RootMotion::report);
    for (int step = 1; step <= 48; ++step) {
        warp_to(world, clone, "leap", {{0.05f * static_cast<float>(step), 0, 2}});
        run(1);
        world.move(clone, value_of(world.root_motion(clone)));
    }
    EXPECT_TRUE(near(position(clone), {2.4f, 0, 2}, 1e-5f));
    EXPECT_TRUE(near(value_of(world.transform(clone)).rotation, axis_angle(y_axis, 0.8f * quarter_turn), 1e-3f));
}

}  // namespace
}  // namespace bunshin::test
