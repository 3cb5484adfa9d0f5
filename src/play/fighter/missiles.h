#pragma once

#include <span>
#include <vector>

#include "bunshin/bullets.h"
#include "bunshin/match.h"

namespace bunshin::detail {

/// An attack that reached the other fighter.
struct Impact {
    std::uint32_t attacker = 0, move = 0;
    Vec3 point{}, direction{};
};

/// The projectiles of a match: a bullet pool with a kind for each move that throws one.
class Missiles {
public:
    static Result<Missiles> make(const std::array<FighterKindPtr, 2>& kinds);

    std::span<const Missile> flying() const { return flying_; }
    /// It shows in `flying` after the next `step`.
    void launch(std::uint32_t thrower, std::uint32_t move, Vec3 position, Vec3 velocity);
    void clear();
    /// Appends what happened.
    void step(const World& world, const Hits& hits, std::vector<Impact>& impacts, std::vector<Vec3>& clashes);

    const Bullets& pool() const { return pool_; }
    /// The two halves of a restore, for a state that has the same rules. The second cannot fail.
    void make_room_to_adopt(const BulletState& next);
    void adopt(const BulletState& next);

private:
    Missiles(BulletSetPtr set, std::vector<Missile> kinds) : pool_(std::move(set)), kinds_(std::move(kinds)) {}
    void list();

    Bullets pool_;
    std::vector<Missile> kinds_;  // the thrower, move and radius of each kind of bullet
    std::vector<Missile> flying_;
};

/// Player 0 is of team 1, and player 1 of team 2.
constexpr std::uint32_t team_of(std::uint32_t player) { return player + 1; }

}  // namespace bunshin::detail
