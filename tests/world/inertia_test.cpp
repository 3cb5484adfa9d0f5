#include <cmath>

#include "support/allocations.h"
#include "support/figure.h"

namespace bunshin::test {
namespace {

const PlayOptions inertial{.blend = Blend::inertial};

class Inertial : public WorldTest {
protected:
    /// In the world, over a time so short that nothing speeds up. It leaves the world as it was.
    Vec3 velocity(CloneId clone, Ref joint) {
        const Snapshot now = world.save();
        const Vec3 from = place(clone, joint);
        world.step(0.001);
        const Vec3 to = place(clone, joint);
        world.restore(now);
        return (to - from) * 1000;
    }

    /// Checks every joint across `change`.
    template <class Change>
    void expect_no_jump(CloneId clone, float speed_tolerance, const Change& change) {
        std::vector<std::pair<Mat3x4, Vec3>> before;
        for (std::uint32_t joint = 0; joint < value_of(world.model(clone))->joints().size(); ++joint)
            before.emplace_back(value_of(world.joint(clone, joint)), velocity(clone, joint));
        ASSERT_TRUE(succeeds(change()));
        for (std::uint32_t joint = 0; joint < before.size(); ++joint) {
            EXPECT_TRUE(near(value_of(world.joint(clone, joint)), before[joint].first, 2e-5f)) << joint;
            EXPECT_TRUE(near(velocity(clone, joint), before[joint].second, speed_tolerance)) << joint;
        }
    }

    static ControllerDef layered() {
        return {.parameters = {{"pace", 2}},
                .events = footstep_events(),
                .blend_spaces =
                    {{.name = "move", .x = "pace", .points = {{"walk", 1}, {"run", 4}}, .markers = {"left", "right"}}},
                .layers = {{.name = "base"}, {.name = "arms", .mask = {{"arm"}, {"smile"}}}},
                .root_motion = RootMotionDef{"root"}};
    }
};

TEST_F(Inertial, PlaceAndSpeedCarryOverAndOnlyTheNewClipPlays) {
    const CloneId clone = spawn("punch");
    run(7);
    EXPECT_GT(length(velocity(clone, "hand")), 3.5f);
    world.pose();
    const float smile = value_of(world.morph_weights(clone))[0];
    expect_no_jump(clone, 0.05f, [&] { return world.cross_fade(clone, "crouch", 0.5, inertial); });
    world.pose();
    EXPECT_NEAR(value_of(world.morph_weights(clone))[0], smile, 1e-5f);
    EXPECT_EQ(track(clone).clip.index(), value_of(figure()->find_clip("crouch")));
    EXPECT_FALSE(world.track(clone, 1));

    run(15);
    EXPECT_NEAR(place(clone, "hips").y, 0.75f, 1e-5f);
    const std::size_t bytes = world.memory().state;
    run(17);
    EXPECT_EQ(value_of(world.joint(clone, "hand")), value_of(world.joint(spawn("crouch"), "hand")));
    EXPECT_LT(world.memory().state, bytes);
}

TEST_F(Inertial, ItTakesOverFromACrossFadeInMidWay) {
    const CloneId clone = spawn("stand");
    world.cross_fade(clone, "crouch", 0.25);
    run(5);
    EXPECT_NEAR(velocity(clone, "head").y, -2, 0.01f);
    expect_no_jump(clone, 0.05f, [&] { return world.cross_fade(clone, "punch", 0.5, inertial); });
}

TEST_F(Inertial, InterruptedOnEveryTickItNeitherPopsNorGrows) {
    const CloneId clone = spawn_with(layered(), "walk");
    Random random(5);
    const char* const clips[] = {"crouch", "punch", "turn", "stand", "move", "run"};
    std::size_t bytes = 0;
    for (int step = 0; step < 60; ++step) {
        PlayOptions options = inertial;
        options.start = 0.07;
        options.layer = random.below(2);
        expect_no_jump(clone, 0.15f, [&] { return world.cross_fade(clone, clips[random.below(6)], 0.5, options); });
        run(1);
        if (step == 20) bytes = world.memory().state;
    }
    EXPECT_EQ(world.memory().state, bytes);
}

TEST_F(Inertial, AskingForTheSameClipOnEveryTickChangesNothing) {
    const CloneId once = spawn("punch"), always = spawn("punch");
    run(5);
    world.cross_fade(once, "crouch", 0.3, inertial);
    for (int step = 0; step < 25; ++step) {
        world.cross_fade(always, "crouch", 0.3, inertial);
        run(1);
        EXPECT_TRUE(near(place(always, "hand"), place(once, "hand"), 1e-5f));
    }
}

TEST_F(Inertial, ALayersSwitchKeepsItsOwnTime) {
    const CloneId legs = spawn_with(layered(), "stand"), both = spawn_with(layered(), "stand");
    for (const CloneId clone : {legs, both}) world.cross_fade(clone, "crouch", 0.5, inertial);
    run(3);
    world.cross_fade(both, "punch", 0.05, {.speed = 0, .start = 0.25, .layer = "arms", .blend = Blend::inertial});
    run(3);
    EXPECT_TRUE(near(place(both, "hips"), place(legs, "hips"), 1e-5f));
    EXPECT_TRUE(near(place(both, "hand") - place(both, "arm"), {0, 0, 0.6f}, 1e-4f));
}

TEST_F(Inertial, ACutEndsIt) {
    const CloneId clone = spawn("stand");
    world.cross_fade(clone, "crouch", 1, inertial);
    run(5);
    world.play(clone, "crouch");
    EXPECT_EQ(place(clone, "hips").y, 0.5f);
}

TEST_F(Inertial, TheCloneCoastsToItsNewSpeed) {
    const CloneId clone = spawn_with(layered(), "run");
    run(10);
    const float from = place(clone, "root").z;
    expect_no_jump(clone, 0.05f, [&] { return world.cross_fade(clone, "stand", 0.5, inertial); });
    float travelled = 0;
    for (int step = 0; step < 40; ++step) run(1), travelled += value_of(world.root_motion(clone)).position.z;
    EXPECT_NEAR(travelled, 4 * 0.5f / 2, 0.005f);
    EXPECT_NEAR(place(clone, "root").z - from, travelled, 1e-5f);
}

TEST_F(Inertial, HipsThatAlsoTravelDoNotJump) {
    Rig rig = figure_rig();
    const Quat aside = axis_angle(y_axis, 0.7f);
    rig.clips.push_back(
        {"lope", 1, {{1, {{{0.2f, 0.9f, 0}, aside}, {{0.2f, 1.1f, 3}, axis_angle(x_axis, 0.3f) * aside}}}}});
    const ControllerPtr controller = value_of(make_controller(build(rig), {.root_motion = RootMotionDef{"hips"}}));
    const CloneId clone = value_of(world.spawn({.controller = controller, .clip = "lope"}));
    run(40);
    expect_no_jump(clone, 0.05f, [&] { return world.cross_fade(clone, "crouch", 0.4, inertial); });
    run(6);
    world.pose();
    EXPECT_TRUE(near(transform_point(value_of(world.palette(clone))[6], {0.8f, 1.5f, 0}),
                     place(clone, "hand", {Space::model}), 1e-4f));
    expect_no_jump(clone, 0.05f, [&] { return world.cross_fade(clone, "lope", 0.4, inertial); });
}

TEST_F(Inertial, AStateMachineTakesItFromToml) {
    const ControllerPtr controller = value_of(read_controller(figure(), R"(
        triggers = ["duck"]
        [[layers]]
        name = "base"
        states = [{ name = "up", clip = "stand" }, { name = "down", clip = "crouch" }]
        transitions = [{ to = "down", when = "duck", fade = 0.5, blend = "inertial" }])"));
    const CloneId clone = value_of(world.spawn({.controller = controller}));
    world.trigger(clone, "duck");
    run(6);
    EXPECT_NEAR(place(clone, "hips").y, 1 - 0.5f * (3 * 0.04f - 2 * 0.008f), 1e-5f);
    EXPECT_NEAR(place(clone, "hips", {.fraction = 0}).y, 1 - 0.5f * (3.0f / 36 - 2.0f / 216), 1e-5f);
    EXPECT_FALSE(world.track(clone, 1));
}

/// A crowd with every kind of layer, which switches at random.
struct Riot {
    Riot(const ModelPtr& model, Simd simd) : world({.simd = simd}) {
        const ControllerDef def{.layers = {{.name = "base"},
                                           {.name = "over", .mask = {{"joint3", 0.7f}}},
                                           {.name = "added", .weight = 0.5f, .additive = true}}};
        const ControllerPtr controller = value_of(make_controller(model, def));
        for (int i = 0; i < 19; ++i) clones.push_back(value_of(world.spawn({.controller = controller, .clip = i % 3})));
    }
    void play(std::uint64_t seed, int steps, std::uint32_t layers) {
        Random random(seed);
        for (int step = 0; step < steps; ++step) {
            for (int i = 0; i < 4; ++i) {
                const CloneId clone = clones[random.below(19)];
                const std::uint32_t clip = random.below(3);
                const double seconds = random.between(0.05f, 0.4f);
                world.cross_fade(clone, clip, seconds,
                                 {.layer = random.below(layers),
                                  .blend = random.below(4) != 0 ? Blend::inertial : Blend::cross_fade});
            }
            world.step(tick);
        }
    }
    World world;
    std::vector<CloneId> clones;
};

TEST(InertialCrowd, EveryKernelHasTheSameStateAndShowsIt) {
    for (std::uint32_t round = 0; round < 6; ++round) {
        const ModelPtr packed =
            build(random_rig(round, {.joints = 40, .scaled = round % 2 == 1, .sparse = round >= 4}));
        const ModelPtr model = round == 2 ? compacted(packed, 0) : packed;
        std::uint64_t plain = 0;
        for (const Simd simd : {Simd::scalar, Simd::neon, Simd::avx2, Simd::avx512}) {
            Riot riot(model, simd);
            riot.play(round, 12, 1 + round % 3);
            if (simd == Simd::scalar) plain = riot.world.state_hash();
            EXPECT_EQ(riot.world.state_hash(), plain) << round;
            riot.world.pose_with({.fraction = 0.5f});
            Mat3x4 shown[19];
            const std::uint32_t joint = 39;
            riot.world.shown_joints(riot.clones, {&joint, 1}, shown, {Space::model, 0.5f});
            for (std::size_t i = 0; i < 19; ++i)
                EXPECT_TRUE(
                    near(shown[i], value_of(riot.world.joint(riot.clones[i], joint, {Space::model, 0.5f})), 1e-3f))
                    << round << ' ' << i;
        }
    }
}

TEST(InertialCrowd, GoldenHash) {
    Riot riot(build(random_rig(7, {.scaled = true, .sparse = true})), Simd::avx512);
    riot.play(1, 30, 3);
    EXPECT_EQ(riot.world.state_hash(), 6315982976277670600u);
}

TEST(InertialCrowd, RollsBackThroughSnapshotsAndBytes) {
    Riot riot(build(random_rig(3)), Simd::avx512);
    riot.play(1, 10, 3);
    riot.world.destroy(riot.clones[2]);
    riot.clones[2] = value_of(riot.world.clone(riot.clones[7]));
    EXPECT_EQ(value_of(riot.world.joint(riot.clones[2], 20)), value_of(riot.world.joint(riot.clones[7], 20)));
    const Snapshot saved = riot.world.save();
    const std::vector<std::byte> bytes = saved.to_bytes();
    riot.play(2, 10, 3);
    const std::uint64_t hash = riot.world.state_hash();

    ASSERT_TRUE(succeeds(riot.world.restore(bytes)));
    EXPECT_EQ(riot.world.save().to_bytes(), bytes);
    riot.play(2, 10, 3);
    EXPECT_EQ(riot.world.state_hash(), hash);

    ASSERT_TRUE(succeeds(riot.world.restore(saved)));
    const std::size_t before = allocations().count;
    riot.play(2, 10, 3);
    EXPECT_EQ(allocations().count, before);
    EXPECT_EQ(riot.world.state_hash(), hash);
}

}  // namespace
}  // namespace bunshin::test
