// Machines within states, waiting triggers, windows, speeds, random clips and explanations, on one controller.

#include <algorithm>
#include <cmath>
#include <map>

#include "bunshin/control.h"
#include "bunshin/explain.h"
#include "support/allocations.h"
#include "support/figure.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

Result<ControllerPtr> hero_with(std::string_view old_text = "", std::string_view new_text = "") {
    std::string file = read_file(project_file("tests/fuzz/seeds/toml/hero.toml"));
    return read_controller(figure(), file.replace(file.find(old_text), old_text.size(), new_text), "hero.toml");
}

class Hero : public WorldTest {
protected:
    std::string_view state() const { return value_of(world.state(hero)); }
    Track leading() const { return track(hero, value_of(world.current_track(hero))); }
    bool can_cancel() const { return value_of(in_window(world, hero, "cancel")); }
    void press(const char* trigger, int steps) {
        ASSERT_TRUE(succeeds(world.trigger(hero, trigger)));
        run(steps);
    }

    ControllerPtr rules = value_of(hero_with());
    CloneId hero = value_of(world.spawn({.controller = rules}));
};

TEST_F(Hero, ATriggerIsSpentByTheTransitionThatTakesIt) {
    ASSERT_TRUE(world.set_parameter(hero, "rate", 1.9f));  // the window opens while the press would still hold
    press("attack", 14);
    EXPECT_TRUE(can_cancel());
    EXPECT_EQ(state(), "first");
}

TEST_F(Hero, ATriggerWaitsItsHoldAndNoLonger) {
    for (const int early : {11, 12}) {
        world.set_state(hero, "combo");
        run(18 - early);
        press("attack", early);
        EXPECT_EQ(state(), "first");
        run(1);
        EXPECT_EQ(state(), early == 11 ? "second" : "first");
    }
}

TEST_F(Hero, ATriggerWaitsOutAFreeze) {
    world.set_state(hero, "combo");
    run(15);
    world.set_time_scale(hero, 0);
    press("attack", 60);
    world.set_time_scale(hero, 1);
    run(4);
    EXPECT_EQ(state(), "second");
}

TEST_F(Hero, OnlyTheTriggersThatDecidedAreSpentAndByOneLayer) {
    const LayerDef layer{.name = "one",
                         .states = {{"off"}, {"on"}},
                         .transitions = {{.to = "on", .when = {"(a and x) or (b and plain) or c"}}}};
    ControllerDef def{.parameters = {{"x"}},
                      .triggers = {"plain"},
                      .layers = {layer, layer},
                      .waiting_triggers = {{"a", 1}, {"b", 1}, {"c", 1}}};
    def.layers[1].name = "two";
    def.layers[1].transitions[0].when = {"b and plain"};
    const CloneId clone = spawn_with(def);
    for (const char* name : {"a", "b", "c", "plain"}) world.trigger(clone, name);
    EXPECT_EQ(value_of(explain_machine(world, clone, 1)).transitions[0].reason,
              "trigger 'b' is spent by a lower layer");
    EXPECT_EQ(run(1).size(), 1u);
    EXPECT_EQ(value_of(explain_machine(world, clone)).triggers, (std::vector<std::string_view>{"a", "c"}));
}

TEST_F(Hero, AStatesSpeedFollowsItsParameter) {
    world.set_parameter(hero, "rate", 0.5f);
    press("attack", 12);
    EXPECT_NEAR(leading().position, 0.1, 1e-9);
    world.set_parameter(hero, "rate", -0.25f);
    run(12);
    EXPECT_NEAR(leading().position, 0.05, 1e-9);
    world.cross_fade(hero, "slide", 0.1, {.speed = 3});
    run(2);
    EXPECT_EQ(leading().speed, 3);
}

TEST_F(Hero, MachinesWithinStatesStartAtTheirFirstAndOuterTransitionsComeFirst) {
    EXPECT_EQ(value_of(explain_machine(world, hero)).states, (std::vector<std::string_view>{"ground", "idle"}));
    world.set_parameter(hero, "speed", 2);
    press("hurt", 30);
    EXPECT_EQ(state(), "flinch");
    EXPECT_EQ(run(2), (std::vector<std::string>{"idle", "moving", "left"}));
    press("attack", 31);
    EXPECT_EQ(state(), "idle");
    EXPECT_EQ(value_of(world.state(value_of(world.spawn({.controller = rules, .clip = "walk"})))), "idle");
}

TEST_F(Hero, TimeInAStateRunsOnThroughTheStatesWithinIt) {
    for (int second = 0; second < 10; ++second) {
        world.set_parameter(hero, "speed", static_cast<float>(second % 2));
        run(60);
        EXPECT_EQ(state(), second % 2 == 0 ? "idle" : "moving");
    }
    run(1);
    EXPECT_EQ(state(), "flinch");
    run(600);
    EXPECT_EQ(state(), "moving");
}

TEST_F(Hero, RandomClipsFollowTheirWeightsAndTheSeed) {
    const auto draws = [&](std::optional<std::uint32_t> seed, int count) {
        hero = value_of(world.spawn({.controller = rules, .seed = seed}));
        std::string clips;
        for (int i = 0; i < count; ++i) {
            world.set_state(hero, "flinch");
            clips += figure()->clips()[leading().clip.index()].name.back();
        }
        return clips;
    };
    const std::string many = draws(7, 2000);
    EXPECT_NEAR(std::ranges::count(many, 'h'), 1500, 60);
    EXPECT_EQ(std::ranges::count(many, 'h') + std::ranges::count(many, 'd'), 2000);
    EXPECT_EQ(draws(7, 40), many.substr(0, 40));
    EXPECT_NE(draws(8, 40), many.substr(0, 40));
    EXPECT_NE(draws({}, 40), draws({}, 40));
}

TEST_F(Hero, WindowsOpenAndCloseOnTheirTicksAndNoStepJumpsOne) {
    const CloneId clone =
        spawn_with({.parameters = {{"x"}},
                    .blend_spaces = {{"both", "x", "", {{"walk", 0}, {"run", 1}}}},
                    .windows = {{"w", "walk", 0.25, 0.5}, {"blink", "walk", 0.901, 0.902}, {"w", "stand"}}},
                   "walk");
    const auto open_ticks = [&](const char* window) {
        std::vector<int> ticks;
        for (int i = 1; i <= 60; ++i) {
            run(1);
            if (value_of(in_window(world, clone, window))) ticks.push_back(i);
        }
        return ticks;
    };
    for (const char* clip : {"walk", "both"}) {
        world.play(clone, clip, {.start = 0.0});
        const std::vector<int> ticks = open_ticks("w");
        ASSERT_EQ(ticks.size(), 15u);
        EXPECT_EQ(ticks.front(), 15);
        EXPECT_EQ(open_ticks("blink"), std::vector{55});
        world.play(clone, clip, {.start = 0.85});
        run(1, 0.2);
        EXPECT_TRUE(value_of(in_window(world, clone, "blink")));
    }
    world.play(clone, "walk", {.speed = -1, .start = 1.0});
    EXPECT_EQ(open_ticks("blink"), std::vector{6});
    world.cross_fade(clone, "stand", 1);
    EXPECT_TRUE(value_of(in_window(world, clone, "w")));
    EXPECT_TRUE(fails_with(in_window(world, clone, "blonk"), "it has 'blink'"));
}

TEST_F(Hero, AnEventNamesItsTransitionAndTheOthersSayWhyNot) {
    world.set_parameter(hero, "speed", 2);
    world.set_parameter(hero, "rate", 3);
    world.trigger(hero, "attack");
    world.trigger(hero, "vault");
    const MachineReport report = value_of(explain_machine(world, hero));
    const std::pair<Verdict, const char*> expected[] = {
        {Verdict::waits, "trigger 'hurt' is not set"},
        {Verdict::elsewhere, "the clone is in 'idle', not 'flinch'"},
        {Verdict::waits, "'rate' (3) is not < 'limit' (2), and 'speed' (2) is not < 0"},
        {Verdict::fires, "trigger 'vault' is set"},
        {Verdict::elsewhere, "the clone is in 'idle', not 'vaulting'"},
        {Verdict::waits, "the clone has been in 'ground' for 0 s of 10"},
        {Verdict::outranked, "it is ready, but the transition to 'vaulting' comes first"},
        {Verdict::elsewhere, "the clone is in 'idle' already"}};
    for (std::size_t i = 0; i < std::size(expected); ++i) {
        EXPECT_EQ(report.transitions[i].verdict, expected[i].first) << i;
        EXPECT_EQ(report.transitions[i].reason, expected[i].second);
    }
    run(1);
    const Event& event = world.events()[0];
    EXPECT_EQ(std::tuple(event.name, event.from, event.cause, event.transition),
              std::tuple("vaulting", "idle", "vault", 3u));
    EXPECT_EQ(value_of(explain_machine(world, hero)).transitions[4].reason, "'turn' has not played through");
    world.set_state(hero, "first");
    EXPECT_EQ(value_of(explain_machine(world, hero)).transitions[8].reason, "window 'cancel' is closed");
}

TEST_F(Hero, CallsOnACrowdDoWhatSingleOnesDoOrNothing) {
    const std::vector<CloneId> crowd{hero, spawn_with({.parameters = {{"other"}, {"speed"}}, .triggers = {"attack"}}),
                                     value_of(world.clone(hero))};
    const std::vector<float> speeds{1, 2, 3};
    world.set_parameter(hero, "speed", 9, {.duration = 1});
    const Snapshot before = world.save();
    for (std::size_t i = 0; i < crowd.size(); ++i) {
        world.set_parameter(crowd[i], "speed", speeds[i]);
        world.trigger(crowd[i], "attack");
    }
    const Snapshot singly = world.save();
    world.restore(before);
    EXPECT_TRUE(fails_with(set_parameters(world, crowd, "rate", speeds), "no parameter named 'rate'"));
    EXPECT_TRUE(fails_with(set_parameters(world, crowd, "speed", std::vector{1.0f}), "need as many values"));
    EXPECT_TRUE(fails_with(set_parameters(world, crowd, "speed", std::vector{1.0f, 2.0f, NAN}), "must be a number"));
    EXPECT_TRUE(fails_with(set_triggers(world, std::vector{hero, CloneId{}}, "attack"), "does not exist"));
    EXPECT_EQ(world.state_hash(), before.hash());
    ASSERT_TRUE(set_parameters(world, crowd, "speed", speeds) && set_triggers(world, crowd, "attack"));
    EXPECT_EQ(world.save().first_difference(singly), std::nullopt);

    world.set_state(crowd[2], "second", 0);
    world.set_track_position(crowd[2], value_of(world.current_track(crowd[2])), 0.4);
    std::uint8_t inside[2] = {9, 9};
    ASSERT_TRUE(in_window(world, std::vector{hero, crowd[2]}, "cancel", inside));
    EXPECT_EQ(std::tuple(inside[0], inside[1]), std::tuple(0, 1));
}

TEST_F(Hero, AWarmStepAllocatesNothing) {
    const auto play = [&] {
        for (int i = 0; i < 400; ++i) {
            const float speed = i % 100 < 70 ? 3 : 0;
            ASSERT_TRUE(set_parameters(world, {&hero, 1}, "speed", {&speed, 1}) && in_window(world, hero, "cancel"));
            if (i == 50 || i == 62) set_triggers(world, {&hero, 1}, "attack");
            if (i == 150) world.trigger(hero, "hurt");
            if (i == 250) world.trigger(hero, "vault");
            if (i == 250) warp_to(world, hero, "over", {{1, 2, 3}, Quat{}});
            world.step(tick);
        }
    };
    play();
    play();
    const std::size_t before = allocations().count;
    play();
    EXPECT_EQ(allocations().count, before);
}

TEST(HeroFile, EveryNewKeyChangesTheFingerprint) {
    const char* const edits[][2] = {{"", ""},
                                    {"hold = 0.2", "hold = 0.3"},
                                    {"from = 0.3", "from = 0.2"},
                                    {"to = 0.8", "to = 0.7"},
                                    {", warp = true", ""},
                                    {"match_travel = true", ""},
                                    {"match_travel = true", "match_travel = 'rate'"},
                                    {", in_phase = true", ""},
                                    {"in_phase = true", "in_phase = true, blend = 'inertial'"},
                                    {"speed = \"rate\"", "speed = 'limit'"},
                                    {"weight = 3", "weight = 2"},
                                    {"fade = 0.05", "fade = 0.06"},
                                    {"clip = \"stand\"", "clip = 'crouch'"}};
    std::map<std::uint64_t, int> seen;
    for (const auto& [from, to] : edits) EXPECT_EQ(++seen[value_of(hero_with(from, to))->fingerprint()], 1) << from;
    const ControllerPtr read = value_of(hero_with());
    EXPECT_EQ(value_of(make_controller(figure(), read->def()))->fingerprint(), read->fingerprint());
}

TEST(HeroFile, MistakesGiveTheLineAndTheChoices) {
    const char* const cases[][3] = {
        {"hold = 0.2", "hodl = 0.2", ":2: unknown key 'hodl' in 'triggers'; it takes 'name' and 'hold'"},
        {"{ name = \"vault\" }", "\n\n{ name = 'vault', hold = -1 }", ":4: the trigger's hold must be a number from 0"},
        {"\"hurt\",", "\n'speed',", ":3: there is already a parameter or trigger named 'speed'"},
        {"\"hurt\",", "3,", ":2: 'triggers' must be a list of texts in quotes or of tables"},
        {"name = \"over\"", "name = 'rate'", ":7: there is already a parameter, trigger or window named 'rate'"},
        {"to = 0.8", "to = 2", ":7: the end of a window in 'turn' must be a number from 0 to 1"},
        {"to = 0.8", "to = 0.1", ":7: window 'over' must end after it starts"},
        {"root_motion = { joint = \"root\" }", "", ":19: 'match_travel' needs the controller to have 'root_motion'"},
        {"match_travel = true", "match_travel = 'pace'",
         ":19: no parameter named 'pace' in 'the controller'; it has 'speed'"},
        {"match_travel = true", "match_travel = 1", ":19: 'match_travel' must be true or false"},
        {"clip = \"run\", x", "clip = 'move', x", ":17: blend space 'move' is within itself"},
        {"x = \"low\"", "x = 'low'\nmarkers = ['right', 'left']", ":19: the spaces in 'move' share one clock"},
        {"speed = \"rate\"", "speed = 'attack'",
         ":37: no parameter named 'attack' in 'the controller'; it has 'speed'"},
        {"name = \"combo\"", "name = 'combo'\nclip = 'walk'", ":35: state 'combo' holds a machine"},
        {"name = \"second\"", "name = 'idle'", ":38: there is already a state named 'idle'"},
        {"from = \"first\"", "from = 'idle'", ":39: no state named 'idle' in 'combo'; it has 'combo', 'first' and"},
        {"and cancel", "and\\ncancle", ":39: no parameter, trigger or window named 'cancle'"},
        {"[\"stand\",", "['stund',", ":44: no clip named 'stund' in 'figure'; it has 'stand'"},
        {"weight = 3", "weight = -3", ":44: the weight of a choice must be"},
        {"name = \"flinch\"", "name = 'flinch'\nclip = 'walk'", ":45: a state takes 'clip' or 'random'"},
        {"name = \"flinch\"", "name = 'flinch'\ntransitions = { to = 'idle' }", ":44: state 'flinch' has transitions"},
    };
    for (const auto& [from, to, message] : cases) EXPECT_TRUE(fails_with(hero_with(from, to), message));
    StateDef deep{"0"};
    for (int depth = 1; depth <= 9; ++depth) {
        deep = {.name = std::to_string(depth), .states = {deep}};
        EXPECT_EQ(bool(make_controller(figure(), {.layers = {{.name = "base", .states = {deep}}}})), depth <= 8);
    }
}

TEST(HeroFile, ManyStatesTakeMemoryInProportion) {
    const auto bytes = [](int count) {
        ControllerDef def{.parameters = {{"x"}}, .layers = {{"base"}}};
        for (int i = 0; i < count; ++i) {
            def.layers[0].states.push_back({std::to_string(i), "walk"});
            def.layers[0].transitions.push_back({.to = std::to_string(i), .when = {"x == " + std::to_string(i)}});
        }
        const std::size_t before = allocations().bytes;
        EXPECT_TRUE(make_controller(figure(), def));
        return allocations().bytes - before;
    };
    EXPECT_LT(bytes(4096), 9 * bytes(512));
}

}  // namespace
}  // namespace bunshin::test
