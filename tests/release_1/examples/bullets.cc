// A spiral of flapping moths, fired at a running ninja.

#include <bunshin/bullets.h>
#include <bunshin/library.h>
#include <bunshin/world.h>

#include <iostream>

int main() {
    using namespace bunshin;
    Library library;
    const Result<ModelPtr> ninja = library.load("assets/ninja.glb"), moth = library.load("assets/moth.glb");
    if (!ninja || !moth) return 1;

    const VolumeDef trunk{.name = "trunk", .joint = "hips", .end_joint = "head", .radius = 0.2f};
    const BulletKind kind{.name = "moth", .damage = 5, .look = {.model = *moth, .clip = "flap"}};
    const BulletPattern spiral{
        .name = "spiral", .kind = "moth", .speed = 5, .bursts = 120, .interval = 0.02f, .spin = 0.1f};
    const Result<HitRigPtr> rig = make_hit_rig(*ninja, {{trunk}});
    const Result<BulletSetPtr> set = make_bullet_set({{kind}, {spiral}});
    if (!rig || !set) return 1;

    World world;
    Hits hits;
    hits.add(world, {*world.spawn({.model = *ninja, .transform = {{0, 0, 2}}, .clip = "run"}), *rig});
    Bullets bullets(*set);
    bullets.fire({.pattern = "spiral", .position = {0, 1.2f, 0}});

    float damage = 0;
    for (int tick = 0; tick < 180; ++tick) {
        world.step(1.0 / 60);
        bullets.step(1.0 / 60, world, hits);
        for (const BulletHit& hit : bullets.hits()) damage += hit.damage;
    }
    std::cout << damage << " damage, and " << bullets.size() << " moths still in flight\n";
    return damage > 0 ? 0 : 1;
}
