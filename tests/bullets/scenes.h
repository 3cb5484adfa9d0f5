#pragma once

#include <vector>

#include "bunshin/bullets.h"
#include "bunshin/world.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin::test {

inline constexpr double tick = 1.0 / 60;

inline Bullets pool_of(const BulletSetDef& def, const BulletsOptions& options = {}) {
    return Bullets(value_of(make_bullet_set(def)), options);
}

inline std::vector<Bullet> all_of(const Bullets& bullets, std::uint32_t kind) {
    std::vector<Bullet> list;
    list.reserve(bullets.size(kind));
    for (std::size_t index = 0; index < bullets.size(kind); ++index) list.push_back(bullets.at(kind, index));
    return list;
}

/// Clones with thin limbs that thrash about, in three teams and none.
struct Thicket {
    World world;
    Hits hits;

    Thicket(std::uint64_t seed, std::uint32_t clones, float reach, Vec3 centre = {}) {
        Random random(seed);
        const ModelPtr model = build(random_rig(seed, {.joints = 8}));
        HitRigDef def;
        for (std::uint32_t joint = 1; joint < 6; ++joint) {
            const std::string name = model->joints()[joint].name;
            def.volumes.push_back({.name = name, .joint = name, .end_offset = random.vector(0.6f), .radius = 0.04f});
        }
        const HitRigPtr rig = value_of(make_hit_rig(model, def));
        for (std::uint32_t i = 0; i < clones; ++i) {
            const Transform place{centre + random.vector(reach), random.rotation()};
            const CloneId clone = value_of(world.spawn({.model = model, .transform = place, .clip = i % 3}));
            EXPECT_TRUE(succeeds(hits.add(world, {clone, rig, i % 4})));
        }
    }

    void step(Bullets& bullets) {
        ASSERT_TRUE(succeeds(world.step(tick)));
        ASSERT_TRUE(succeeds(bullets.step(tick, world, hits)));
    }
};

}  // namespace bunshin::test
