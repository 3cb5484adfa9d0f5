#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "bunshin/world.h"
#include "synctest/random_play.h"

namespace bunshin::synctest {

inline constexpr std::uint32_t longest_rollback = 8;

struct SyncOptions {
    std::uint32_t clones = 1000;
    std::uint32_t ticks = 600;
    std::uint64_t seed = 1;
    WorldOptions world{};
    /// More of the game, run before each tick. Whatever it keeps outside the world should make the test fail.
    std::function<void(World&)> before_tick;
    Game game = Game::first;
};

struct SyncReport {
    std::uint64_t hash = 0;          ///< Of the last state.
    std::uint64_t palette_hash = 0;  ///< Of the palettes at several ticks, the last among them.
    std::size_t rollbacks = 0, replayed_ticks = 0;
    std::size_t calls = 0, refused = 0, events = 0;  ///< Replays not counted.
    /// The first replayed tick that came out differently, and the first field in it. The test ends there.
    std::optional<std::string> difference;
};

/// Plays at random, and keeps rolling back and replaying. Now and then the snapshot goes through its bytes.
Result<SyncReport> run_sync_test(const ModelPtr& model, const SyncOptions& options);

}  // namespace bunshin::synctest
