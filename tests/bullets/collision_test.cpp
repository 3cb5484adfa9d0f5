#include <algorithm>
#include <map>
#include <tuple>

#include "bullets/scenes.h"
#include "support/threads.h"

namespace bunshin::test {
namespace {

const BulletSetDef armoury{{{.name = "plain", .radius = 0.03f},
                            {.name = "moth", .radius = 0.2f, .durability = 2},
                            {.name = "bolt", .radius = 0.1f, .shot = true},
                            {.name = "fireball", .radius = 0.3f, .damage = 2, .durability = 2, .shot = true}}};

/// The bullet's slot, then the victim: a clone's slot and volume, or `no_index` and a bullet's slot.
using Pairing = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;

/// The rules of a step, by testing everything against everything.
class BruteForce {
public:
    BruteForce(const Thicket& thicket, const Bullets& bullets) {
        for (std::uint32_t kind = 0; kind < armoury.kinds.size(); ++kind) {
            for (const Bullet& bullet : all_of(bullets, kind)) bullets_[bullet.id.slot] = bullet;
        }
        for (const HitBody& body : thicket.hits.bodies()) touch_body(thicket, body);
        for (const auto& [slot, shot] : bullets_) {
            if (armoury.kinds[shot.kind].shot) touch_breakables(shot);
        }
        std::sort(touches_.begin(), touches_.end());
        for (const auto& [fraction, pairing] : touches_) judge(fraction, pairing);
    }

    std::map<Pairing, float> hits;
    std::size_t passed_right_through = 0;
    std::size_t survivors() const { return bullets_.size(); }

private:
    static Capsule sphere(const Bullet& bullet, float fraction) {
        const Vec3 centre = bullet.position + bullet.velocity * (fraction * static_cast<float>(tick));
        return {centre, centre, armoury.kinds[bullet.kind].radius};
    }

    void touch_body(const Thicket& thicket, const HitBody& body) {
        std::vector<PlacedVolume> starts, ends;
        thicket.hits.place(thicket.world, body.clone, VolumeKind::hurt, starts, 0);
        thicket.hits.place(thicket.world, body.clone, VolumeKind::hurt, ends, 1);
        for (const auto& [slot, bullet] : bullets_) {
            if (body.team != no_team && body.team == bullet.source.team) continue;
            const Capsule from = sphere(bullet, 0), to = sphere(bullet, 1);
            for (std::size_t i = 0; i < ends.size(); ++i) {
                const std::optional<float> t = first_touch(from, to, starts[i].capsule, ends[i].capsule);
                if (!t) continue;
                touches_.emplace_back(*t, Pairing{slot, body.clone.slot, ends[i].volume});
                passed_right_through += *t > 0 && contact(to, ends[i].capsule).gap > 0 ? 1 : 0;
            }
        }
    }

    void touch_breakables(const Bullet& shot) {
        for (const auto& [slot, bullet] : bullets_) {
            if (bullet.durability == 0 || slot == shot.id.slot) continue;
            if (shot.source.team != no_team && shot.source.team == bullet.source.team) continue;
            if (shot.kind == bullet.kind && shot.id.slot > slot) continue;
            const auto t = first_touch(sphere(shot, 0), sphere(shot, 1), sphere(bullet, 0), sphere(bullet, 1));
            if (t) touches_.emplace_back(*t, Pairing{shot.id.slot, no_index, slot});
        }
    }

    void judge(float fraction, const Pairing& pairing) {
        const auto [slot, clone, other] = pairing;
        if (!bullets_.contains(slot) || (clone == no_index && !bullets_.contains(other))) return;
        hits[pairing] = fraction;
        if (clone == no_index) {
            if (bullets_[other].kind == bullets_[slot].kind) hits[{other, no_index, slot}] = fraction;
            if ((bullets_[other].durability -= armoury.kinds[bullets_[slot].kind].damage) <= 0) bullets_.erase(other);
        }
        bullets_.erase(slot);
    }

    std::map<std::uint32_t, Bullet> bullets_;
    std::vector<std::pair<float, Pairing>> touches_;
};

TEST(Collision, AgreesWithBruteForce) {
    std::size_t of_clones = 0, of_bullets = 0, passed_right_through = 0;
    for (std::uint32_t seed = 1; seed <= 12; ++seed) {
        Thicket thicket(seed, seed, 3);
        Bullets bullets = pool_of(armoury, {.simd = seed % 3 == 0   ? Simd::scalar
                                                    : seed % 3 == 1 ? Simd::avx2
                                                                    : Simd::avx512});
        Random random(seed);
        for (std::uint32_t i = 0; i < 2000; ++i) {
            // A few are much faster than the rest, and so than the margin of the grid.
            const float speed = i % 97 == 0 ? 600 : 3.0f * static_cast<float>(seed);
            const std::uint32_t kind = i % 40 < 2 ? 2 + i % 2 : i % 4 / 3;
            value_of(bullets.spawn({kind, random.vector(4), random.vector(speed), {random.below(4)}}));
        }
        for (int step = 0; step < 3; ++step) {
            thicket.world.step(tick);
            const CloneId runner = thicket.hits.bodies()[0].clone;
            thicket.world.move(runner, {{0.3f, 0, 0}});
            const BruteForce want(thicket, bullets);
            ASSERT_TRUE(succeeds(bullets.step(tick, thicket.world, thicket.hits)));
            ASSERT_EQ(bullets.hits().size(), want.hits.size()) << "seed " << seed;
            ASSERT_EQ(bullets.size(), want.survivors());
            float last = 0;
            for (const BulletHit& hit : bullets.hits()) {
                const bool of_clone = hit.victim != CloneId{};
                const auto found =
                    want.hits.find(of_clone ? Pairing{hit.bullet.slot, hit.victim.slot, hit.volume}
                                            : Pairing{hit.bullet.slot, no_index, hit.victim_bullet.slot});
                ASSERT_NE(found, want.hits.end()) << "seed " << seed;
                EXPECT_NEAR(hit.fraction, found->second, 1e-3f);
                EXPECT_GE(hit.fraction, std::exchange(last, hit.fraction));
                ++(of_clone ? of_clones : of_bullets);
            }
            passed_right_through += want.passed_right_through;
        }
    }
    EXPECT_GT(of_clones, 200u);
    EXPECT_GT(of_bullets, 200u);
    EXPECT_GT(passed_right_through, 100u);
}

TEST(Collision, AFastBulletStrikesAThinLimbButNotItsOwner) {
    const ModelPtr model = build({.joints = {{"root"}}});
    World world;
    Hits hits;
    const CloneId pole = value_of(world.spawn({.model = model}));
    const HitRigDef rig{{{.name = "pole", .end_offset = Vec3{0, 2, 0}, .radius = 0.02f}}};
    hits.add(world, {pole, value_of(make_hit_rig(model, rig)), 1});
    Bullets bullets = pool_of(armoury);
    const BulletId hostile = value_of(bullets.spawn({0, {0, 1, -25}, {0, 0, 6000}, {.user = 5}}));
    value_of(bullets.spawn({0, {0, 1, -25}, {0, 0, 6000}, {.owner = pole}}));
    value_of(bullets.spawn({0, {0, 1, -25}, {0, 0, 6000}, {.team = 1}}));
    value_of(bullets.spawn({0, {0.06f, 1, -25}, {0, 0, 6000}}));
    world.step(tick);
    bullets.step(tick, world, hits);
    ASSERT_EQ(bullets.hits().size(), 1u);
    const BulletHit hit = bullets.hits()[0];
    EXPECT_EQ(hit.bullet, hostile);
    EXPECT_EQ(hit.victim, pole);
    EXPECT_EQ(hit.source.user, 5u);
    EXPECT_TRUE(near(hit.point, {0, 1, -0.02f}, 1e-3f));
    EXPECT_TRUE(near(hit.normal, {0, 0, 1}, 1e-3f));
    ASSERT_EQ(bullets.ends().size(), 1u);
    EXPECT_TRUE(near(bullets.ends()[0].bullet.position, {0, 1, -0.05f}, 1e-3f));

    world.destroy(pole);
    value_of(bullets.spawn({0, {0, 1, 0}}));
    EXPECT_TRUE(succeeds(bullets.step(tick, world, hits)));
    EXPECT_TRUE(bullets.hits().empty());
}

TEST(Collision, OnlyBreakableBulletsCanBeShot) {
    Bullets bullets = pool_of(armoury);
    const BulletId plain = value_of(bullets.spawn({"plain", {0, 0, 1}}));
    const BulletId moth = value_of(bullets.spawn({"moth", {0, 0, 2}}));
    const auto shoot = [&] { return value_of(bullets.spawn({"bolt", {}, {0, 0, 3}})); };
    shoot();
    bullets.step(1);
    EXPECT_EQ(value_of(bullets.bullet(moth)).durability, 1);
    shoot();
    shoot();
    bullets.step(1);
    EXPECT_TRUE(bullets.alive(plain));
    EXPECT_EQ(bullets.ends()[0].bullet.id, moth);
    EXPECT_EQ(bullets.ends()[0].fate, BulletFate::broken);
    EXPECT_EQ(bullets.size(2), 1u) << "the third flies on";
}

/// Every kind of motion and of firing at once, with several tasks' worth of one kind.
struct Storm {
    Thicket thicket{5, 20, 8};
    Bullets bullets;

    explicit Storm(const BulletsOptions& options)
        : bullets(pool_of(
              {{{.name = "dust", .radius = 0.02f, .lifetime = 2},
                {.name = "moth",
                 .lifetime = 0.4f,
                 .durability = 2,
                 .motion = {.turn = 2, .homing = 3},
                 .on_break = "puff"},
                {.name = "shell",
                 .lifetime = 0.3f,
                 .shot = true,
                 .motion = {.acceleration = {0, -9, 0}, .thrust = 5, .max_speed = 9},
                 .on_expiry = "puff",
                 .trail = "puff",
                 .trail_interval = 0.1f}},
               {{.name = "puff", .kind = "dust", .count = 3, .bursts = 2, .angle_jitter = 1, .speed_jitter = 1}}},
              options)) {
        Random random(5);
        bullets.set_target("moth", Vec3{1, 2, 3});
        for (std::uint32_t i = 0; i < 15001; ++i) {
            value_of(bullets.spawn(
                {i % 10 > 2 ? 0 : i % 10, random.vector(9), random.vector(8), {i % 3}, random.unit() / 4}));
        }
    }

    /// The hash after each step, and all events.
    auto play(int steps) {
        std::tuple<std::vector<std::uint64_t>, std::vector<BulletHit>, std::vector<BulletEnd>> log;
        auto& [hashes, hits, ends] = log;
        for (int step = 0; step < steps; ++step) {
            thicket.step(bullets);
            hashes.push_back(bullets.state_hash());
            hits.insert(hits.end(), bullets.hits().begin(), bullets.hits().end());
            ends.insert(ends.end(), bullets.ends().begin(), bullets.ends().end());
        }
        return log;
    }
};

TEST(Determinism, ThreadsAndInstructionSetsChangeNothing) {
    const auto want = Storm({.simd = Simd::scalar}).play(20);
    EXPECT_GT(std::get<1>(want).size(), 100u);
    for (const Simd simd : {Simd::neon, Simd::avx2, Simd::avx512}) {
        EXPECT_TRUE(Storm({.executor = plain_threads(3), .simd = simd}).play(20) == want) << simd_name(simd);
    }
    EXPECT_NE(std::get<0>(Storm({.seed = 1}).play(20)).back(), std::get<0>(want).back());
}

// It changes only with the simulation's arithmetic or records, and then replays and peers of other versions break.
TEST(Determinism, MatchesTheGoldenHash) {
    const std::uint64_t hash = std::get<0>(Storm({}).play(20)).back();
    EXPECT_EQ(hash, 0x920bfa82d223acceu) << std::hex << hash;
}

TEST(Determinism, ARollbackReplaysAlikeInAnyPool) {
    Storm storm({});
    storm.play(5);
    const BulletId held = storm.bullets.at(1, 0).id;
    const Snapshot world = storm.thicket.world.save();
    BulletSnapshot snapshot;
    storm.bullets.save(snapshot);
    const auto want = storm.play(20);
    ASSERT_FALSE(storm.bullets.alive(held));
    for (const bool fresh : {false, true}) {
        if (fresh) storm.bullets = Bullets(storm.bullets.set(), {.seed = 9});
        ASSERT_TRUE(succeeds(storm.thicket.world.restore(world)));
        ASSERT_TRUE(succeeds(storm.bullets.restore(BulletSnapshot(snapshot))));
        EXPECT_TRUE(storm.bullets.alive(held));
        EXPECT_TRUE(storm.bullets.ends().empty());
        EXPECT_TRUE(storm.play(20) == want);
    }
}

}  // namespace
}  // namespace bunshin::test
