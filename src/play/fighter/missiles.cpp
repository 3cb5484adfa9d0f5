#include "play/fighter/missiles.h"

#include <algorithm>

#include "base/text.h"
#include "play/access.h"
#include "play/bullets/bullets_data.h"
#include "play/fighter/fighter_data.h"

namespace bunshin::detail {

Result<Missiles> Missiles::make(const std::array<FighterKindPtr, 2>& kinds) {
    BulletSetDef def;
    std::vector<Missile> missiles;
    for (const std::uint32_t player : {0, 1}) {
        for (std::uint32_t move = 0; move < kinds[player]->moves().size(); ++move) {
            const std::optional<Projectile>& projectile = kinds[player]->moves()[move].projectile;
            if (!projectile) continue;
            missiles.push_back({.thrower = player, .move = move, .radius = projectile->radius});
            def.kinds.push_back({.name = concat(player, ' ', move),
                                 .radius = projectile->radius,
                                 .damage = 1,
                                 .lifetime = static_cast<float>(projectile->lifetime) / fight_tick_rate,
                                 .durability = 1,
                                 .shot = true});
        }
    }
    const Result<BulletSetPtr> set = make_bullet_set(def);
    if (!set) return set.error();
    return Missiles(*set, std::move(missiles));
}

void Missiles::launch(std::uint32_t thrower, std::uint32_t move, Vec3 position, Vec3 velocity) {
    const auto kind = std::find_if(kinds_.begin(), kinds_.end(),
                                   [&](const Missile& each) { return each.thrower == thrower && each.move == move; });
    static_cast<void>(pool_.spawn({kind - kinds_.begin(), position, velocity, {.team = team_of(thrower)}}));
}

void Missiles::clear() {
    pool_.clear();
    flying_.clear();
}

void Missiles::step(const World& world, const Hits& hits, std::vector<Impact>& impacts, std::vector<Vec3>& clashes) {
    pool_.step(tick_seconds, world, hits);
    for (const BulletHit& hit : pool_.hits()) {
        if (hit.victim == CloneId{}) {
            clashes.assign(1, hit.point);  // each of the two may report the other
            continue;
        }
        const auto end = std::find_if(pool_.ends().begin(), pool_.ends().end(),
                                      [&](const BulletEnd& each) { return each.bullet.id == hit.bullet; });
        const Vec3 direction = end != pool_.ends().end() ? end->bullet.velocity : hit.normal;
        impacts.push_back({kinds_[hit.kind].thrower, kinds_[hit.kind].move, hit.point, normalize(level(direction))});
    }
    list();
}

void Missiles::make_room_to_adopt(const BulletState& next) {
    PlayAccess::data(pool_).state.make_room_to_become(next);
    make_room_for(flying_, next.size);
}

void Missiles::adopt(const BulletState& next) {
    PlayAccess::data(pool_).adopt(next);
    list();
}

void Missiles::list() {
    flying_.clear();
    for (std::uint32_t kind = 0; kind < kinds_.size(); ++kind) {
        for (std::size_t index = 0; index < pool_.size(kind); ++index) {
            const Bullet bullet = pool_.at(kind, index);
            flying_.push_back(
                {kinds_[kind].thrower, kinds_[kind].move, bullet.position, bullet.velocity, kinds_[kind].radius});
        }
    }
}

}  // namespace bunshin::detail
