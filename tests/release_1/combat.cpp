#include "bunshin/bullets.h"
#include "bunshin/match.h"
#include "release_1/scenes.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

constexpr double combat_step = 1.0 / 30;

HitRigDef brawler_volumes() {
    using enum VolumeKind;
    return {.volumes = {{"head", hurt, "crown", {0, -0.1f, 0}, "", {}, 0.15f},
                        {"torso", hurt, "hips", {}, "neck", {}, 0.2f},
                        {"leg", hurt, "shin_l", {}, "foot_l", Vec3{0, 0, 0.1f}, 0.1f},
                        {"arm", hurt, "upper_arm_r", {}, "hand_r", {}, 0.08f},
                        {"blade", attack, "grip_l", {}, "", Vec3{0.3f, 0.5f, 0}, 0.04f},
                        {"boot", attack, "toe_r", {}, "", {}, 0.15f, {{"run", 0.1, 0.6}, {"leap", 0, 0.3}}, true, 1},
                        {"tail", attack, "tail_2", {}, "", {}, 0.2f, {}, false, 2},
                        {"bulk", push, "", {0, 0.5f, 0}, "", Vec3{0, 1.2f, 0}, 0.3f}},
            .margin = 0.2f};
}

/// Clones of three teams in a small place: with root motion, layers and IK, mirrored, scaled and attached.
struct Brawl {
    Brawl(const FrozenAssets& assets, const WorldOptions& options) : world(options) {
        const HitRigPtr rig = value_of(make_hit_rig(assets.model, brawler_volumes()));
        const ControllerPtr rules[] = {assets.controller, nullptr, assets.hips, assets.controller};
        const char* const clips[] = {"turn", "punch", "leap", "run", "idle"};
        const Vec3 scales[] = {{1, 1, 1}, {-1, 1, 1}, {1, 1, 1}, {1.3f, 0.8f, 1.1f}, {1, 1, 1}, {0.7f, 0.7f, 0.7f}};
        for (std::uint32_t i = 0; i < 18; ++i) {
            const CloneId clone = value_of(world.spawn({assets.model, rules[i % 4], any_place(scales[i % 6]),
                                                        clips[i % 5], random.unit(), random.between(0.5f, 2)}));
            if (i % 4 == 0) must(world.play(clone, "punch", {.speed = 2, .layer = "arms"}));
            if (i % 7 == 1) must(world.set_joint(clone, "spine", {.rotation = random.rotation(1), .weight = 0.7f}));
            if (i >= 16) must(world.attach(clone, clones[i - 1], "hand_l", {.scale{0.6f, 0.6f, 0.6f}}));
            must(hits.add(world, {clone, rig, i % 3}));
            clones.push_back(clone);
        }
    }

    Transform any_place(Vec3 scale) {
        const Vec3 position{random.between(-2, 2), 0, random.between(-2, 2)};
        return {position, axis_angle({0, 1, 0}, random.between(-3, 3)), scale};
    }
    CloneId any_clone() { return clones[random.below(16)]; }

    void step() {
        for (std::size_t i = 0; i < clones.size(); i += 3) {
            const Vec3 target = transform_point(value_of(world.matrix(clones[i])), {0.3f, 1.2f, 0.3f});
            must(world.reach(clones[i], "hand_l", {target + random.vector(0.2f), random.vector(3)}));
            must(world.aim(clones[i], "head", {random.vector(3)}));
        }
        const CloneId changed = any_clone();
        must(world.cross_fade(changed, random.below(7), 0.2));
        must(hits.set_enabled(changed, "tail", random.below(2) == 0));
        must(hits.restart_swing(any_clone()));
        must(world.step(combat_step));
        const CloneId moved = any_clone();
        must(world.move(moved, {random.vector(0.4f), axis_angle({0, 1, 0}, random.between(-2, 2))}));
        const CloneId fetched = any_clone();
        must(world.teleport(fetched, any_place(value_of(world.transform(fetched)).scale)));
    }

    Random random{3};
    World world;
    Hits hits;
    std::vector<CloneId> clones;
};

void pin_touch(Pin& pin, const Touch& touch) {
    pin.add(touch.clone, touch.volume, touch.point, touch.normal, touch.fraction);
}

void query_volumes(Brawl& brawl, Pins& pins) {
    Random& random = brawl.random;
    const float fraction = random.unit();
    for (const CloneId clone : brawl.clones) {
        std::vector<PlacedVolume> placed;
        must(brawl.hits.place(brawl.world, clone, VolumeKind::hurt, placed));
        must(brawl.hits.place(brawl.world, clone, VolumeKind::attack, placed, fraction));
        for (const PlacedVolume& each : placed) {
            pins["placed volumes"].add(each.volume, each.capsule.from, each.capsule.to, each.capsule.radius);
        }
        const Bounds bounds = value_of(brawl.hits.bounds(brawl.world, clone));
        pins["bounds"].add(bounds.min, bounds.max);
    }
    for (std::uint32_t i = 0; i < 4; ++i) {
        const Capsule shape{random.vector(3), random.vector(2) + Vec3{0, 1, 0}, 0.1f * static_cast<float>(i)};
        const VolumeFilter filter{.ignore_team = i % 3};
        if (const auto first = brawl.hits.cast(brawl.world, shape.from, shape.to, shape.radius, filter)) {
            pin_touch(pins["casts"], *first);
        }
        std::vector<Touch> touches;
        brawl.hits.overlap(brawl.world, shape, touches, filter);
        for (const Touch& touch : touches) pin_touch(pins["overlaps"], touch);
    }
}

}  // namespace

Pins run_melee(const FrozenAssets& assets, const WorldOptions& options) {
    Pins pins;
    Brawl brawl(assets, options);
    for (int tick = 0; tick < 120; ++tick) {
        brawl.step();
        const bool swept = tick % 4 != 3;
        must(brawl.hits.detect(brawl.world, {swept ? HitTest::swept : HitTest::overlap, tick < 80 ? 0.002f : 0.02f}));
        for (const Hit& hit : brawl.hits.hits()) {
            pins[swept ? "swept hits" : "overlapping hits"].add(hit.attacker, hit.victim, hit.attack_volume,
                                                                hit.hurt_volume, hit.point, hit.normal, hit.fraction);
        }
        for (const Push& push : brawl.hits.pushes())
            pins["pushes"].add(push.first, push.second, push.normal, push.depth);
        query_volumes(brawl, pins);
        pins["state hashes"].add(brawl.world.state_hash(), brawl.hits.state_hash());
    }
    return pins;
}

Pins run_barrage(const FrozenAssets& assets, const WorldOptions& options) {
    const BulletAssets looks{[&](std::string_view) { return assets.model; },
                             [&](std::string_view) { return assets.texture; }};
    Bullets bullets(value_of(read_bullet_set(frozen_text("bullets.toml"), looks)),
                    {options.executor, options.simd, 400, {{-7, -1, -7}, {7, 5, 7}}, 11});
    Pins pins;
    Brawl brawl(assets, options);
    Random& random = brawl.random;
    const std::uint32_t muzzle = value_of(assets.model->find_joint("grip_l"));
    for (std::uint32_t tick = 0; tick < 120; ++tick) {
        brawl.step();
        must(bullets.set_target("seeker", position_of(value_of(brawl.world.joint(brawl.clones[0], "head")))));
        const auto ask = [&](const Status& status) { pins["calls that succeed"].add(static_cast<bool>(status)); };
        ask(bullets.spawn({"dart", random.vector(2) + Vec3{0, 1, 0}, random.vector(8), {tick % 3, {}, tick}}));
        if (tick % 4 == 0)
            ask(bullets.fire({tick / 4 % 4, random.vector(1) + Vec3{0, 1, 0}, random.vector(1), {tick % 3}}));
        if (tick % 10 == 5) ask(bullets.fire({"fan", {0.1f, 0, 0}, {1, 0, 1}, {1, brawl.clones[tick % 18]}, muzzle}));
        must(bullets.step(combat_step, brawl.world, brawl.hits));
        for (const BulletHit& hit : bullets.hits()) {
            pins[hit.victim == CloneId{} ? "hits on bullets" : "hits on clones"].add(
                hit.bullet.slot, hit.bullet.generation, hit.kind, hit.source.user, hit.damage, hit.victim, hit.volume,
                hit.victim_bullet.slot, hit.point, hit.normal, hit.fraction);
        }
        for (const auto& [bullet, fate] : bullets.ends()) {
            const char* const labels[] = {"spent", "broken", "expired", "left"};
            pins[labels[static_cast<int>(fate)]].add(bullet.id.slot, bullet.kind, bullet.position, bullet.velocity,
                                                     bullet.age, bullet.durability);
        }
        pins["state hashes"].add(bullets.state_hash(), bullets.size(), bullets.refused());
    }
    return pins;
}

Pins run_match(const ModelPtr& model) {
    const FighterKindPtr kind = value_of(read_fighter(
        frozen_text("fighter.toml"), [&](const std::string&, std::span<const std::string>) { return model; }));
    Pins pins;
    pins["fingerprint"].add(kind->fingerprint());
    for (const Move& move : kind->moves()) pins["reach of the moves"].add(move.reach);

    Match match = value_of(Match::start({kind, kind}, {.round_ticks = 900, .arena_radius = 2, .start_distance = 1.2f}));
    Random random(4);
    std::array<PadBits, 2> held{};
    for (int tick = 0; tick < 4000; ++tick) {
        PadBits& pad = held[tick % 2];
        if (random.below(3) == 0) pad = static_cast<PadBits>(random.below(1 << 13));
        if (random.below(2) == 0) pad &= static_cast<PadBits>(random.below(1 << 13));
        match.step(held);
        for (const Blow& blow : match.blows()) {
            pins["blows of " + kind->moves()[blow.move].name].add(blow.attacker, blow.outcome, blow.damage,
                                                                  blow.advantage, blow.point, blow.direction);
        }
        pins["state hashes"].add(match.state_hash());
    }
    return pins;
}

}  // namespace bunshin::test
