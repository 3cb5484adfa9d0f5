#include "host/every_call.h"
#include "host/small_game.h"
#include "support/allocations.h"
#include "synctest/random_play.h"

namespace bunshin::test {
namespace {

/// Fails each allocation of `act` in turn, on a new object each time. A failure must change nothing, and the call must
/// then work as if it were the first. Gives how many allocations there were.
template <class Make, class Act, class Digest>
std::size_t fail_each_allocation(const Make& make, const Act& act, const Digest& digest) {
    auto untroubled = make();
    const std::uint64_t before = digest(untroubled);
    act(untroubled);
    const std::uint64_t after = digest(untroubled);
    for (std::size_t failing = 0;; ++failing) {
        auto object = make();
        if (!runs_out_of_memory(failing, [&] { act(object); })) return failing;
        EXPECT_EQ(digest(object), before) << "allocation " << failing;
        act(object);
        EXPECT_EQ(digest(object), after) << "allocation " << failing;
        if (testing::Test::HasFailure()) return failing;
    }
}

/// It has no room to spare, so every call allocates all that it ever does.
World tight_copy(const Snapshot& snapshot) {
    World world;
    EXPECT_TRUE(succeeds(world.restore(snapshot)));
    return world;
}

std::uint64_t digest_of_whole(const World& world) {
    World reader;
    EXPECT_TRUE(succeeds(reader.restore(world.save().to_bytes(), busy_assets())));
    return digest_of(world);
}

const Snapshot& busy_snapshot() {
    static const Snapshot snapshot = [] {
        World world;
        make_busy(world);
        return world.save();
    }();
    return snapshot;
}

TEST(OutOfMemory, NoCallOfAWorldIsLeftHalfDone) {
    std::size_t failures = 0;
    for (const bool played : {false, true}) {
        const auto make = [&] {
            World world = tight_copy(busy_snapshot());
            if (played) world.step(0.4), world.pose();
            return world;
        };
        for (const NamedCall& call : every_call()) {
            SCOPED_TRACE(call.name);
            failures += fail_each_allocation(
                make, [&](World& world) { EXPECT_TRUE(call.run(world)); }, digest_of_whole);
        }
    }
    EXPECT_GT(failures, 300u);
}

TEST(OutOfMemory, ARestoreOrASaveIsWholeOrNotAtAll) {
    World later = tight_copy(busy_snapshot());
    for (const NamedCall& call : every_call()) call.run(later);
    const Snapshot next = later.save();
    const std::vector<std::byte> bytes = next.to_bytes();
    for (const bool empty : {false, true}) {
        const auto make = [&] {
            World world = empty ? World() : tight_copy(busy_snapshot());
            world.pose();
            return world;
        };
        EXPECT_GT(fail_each_allocation(
                      make, [&](World& world) { world.restore(next); }, digest_of_whole),
                  10u);
        EXPECT_GT(fail_each_allocation(
                      make, [&](World& world) { world.restore(bytes, busy_assets()); }, digest_of_whole),
                  10u);
        EXPECT_GT(fail_each_allocation([&] { return empty ? Snapshot() : busy_snapshot(); },
                                       [&](Snapshot& snapshot) { later.save(snapshot); },
                                       [](const Snapshot& snapshot) { return snapshot.hash(); }),
                  10u);
    }
}

TEST(OutOfMemory, StepsOfRandomPlayHaveRoomForAllTheirEvents) {
    const synctest::RandomPlay play = value_of(synctest::RandomPlay::create(figure(), 6, 4, synctest::Game::machines));
    World world;
    play.populate(world);
    for (int i = 0; i < 150 && !HasFailure(); ++i) {
        play.tick(world);
        for (const CloneId clone : world.crowds()[i % world.crowds().size()].clones()) world.trigger(clone, "act");
        const Snapshot now = world.save();
        const double seconds = std::array{tick, 0.3, 11.0}[i % 3];
        fail_each_allocation([&] { return tight_copy(now); }, [&](World& each) { each.step(seconds); },
                             [](const World& each) { return each.state_hash() + each.events().size(); });
    }
}

SmallGame tight_game(std::span<const std::byte> bytes) {
    SmallGame game;
    EXPECT_TRUE(succeeds(restore_game(game.parts(), bytes, small_assets().all())));
    return game;
}

std::uint64_t digest_of_game(SmallGame& game) {
    return game.hash() + game.hits.hits().size() + game.match.missiles().size();
}

TEST(OutOfMemory, NoCallOfPlayIsLeftHalfDone) {
    const SmallAssets& assets = small_assets();
    const std::vector<std::function<void(SmallGame&)>> calls = {
        [&](SmallGame& g) {
            g.match.step({g.input(0), g.input(1)});
        },
        [&](SmallGame& g) { g.hits.detect(g.world); },
        [&](SmallGame& g) { g.fighters[0].decide(g.world, g.hits, {g.input(0)}); },
        [&](SmallGame& g) { g.fighters[1].receive(g.world, assets.fighter->moves()[1], x_axis); },
        [&](SmallGame& g) { g.fighters[1].reset(g.world, x_axis, {}); },
        [&](SmallGame& g) { g.fighters[1].celebrate(g.world); },
        [&](SmallGame& g) { EXPECT_TRUE(Fighter::spawn(g.world, g.hits, assets.fighter, 3)); },
        [&](SmallGame& g) { g.characters[0].animate(g.world, "punch", 0.1, 0.3); },
        [&](SmallGame& g) { EXPECT_TRUE(g.bullets.spawn({.kind = 1})); },
        [&](SmallGame& g) { g.bullets.fire({.pattern = 1}); },
        [&](SmallGame& g) { g.matchers[1] = g.matchers[0]; },
    };
    SmallGame game = SmallGame::after(0);
    std::size_t failures = 0;
    for (int tick_number = 0; tick_number < 14; ++tick_number, game.run_tick()) {
        const std::vector<std::byte> bytes = game.bytes();
        for (std::size_t call = 0; call < (tick_number % 6 == 0 ? calls.size() : 3) && !HasFailure(); ++call) {
            SCOPED_TRACE(testing::Message() << "tick " << tick_number << ", call " << call);
            if (call != 0 || tick_number % 3 == 0)
                failures += fail_each_allocation([&] { return tight_game(bytes); }, calls[call], digest_of_game);
        }
    }
    EXPECT_GT(failures, 100u);
}

TEST(OutOfMemory, PlayIsRestoredAndSavedWholeOrNotAtAll) {
    SmallGame later = SmallGame::in_full_swing();
    const std::vector<std::byte> bytes = later.bytes();
    const GameAssets assets = small_assets().all();
    HitSnapshot hits;
    BulletSnapshot bullets;
    MatchSnapshot match;
    later.hits.save(hits);
    later.bullets.save(bullets);
    later.match.save(match);
    const std::vector<std::function<void(SmallGame&)>> restores = {
        [&](SmallGame& g) { g.hits.restore(hits); }, [&](SmallGame& g) { g.bullets.restore(bullets); },
        [&](SmallGame& g) { g.match.restore(match); },
        [&](SmallGame& g) { EXPECT_TRUE(restore_game(g.parts(), bytes, assets)); }};
    for (const auto& restore : restores)
        EXPECT_GT(fail_each_allocation([] { return SmallGame(); }, restore, digest_of_game), 1u);

    const auto first_snapshot = [] {
        MatchSnapshot snapshot;
        SmallGame().match.save(snapshot);
        return snapshot;
    };
    const auto hash_of = [](const MatchSnapshot& snapshot) {
        SmallGame game;
        game.match.restore(snapshot);
        return game.match.state_hash();
    };
    EXPECT_GT(fail_each_allocation(
                  first_snapshot, [&](MatchSnapshot& into) { later.match.save(into); }, hash_of),
              1u);
}

TEST(OutOfMemory, AStepOfBulletsLeavesThePoolWhole) {
    SmallGame game = SmallGame::after(0);
    std::size_t failures = 0;
    for (int tick_number = 0; tick_number < 40; ++tick_number, game.run_tick()) {
        const std::vector<std::byte> bytes = value_of(save_game({.bullets = {&game.bullets, 1}}));
        for (std::size_t failing = 0;; ++failing, ++failures) {
            Bullets pool(small_assets().bullets);
            const GameParts parts{.bullets = {&pool, 1}};
            restore_game(parts, bytes);
            if (!runs_out_of_memory(failing, [&] { pool.step(0.1, game.world, game.hits); })) break;
            ASSERT_TRUE(succeeds(restore_game(parts, value_of(save_game(parts)))));
            pool.step(0.1);
            ASSERT_TRUE(succeeds(restore_game(parts, value_of(save_game(parts)))));
        }
    }
    EXPECT_GT(failures, 100u);
}

}  // namespace
}  // namespace bunshin::test
