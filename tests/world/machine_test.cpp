#include "support/figure.h"

namespace bunshin::test {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view machine_toml = R"(triggers = ["attack"]
parameters = { speed = 0 }
root_motion = { joint = "root" }
events = [{ name = "hit", clip = "punch", time = 0.25, value = 3 }]
footfalls = [{ name = "left", joint = "foot_l", clips = ["walk", "run"] },
             { name = "right", joint = "foot_r", clips = ["walk", "run"] }]

[[blend_spaces]]
name = "move"
x = "speed"
points = [{ clip = "walk", x = 1.5 }, { clip = "run", x = 4 }]
markers = ["left", "right"]

[[layers]]
name = "base"
states = [{ name = "idle", clip = "stand" },
          { name = "moving", clip = "move" },
          { name = "bored", clip = "crouch" }]
transitions = [{ to = "moving", when = "speed > 0.1" },
               { from = "moving", to = "idle", when = ["speed <= 0.1"] },
               { from = "idle", to = "bored", after = 2, fade = 0.5, ease = "in_out" }]

[[layers]]
name = "upper"
mask = [{ name = "spine" }]
states = [{ name = "free" }, { name = "punching", clip = "punch", playback = "once" }]
transitions = [{ from = "free", to = "punching", when = "attack", fade = 0.05 },
               { from = "punching", to = "free", at_end = true }]
)";

class Machine : public WorldTest {
protected:
    std::string_view state(Ref layer = 0) const { return value_of(world.state(clone, layer)); }

    ControllerPtr controller = value_of(read_controller(figure(), machine_toml));
    CloneId clone = value_of(world.spawn({.controller = controller}));
};

/// The file with one piece of text changed.
Result<ControllerPtr> read_with(std::string_view old_text, std::string_view new_text) {
    std::string changed(machine_toml);
    return read_controller(figure(), changed.replace(changed.find(old_text), old_text.size(), new_text), "hero.toml");
}

TEST_F(Machine, FollowsParametersForEachCloneApart) {
    const CloneId other = value_of(world.spawn({.controller = controller}));
    world.set_parameter(clone, value_of(controller->find_parameter("speed")), 4);
    EXPECT_EQ(run(1)[0], "moving");
    EXPECT_EQ(world.events()[0].kind, EventKind::state);
    run(29);
    const float z = value_of(world.transform(clone)).position.z;
    run(30);
    EXPECT_NEAR(value_of(world.transform(clone)).position.z - z, 2, 1e-3);
    EXPECT_EQ(value_of(world.state(other)), "idle");
    world.set_parameter(clone, "speed", 0, {.duration = 0.5});
    run(29);
    EXPECT_EQ(state(), "moving");
    run(2);
    EXPECT_EQ(state(), "idle");
}

TEST_F(Machine, ATimedTransitionWaitsExactlyItsTicks) {
    EXPECT_TRUE(run(120).empty());
    EXPECT_EQ(run(15), Names{"bored"});
    EXPECT_NEAR(place(clone, "hips").y, 0.75f, 1e-5f);
}

TEST_F(Machine, ATriggerHoldsForOneStepButWaitsOutAFreeze) {
    world.set_time_scale(clone, 0);
    world.trigger(clone, "attack");
    EXPECT_TRUE(run(5).empty());
    world.set_time_scale(clone, 1);
    EXPECT_EQ(run(10), Names{"punching"});
    world.trigger(clone, "attack");
    EXPECT_EQ(run(20), (Names{"hit", "punch"}));
    EXPECT_EQ(run(40), Names{"free"});
    EXPECT_FALSE(world.current_track(clone, "upper"));
    EXPECT_TRUE(fails_with(world.trigger(clone, "speed"), "is a parameter"));
    EXPECT_TRUE(fails_with(world.set_parameter(clone, "attack", 1), "is a trigger"));
}

TEST_F(Machine, CanBePutIntoAnyState) {
    ASSERT_TRUE(succeeds(world.set_state(clone, "bored")));
    EXPECT_EQ(place(clone, "hips").y, 0.5f);
    EXPECT_TRUE(fails_with(world.set_state(clone, "bored", 0, "upper"), "it has 'free' and 'punching'"));
    EXPECT_TRUE(fails_with(world.state(spawn()), "has no states"));
}

TEST(ControllerFiles, MeanTheSameAsCode) {
    const ControllerDef def{.parameters = {{"z", 2}, {"a"}},
                            .layers = {{.name = "base",
                                        .states = {{"one", "walk", Playback::ping_pong, 2}, {"two"}},
                                        .transitions = {{.to = "two", .when = {"z != 2"}}}},
                                       {"add", {{"arm", 0.5f}}, 0.25f, true, "punch", 0.125}}};
    const ControllerPtr read = value_of(read_controller(figure(), R"(
        parameters = { z = 2, a = 0 }
        [[layers]]
        name = "base"
        states = [{ name = "one", clip = "walk", playback = "ping_pong", speed = 2 }, { name = "two" }]
        transitions = [{ to = "two", when = "z != 2" }]
        [[layers]]
        name = "add"
        mask = [{ name = "arm", weight = 0.5 }]
        weight = 0.25
        additive = true
        reference = "punch"
        reference_time = 0.125)"));
    EXPECT_EQ(read->fingerprint(), value_of(make_controller(figure(), def))->fingerprint());
    EXPECT_NE(read->fingerprint(), value_of(make_controller(figure(), {}))->fingerprint());
}

TEST(ControllerFiles, MistakesGiveTheLineAndTheValidNames) {
    const char* const cases[][3] = {
        {R"(clip = "move")", R"(clip = "mvoe")", "hero.toml:17: no clip named 'mvoe' in 'figure'; it has 'slide'"},
        {R"(to = "bored")", R"(to = "sad")", "hero.toml:21: no state named 'sad' in 'base'; it has 'idle', 'moving'"},
        {"speed <= 0.1", "pace <= 0.1", "hero.toml:20: no parameter or trigger named 'pace'"},
        {"speed <= 0.1", "speed = 0.1", "hero.toml:20: the condition 'speed = 0.1' has '= 0.1' where it needs"},
        {"speed <= 0.1", "speed <= nan", "hero.toml:20: the number in a condition"},
        {"after = 2", "afetr = 2", "hero.toml:21: unknown key 'afetr' in 'layers.transitions'; it takes 'from', 'to'"},
        {"after = 2", R"(after = "2")", "hero.toml:21: 'after' must be a finite number"},
        {"after = 2", "after = -2", "hero.toml:21: the time to wait must be a number from 0"},
        {"\"in_out\"", "\"soft\"", "hero.toml:21: 'ease' cannot be 'soft'; the choices are 'linear' and 'in_out'"},
        {"\"spine\"", "\"spin\"", "hero.toml:25: no joint named 'spin' in 'figure'; it has 'spine'"},
        {"time = 0.25", "time = 0.75", "hero.toml:4: the time of an event in 'punch' must be a number from 0 to 0.5"},
        {"x = \"speed\"\n", "", "hero.toml:8: 'blend_spaces' needs 'x'"},
        {"x = 4", "x = 1.5", "hero.toml:11: two points of a blend space are in the same place"},
        {R"(markers = ["left")", R"(markers = ["lift")", "hero.toml:12: no event named 'lift'"},
        {R"("foot_r", clips = ["walk", )", R"("foot_r", clips = [)", "hero.toml:11: clip 'walk' must pass the markers"},
        {"\"foot_r\"", "\"head\"", "hero.toml:6: joint 'head' never lifts in 'walk'"},
        {R"(name = "bored")", R"(name = "idle")", "hero.toml:18: there is already a state named 'idle'"},
        {R"(name = "base")", "name = \"base\"\nadditive = true", "hero.toml:14: the first layer is the base"},
        {"[[layers]]", "[[layers]", "hero.toml:14: "},
    };
    for (const auto& [old_text, new_text, message] : cases)
        EXPECT_TRUE(fails_with(read_with(old_text, new_text), message));
    EXPECT_TRUE(fails_with(make_controller(figure(), {.layers = {{.name = "base", .states = {{"one", "fly"}}}}}),
                           "layers[0].states[0].clip: no clip named 'fly'"));
    EXPECT_TRUE(fails_with(make_controller(nullptr, {}), "needs a model"));
}

TEST(ControllerFiles, DamagedAnywhereGiveAControllerOrALine) {
    const auto check = [](const std::string& damaged) {
        const Result<ControllerPtr> controller = read_controller(figure(), damaged, "f");
        ASSERT_TRUE(controller || controller.error().message.starts_with("f:")) << damaged;
    };
    for (std::size_t at = 0; at < machine_toml.size(); ++at) {
        check(std::string(machine_toml.substr(0, at)));
        std::string damaged(machine_toml);
        damaged[at] = "[.\"{9\xFF"[at % 6];
        check(damaged);
    }
    std::string deep = "a";
    for (int i = 0; i < 100000; ++i) deep += ".a";
    EXPECT_TRUE(fails_with(read_controller(figure(), deep + " = 1"), "dots on one line"));
}

}  // namespace
}  // namespace bunshin::test
