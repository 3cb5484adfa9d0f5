#include "play/fighter/missiles.h"

#include "base/hash.h"

namespace bunshin::detail {
namespace {

Vec3 next_position(const Missile& missile) { return missile.position + missile.velocity * (1.0f / ticks_per_second); }
Capsule ball(const Missile& missile, Vec3 at) { return {at, at, missile.radius}; }

}  // namespace

void Missiles::launch(const Missile& missile, std::uint32_t lifetime) {
    flying_.push_back(missile);
    ticks_left_[missile.thrower] = lifetime;
}

void Missiles::clear() { flying_.clear(); }

void Missiles::step(const World& world, const Hits& hits, std::vector<Impact>& impacts, std::vector<Vec3>& clashes) {
    if (flying_.size() == 2) {
        const Missile &a = flying_[0], &b = flying_[1];
        if (first_touch(ball(a, a.position), ball(a, next_position(a)), ball(b, b.position),
                        ball(b, next_position(b)))) {
            clashes.push_back(lerp(a.position, b.position, 0.5f));
            flying_.clear();
        }
    }
    for (Missile& missile : flying_) {
        const Vec3 from = missile.position;
        missile.position = next_position(missile);
        --ticks_left_[missile.thrower];
        if (const auto touch =
                hits.cast(world, from, missile.position, missile.radius, {.ignore_team = team_of(missile.thrower)})) {
            impacts.push_back({missile.thrower, missile.move, touch->point, normalize(missile.velocity)});
            ticks_left_[missile.thrower] = 0;
        }
    }
    std::erase_if(flying_, [&](const Missile& missile) { return ticks_left_[missile.thrower] == 0; });
}

std::uint64_t Missiles::state_hash(std::uint64_t seed) const {
    return hash_values(flying_, hash_values(ticks_left_, seed));
}

}  // namespace bunshin::detail
