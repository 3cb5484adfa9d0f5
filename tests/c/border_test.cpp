// What holds for every call: handles, structs that grow, and errors. tests/ctypes tries each argument as null and
// stale.

#include <cstddef>
#include <cstring>
#include <new>
#include <thread>

#include "c/fixture.h"
#include "support/threads.h"

namespace bunshin::test {
namespace {

using Border = CTest;

TEST_F(Border, AHandleStaysStaleWhenItsSlotIsUsedAgain) {
    bunshin_world* old = nullptr;
    ASSERT_TRUE(ok(bunshin_world_create(nullptr, &old)));
    ASSERT_TRUE(ok(bunshin_world_destroy(old)));
    bunshin_world* next = nullptr;
    ASSERT_TRUE(ok(bunshin_world_create(nullptr, &next)));
    EXPECT_TRUE(refused(bunshin_world_step(old, tick), BUNSHIN_STALE, "the world has been destroyed"));
    EXPECT_TRUE(refused(bunshin_world_destroy(old), BUNSHIN_STALE, "the world"));
    EXPECT_TRUE(refused(bunshin_world_step(reinterpret_cast<bunshin_world*>(model), tick), BUNSHIN_STALE, "kind"));
    EXPECT_TRUE(refused(bunshin_world_step(reinterpret_cast<bunshin_world*>(&cpp), tick), BUNSHIN_STALE, "kind"));
    EXPECT_TRUE(ok(bunshin_world_step(next, tick)));
    EXPECT_TRUE(ok(bunshin_world_destroy(next)));
}

TEST_F(Border, AWorldKeepsItsModelAlive) {
    const bunshin_clone clone = spawn("walk");
    ASSERT_TRUE(ok(bunshin_model_destroy(std::exchange(model, nullptr))));
    EXPECT_TRUE(ok(bunshin_world_step(world, tick)));
    EXPECT_TRUE(ok(bunshin_world_pose(world, nullptr)));
    EXPECT_TRUE(bunshin_clone_alive(world, clone));
    EXPECT_TRUE(ok(bunshin_clone_destroy(world, clone)));
    EXPECT_FALSE(bunshin_clone_alive(world, clone));
    EXPECT_FALSE(bunshin_clone_alive(nullptr, clone));
}

TEST_F(Border, ThreadsHaveTheirOwnHandlesAndMessages) {
    const auto churn = [&](std::uint32_t index) {
        std::vector<bunshin_snapshot*> made(1500);
        for (bunshin_snapshot*& snapshot : made) EXPECT_TRUE(ok(bunshin_snapshot_create(&snapshot)));
        bunshin_clip_info info;
        const bunshin_status status = bunshin_model_get_clip(model, index, &info, sizeof info);
        for (bunshin_snapshot* snapshot : made) EXPECT_TRUE(ok(bunshin_snapshot_destroy(snapshot)));
        EXPECT_TRUE(refused(status, BUNSHIN_NOT_FOUND, "clip " + std::to_string(index) + " does not exist"));
    };
    std::thread other(churn, 100);
    churn(200);
    other.join();
}

TEST_F(Border, AnEarlierProgramsDefinitionGetsDefaultsForTheRest) {
    bunshin_clone_def def;
    std::memset(&def, 0xFF, sizeof def);
    ASSERT_TRUE(ok(bunshin_init_clone_def(&def, offsetof(bunshin_clone_def, start))));
    EXPECT_EQ(def.seed, 0xFFFFFFFF);
    def.model = model;
    bunshin_clone clone;
    ASSERT_TRUE(ok(bunshin_clone_spawn(world, &def, &clone)));
    ASSERT_TRUE(cpp.spawn({.model = figure()}));
    EXPECT_EQ(hash(), cpp.state_hash());
}

TEST_F(Border, ALaterProgramsDefinitionIsRefusedOnlyIfItUsesWhatIsNew) {
    struct {
        bunshin_pose_def known;
        std::size_t added = 1;
    } def;
    ASSERT_TRUE(ok(bunshin_init_pose_def(&def.known, sizeof def)));
    EXPECT_TRUE(ok(bunshin_world_pose(world, &def.known)));
    def.added = 1;
    EXPECT_TRUE(refused(bunshin_world_pose(world, &def.known), BUNSHIN_UNSUPPORTED, "later release"));
    const bunshin_pose_def zeros{};
    EXPECT_TRUE(refused(bunshin_world_pose(world, &zeros), BUNSHIN_INVALID_ARGUMENT, "bunshin_default_"));
}

TEST_F(Border, InfosAreCutOrPaddedToTheCallersSize) {
    bunshin_clip_info infos[2];
    std::memset(infos, 0xFF, sizeof infos);
    ASSERT_TRUE(ok(bunshin_model_get_clip(model, clip("run"), infos, offsetof(bunshin_clip_info, moves))));
    EXPECT_FLOAT_EQ(infos[0].duration, 1.2f);
    EXPECT_EQ(infos[0].moves, 0xFFFFFFFF);
    ASSERT_TRUE(ok(bunshin_model_get_clip(model, clip("run"), infos, sizeof infos)));
    EXPECT_EQ(infos[0].moves, 1u);
    EXPECT_EQ(infos[1].name, nullptr);
}

TEST_F(Border, RefusesChoicesThatDoNotExist) {
    bunshin_play_def play = bunshin_default_play_def();
    play.playback = 256;
    EXPECT_TRUE(
        refused(bunshin_clone_play(world, spawn("walk"), 0, &play), BUNSHIN_INVALID_ARGUMENT, "playback is 256"));
    std::uint32_t index = 7;
    EXPECT_TRUE(refused(bunshin_model_find(model, BUNSHIN_KIND_GOAL, "x", &index), BUNSHIN_INVALID_ARGUMENT, "kind"));
    EXPECT_TRUE(refused(bunshin_model_find(model, BUNSHIN_KIND_CLIP, "wlak", &index), BUNSHIN_NOT_FOUND, "'walk'"));
    EXPECT_EQ(index, 7u);
    EXPECT_EQ(hash(), cpp.state_hash());
}

TEST_F(Border, UsesTheGamesMemoryAndThreadsAndSurvivesRunningOut) {
    struct Heap {
        std::size_t held = 0, limit = 1 << 24;
    } heap;
    const Executor threads = plain_threads(2);
    bunshin_world_def def = bunshin_default_world_def();
    def.run = threads.run;
    def.run_user = threads.user;
    def.workers = threads.workers;
    def.allocator_user = &heap;
    def.allocate = [](void* user, std::size_t bytes, std::size_t alignment) -> void* {
        Heap& own = *static_cast<Heap*>(user);
        if (own.held + bytes > own.limit) return nullptr;
        own.held += bytes;
        return ::operator new (bytes, std::align_val_t{alignment});
    };
    ASSERT_TRUE(ok(bunshin_world_destroy(std::exchange(world, nullptr))));
    EXPECT_TRUE(refused(bunshin_world_create(&def, &world), BUNSHIN_INVALID_ARGUMENT, "together"));
    def.release = [](void* user, void* memory, std::size_t bytes, std::size_t alignment) {
        static_cast<Heap*>(user)->held -= bytes;
        ::operator delete (memory, std::align_val_t{alignment});
    };
    ASSERT_TRUE(ok(bunshin_world_create(&def, &world)));
    for (int i = 0; i < 1500; ++i) spawn("walk");
    EXPECT_GT(heap.held, 1500u * 64);

    heap.limit = heap.held;
    EXPECT_TRUE(refused(bunshin_world_pose(world, nullptr), BUNSHIN_SYSTEM, "out of memory"));
    heap.limit = 1 << 24;
    EXPECT_TRUE(ok(bunshin_world_step(world, tick)));
    EXPECT_TRUE(ok(bunshin_world_pose(world, nullptr)));
    cpp.step(tick);
    EXPECT_EQ(hash(), cpp.state_hash());
    ASSERT_TRUE(ok(bunshin_world_destroy(std::exchange(world, nullptr))));
    EXPECT_EQ(heap.held, 0u);
}

}  // namespace
}  // namespace bunshin::test
