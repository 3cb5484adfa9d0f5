#include "host/small_game.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

TEST(SavedGame, ALateJoinerPlaysOnAlikeFromAnyTick) {
    const SmallAssets own_copies(build(figure_rig()));
    SmallGame game = SmallGame::after(0);
    bool bullets = false, missiles = false, hitstop = false;
    for (int tick_number = 0; tick_number < 120; ++tick_number) {
        const std::vector<std::byte> bytes = game.bytes();
        SmallGame joiner(own_copies);
        ASSERT_TRUE(succeeds(restore_game(joiner.parts(), bytes, own_copies.all())));
        ASSERT_EQ(joiner.hash(), game.hash());
        ASSERT_EQ(joiner.bytes(), bytes);
        ASSERT_EQ(joiner.match.missiles().size(), game.match.missiles().size());
        game.run_tick();
        joiner.run_tick();
        ASSERT_EQ(joiner.hash(), game.hash()) << tick_number;
        bullets |= game.bullets.size(1) > 0;
        missiles |= !game.match.missiles().empty();
        hitstop |= game.fighters[1].state().hitstop > 0;
    }
    EXPECT_TRUE(bullets && missiles && hitstop && !game.own.empty());
}

TEST(SavedGame, OnRequestItMovesOntoAChangedController) {
    const auto rules = [](double fade) {
        return value_of(make_controller(figure(), {.layers = {{.name = "body",
                                                               .states = {{"idle", "stand"}, {"low", "crouch"}},
                                                               .transitions = {{.to = "low", .fade = fade}}}}}));
    };
    World world, later;
    Hits hits, later_hits;
    const CloneId clone = value_of(world.spawn({.controller = rules(0.2)}));
    hits.add(world, {clone, small_assets().post});
    world.step(tick);
    const std::vector<std::byte> bytes = value_of(save_game({.world = &world, .hits = &hits, .by_name = true}));
    const GameAssets changed{.world = {.controllers = {rules(0.3)}}, .rigs = {small_assets().post}};
    EXPECT_FALSE(restore_game({.world = &later, .hits = &later_hits}, bytes, changed));
    ASSERT_TRUE(succeeds(restore_game({.world = &later, .hits = &later_hits, .by_name = true}, bytes, changed)));
    EXPECT_EQ(value_of(later.state(clone)), "low");
    EXPECT_EQ(later_hits.bodies().size(), 1u);
}

TEST(SavedGame, ARollbackNeedsNoAssets) {
    SmallGame game = SmallGame::in_full_swing();
    const std::vector<std::byte> bytes = game.bytes();
    const Fighter* const first = game.fighters.data();
    for (int i = 0; i < 40; ++i) game.run_tick();
    const std::uint64_t later = game.hash();
    ASSERT_TRUE(succeeds(restore_game(game.parts(), bytes)));
    EXPECT_EQ(game.fighters.data(), first);
    EXPECT_TRUE(game.hits.hits().empty() && game.bullets.ends().empty() && game.match.blows().empty());
    for (int i = 0; i < 40; ++i) game.run_tick();
    EXPECT_EQ(game.hash(), later);
}

TEST(SavedGame, KeepsTheBodyOfACloneThatHasJustGone) {
    SmallGame game = SmallGame::after(5), joiner;
    game.world.destroy(game.characters[0].id());
    ASSERT_TRUE(succeeds(restore_game(joiner.parts(), game.bytes(), small_assets().all())));
    EXPECT_EQ(joiner.hits.bodies().size(), 3u);
    EXPECT_EQ(joiner.hash(), game.hash());
}

TEST(SavedGame, TwoFightersOnCopiesOfOneModelKeepTheirVolumes) {
    const SmallAssets other(build(figure_rig()), std::string(small_fighter) + "# another\n");
    const auto start = [&] { return value_of(Match::start({small_assets().fighter, other.fighter})); };
    Match match = start(), joiner = start();
    ASSERT_TRUE(succeeds(restore_game({.matches = {&joiner, 1}}, value_of(save_game({.matches = {&match, 1}})))));
    joiner.step({});
    ASSERT_EQ(joiner.hits().bodies().size(), 2u);
    EXPECT_EQ(joiner.hits().bodies()[1].rig, other.fighter->rig());
}

TEST(SavedGame, SaysWhatIsMissingAndChangesNothing) {
    const std::vector<std::byte> bytes = SmallGame::in_full_swing().bytes();
    SmallGame joiner;
    const std::uint64_t hash = joiner.hash();
    const GameAssets all = small_assets().all();
    const auto refusal = [&](const auto& change, const GameAssets& assets) {
        GameParts parts = joiner.parts();
        change(parts);
        Status status = restore_game(parts, bytes, assets);
        EXPECT_EQ(joiner.hash(), hash);
        return status;
    };
    const auto as_it_is = [](GameParts&) {};
    EXPECT_TRUE(fails_with(refusal(as_it_is, {.commands = all.commands}), "a hit rig for 'figure'"));
    EXPECT_TRUE(fails_with(refusal(as_it_is, {.rigs = all.rigs}), "commands that starts with 'fireball'"));
    EXPECT_TRUE(fails_with(refusal([](GameParts& parts) { parts.bullets = {}; }, all), "pools of bullets: 1"));
    EXPECT_TRUE(fails_with(refusal([](GameParts& parts) { parts.world = nullptr; }, all), "with their world"));
    EXPECT_TRUE(fails_with(refusal([](GameParts& parts) { parts.fighters = nullptr; }, all), "GameParts::fighters"));
    EXPECT_TRUE(fails_with(refusal([](GameParts& parts) { parts.own = nullptr; }, all), "GameParts::own"));
    Bullets other_pool(nullptr);
    EXPECT_TRUE(fails_with(refusal(
                               [&](GameParts& parts) {
                                   parts.bullets = {&other_pool, 1};
                               },
                               all),
                           "other kinds or patterns"));
    const SmallAssets edited(figure(), std::string(small_fighter) + "# edited\n");
    Match other_match = value_of(Match::start({edited.fighter, edited.fighter}));
    const auto swap_match = [&](GameParts& parts) { parts.matches = {&other_match, 1}; };
    EXPECT_TRUE(fails_with(refusal(swap_match, all), "other fighters"));
    EXPECT_TRUE(fails_with(refusal(swap_match, {}), "a fighter 'Figure'"));

    std::vector<std::byte> newer = bytes;
    newer[std::string_view("Bunshin saved game").size()] = std::byte{99};
    forge_checksums(newer);
    EXPECT_EQ(restore_game(joiner.parts(), newer, all).error().code, ErrorCode::unsupported);
    EXPECT_TRUE(fails_with(restore_game(joiner.parts(), joiner.world.save().to_bytes()), "not a Bunshin saved game"));
}

TEST(SavedGame, DamagedBytesAreRefusedWithNothingChanged) {
    SmallGame game = SmallGame::in_full_swing();
    const std::vector<std::byte> bytes = game.bytes();
    game.run_tick();
    const std::uint64_t hash = game.hash();
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        std::vector<std::byte> damaged = bytes;
        damaged[at] ^= std::byte{4};
        ASSERT_EQ(restore_game(game.parts(), damaged).error().code, ErrorCode::bad_data);
        ASSERT_FALSE(restore_game(game.parts(), std::span(bytes).first(at)));
    }
    EXPECT_EQ(game.hash(), hash);
}

TEST(SavedGame, DamageUnderARightChecksumIsRefusedOrHarmless) {
    SmallGame game = SmallGame::in_full_swing();
    const std::vector<std::byte> bytes = game.bytes();
    std::size_t refused = 0, taken = 0;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        std::vector<std::byte> forged = bytes;
        forged[at] ^= at % 2 == 0 ? std::byte{1} : std::byte{0xC0};
        forge_checksums(forged);
        const std::uint64_t hash = game.hash();
        if (restore_game(game.parts(), forged, small_assets().all())) {
            ++taken;
            game.run_tick();
        } else {
            ++refused;
            ASSERT_EQ(game.hash(), hash) << at;
        }
    }
    EXPECT_GT(refused, taken / 3);
    EXPECT_GT(taken, 0u);
}

TEST(SavedGame, Version1OpensAndPlaysOn) {
    SmallGame game;
    const std::string file = read_file(project_file("tests/host/version_1.game"));
    ASSERT_TRUE(succeeds(restore_game(game.parts(), bytes_of(file), small_assets().all())));
    EXPECT_EQ(game.hash(), SmallGame::after(static_cast<int>(game.world.tick())).hash());
    for (int i = 0; i < 100; ++i) game.run_tick();
    EXPECT_EQ(game.hash(), 0x6fe32e74cb3c07e6u) << std::hex << game.hash();
}

}  // namespace
}  // namespace bunshin::test
