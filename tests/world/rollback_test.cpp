#include <cstring>

#include "base/hash.h"
#include "support/figure.h"
#include "support/threads.h"
#include "synctest/random_play.h"
#include "synctest/sync_test.h"

namespace bunshin::test {
namespace {

using synctest::RandomPlay;
using synctest::run_sync_test;
using synctest::SyncReport;

/// A world after some random play, which has something in every pool.
class Rollback : public WorldTest {
protected:
    Rollback() {
        play.populate(world);
        while (world.tick() < 150) play.tick(world);
    }

    RandomPlay play = value_of(RandomPlay::create(figure(), 4, 1));
};

TEST_F(Rollback, IdsSurviveAndLaterOnesDoNot) {
    const CloneId kept = spawn("walk");
    world.cross_fade(kept, "punch", 0.5, {Playback::once});
    run(10);
    const Snapshot snapshot = world.save();
    const Vec3 hand = place(kept, "hand", {.fraction = 0.5f});
    world.destroy(kept);
    const CloneId later = spawn();
    world.play(later, "punch", {Playback::once});
    run(1, 3);
    world.pose();
    ASSERT_FALSE(world.events().empty());

    ASSERT_TRUE(succeeds(world.restore(snapshot)));
    EXPECT_EQ(world.state_hash(), snapshot.hash());
    EXPECT_EQ(place(kept, "hand", {.fraction = 0.5f}), hand);
    EXPECT_FALSE(world.alive(later));
    EXPECT_TRUE(world.events().empty());
    EXPECT_FALSE(world.palette(kept));
    world.destroy(kept);
    EXPECT_EQ(spawn(), later);
}

TEST_F(Rollback, AModelThatCameAndWentLeavesNoTrace) {
    const Snapshot snapshot = world.save();
    const std::vector<std::byte> bytes = snapshot.to_bytes();
    ASSERT_TRUE(world.spawn({.model = build(random_rig(1))}));
    world.pose();
    world.restore(snapshot);
    world.pose();
    EXPECT_EQ(world.state_hash(), snapshot.hash());
    EXPECT_EQ(world.save().to_bytes(), bytes);
}

TEST_F(Rollback, BytesCarryAWorldToAnotherThatHasItsAssets) {
    world.set_material(spawn(), "skin", {.texture = figure()->materials()[1].texture});
    const std::vector<std::byte> bytes = world.save().to_bytes();
    World other;
    EXPECT_TRUE(fails_with(other.restore(bytes), "a model or controller for 'figure'"));
    EXPECT_TRUE(fails_with(other.restore(bytes, {.models = {build(random_rig(1)), nullptr}}), "'figure'"));
    EXPECT_EQ(other.size(), 0u);

    const RandomPlay same_again = value_of(RandomPlay::create(build(figure_rig()), 4, 1));
    ASSERT_TRUE(succeeds(other.restore(bytes, same_again.assets())));
    for (int i = 0; i < 30; ++i) ASSERT_EQ(play.tick(world).digest, same_again.tick(other).digest);
    EXPECT_EQ(other.state_hash(), world.state_hash());
}

TEST_F(Rollback, TwoCostumesOfOneRigComeBackApart) {
    Rig red = figure_rig();
    red.materials[0].diffuse = {1, 0, 0, 1};
    const ModelPtr costume = build(red);
    const CloneId first = spawn(), second = value_of(world.spawn({.model = costume}));
    ASSERT_TRUE(succeeds(world.restore(world.save().to_bytes())));
    EXPECT_EQ(value_of(world.model(first)), figure());
    EXPECT_EQ(value_of(world.model(second)), costume);
}

TEST_F(Rollback, DamagedBytesAreRefusedAndLeaveTheWorldUntouched) {
    const std::vector<std::byte> bytes = world.save().to_bytes();
    run(1);
    const std::uint64_t hash = world.state_hash();
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        std::vector<std::byte> damaged = bytes;
        damaged[at] ^= std::byte{4};
        ASSERT_EQ(world.restore(damaged).error().code, ErrorCode::bad_data);
        ASSERT_FALSE(world.restore(std::vector(bytes.data(), bytes.data() + at)));
    }
    EXPECT_TRUE(fails_with(world.restore(Snapshot()), "is empty"));
    EXPECT_EQ(world.state_hash(), hash);
}

TEST_F(Rollback, DamageUnderARightChecksumIsRefusedOrHarmless) {
    const std::vector<std::byte> bytes = world.save().to_bytes();
    const std::size_t content = bytes.size() - sizeof(std::uint64_t);
    std::size_t refused = 0;
    for (std::size_t at = 0; at < content; ++at) {
        for (const std::byte flip : {std::byte{1}, std::byte{0xC0}}) {
            std::vector<std::byte> forged = bytes;
            forged[at] ^= flip;
            const std::uint64_t checksum = detail::hash_bytes(std::span(forged).first(content));
            std::memcpy(&forged[content], &checksum, sizeof checksum);
            if (!world.restore(forged, play.assets())) {
                ++refused;
                continue;
            }
            play.tick(world);
            world.pose();
            while (world.size() > 0) ASSERT_TRUE(world.destroy(world.crowds()[0].clones()[0]));
        }
    }
    EXPECT_GT(refused, content / 2);
}

TEST_F(Rollback, TheFirstDifferenceIsNamed) {
    const CloneId clone = spawn_with({.parameters = {{"speed"}}}, "walk");
    const std::string name = "clone " + std::to_string(clone.slot);
    const Snapshot start = world.save();
    const auto difference = [&](const Status& change) {
        EXPECT_TRUE(succeeds(change));
        EXPECT_NE(world.state_hash(), start.hash());
        const std::optional<std::string> found = world.save().first_difference(start);
        world.restore(start);
        return found.value_or("none");
    };
    EXPECT_EQ(world.save().first_difference(start), std::nullopt);
    EXPECT_EQ(difference(world.step(0)), "tick");
    EXPECT_EQ(difference(world.set_track_position(clone, 0, 1e-12)), name + ", track 0: position");
    EXPECT_EQ(difference(world.set_parameter(clone, "speed", 1)), name + ": parameter 'speed'");
    EXPECT_EQ(difference(world.set_position(clone, x_axis)), name + ": position");
    EXPECT_EQ(difference(world.aim(clone, "head", {})), name + ": count of constraints");
    EXPECT_EQ(difference(world.destroy(clone)), "count of clones");
}

TEST(SyncTest, GivesOneHashForAnyThreadsAndInstructionSet) {
    const auto run = [](std::uint32_t count, Simd simd) {
        return value_of(run_sync_test(figure(), {.clones = 2500, .ticks = 20, .world = {plain_threads(count), simd}}));
    };
    const SyncReport widest = run(1, Simd::avx512);
    EXPECT_EQ(widest.difference, std::nullopt);
    for (const std::uint32_t threads : {2, 7}) {
        const SyncReport report = run(threads, Simd::avx512);
        EXPECT_EQ(report.hash, widest.hash);
        EXPECT_EQ(report.palette_hash, widest.palette_hash);
    }
    for (const Simd simd : {Simd::scalar, Simd::neon, Simd::avx2}) {
        const SyncReport report = run(2, simd);
        EXPECT_EQ(report.hash, widest.hash);
        EXPECT_TRUE(best_simd(simd) == Simd::scalar || report.palette_hash == widest.palette_hash);
    }
}

// These change only with the simulation's arithmetic or records, and then replays and peers of other versions break.
TEST(SyncTest, MatchesTheGoldenHashes) {
    const ModelPtr models[] = {figure(), build(random_rig(1, {.sparse = true})),
                               build(random_rig(2, {.scaled = true}))};
    const std::uint64_t golden[] = {0x1103ebe27fa4d03a, 0x4c89fc51612262a1, 0xd3c94e1449b0517d};
    const std::uint64_t golden_palettes[] = {0x26c2b22bfd143b5a, 0x803c667c6415b870, 0x56f49b380eb03455};
    const std::uint64_t scalar_palettes[] = {0x6a4d40421d052e2a, 0xc9e58b425a1cd921, 0x1e5d319b4d8287a8};
    const std::uint64_t wasm_palettes[] = {0xc89e1e2dbf61bf6b, 0x675868dd15ca0a99, 0x02b03f29fd5ed305};  // with no FMA
    for (std::uint64_t run = 0; run < 6; ++run) {
        const std::uint64_t i = run % 3;
        const Simd simd = run < 3 ? best_simd() : Simd::scalar;
        const SyncReport report =
            value_of(run_sync_test(models[i], {.clones = 100, .ticks = 400, .seed = i + 1, .world = {.simd = simd}}));
        EXPECT_EQ(report.difference, std::nullopt);
        EXPECT_EQ(report.hash, golden[i]) << std::hex << report.hash;
        const std::uint64_t* simd_palettes = simd == Simd::wasm ? wasm_palettes : golden_palettes;
        EXPECT_EQ(report.palette_hash, (simd == Simd::scalar ? scalar_palettes : simd_palettes)[i])
            << std::hex << report.palette_hash;
        EXPECT_EQ(report.rollbacks, 200u);
        EXPECT_GT(report.events, 1000u);
        EXPECT_LT(report.refused, report.calls / 5);
    }
}

TEST(SyncTest, MachinesRollBackAndMatchTheGoldenHash) {
    for (const Simd simd : {best_simd(), Simd::scalar}) {
        const SyncReport report = value_of(run_sync_test(
            figure(), {.clones = 40, .ticks = 300, .world = {.simd = simd}, .game = synctest::Game::machines}));
        EXPECT_EQ(report.difference, std::nullopt);
        EXPECT_EQ(report.hash, 0xfa0051ed51e3478e) << std::hex << report.hash;
        EXPECT_LT(report.refused, report.calls / 5);
    }
}

TEST(SyncTest, MachinesGiveOneHashForAnyThreads) {
    const auto with_threads = [](std::uint32_t count) {
        const synctest::SyncOptions options{
            .clones = 2100, .ticks = 6, .world = {plain_threads(count)}, .game = synctest::Game::machines};
        return value_of(run_sync_test(build(random_rig(1)), options)).hash;
    };
    EXPECT_EQ(with_threads(3), with_threads(1));
}

TEST(SyncTest, InertiaAndRagdollsRollBackAndMatchTheGoldenHash) {
    for (const Simd simd : {best_simd(), Simd::scalar}) {
        const SyncReport report = value_of(run_sync_test(
            figure(), {.clones = 60, .ticks = 200, .world = {.simd = simd}, .game = synctest::Game::motion}));
        EXPECT_EQ(report.difference, std::nullopt);
        EXPECT_EQ(report.hash, 0xd3f09159573f84b0) << std::hex << report.hash;
        EXPECT_LT(report.refused, report.calls / 5);
    }
}

TEST(SyncTest, CatchesStateThatIsKeptOutsideTheWorld) {
    float outside = 0;
    const auto cheat = [&](World& world) { world.set_track(world.crowds()[0].clones()[0], 20, {.speed = ++outside}); };
    const SyncReport report = value_of(run_sync_test(figure(), {.clones = 50, .before_tick = cheat}));
    EXPECT_EQ(report.difference, "tick 1: clone 0, track 20: speed");
}

TEST(SyncTest, RunsOnAModelWithNothingToPlay) {
    const SyncReport report = value_of(run_sync_test(build({.joints = {{"lone"}}}), {.clones = 1, .ticks = 300}));
    EXPECT_EQ(report.difference, std::nullopt);
}

}  // namespace
}  // namespace bunshin::test
