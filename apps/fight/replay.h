#pragma once

// A game as its inputs. The format is in docs/fighters.md.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/match.h"

namespace bunshin::fight {

using Pads = std::array<PadBits, 2>;

inline constexpr std::size_t max_replay_ticks = 10'000'000;

struct Replay {
    std::array<std::string, 2> names;
    std::array<std::uint64_t, 2> fingerprints{};
    MatchRules rules;
    /// A hash of what both fighters did, where and with what health, on every tick. Unlike `Match::state_hash`, it
    /// depends neither on how the engine lays out its state nor on the last bits of a pose.
    std::uint64_t course = 0;
    std::vector<Pads> inputs;

    /// Notes a tick that the match has just run.
    void record(Pads held, const Match& match);
};

std::string write_replay(const Replay& replay);
/// Throws cli::Failure, with the name and the line.
Replay read_replay(std::string_view text, std::string_view name);

}  // namespace bunshin::fight
