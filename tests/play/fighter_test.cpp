#include <algorithm>

#include "bunshin/match.h"
#include "bunshin/world.h"
#include "play/ninja.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

Result<FighterKindPtr> read(const std::string& toml) {
    const auto load = [](const std::string& path, std::span<const std::string>) -> Result<ModelPtr> {
        if (path == "ninja.glb") return ninja_model();
        return Error{ErrorCode::not_found, "no file " + path};
    };
    return read_fighter(toml, load, "it.toml");
}

std::string ninja_toml() { return read_file(project_file("assets/ninja.toml")); }

/// Two ninjas, player 0 on the left, who follow histories in screen directions and then let go.
struct Duel {
    explicit Duel(float distance, MatchRules rules = {.training = true}, const std::string& toml = ninja_toml())
        : kind(value_of(read(toml))), match(start(distance, rules)) {}

    Match start(float distance, MatchRules rules) const {
        rules.start_distance = distance;
        return value_of(Match::start({kind, kind}, rules));
    }

    Duel& play(std::string_view first, std::string_view second = "") {
        const std::vector<TickInput> inputs[] = {value_of(read_history(first)), value_of(read_history(second))};
        for (std::size_t tick = 0; tick < std::max(inputs[0].size(), inputs[1].size()); ++tick) {
            const auto held = [&](int player) {
                return tick < inputs[player].size() ? inputs[player][tick].held : PadBits{0};
            };
            match.step({held(0), held(1)});
            blows.insert(blows.end(), match.blows().begin(), match.blows().end());
            hashes.push_back(match.state_hash());
        }
        return *this;
    }

    /// Such as "punch kick:blocked".
    std::string story() const {
        std::string text;
        for (const Blow& blow : blows) {
            text += (text.empty() ? "" : " ") + kind->moves()[blow.move].name +
                    (blow.outcome == BlowOutcome::blocked ? ":blocked" : "");
        }
        return text;
    }

    const FighterState& state(int player) const { return match.fighters()[player].state(); }
    Vec3 position(int player) const { return match.fighters()[player].character().position(); }
    float head_height(int player) const {
        return position_of(value_of(match.world().joint(match.fighters()[player].character().id(), "head"))).y;
    }

    FighterKindPtr kind;
    Match match;
    std::vector<Blow> blows;
    std::vector<std::uint64_t> hashes;
};

TEST(Character, MovesFacesAndAnimates) {
    World world;
    Character character = value_of(Character::spawn(world, {.model = value_of(read(ninja_toml()))->model()}));
    ASSERT_TRUE(character.animate(world, "wave", 0, 0.5) && world.step(0.25));
    EXPECT_NEAR(value_of(world.track(character.id(), 0)).position, 1, 1e-5);  // halfway through two seconds
    character.face({-1, 9, 0}, 0.5f);
    EXPECT_TRUE(near(character.forward(), {-0.47943f, 0, 0.87758f}, 1e-5f));
    character.face({-1, 9, 0});
    character.move(character.forward() * 2 + character.left());
    ASSERT_TRUE(character.commit(world));
    EXPECT_TRUE(near(transform_point(value_of(world.matrix(character.id())), {0, 0, 1}), {-3, 0, 1}, 1e-5f));
    EXPECT_TRUE(fails_with(character.animate(world, "dance", 0.1, 1), "no clip named 'dance'"));
}

TEST(Fighter, APunchKeepsToItsFrameData) {
    Duel duel(1);
    EXPECT_EQ(duel.play("5x 5*6").story(), "");
    EXPECT_EQ(duel.play("5").story(), "punch");
    EXPECT_EQ(duel.state(1).health, duel.kind->health() - 6);
    EXPECT_EQ(duel.blows[0].advantage, 21 - 16);
    EXPECT_NEAR(duel.blows[0].point.y, 1.45f, 0.15f);
    duel.play("5*23");  // hitstop, and what is left of the move
    EXPECT_EQ(duel.state(0).action, FighterAction::attack);
    EXPECT_EQ(duel.play("5").state(0).action, FighterAction::stand);
    EXPECT_EQ(duel.play("5*4").state(1).action, FighterAction::hit);
    EXPECT_EQ(duel.play("5").state(1).action, FighterAction::stand);
    EXPECT_EQ(duel.story(), "punch");
    EXPECT_NEAR(duel.position(1).x, 0.5f + 0.22f, 0.01f);
}

TEST(Fighter, GuardsMatchHeights) {
    const auto against = [](const char* attack, const char* guard) { return Duel(0.9f).play(attack, guard).story(); };
    EXPECT_EQ(against("5x 5*20", "5*5 6*15"), "punch:blocked");
    EXPECT_EQ(against("5a 5*20", "5*9 6*15"), "kick:blocked");
    EXPECT_EQ(against("5a 5*20", "3*24"), "kick");
    EXPECT_EQ(against("2a 2*20", "5*9 6*15"), "crouch_kick");
    EXPECT_EQ(against("2a 2*20", "3*24"), "crouch_kick:blocked");
    EXPECT_EQ(against("2x 2*20", "3*24"), "crouch_punch:blocked");
}

TEST(Fighter, DucksAndSidestepsBecauseTheVolumesMiss) {
    EXPECT_EQ(Duel(0.9f).play("5*8 5x 5*20", "2*30").story(), "");
    EXPECT_EQ(Duel(1).play("5*2 5x 5*30", "5d").story(), "");
    EXPECT_EQ(Duel(1).play("5*2 5x 5*30", "5w").story(), "");

    std::string huge_fist = ninja_toml();
    huge_fist.replace(huge_fist.find("radius = 0.09"), 13, "radius = 0.70");
    EXPECT_EQ(Duel(0.9f, {.training = true}, huge_fist).play("5*8 5x 5*20", "2*30").story(), "punch");
    EXPECT_EQ(Duel(1, {.training = true}, huge_fist).play("5*2 5x 5*30", "5d").story(), "punch");
}

TEST(Fighter, Footwork) {
    EXPECT_NEAR(Duel(4).play("6*60").position(0).x, -2 + 1.68f, 1e-3f);
    EXPECT_NEAR(Duel(4).play("6 5 6 5*30").position(0).x, -2 + 1.1f, 0.04f);
    EXPECT_NEAR(Duel(4).play("", "6 5 6 5*30").position(1).x, 2 + 1, 0.04f);
    EXPECT_NEAR(Duel(4).play("8 5*21").position(0).y, 1.35f, 1e-3f);
    EXPECT_GE(Duel(1).play("6*60", "4*60").position(1).x, 0.4f);
    EXPECT_LE(Duel(4).play("4*400").position(0).x, -5.99f);

    Duel circling(2);
    EXPECT_LT(circling.play("5d 5*30").position(0).z, -0.8f);
    EXPECT_NEAR(length(circling.position(0) - circling.position(1)), 2, 1e-4f);
    EXPECT_TRUE(near(circling.match.fighters()[1].character().forward(), -circling.match.state().right, 1e-4f));
    EXPECT_GT(Duel(2).play("", "5w 5*30").position(1).z, 0.8f);

    Duel crossing(1);
    EXPECT_TRUE(crossing.play("9*6 5*60").match.faces_left(0));
    EXPECT_EQ(crossing.play("2 1 4x 5*40").story(), "fireball");
}

TEST(Fighter, CrouchingIsABlendAlsoInARecovery) {
    for (const char* before : {"5", "5x 5*10"}) {
        Duel duel(4);
        float height = duel.play(before).head_height(0);
        const float standing = height;
        for (int tick = 0; tick < 12; ++tick) {
            EXPECT_LT(std::abs(duel.play("2").head_height(0) - height), 0.15f);
            height = duel.head_height(0);
        }
        EXPECT_LT(height, standing - 0.35f);
        EXPECT_EQ(duel.state(0).action, before[1] == 'x' ? FighterAction::attack : FighterAction::stand);
    }
}

TEST(Fighter, SpecialsCancelsAndKnockdowns) {
    EXPECT_EQ(Duel(5).play("2 3 6x 5*70").story(), "fireball");
    EXPECT_EQ(Duel(5).play("2 3 6x 5*70", "5*30 5d").story(), "");
    EXPECT_EQ(Duel(5).play("2 3 6x 5*90", "2 1 4x").story(), "");
    EXPECT_EQ(Duel(1).play("5x 5*10 5a 5*40").story(), "punch kick");
    EXPECT_EQ(Duel(3).play("5x 5*10 5a 5*2").state(0).move, 2u) << "a miss does not cancel";
    EXPECT_EQ(Duel(2.4f).play("9*6 5*20 5a 5*40").story(), "jump_kick");

    Duel duel(0.9f);
    EXPECT_EQ(duel.play("6 2 3x 5*32").story(), "uppercut");
    EXPECT_EQ(duel.state(1).action, FighterAction::knockdown);
    EXPECT_GT(duel.position(1).y, 0.5f);
    EXPECT_EQ(duel.play("5*45").state(1).action, FighterAction::get_up);
    EXPECT_EQ(duel.play("5*32").state(1).action, FighterAction::stand);
    EXPECT_EQ(duel.position(1).y, 0);
}

TEST(Fighter, AnAirAttackCanHitOnTheTickOfLanding) {
    Duel duel(3);
    EXPECT_EQ(duel.play("9*6 5*26 5a 5*7").story(), "jump_kick");
    EXPECT_EQ(duel.position(0).y, 0);
    EXPECT_EQ(duel.play("5*11").state(0).action, FighterAction::jump);
}

TEST(Fighter, BlowsOnTheSameTickTrade) { EXPECT_EQ(Duel(1).play("5x 5*10", "5x").story(), "punch punch"); }

TEST(Match, RoundsEndByKnockoutOrTime) {
    std::string frail = ninja_toml();
    frail.replace(frail.find("health = 120"), 12, "health = 10");
    Duel duel(1, {.round_ticks = 100}, frail);
    EXPECT_EQ(duel.play("5x 5*79").story(), "") << "nobody has control in the intro";
    duel.play("5a 5*15");
    EXPECT_EQ(duel.state(1).action, FighterAction::ko);
    EXPECT_EQ(duel.match.state().winner, 0u);
    EXPECT_EQ(duel.play("5*150").state(0).action, FighterAction::victory);
    duel.play("5*240");
    EXPECT_EQ(duel.match.state().phase, MatchPhase::round_over);
    EXPECT_EQ(duel.match.state().winner, no_index);
    duel.play("5*290 5x 5*300");
    EXPECT_EQ(duel.match.state().phase, MatchPhase::match_over);
    EXPECT_EQ(duel.match.state().wins, (std::array<std::uint32_t, 2>{2, 0}));
    EXPECT_EQ(duel.play("5*180").match.state().round, 1u);
}

TEST(Match, RollsBackInMidFadeInHitstopAndInMidCommand) {
    struct Moment {
        const char *before, *after, *story;
        bool (*holds)(const Duel&);
    };
    const Moment moments[] = {
        {"6*5 5x", "5*40", "punch",
         [](const Duel& duel) {
             return !value_of(duel.match.world().changes(duel.match.fighters()[0].character().id())).empty();
         }},
        {"5x 5*9", "5a 5*50", "kick", [](const Duel& duel) { return duel.state(0).hitstop > 0; }},
        {"2 3", "6x 5*40", "fireball",
         [](const Duel& duel) { return duel.match.fighters()[0].history().runs()[0].stick() == 3; }},
    };
    for (const Moment& moment : moments) {
        SCOPED_TRACE(moment.before);
        Duel duel(1);
        ASSERT_TRUE(moment.holds(duel.play(moment.before)));
        MatchSnapshot snapshot;
        duel.match.save(snapshot);
        const auto run = [&] {
            duel.blows.clear();
            duel.hashes.clear();
            duel.play(moment.after);
            return std::pair(duel.hashes, duel.blows);
        };
        const auto first = run();
        EXPECT_EQ(duel.story(), moment.story);
        duel.play("9*20 5a 5*9", "2 1 4x");
        ASSERT_TRUE(duel.match.restore(snapshot));
        EXPECT_TRUE(run() == first);
    }
    EXPECT_TRUE(fails_with(Duel(1).match.restore({}), "no match"));
}

constexpr std::string_view least_file = R"(version = 1
name = "Least"
model = "ninja.glb"
clips = { stance = "idle" }
volumes = [
    { name = "body", joint = "hips", end_joint = "head", radius = 0.2 },
    { name = "fist", kind = "attack", joint = "hand_l", radius = 0.1 },
]
[[moves]]
name = "punch"
command = "P"
startup = 20
active = 2
recovery = 5
strike = 0.14
volumes = "fist"
damage = 5
knockdown = true
)";

TEST(FighterFile, NeedsOneClipAndStretchesTheMove) {
    Duel duel(1.1f, {.training = true}, std::string(least_file));
    EXPECT_NEAR(duel.kind->moves()[0].reach, 0.95f, 0.03f);
    EXPECT_EQ(duel.play("5x 5*18").story(), "");
    EXPECT_EQ(duel.play("5").story(), "punch");
    EXPECT_EQ(duel.play("5*30 9*60 5d 2*40").state(1).action, FighterAction::stand);
}

TEST(FighterFile, MistakesComeWithTheirLine) {
    const std::string_view cases[][4] = {
        {"version = 1", "version = 2", "1", "version 2"},
        {"ninja.glb", "nobody.glb", "3", "no file nobody.glb"},
        {"\"idle\"", "\"idel\"", "4", "'idle'"},
        {"\"hand_l\"", "\"hand\"", "7", "no joint named 'hand'"},
        {"\"P\"", "\"23Q6P\"", "11", "step 3"},
        {"active = 2", "active = 0", "13", "'active' must be from 1"},
        {"active = 2", "activ = 2", "13", "'activ'"},
        {"strike = 0.14", "strike = 9", "15", "'strike'"},
        {"volumes = \"fist\"", "volumes = \"body\"", "16", "not an attack volume"},
        {"damage = 5", "", "9", "'damage'"},
        {"knockdown = true", "cancels = [\"kick\"]", "18", "no move named 'kick'"},
        {"knockdown = true", "height = \"tall\"", "18", "'tall'"},
        {"knockdown = true", "knockdown = ", "18", ""},
    };
    for (const auto& [good, bad, line, message] : cases) {
        std::string toml(least_file);
        toml.replace(toml.find(good), good.size(), bad);
        EXPECT_TRUE(fails_with(read(toml), "it.toml:" + std::string(line) + ":"));
        EXPECT_TRUE(fails_with(read(toml), message));
    }
}

}  // namespace
}  // namespace bunshin::test
