#include <algorithm>
#include <cmath>

#include "support/figure.h"

namespace bunshin::test {
namespace {

using Tracks = WorldTest;
using Fades = WorldTest;

TEST_F(Tracks, LoopStopOrTurnRoundAtEitherEnd) {
    struct Case {
        Playback playback;
        float speed, x;
    };
    for (const Case& each :
         {Case{Playback::loop, 1, 0.25f}, Case{Playback::loop, -1, 0.75f}, Case{Playback::once, 1, 1},
          Case{Playback::once, -1, 0}, Case{Playback::ping_pong, 1, 0.75f}, Case{Playback::ping_pong, -1, 0.25f}}) {
        for (const int steps : {1, 7, 195}) {
            const CloneId clone = spawn();
            world.play(clone, "slide", {.playback = each.playback, .speed = each.speed});
            run(steps, 3.25 / steps);
            EXPECT_NEAR(place(clone, "root").x, each.x, 1e-4f) << static_cast<int>(each.playback) << ' ' << each.speed;
        }
    }
}

TEST_F(Tracks, ClocksDoNotDriftInAnHour) {
    const CloneId clone = spawn("slide");
    for (int i = 0; i < 60 * 3600 + 15; ++i) world.step(tick);
    EXPECT_NEAR(track(clone).position, 0.25, 1e-9);
    EXPECT_EQ(world.tick(), 60u * 3600 + 15);
}

TEST_F(Tracks, ThePathForCrowdsAgreesWithTheGeneralOne) {
    Random random(4);
    for (int i = 0; i < 30; ++i) {
        const CloneId plain = spawn(), general = spawn_with({.parameters = {{"unused"}}});
        for (const std::uint32_t number : {0, 1}) {
            const Track value{random.below(7),
                              random.unit(),
                              random.between(-3, 3),
                              random.unit(),
                              static_cast<Playback>(random.below(3)),
                              random.below(5) != 0};
            world.set_track(plain, number, value);
            world.set_track(general, number, value);
        }
        run(40);
        world.pose();
        ASSERT_EQ(track(plain, 1).position, track(general, 1).position);
        ASSERT_EQ(place(plain, "hand", {.fraction = 0.3f}), place(general, "hand", {.fraction = 0.3f}));
        ASSERT_TRUE(std::ranges::equal(value_of(world.palette(plain)), value_of(world.palette(general))));
        world.destroy(plain);
        world.destroy(general);
    }
}

TEST_F(Tracks, AllThirtyTwoMixByTheirNormalisedWeights) {
    const CloneId clone = spawn();
    for (std::uint32_t number = 0; number < max_tracks; ++number) {
        ASSERT_TRUE(world.set_track(clone, number, {.clip = number < 8 ? "crouch" : "stand", .weight = 3}));
    }
    EXPECT_NEAR(place(clone, "hips").y, 0.875f, 1e-5f);
    for (std::uint32_t number = 8; number < 24; ++number) world.set_track_enabled(clone, number, false);
    EXPECT_NEAR(place(clone, "hips").y, 0.75f, 1e-5f);
    for (std::uint32_t number = 0; number < max_tracks; ++number) world.clear_track(clone, number);
    EXPECT_EQ(place(clone, "hips").y, 1);
}

TEST_F(Tracks, PriorityGroupsAreNormalisedApartAndThenBlended) {
    const CloneId clone = spawn("stand");
    world.set_track(clone, 1, {.clip = "crouch", .weight = 0.1f, .priority = Priority::high});
    EXPECT_NEAR(place(clone, "hips").y, 0.5f, 1e-5f);
    world.set_priority_blend(clone, 0, {.duration = 1});
    run(45);
    world.pose();
    EXPECT_NEAR(place(clone, "hips").y, 0.875f, 1e-5f);
    EXPECT_NEAR(value_of(world.palette(clone))[1].m[1][3], -0.125f, 1e-5f);
    run(15);
    world.clear_track(clone, 0);
    EXPECT_NEAR(place(clone, "hips").y, 0.5f, 1e-5f);
}

TEST_F(Tracks, ThePriorityBlendReadsBackAsItChanges) {
    const CloneId clone = spawn("stand"), other = spawn("stand");
    EXPECT_EQ(value_of(world.priority_blend(clone)), 1);
    world.set_priority_blend(clone, 0.2f, {.delay = 0.5, .duration = 1});
    run(45);
    EXPECT_NEAR(value_of(world.priority_blend(clone)), 0.8f, 1e-6f);
    run(45);
    EXPECT_EQ(value_of(world.priority_blend(clone)), 0.2f);
    EXPECT_EQ(value_of(world.priority_blend(other)), 1);
    world.destroy(clone);
    EXPECT_FALSE(world.priority_blend(clone));
}

TEST_F(Tracks, KeyedChangesComeOutAlikeAtAnyStepSize) {
    for (const int steps : {1, 3, 48}) {
        const CloneId ramp = spawn("slide"), eased = spawn("slide"), jump = spawn("slide");
        world.set_track_speed(ramp, 0, 0, {.delay = 0.1, .duration = 0.5});
        world.set_track_weight(ramp, 0, 0, {.delay = 0.3, .duration = 2});
        world.set_track_speed(eased, 0, 0, {.duration = 1.6, .ease = Ease::in_out});
        world.set_track_weight(eased, 0, 0, {.duration = 3.2, .ease = Ease::in_out});
        world.set_track_position(jump, 0, 0.5, {.delay = 0.25});
        world.set_track_enabled(jump, 0, false, {.delay = 0.45});
        run(steps, 0.8 / steps);
        EXPECT_NEAR(track(ramp).position, 0.1 + 0.25, 1e-6);
        EXPECT_NEAR(track(ramp).weight, 0.75, 1e-6);
        EXPECT_NEAR(track(eased).position, 0.8 - 1.6 * (0.125 - 0.03125), 1e-6);
        EXPECT_NEAR(track(eased).weight, 1 - (3 * 0.0625 - 2 * 0.015625), 1e-6);
        EXPECT_NEAR(track(jump).position, 0.7, 1e-6);
        EXPECT_FALSE(track(jump).enabled);
        EXPECT_TRUE(value_of(world.changes(jump)).empty());
    }
}

TEST_F(Tracks, ChangesCanBeListedCancelledAndOverruled) {
    const CloneId clone = spawn("slide");
    world.set_track_weight(clone, 0, 0, {.duration = 1, .tag = 7});
    world.set_track_speed(clone, 0, 5, {.delay = 2, .tag = 8});
    world.set_track_weight(clone, 0, 1, {.delay = 0.5, .duration = 1});
    run(1, 0.25);
    const std::vector<Change> waiting = value_of(world.changes(clone, {.tag = 8}));
    ASSERT_EQ(waiting.size(), 1u);
    EXPECT_EQ(waiting[0].property, ChangeProperty::speed);
    EXPECT_DOUBLE_EQ(waiting[0].timing.delay, 1.75);
    world.cancel_changes(clone, {.property = ChangeProperty::speed});
    run(1, 0.75);
    EXPECT_FLOAT_EQ(track(clone).weight, 0.75f);
    EXPECT_EQ(value_of(world.changes(clone)).size(), 1u);
    world.set_track_weight(clone, 0, 0.125f);
    run(1, 5);
    EXPECT_EQ(track(clone).weight, 0.125f);
    EXPECT_EQ(track(clone).speed, 1);
    EXPECT_TRUE(fails_with(world.set_track_position(clone, 0, 0, {.duration = 1}), "no duration"));
}

TEST_F(Tracks, ATimeScaleOfZeroFreezesClocksAndFades) {
    const CloneId clone = spawn("walk");
    world.cross_fade(clone, "punch", 0.5);
    run(10);
    const Vec3 hand = place(clone, "hand");
    world.set_time_scale(clone, 0);
    run(10);
    EXPECT_EQ(place(clone, "hand"), hand);
    EXPECT_EQ(place(clone, "hand", {.fraction = 0}), hand);
    world.set_time_scale(clone, 2);
    run(5);
    EXPECT_NEAR(track(clone, 1).weight, 2.0 / 3, 1e-6);
}

TEST_F(Tracks, AClipThatPlaysOnceFinishesOnItsLastTickAndOnlyThen) {
    const CloneId clone = spawn();
    world.play(clone, "run", {.playback = Playback::once});
    EXPECT_TRUE(run(71).empty());
    EXPECT_EQ(run(1), std::vector<std::string>{"run"});
    EXPECT_EQ(world.events()[0].kind, EventKind::finished);
    EXPECT_TRUE(run(10).empty());
    world.set_track_speed(clone, 0, -2);
    EXPECT_EQ(run(1, 1.2).size(), 1u);
    EXPECT_NEAR(world.events()[0].fraction, 0.5, 1e-6);
}

TEST_F(Fades, PassEvenlyBetweenTwoHeldPosesAndThenFreeTheOldTrack) {
    const CloneId clone = spawn("stand");
    world.cross_fade(clone, "crouch", 10 * tick);
    for (int i = 0; i <= 10; ++i) {
        EXPECT_NEAR(place(clone, "hips").y, 1 - 0.05f * i, 1e-5f);
        run(1);
    }
    EXPECT_FALSE(world.track(clone, 0));
    EXPECT_EQ(value_of(world.current_track(clone)), 1u);
    EXPECT_EQ(track(clone, 1).weight, 1);
}

TEST_F(Fades, ACrouchBeginsWhileAPunchIsStillReturning) {
    const CloneId clone = spawn();
    world.play(clone, "punch", {.playback = Playback::once, .start = 0.25});
    world.cross_fade(clone, "crouch", 0.25);
    run(1, 0.125);
    EXPECT_NEAR(place(clone, "hips").y, 0.75f, 1e-5f);
    const Vec3 half_of_half = rotate(axis_angle(y_axis, -quarter_turn / 4), {0.6f, 0, 0});
    EXPECT_TRUE(near(place(clone, "hand") - place(clone, "arm"), half_of_half, 1e-4f));
}

TEST_F(Fades, InterruptionsNeverPop) {
    const CloneId clone = spawn();
    Random random(2);
    for (int i = 0; i < 400; ++i) {
        const Vec3 before = place(clone, "hand");
        const char* const clips[] = {"stand", "crouch", "punch"};
        const double seconds = random.between(0.2f, 0.5f);
        const Playback playback = random.below(2) == 0 ? Playback::once : Playback::loop;
        ASSERT_TRUE(random.below(6) == 0 ? world.stop(clone, seconds)
                                         : world.cross_fade(clone, clips[random.below(3)], seconds, {playback}));
        ASSERT_TRUE(near(place(clone, "hand"), before, 1e-3f)) << i;
        for (std::uint32_t steps = 1 + random.below(10); steps > 0; --steps) {
            const float height = place(clone, "hips").y;
            run(1);
            ASSERT_LE(std::abs(place(clone, "hips").y - height), 0.5 * tick / 0.2 + 1e-4) << i;
        }
    }
}

TEST_F(Fades, AskingForTheSameLoopEveryFrameNeitherRestartsNorDelaysIt) {
    const CloneId clone = spawn("stand");
    for (int i = 0; i < 30; ++i) {
        world.cross_fade(clone, "slide", 0.25);
        run(1);
    }
    EXPECT_NEAR(place(clone, "root").x, 0.5f, 1e-4f);
    world.play(clone, "slide", {.start = 0});
    EXPECT_NEAR(place(clone, "root").x, 0, 1e-4f);
}

TEST_F(Fades, MoreOfThemThanThereAreTracksDropTheLightest) {
    const CloneId clone = spawn("stand");
    for (int i = 0; i < 100; ++i) {
        const float height = place(clone, "hips").y;
        ASSERT_TRUE(succeeds(world.cross_fade(clone, i % 2 == 0 ? "crouch" : "stand", 0.3, {Playback::once})));
        ASSERT_NEAR(place(clone, "hips").y, height, 0.005f);
        run(1);
    }
    run(20);
    EXPECT_EQ(place(clone, "hips").y, 1);
}

TEST_F(Fades, AreRefusedWhenOtherLayersHaveEveryTrack) {
    const CloneId clone = spawn_with({.layers = {{"base"}, {"upper"}}});
    for (std::uint32_t number = 0; number < max_tracks; ++number) world.set_track(clone, number, {.clip = "walk"});
    const std::uint64_t hash = world.state_hash();
    EXPECT_EQ(world.play(clone, "punch", {.layer = "upper"}).error().code, ErrorCode::limit_exceeded);
    EXPECT_EQ(world.state_hash(), hash);
}

}  // namespace
}  // namespace bunshin::test
