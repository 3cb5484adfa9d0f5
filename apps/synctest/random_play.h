#pragma once

// A game that uses every feature of World at random, on any model. What it does in a tick depends only on the seed and
// on the world's state, so it can be replayed.

#include <cstdint>
#include <vector>

#include "bunshin/world.h"
#include "synctest/dice.h"

namespace bunshin::synctest {

/// The first game never changes, so that its hashes compare releases.
enum class Game : std::uint8_t { first, machines, motion };

struct TickOutcome {
    /// Of all that the game was told: events, joints and refusals.
    std::uint64_t digest = 0;
    std::size_t calls = 0, refused = 0, events = 0;
};

class RandomPlay {
public:
    static Result<RandomPlay> create(const ModelPtr& model, std::uint32_t clones, std::uint64_t seed,
                                     Game game = Game::first);

    void populate(World& world) const;
    /// Random calls, then a step. Another `input` makes other calls, as a wrong guess at a peer's input would.
    TickOutcome tick(World& world, std::uint64_t input = 0) const;

    const SnapshotAssets& assets() const { return assets_; }

private:
    friend class Turn;
    RandomPlay() = default;

    SnapshotAssets assets_;
    std::vector<std::uint32_t> movable_joints_;
    std::uint32_t clones_ = 0;
    std::uint64_t seed_ = 0;
    bool has_machine_rules_ = false, has_motion_rules_ = false;
};

}  // namespace bunshin::synctest
