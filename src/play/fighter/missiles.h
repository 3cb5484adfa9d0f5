#pragma once

#include <array>
#include <span>
#include <vector>

#include "bunshin/match.h"

namespace bunshin::detail {

/// A missile that reached the other fighter.
struct Impact {
    std::uint32_t thrower = 0, move = 0;
    Vec3 point{}, direction{};
};

/// The projectiles of a match. A copy is a snapshot.
class Missiles {
public:
    std::span<const Missile> flying() const { return flying_; }
    void launch(const Missile& missile, std::uint32_t lifetime);
    void clear();
    /// Appends what happened.
    void step(const World& world, const Hits& hits, std::vector<Impact>& impacts, std::vector<Vec3>& clashes);
    std::uint64_t state_hash(std::uint64_t seed) const;

private:
    std::vector<Missile> flying_;
    std::array<std::uint32_t, 2> ticks_left_{};
};

/// Player 0 is of team 1, and player 1 of team 2.
constexpr std::uint32_t team_of(std::uint32_t player) { return player + 1; }

}  // namespace bunshin::detail
