#include "bunshin/commands.h"

#include "support/expect.h"

namespace bunshin::test {
namespace {

using Ticks = std::vector<int>;
constexpr const char* quarter = "~D, DF, F, x";

Ticks active_ticks(const CommandListPtr& list, std::uint32_t command, std::string_view history,
                   Socd socd = Socd::forward_and_up) {
    CommandMatcher matcher(list, socd);
    Ticks ticks;
    int tick = 0;
    for (const TickInput& input : value_of(read_history(history))) {
        matcher.update(input);
        ++tick;
        if (matcher.active(command)) ticks.push_back(tick);
    }
    return ticks;
}

CommandListPtr one(const char* text, std::uint32_t time = 15, std::uint32_t buffer = 1) {
    const CommandDef def{"it", text, time, buffer};
    return value_of(make_commands({&def, 1}));
}

struct Case {
    const char* text;
    std::uint32_t time, buffer;
    const char* history;
    Ticks active;
    std::uint32_t failing_step = 0;
    const char* why = "";
};

void check(const std::vector<Case>& cases) {
    for (const Case& each : cases) {
        SCOPED_TRACE(std::string(each.text) + " on " + each.history);
        const CommandListPtr list = one(each.text, each.time, each.buffer);
        EXPECT_EQ(active_ticks(list, 0, each.history), each.active);
        const std::optional<CommandFailure> failure = explain_failure(*list, 0, value_of(read_history(each.history)));
        ASSERT_EQ(failure.has_value(), each.active.empty());
        if (!failure) continue;
        EXPECT_EQ(failure->step, each.failing_step);
        EXPECT_NE(failure->reason.find(each.why), std::string::npos) << failure->reason;
    }
}

TEST(Commands, Motions) {
    check({
        {quarter, 15, 1, "2 3 6 6x", {4}},
        {quarter, 15, 1, "2 3 6x", {3}},
        {quarter, 15, 1, "2 6 6x", {}, 2, "DF was never pressed"},
        {quarter, 15, 1, "2*40 3 6 5 5x", {44}},
        {"D, DF, F, x", 15, 1, "2*40 3 6 6x", {}, 2, "40 ticks after the first step on tick 1"},
        {quarter, 15, 1, "2 3 6*14 6x", {17}},
        {quarter, 15, 1, "2 3 6*15 6x", {}, 4, "16 ticks after"},
        {quarter, 15, 1, "2x 3x 6x 6x", {}, 4, "already held"},
        {"~D, DF, F, ~x", 15, 1, "2x 3x 6x 6", {4}},
        {quarter, 15, 1, "2< 1< 4< 4x<", {4}},
        {quarter, 15, 1, "2 3 4< 4x<", {4}},
        {quarter, 15, 1, "2 3 6 5*10 2 3 6*4 6x", {20}},
        {"~F, D, DF, x", 15, 1, "6 2 3 6 6x", {5}},
        {quarter, 15, 1, "6 2 3 6 6x", {5}},
        {"a, b", 900, 1, "5a 5*899 5b", {901}},
        {"a, b", 15, 1, "5ab", {}, 2, "not pressed anew"},
        {"", 15, 1, "5a", {}, 0, "no steps"},
    });
}

TEST(Commands, TapsChargesAndHolds) {
    check({
        {"F, F", 10, 1, "6 5 6", {3}},
        {"F, F", 10, 1, "6 5 5a 5 6", {}, 2, "another press or release"},
        {"F, F", 10, 1, "6 3 6", {}, 2, "neutral"},
        {"F, >~F, >F", 10, 1, "6 3 6", {}, 2, "neutral"},
        {"F, F", 10, 1, "6 5 6 5 6", {3, 5}},
        {"a, >~a", 10, 1, "5a 5ab 5b", {}, 2, "another press or release"},
        {"~30$B, F, x", 10, 1, "4*15 1*15 6 6x", {32}},
        {"~30$B, F, x", 10, 1, "4*29 6 6x", {}, 1, "only 29 of the 30"},
        {"~30$B, F, x", 10, 1, "6*40 4 6 6x", {}, 1, "only 1 of the 30"},
        {"/$D, a", 1, 1, "1*9 1a", {10}},
        {"/D, a", 1, 1, "1*9 1a", {}, 1, "D was not held on tick 10"},
        {"/3a", 1, 1, "5a*4", {3, 4}},
        {"$F+x+y", 1, 1, "3*20 3xy", {21}},
        {"x|y", 0, 1, "5y 5 5z 5x", {1, 4}},
    });
}

TEST(Commands, ChordsAndBuffers) {
    check({
        {"a+b", 1, 1, "5a 5ab", {2}},
        {"a+b", 1, 1, "5a*6 5ab", {7}},
        {"a+b", 1, 1, "5a*7 5ab", {}, 1, "down for 8 ticks"},
        {"a", 1, 3, "5a*6", {1, 2, 3}},
        {"a", 1, 1, "5! 5a! 5!*2 5*3", {2, 3, 4, 5}},
        {"/F", 1, 4, "6 6 5*4", {1, 2}},
    });
}

TEST(Commands, Numpad) {
    check({
        {"236P", 15, 1, "2*40 3 6 6y", {43}},
        {"236P", 15, 1, "2 3 6a", {}, 4, "x|y|z was never pressed"},
        {"623K", 15, 1, "6*30 5 2 3b", {33}},
        {"41236HP", 20, 1, "4 1 2 3 6z", {5}},
        {"66", 10, 1, "6 5 6", {3}},
        {"66", 10, 1, "6*30 5 6", {}, 2, "the time allows 10"},
        {"656", 10, 1, "6 5 6", {3}},
        {"[4]6P", 10, 1, "1*30 6x", {31}},
        {"[4]6P", 10, 1, "4*29 6x", {}, 1, "only 29"},
        {"236]x[", 15, 1, "2x 3x 6x 6", {4}},
        {"2P", 1, 1, "2*50 2x", {51}},
        {"5P", 1, 1, "5x 5 6x", {1}},
        {"6P+K", 1, 1, "6x 6xa", {2}},
    });
}

TEST(Commands, OppositeDirections) {
    const auto held = [](const char* key, Socd socd) { return active_ticks(one(key), 0, "4 46 6 46", socd); };
    EXPECT_EQ(held("/F", Socd::forward_and_up), (Ticks{2, 3, 4}));
    EXPECT_EQ(held("/F", Socd::last_wins), (Ticks{2, 3}));
    EXPECT_EQ(held("/F", Socd::first_wins), (Ticks{3, 4}));
    EXPECT_EQ(held("/N", Socd::neutral), (Ticks{2, 4}));
    EXPECT_EQ(held("/B+F", Socd::both), (Ticks{2, 4}));
    EXPECT_EQ(active_ticks(one("/F"), 0, "46< 6<"), Ticks{1});
    EXPECT_EQ(active_ticks(one("/U"), 0, "2 28"), Ticks{2});
}

TEST(Commands, WhatIsPerformedMatches) {
    for (const char* text : {"P", "236P", "623K", "66", "22P", "[4]6P", "236236]x[", "2K", "5P", "6P+K", "x, x, F, a",
                             "~x", "/$D, a+b", "~10a, b", "~D, D, x", "F, ~F, ~D, U", "/F"}) {
        CommandMatcher matcher(one(text));
        for (const PadBits held : perform(*one(text), 0)) matcher.update({held});
        EXPECT_TRUE(matcher.active(0)) << text;
    }
}

TEST(Commands, MistakesNameTheStep) {
    const auto parse = [](const char* text, std::uint32_t buffer = 1) {
        const CommandDef def{"bad", text, 15, buffer};
        return make_commands({&def, 1});
    };
    EXPECT_TRUE(fails_with(parse("D, Q, x"), "step 2"));
    EXPECT_TRUE(fails_with(parse("D F x"), "',' or '+'"));
    EXPECT_TRUE(fails_with(parse("[46P"), "']'"));
    EXPECT_TRUE(fails_with(parse("206P"), "step 2"));
    EXPECT_TRUE(fails_with(parse("x", 31), "buffer"));
    EXPECT_TRUE(fails_with(read_history("2 3 6q"), "token 3"));
    EXPECT_TRUE(fails_with(read_history("5*99999999999999999999"), "1000000"));
}

TEST(Commands, ACopyInMidMotionCarriesOn) {
    CommandMatcher matcher(one("236P"));
    const std::vector<TickInput> inputs = value_of(read_history("2*3 3 6 6x"));
    for (int tick = 0; tick < 4; ++tick) matcher.update(inputs[tick]);
    CommandMatcher copy = matcher;
    matcher.update(inputs[4]);
    EXPECT_NE(copy.state_hash(), matcher.state_hash());
    copy.update(inputs[4]);
    EXPECT_EQ(copy.state_hash(), matcher.state_hash());
    copy.update(inputs[5]);
    EXPECT_EQ(copy.first_active(), 0u);
    copy.clear_active();
    EXPECT_FALSE(copy.first_active());
    ASSERT_EQ(copy.history().runs().size(), 5u);
    EXPECT_EQ(copy.history().runs()[3].stick(), 2);
    EXPECT_EQ(copy.history().runs()[3].ticks, 3);
}

constexpr std::string_view cmd_file =
    "\xEF\xBB\xBF; a comment\r\n[Remap]\r\na = b\r\nc =\r\n"
    "[COMMAND]\r\nName = \"jab\" ; light\r\nCommand = x\r\ntime = 0\r\n"
    "[Command]\nname = \"wave\"\ncommand = ~D, DF, F, x\n"
    "[ Command ]\nname = \"wave\"\ncommand = ~D, DF, F, y\nbuffer.time = 1\n"
    "[Command]\nname = \"empty\"\ncommand =\n"
    "[Command]\nname = \"broken\"\ncommand = D, Q\n"
    "[Command]\nname = \"kick\"\ncommand = a|c\nbuffer.time = 1\n"
    "[Defaults]\ncommand.time = 4\ncommand.buffer.time = 2\n"
    "[Statedef -1]\n[State -1, Wave]\ntriggerall = command != \"kick\" && Command = \"wave\"\n"
    "[State -1, Jab]\ntrigger1 = command = \"jab\"\n";

TEST(CmdFile, SectionsDefaultsRemapAndPriority) {
    const Result<CommandListPtr> read = read_commands(cmd_file, "ninja.cmd");
    const CommandListPtr list = value_of(read);
    EXPECT_EQ(std::vector(list->names().begin(), list->names().end()),
              (std::vector<std::string>{"wave", "jab", "empty", "broken", "kick"}));
    ASSERT_EQ(read.warnings().size(), 1u);
    EXPECT_TRUE(read.warnings()[0].starts_with("ninja.cmd:21: command 'broken'")) << read.warnings()[0];

    EXPECT_EQ(active_ticks(list, 0, "2 3 6x 5 5"), (Ticks{3, 4}));
    EXPECT_EQ(active_ticks(list, 0, "2 3 6y 5 5"), Ticks{3});
    EXPECT_EQ(active_ticks(list, 0, "2 3 6*4 6y"), Ticks{});
    EXPECT_EQ(active_ticks(list, 1, "2 3 6x"), Ticks{3});
    EXPECT_EQ(active_ticks(list, 4, "5a 5b 5c"), Ticks{2});
    EXPECT_TRUE(fails_with(list->find_command("wav"), "'wave'"));
}

TEST(CmdFile, ARepeatedKeyKeepsItsFirstValue) {
    const Result<CommandListPtr> read = read_commands(
        "[Remap]\nx = \"y\"\nx = z\n[Defaults]\ncommand.buffer.time = \"1\"\ncommand.buffer.time = 3\n"
        "[Command]\nname = \"twice\"\ncommand = a\nCOMMAND = b\nname = \"other\"\n"
        "[Command]\nname = \"next\"\ncommand = x\n");
    EXPECT_EQ(value_of(read)->names()[0], "twice");
    EXPECT_EQ(active_ticks(*read, 0, "5a 5 5b"), Ticks{1});
    EXPECT_EQ(active_ticks(*read, 1, "5z 5y 5"), Ticks{2});
    ASSERT_EQ(read.warnings().size(), 4u);
    EXPECT_TRUE(has(read.warnings()[2], ":10: the key 'command' is repeated"));
}

TEST(CmdFile, NoBreakSpacesAndATrailingNulChangeNothing) {
    for (const std::string space : {"\u00A0", "\xA0"}) {
        std::string text = "[Command]\nname";
        for (const char* part : {"=", "\"it\"\n", "command = D,", "a"}) text.append(space).append(part);
        const Result<CommandListPtr> read = read_commands(text.append(2, '\0'));
        EXPECT_EQ(active_ticks(value_of(read), 0, "2 5a"), Ticks{2});
        EXPECT_TRUE(read.warnings().empty());
    }
}

TEST(CmdFile, Utf16KeepsSurrogatePairs) {
    const auto name_in = [](std::u16string name, bool big_endian, std::u16string_view end = u"") {
        std::string bytes;
        for (const char16_t unit : u"\uFEFF[Command]\ncommand = a\nname = \"" + name.append(u"\"\n;").append(end)) {
            const char low = static_cast<char>(unit & 0xFF), high = static_cast<char>(unit >> 8);
            bytes += {big_endian ? high : low, big_endian ? low : high};
        }
        return value_of(read_commands(bytes))->names()[0];
    };
    const char16_t lead = 0xD83D, trail = 0xDE00;
    for (const bool big_endian : {false, true}) {
        EXPECT_EQ(name_in(u"é分\U00020BB7\U0001F600\U0010FFFF", big_endian), "é分\U00020BB7\U0001F600\U0010FFFF");
        EXPECT_EQ(name_in({trail, lead, lead, trail, lead}, big_endian), "\uFFFD\uFFFD\U0001F600\uFFFD");
        EXPECT_EQ(name_in(u"cut", big_endian, {&lead, 1}), "cut");
    }
}

TEST(CmdFile, Utf16AndDamage) {
    std::string wide = "\xFF\xFE";
    for (const char letter : cmd_file.substr(3)) wide += {letter, '\0'};
    EXPECT_EQ(value_of(read_commands(wide))->names().size(), 5u);
    EXPECT_TRUE(fails_with(read_commands("[Files]\n"), "no [Command]"));
    for (std::size_t size = cmd_file.find("Name"); size < cmd_file.size(); ++size) {
        EXPECT_LE(value_of(read_commands(std::string(cmd_file.substr(0, size))))->names().size(), 5u);
    }
}

}  // namespace
}  // namespace bunshin::test
