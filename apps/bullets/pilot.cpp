#include <algorithm>

#include "bullets/game.h"
#include "window/dice.h"

namespace bunshin::shooter {
namespace {

/// Of each kind. Among more than these, it flies partly blind.
constexpr std::size_t watched = 1500;

/// Away from where a bullet is going to pass, harder the sooner and closer that is.
Vec3 dodge(Vec3 ship, const Bullet& bullet) {
    const Vec3 offset = ship - bullet.position;
    if (dot(offset, offset) > 16) return {};
    const float when =
        std::clamp(dot(offset, bullet.velocity) / (dot(bullet.velocity, bullet.velocity) + 1e-3f), 0.0f, 0.6f);
    const Vec3 miss = offset - bullet.velocity * when;
    const float danger = std::max(1 - length(miss) / 0.9f, 0.0f);
    return normalize(miss + Vec3{1e-3f, 0, 0}) * (danger * danger / (when + 0.1f));
}

}  // namespace

Controls pilot(const Game& game) {
    const Progress& progress = game.progress();
    const Bullets& bullets = game.bullets();
    app::Dice dice(game.options().seed << 32 ^ ~(progress.tick / 70));
    const Vec3 post{game.core().x + dice.between(-3, 3), 0, dice.between(4, 7.5f)};
    Vec3 threat{};
    for (std::uint32_t kind = 0; kind < bullets.set()->kinds().size(); ++kind) {
        for (std::size_t index = 0; index < std::min(bullets.size(kind), watched); ++index) {
            const Bullet bullet = bullets.at(kind, index);
            if (bullet.source.team == boss_team) threat = threat + dodge(progress.ship, bullet);
        }
    }
    const Vec3 way = (post - progress.ship) * 0.2f + threat;
    return {.move = {way.x, -way.z}, .fire = true, .slow = dice.chance(30), .bomb = length(threat) > 5};
}

}  // namespace bunshin::shooter
