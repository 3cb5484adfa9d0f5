#pragma once

// A whole game as bytes, in `bunshin::play`: for a save file, a netcode library's buffer or a late joiner. See
// docs/rollback.md.

#include <cstddef>
#include <span>
#include <vector>

#include "bunshin/bullets.h"
#include "bunshin/match.h"
#include "bunshin/world.h"

namespace bunshin {

/// Points at the parts that a game has. Saving only reads them.
struct GameParts {
    World* world = nullptr;
    Hits* hits = nullptr;  ///< Of that world, like the characters and fighters.
    /// A restore needs as many of these as were saved, each with the same BulletSet or the same kinds of fighters.
    std::span<Bullets> bullets;
    std::span<Match> matches;
    /// A restore gives these lists the length that they had.
    std::vector<InputHistory>* histories = nullptr;
    std::vector<CommandMatcher>* matchers = nullptr;
    std::vector<Character>* characters = nullptr;
    std::vector<Fighter>* fighters = nullptr;
    std::vector<std::byte>* own = nullptr;  ///< Whatever else the game keeps. Only the checksum looks at it.
    /// Saves `world` as `save_by_name` does, and restores it as `restore_by_name` does, so that it can move onto
    /// changed controllers. What it could not keep comes back as warnings. Hit rigs, fighters and bullets must be
    /// unchanged.
    bool by_name = false;
};

/// What the bytes may refer to, besides all that the parts are using.
struct GameAssets {
    SnapshotAssets world;  ///< It need not repeat the models and controllers of the rigs and fighters.
    std::vector<HitRigPtr> rigs;
    std::vector<CommandListPtr> commands;
    std::vector<FighterKindPtr> fighters;
};

/// With a version and a checksum. Equal games give equal bytes, on every platform. Assets are named by hash, not
/// stored.
Result<std::vector<std::byte>> save_game(const GameParts& game);

/// Restores every part, or refuses and changes none. The bytes may come from anyone.
Status restore_game(const GameParts& game, std::span<const std::byte> bytes, const GameAssets& assets = {});

}  // namespace bunshin
