#pragma once

#include <vector>

#include "bullets/game.h"
#include "window/screen.h"

namespace bunshin::shooter {

struct Tally {
    std::uint64_t ticks = 0, rollbacks = 0;
    double alive = 0, milliseconds = 0;  ///< Summed over the ticks.
};

/// A Game that is timed and, for a sync test, keeps being rolled back and replayed.
class Session {
public:
    Session(const GameOptions& options, bool sync_test) : game_(options), sync_test_(sync_test) {}

    /// Gives the milliseconds that the tick took. Throws cli::Failure if a replay comes out differently.
    float tick(const Controls& controls);
    Game& game() { return game_; }
    const Tally& tally() const { return tally_; }

private:
    Game game_;
    bool sync_test_;
    Tally tally_;
    SavedGame saved_;
    std::vector<std::byte> saved_bytes_;  // in its place, for every other rollback
    std::vector<Controls> since_saved_;
};

struct SessionOptions {
    std::uint64_t ticks = 0;  ///< When to stop.
    bool pilot = false, whole_field = false;
};

/// Plays in a window until the player leaves.
void play(Session& session, app::Screen& screen, const SessionOptions& options);
/// Lets the pilot play all the ticks, and draws only the last.
void play_unseen(Session& session, app::Screen& screen, const SessionOptions& options);

}  // namespace bunshin::shooter
