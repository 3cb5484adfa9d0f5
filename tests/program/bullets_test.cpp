#include <gtest/gtest.h>

#include "bullets/game.h"
#include "program/run_program.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

Outcome play(std::vector<std::string> options, const std::vector<std::string>& environment = {}) {
    options.insert(options.begin(), {"bullets", "--headless", "--json"});
    return run_program(options, environment);
}

TEST(BulletsCommand, OneHashForAllThreadsInstructionSetsAndRollbacks) {
    const auto hash = [](const char* option, const char* value, const std::string& simd) {
        const Outcome outcome = play({"--count", "12000", "--ticks", "240", option, value}, {"BUNSHIN_SIMD=" + simd});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(std::stod(json_field(outcome.out, "alive")), 12000);
        EXPECT_GT(std::stoi(json_field(outcome.out, "hits")), 100);
        return json_field(outcome.out, "hash");
    };
    const std::string want = hash("--threads", "1", "scalar");
    EXPECT_EQ(hash("--threads", "4", "avx2"), want);
    EXPECT_EQ(hash("--sync-test", "--threads=2", "avx512"), want);
    EXPECT_NE(hash("--seed", "2", "avx512"), want);
}

TEST(BulletsCommand, PlaysOnThroughLostGamesAndKeepsASmallCount) {
    const Outcome outcome = play({"--ticks", "6000", "--count", "200", "--sync-test"});
    EXPECT_EQ(json_field(outcome.out, "ticks"), "6000") << outcome.err;
    EXPECT_EQ(json_field(outcome.out, "rollbacks"), "750");
    EXPECT_EQ(std::stod(json_field(outcome.out, "alive")), 200);
}

TEST(BulletsCommand, SaysWhatIsWrong) {
    const TempFolder folder;
    const auto error = [&](const char* text) {
        const Outcome outcome = play({"--patterns", folder.write("mine.toml", text).string()});
        EXPECT_EQ(outcome.status, 1);
        return outcome.err;
    };
    EXPECT_NE(error("version = 1\n[[kinds]]\nname = 'a'\nmodel = 'no.glb'").find("mine.toml:4:"), std::string::npos);
    EXPECT_NE(error("version = 1").find("no pattern named"), std::string::npos);
    EXPECT_NE(run_program({"bullets"}, {"SDL_VIDEODRIVER=dummy"}).err.find("--headless"), std::string::npos);
}

shooter::GameOptions game_options() { return {.assets = project_file("assets")}; }

TEST(BulletGame, AnIdleShipLosesItsLivesAndCanPlayAgain) {
    shooter::Game game(game_options());
    for (int tick = 0; tick < 9000 && game.progress().act != shooter::Act::game_over; ++tick) game.tick({});
    ASSERT_EQ(game.progress().lives, 0u);
    EXPECT_EQ(game.progress().health, 1);
    for (int tick = 0; tick < 100; ++tick) game.tick({.fire = true});
    EXPECT_EQ(game.progress().lives, 3u);
}

TEST(BulletGame, WithLivesEnoughThePilotBeatsTheBoss) {
    shooter::Game game(game_options());
    bool lost_an_arm = false;
    for (int tick = 0; tick < 30000 && game.progress().wave == 1; ++tick) {
        game.tick(shooter::pilot(game));
        if (game.progress().lives == 1) {
            shooter::SavedGame saved;
            game.save(saved);
            saved.progress.lives = 3;
            game.restore(saved);
        }
        for (const float arm : game.progress().arms) lost_an_arm |= arm == 0;
    }
    EXPECT_EQ(game.progress().wave, 2u);
    EXPECT_TRUE(lost_an_arm);
}

}  // namespace
}  // namespace bunshin::test
