#include <cstring>
#include <thread>

#include "host/every_call.h"
#include "support/allocations.h"
#include "support/float_modes.h"
#include "support/threads.h"
#include "synctest/random_play.h"

namespace bunshin::test {
namespace {

/// Hands out one block of memory from front to back, and checks what it is given back.
class Arena {
public:
    Allocator allocator() { return {allocate, release, this}; }

    std::size_t blocks = 0, wrong_calls = 0;
    bool full = false;

private:
    static void* allocate(void* user, std::size_t bytes, std::size_t alignment) {
        Arena& arena = *static_cast<Arena*>(user);
        if (std::this_thread::get_id() != arena.owner_ || bytes == 0 || alignment > 64) ++arena.wrong_calls;
        const std::size_t label[] = {bytes, alignment};
        void* block = arena.memory_.get() + arena.used_ + sizeof label;
        std::size_t left = capacity - arena.used_ - sizeof label;
        if (arena.full || std::align(alignment, bytes + sizeof label, block, left) == nullptr) return nullptr;
        std::memcpy(static_cast<char*>(block) - sizeof label, label, sizeof label);
        arena.used_ = capacity - left + bytes;
        ++arena.blocks;
        return block;
    }

    static void release(void* user, void* block, std::size_t bytes, std::size_t alignment) {
        Arena& arena = *static_cast<Arena*>(user);
        const std::size_t label[] = {bytes, alignment};
        if (std::memcmp(static_cast<char*>(block) - sizeof label, label, sizeof label) != 0) ++arena.wrong_calls;
        std::memset(static_cast<char*>(block) - sizeof label, 0xEE, sizeof label + bytes);
        --arena.blocks;
    }

    static constexpr std::size_t capacity = std::size_t{64} << 20;
    std::unique_ptr<char[]> memory_{new char[capacity]};
    std::size_t used_ = 0;
    std::thread::id owner_ = std::this_thread::get_id();
};

TEST(Allocator, NothingElseIsAllocatedAndAllIsGivenBack) {
    const std::vector<NamedCall>& calls = every_call();
    Arena arena;
    const std::size_t before = allocations().count;
    {
        Snapshot start;
        World world({.capacity = 8, .allocator = arena.allocator()});
        make_busy(world);
        world.save(start);
        for (int round = 0; round < 2; ++round) {
            for (const NamedCall& call : calls) {
                ASSERT_TRUE(call.run(world)) << call.name;
                ASSERT_EQ(allocations().count, before) << call.name;
            }
            world.restore(Snapshot(start));
        }
        EXPECT_GT(arena.blocks, 50u);
    }
    EXPECT_EQ(allocations().count, before);
    EXPECT_EQ(arena.blocks, 0u);
    EXPECT_EQ(arena.wrong_calls, 0u);
}

TEST(Allocator, RandomPlayHoldsNothingElseAndGivesTheSameHash) {
    const synctest::RandomPlay play = value_of(synctest::RandomPlay::create(figure(), 20, 1, synctest::Game::machines));
    Arena arena;
    const auto run = [&](World& world) {
        play.populate(world);
        while (world.tick() < 300) {
            play.tick(world);
            if (world.tick() % 50 != 0) continue;
            world.pose();
            const std::vector<std::byte> bytes = world.save().to_bytes();
            while (world.size() > 0) world.destroy(world.crowds()[0].clones()[0]);
            ASSERT_TRUE(succeeds(world.restore(bytes, play.assets())));
        }
    };
    World plain;
    run(plain);
    const std::size_t before = allocations().live;
    World world({.allocator = arena.allocator()});
    run(world);
    EXPECT_EQ(allocations().live, before);
    EXPECT_EQ(world.state_hash(), plain.state_hash());
}

TEST(Allocator, IsCalledOnlyOnTheCallersThread) {
    Arena arena;
    World world({.executor = plain_threads(3), .allocator = arena.allocator()});
    for (int i = 0; i < 2100; ++i)
        world.trigger(value_of(world.spawn({.controller = busy_assets().controllers[0]})), "attack");
    world.step(1.1);
    EXPECT_GT(world.events().size(), 4200u);
    world.pose(world.crowds()[0].clones().first(600));
    EXPECT_EQ(arena.wrong_calls, 0u);
}

TEST(Allocator, NullBecomesBadAllocInTheHostsOwnMode) {
    Arena arena;
    World world({.allocator = arena.allocator()});
    make_busy(world);
    const std::uint64_t hash = world.state_hash();
    arena.full = true;
    const HostMode mode = other_float_modes().back();
    const InFloatMode host(mode);
    EXPECT_THROW(static_cast<void>(world.spawn({.model = busy_assets().models[2]})), std::bad_alloc);
    EXPECT_TRUE(host.holds());
    EXPECT_EQ(world.state_hash(), hash);
    EXPECT_TRUE(World().spawn({.model = figure()}));  // which the full arena has no part in
}

}  // namespace
}  // namespace bunshin::test
