#include <algorithm>
#include <cmath>

#include "support/figure.h"

namespace bunshin::test {
namespace {

using Names = std::vector<std::string>;
using Events = WorldTest;
using BlendSpaces = WorldTest;

const ControllerDef three_events{.events = {{"end", "slide", 1}, {"start", "slide", 0}, {"middle", "slide", 0.25, 42}}};

ControllerDef locomotion() {
    return {.parameters = {{"speed", 1.5f}},
            .events = footstep_events(),
            .blend_spaces = {{"move", "speed", "", {{"stand", 0}, {"walk", 1.5f}, {"run", 4}}, {"left", "right"}}},
            .root_motion = RootMotionDef{"root"}};
}

bool alternate(const Names& names) { return std::adjacent_find(names.begin(), names.end()) == names.end(); }

TEST_F(Events, AtTheStartAndTheEndFireOnceALoopAtAnyStepSize) {
    const Names lap{"start", "middle", "end"};
    Names expected;
    for (int i = 0; i < 3; ++i) expected.insert(expected.end(), lap.begin(), lap.end());
    expected.emplace_back("start");
    for (const int steps : {1, 2, 25, 50, 187}) {
        const CloneId clone = spawn_with(three_events, "slide");
        EXPECT_EQ(run(steps, 3.125 / steps), expected) << steps;
        world.destroy(clone);
    }
}

TEST_F(Events, RunBackwardsPingPongAndStopWithTheirTrack) {
    const CloneId clone = spawn_with(three_events);
    for (const int steps : {1, 17, 68}) {
        world.play(clone, "slide", {.speed = -1, .start = 1});
        EXPECT_EQ(run(steps, 2.125 / steps), (Names{"end", "middle", "start", "end", "middle", "start", "end"}));
        world.play(clone, "slide", {.playback = Playback::ping_pong});
        EXPECT_EQ(run(steps, 2.125 / steps), (Names{"start", "middle", "end", "middle", "start"}));
        world.play(clone, "slide", {.playback = Playback::once});
        EXPECT_EQ(run(steps, 2.125 / steps), (Names{"start", "middle", "end", "slide"}));
    }
}

TEST_F(Events, ASeekOrAPausePassesNone) {
    const CloneId clone = spawn_with(three_events, "slide");
    EXPECT_EQ(run(1, 0.25), (Names{"start", "middle"}));
    EXPECT_TRUE(run(3, 0).empty());
    world.set_track_position(clone, 0, 5.125);
    EXPECT_EQ(run(1, 0.25), Names{"middle"});
    EXPECT_EQ(world.events()[0].value, 42);
    EXPECT_EQ(world.events()[0].fraction, 0.5f);
    EXPECT_EQ(world.events()[0].clone, clone);
}

TEST_F(Events, ComeInTheOrderOfTimeAcrossClonesAndOutliveThem) {
    const CloneId late = spawn_with(three_events, "slide"), early = spawn_with(three_events, "slide");
    world.set_track_position(late, 0, 0.1);
    world.set_track_position(early, 0, 0.2);
    run(1, 0.5);
    world.destroy(late);
    world.destroy(early);
    ASSERT_EQ(world.events().size(), 2u);
    EXPECT_EQ(world.events()[0].clone, early);
    EXPECT_EQ(world.events()[1].name, "middle");
}

TEST_F(Events, AnEvenBlendGivesOneForEachFootfall) {
    ControllerDef def{.events = footstep_events()};
    def.events.push_back({"swish", "punch", 0.1});
    const CloneId clone = spawn_with(def, "walk");
    world.set_track(clone, 1, {.clip = "run", .speed = 0.6f, .position = 0.3});
    EXPECT_EQ(run(115), (Names{"left", "right", "left", "right"}));
    // An event that no heavier track has is not lost.
    world.set_track(clone, 2, {.clip = "punch", .weight = 0.1f});
    EXPECT_EQ(run(10), (Names{"left", "swish"}));
}

TEST_F(Events, AFadeSilencesTheOldClipAndHearsTheNewFromItsStart) {
    const CloneId clone = spawn_with({.events = {{"wind", "punch", 0}, {"hit", "punch", 0.25}}}, "stand");
    world.cross_fade(clone, "punch", 1);
    EXPECT_EQ(run(10), Names{"wind"});
    world.cross_fade(clone, "stand", 1);
    EXPECT_TRUE(run(30).empty());
}

TEST_F(Events, AnAbsurdStepEndsAndStaysWithinTheClip) {
    const CloneId clone = spawn_with(locomotion(), "move");
    world.set_track_speed(clone, 0, 1e9f);
    world.set_time_scale(clone, 1e9f);
    EXPECT_LE(run(1, 1e9).size(), 5000u);
    EXPECT_TRUE(succeeds(world.restore(world.save().to_bytes())));
}

TEST_F(BlendSpaces, KeepALeftFirstWalkAndARightFirstRunOfTwoCyclesInStep) {
    const CloneId clone = spawn_with(locomotion(), "move");
    Names steps;
    for (int i = 0; i < 1200; ++i) {
        world.set_parameter(clone, "speed", 2.75f + 1.25f * std::sin(static_cast<float>(i) / 20));
        run(1);
        // If the clips were out of step, both feet would be partly lifted at once.
        ASSERT_LT(std::min(place(clone, "foot_l").y, place(clone, "foot_r").y), 1e-3f) << i;
        for (const Event& event : world.events()) {
            steps.emplace_back(event.name);
            const JointQuery then{.fraction = event.fraction};
            EXPECT_LT(place(clone, event.name == "left" ? "foot_l" : "foot_r", then).y, 2e-3f);
        }
    }
    EXPECT_TRUE(alternate(steps));
    EXPECT_GT(steps.size(), 20 / 0.5);
    EXPECT_LT(steps.size(), 20 / 0.3);
}

TEST_F(BlendSpaces, RunAtTheBlendOfTheirClipsPaceAtAnyStepSize) {
    for (const float direction : {1.0f, -1.0f}) {
        for (const int steps : {1, 9, 500}) {
            const CloneId clone = spawn_with(locomotion());
            world.set_parameter(clone, "speed", 2.75f);
            world.play(clone, "move", {.speed = direction});
            // A stride takes (0.5 + 0.3) / 2 s and covers (0.75 + 1.2) / 2 m.
            const Names footfalls = run(steps, 10.5 * 0.4 / steps);
            EXPECT_EQ(footfalls.size(), direction > 0 ? 11u : 10u);
            EXPECT_TRUE(alternate(footfalls));
            EXPECT_NEAR(value_of(world.transform(clone)).position.z, direction * 10.5 * 0.975, 2e-3);
            world.destroy(clone);
        }
    }
}

TEST_F(BlendSpaces, APlaneIsLinearInsideItsPointsAndNearestOutside) {
    Rig rig{.joints = {{"marker"}}};
    BlendSpaceDef space{"grid", "x", "y"};
    for (const float x : {-1.0f, 0.0f, 1.0f}) {
        for (const float y : {-1.0f, 0.0f, 1.0f}) {
            rig.clips.push_back({std::to_string(rig.clips.size()), 0, {{0, {{{x, y, x == 0 && y == 0 ? 1.0f : 0}}}}}});
            space.points.push_back({rig.clips.back().name, x, y});
        }
    }
    const ControllerDef def{.parameters = {{"x"}, {"y"}}, .blend_spaces = {space}};
    const CloneId clone =
        value_of(world.spawn({.controller = value_of(make_controller(build(rig), def)), .clip = "grid"}));
    EXPECT_TRUE(near(place(clone, 0), z_axis, 1e-6f));
    float height = 0;
    for (int i = 0; i < 2000; ++i) {
        const float radius = 1.6f * (1 - static_cast<float>(i) / 2000), angle = static_cast<float>(i) / 100;
        const float x = radius * std::cos(angle), y = radius * std::sin(angle);
        world.set_parameter(clone, "x", x);
        world.set_parameter(clone, "y", y);
        const Vec3 at = place(clone, 0);
        ASSERT_TRUE(near(Vec3{at.x, at.y, 0}, {std::clamp(x, -1.0f, 1.0f), std::clamp(y, -1.0f, 1.0f), 0}, 1e-5f));
        ASSERT_NEAR(at.z, height, 0.03f);
        height = at.z;
    }
}

TEST_F(BlendSpaces, WithoutMarkersTheClipsStartAndEndTogether) {
    const CloneId clone =
        spawn_with({.parameters = {{"x", 0.5f}}, .blend_spaces = {{"both", "x", "", {{"slide", 0}, {"run", 1}}}}});
    world.play(clone, "both", {.playback = Playback::once});
    run(1, 0.55);
    EXPECT_TRUE(near(place(clone, "root"), {0.25f, 0, 1.2f}, 1e-3f));
    EXPECT_EQ(run(1, 0.6), Names{"both"});
    EXPECT_TRUE(near(place(clone, "root"), {0.5f, 0, 2.4f}, 1e-3f));
    EXPECT_TRUE(fails_with(world.play(clone, "both", {.playback = Playback::ping_pong}), "cannot play ping-pong"));
}

TEST(Footfalls, AreFoundWhereTheFootComesDown) {
    const std::vector<double> left = value_of(find_footfalls(*figure(), "run", "foot_l"));
    ASSERT_EQ(left.size(), 2u);
    EXPECT_NEAR(left[0], 0.3, 0.03);
    EXPECT_NEAR(left[1], 0.9, 0.03);
    const std::vector<double> right = value_of(find_footfalls(*figure(), "walk", "foot_r"));
    ASSERT_EQ(right.size(), 1u);
    EXPECT_NEAR(right[0], 0.5, 0.05);
    EXPECT_TRUE(value_of(find_footfalls(*figure(), "punch", "foot_l")).empty());
    EXPECT_TRUE(fails_with(find_footfalls(*figure(), "walk", "toe"), "no joint named 'toe'"));
}

}  // namespace
}  // namespace bunshin::test
