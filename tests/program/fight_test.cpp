
#include "fight/controls.h"
#include "fight/fighter_file.h"
#include "fight/game.h"
#include "program/run_program.h"
#include "support/allocations.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

Outcome headless(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"fight", "--headless", "--json"});
    return run_program(arguments);
}

TEST(CommandCommand, PrintsTheTicksOrWhyThereAreNone) {
    const Outcome match = run_program({"command", "a", "--time", "1", "--buffer", "3", "--history", "5a*6", "--json"});
    EXPECT_EQ(json_field(match.out, "active"), "[1,2,3]");
    const Outcome late = run_program({"command", "~D, DF, F, x", "--history", "2 3 6*15 6x", "--json"});
    EXPECT_EQ(late.status, 0);
    EXPECT_EQ(json_field(late.out, "active"), "[]");
    EXPECT_EQ(json_field(late.out, "step"), "4");
    EXPECT_TRUE(has(run_program({"command", "236P", "--history", "2 6x"}).out, "step 2 (DF) failed"));
    EXPECT_EQ(run_program({"command", "2Q", "--history", "5"}).status, 1);
    EXPECT_EQ(run_program({"command", "x", "--history", "x"}).status, 1);
    EXPECT_EQ(run_program({"command", "--history", "5"}).status, 2);
}

TEST(CommandCommand, ReadsCmdFiles) {
    const TempFolder folder;
    const std::string file =
        folder.write("a.cmd", "[Command]\nname = \"FF\"\ncommand = F, F\n[Command]\nname = x\ncommand = x").string();
    EXPECT_EQ(run_program({"command", "--file", file, "--history", "6 5 6"}).out,
              "FF: active on tick 3\n1 of 2 commands are never active\n");
    EXPECT_EQ(run_program({"command", "FF", "--file", file, "--history", "6 5 6"}).out, "active on tick 3\n");
    EXPECT_TRUE(has(run_program({"command", "--file", file + "x", "--history", "5"}).err, "cannot read"));
}

TEST(FightCommand, StaysInSyncThroughRollbacks) {
    const Outcome tested = headless({"--ticks", "4000", "--seed", "1", "--sync-test"});
    ASSERT_EQ(tested.status, 0) << tested.err;
    EXPECT_EQ(json_field(tested.out, "rollbacks"), "4000");
    const std::string hash = json_field(tested.out, "hash");
    EXPECT_EQ(json_field(headless({"--ticks", "4000", "--seed", "1"}).out, "hash"), hash);
    EXPECT_NE(json_field(headless({"--ticks", "4000", "--seed", "2"}).out, "hash"), hash);
}

TEST(FightCommand, TheComputerLandsEveryMove) {
    const Outcome played = headless({"--ticks", "36000"});
    EXPECT_TRUE(has(played.out, "\"landed\":"));
    EXPECT_FALSE(has(played.out, "\"landed\":0")) << played.out;
}

TEST(FightCommand, AModelIsNotAFighter) {
    EXPECT_TRUE(
        has(headless({"--fighter", project_file("assets/ninja.glb").string()}).err, "a fighter is a TOML file"));
}

TEST(FightCommand, ReplaysPlayBackToTheSameHash) {
    const TempFolder folder;
    const std::string file = (folder.path() / "game.replay").string();
    const Outcome recorded = headless({"--ticks", "2000", "--seed", "5", "--record", file});
    const Outcome played = headless({"--replay", file});
    EXPECT_EQ(played.status, 0);
    EXPECT_EQ(played.err, "");
    EXPECT_EQ(played.out, recorded.out);

    std::string toml = read_file(project_file("assets/ninja.toml"));
    toml.replace(toml.find("ninja.glb"), 9, project_file("assets/ninja.glb").generic_string());
    toml.replace(toml.find("health = 120"), 12, "health = 119");
    const Outcome other = headless({"--replay", file, "--fighter", folder.write("other.toml", toml).string()});
    EXPECT_EQ(other.status, 1);
    EXPECT_TRUE(has(other.err, "the fighters differ")) << other.err;
}

TEST(FightCommand, PlaysAReplayOfVersion1) {
    const Outcome played = headless({"--replay", project_file("tests/program/version_1.replay").string(), "--fighter",
                                     project_file("tests/program/version_1.toml").string()});
    EXPECT_EQ(played.status, 0) << played.err;
    EXPECT_EQ(json_field(played.out, "hits"), "5");
}

TEST(Replay, DamageIsRefusedWithItsLine) {
    const std::string text = read_file(project_file("tests/program/version_1.replay"));
    EXPECT_EQ(fight::write_replay(fight::read_replay(text, "it")), text);
    const auto message = [](std::string_view damaged) {
        try {
            fight::read_replay(damaged, "it");
        } catch (const std::runtime_error& error) {
            return std::string(error.what());
        }
        return std::string();
    };
    EXPECT_TRUE(has(message("bunshin replay 2\n"), "it:1: this is a replay of version 2"));
    EXPECT_TRUE(has(message("glTF"), "not a replay"));
    EXPECT_TRUE(has(message("\xFF\xFE"
                            "b"),
                    "UTF-16"));
    EXPECT_TRUE(has(message("bunshin\u00A0replay 1"), "no-break space"));
    const std::string edited = "\xEF\xBB\xBF\r\n\t" + text.substr(0, text.size() - 1) + '\x1A';
    EXPECT_EQ(fight::write_replay(fight::read_replay(edited, "it")), text);
    for (std::size_t size = 0; size + 1 < text.size(); ++size)
        EXPECT_TRUE(has(message(text.substr(0, size)), "it:")) << size;
}

TEST(Controls, KeysAndGamepadsReachTheirPlayerAndNoTapIsLost) {
    fight::Controls controls;
    app::Input input;
    input.keys.set(SDL_SCANCODE_J, true);
    input.keys.set(SDL_SCANCODE_J, false);
    input.keys.set(SDL_SCANCODE_LEFT, true);
    input.gamepads[1].buttons.set(SDL_CONTROLLER_BUTTON_A, true);
    input.gamepads[0].stick = {0.7f, -0.7f};
    controls.read(input, 2);
    input.keys.went_down.reset();
    controls.read(input, 2);  // a frame that had no tick
    EXPECT_EQ(controls.take_tick(), (fight::Pads{pad::x | pad::down | pad::right, pad::left | pad::a}));
    EXPECT_EQ(controls.take_tick(), (fight::Pads{pad::down | pad::right, pad::left | pad::a}));
    controls.read(input, 1);
    EXPECT_EQ(controls.take_tick()[0], pad::down | pad::right | pad::left | pad::a);
}

TEST(Pace, IsSixtyTicksASecondOnAnyDisplay) {
    for (const int frames : {7, 60, 144}) {
        fight::Pace pace;
        std::uint32_t ticks = 0;
        for (int frame = 0; frame < 10 * frames; ++frame) ticks += pace.ticks_for(1.0 / frames);
        EXPECT_EQ(ticks, 600u);
    }
}

TEST(Session, AWarmRollbackAllocatesNothing) {
    const FighterKindPtr kind = fight::load_fighter(project_file("assets/ninja.toml"));
    fight::Session session({.fighters = {kind, kind}, .people = 0});
    MatchSnapshot start, each;
    session.match().save(start);
    for (int tick = 0; tick < 1000; ++tick) session.step({});
    const auto run_again = [&] {
        session.match().restore(start);
        for (const fight::Pads& held : session.recording().inputs) {
            session.match().save(each);
            session.match().step(held);
        }
    };
    run_again();
    const std::size_t before = allocations().count;
    run_again();
    EXPECT_EQ(allocations().count, before);
}

}  // namespace
}  // namespace bunshin::test
