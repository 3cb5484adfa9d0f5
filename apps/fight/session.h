#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "fight/computer.h"
#include "fight/replay.h"

namespace bunshin::fight {

/// How many ticks a sync test takes back.
inline constexpr std::size_t rollback_ticks = 8;
/// One in so many of its rollbacks goes through bytes.
inline constexpr std::size_t rollbacks_between_bytes = 3;

struct SessionOptions {
    std::array<FighterKindPtr, 2> fighters;
    MatchRules rules;
    std::uint32_t people = 1;  ///< The computer plays the sides that are left.
    std::uint64_t seed = 1;
    std::uint32_t level = 3;
    bool sync_test = false;
    std::optional<Replay> playback;  ///< Its rules and inputs replace all others.
};

/// What the second fighter does in training, when no person plays it.
enum class Dummy : std::uint8_t { stand, crouch, guard, crouch_guard, jump, fight, count };

struct Tally {
    std::uint64_t hits = 0, blocks = 0, rounds = 0, rollbacks = 0;
    std::array<std::vector<std::uint64_t>, 2> landed;  ///< For each player and move.
};

inline constexpr std::uint32_t players[] = {0, 1};

/// Match after match, with its players and its recording. It needs no window. It throws cli::Failure.
class Session {
public:
    explicit Session(SessionOptions options);

    /// Runs a tick, with what the people hold.
    void step(Pads people);
    /// Starts again, also the recording.
    void restart();
    /// Whether a replay has been played to its end.
    bool finished() const { return options_.playback && recording_.inputs.size() >= options_.playback->inputs.size(); }
    /// Fails if a finished replay took another course than when it was recorded.
    void check_playback() const;

    const SessionOptions& options() const { return options_; }
    Match& match() { return match_; }
    const Match& match() const { return match_; }
    const Replay& recording() const { return recording_; }
    const Tally& tally() const { return tally_; }
    bool has_dummy() const { return match_.rules().training && options_.people == 1 && !options_.playback; }

    Dummy dummy = Dummy::stand;

private:
    /// A tick as it first ran.
    struct Past {
        MatchSnapshot before;
        std::vector<std::byte> bytes;  ///< In its place, for those ticks that a rollback reaches through a saved game.
        std::uint64_t hash = 0;
        std::vector<Blow> blows;
    };

    PadBits input_of(std::uint32_t player, Pads people);
    void count();
    void roll_back();

    SessionOptions options_;
    Match match_;
    std::vector<Computer> computers_;
    Replay recording_;
    Tally tally_;
    std::array<Past, rollback_ticks> past_;
};

}  // namespace bunshin::fight
