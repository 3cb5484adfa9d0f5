#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "bunshin/match.h"
#include "window/dice.h"

namespace bunshin::fight {

inline constexpr std::uint32_t max_level = 5;

/// From forward and back to the screen's directions.
PadBits on_screen(PadBits relative, bool faces_left);

/// Plays any fighter with the pad, as a person does. It draws its attacks from a shuffled bag, so it uses them all.
class Computer {
public:
    /// `level` runs from 1 to `max_level`.
    Computer(std::uint32_t player, std::uint64_t seed, std::uint32_t level);

    /// What it holds in the next tick.
    PadBits next(const Match& match);

private:
    struct View;

    bool alert() { return dice_.chance(5 + 14 * level_); }
    void hold(PadBits relative, std::uint32_t ticks) { plan_.insert(plan_.end(), ticks, relative); }
    void step(const View& view, Footwork footwork);
    void sidestep(const View& view);
    void attack(const View& view, std::uint32_t move);

    void react(const View& view);
    void defend(const View& view, const Move& threat, std::uint32_t ticks);
    void choose(const View& view);
    void roam(const View& view);

    std::uint32_t player_, level_;
    app::Dice dice_;
    std::deque<PadBits> plan_;
    std::vector<std::uint32_t> bag_;
    bool saw_missile_ = false, saw_jump_ = false;
};

}  // namespace bunshin::fight
