#include <algorithm>
#include <cmath>
#include <map>

#include "bullets/scenes.h"
#include "support/allocations.h"

namespace bunshin::test {
namespace {

TEST(Pool, IdsFollowTheirBulletsAndGoStale) {
    Bullets bullets = pool_of({{{"a"}, {"b"}}});
    Random random(1);
    std::map<std::uint32_t, BulletId> live;
    std::vector<BulletId> dead{BulletId{}};
    for (std::uint32_t user = 0; user < 3000; ++user) {
        live[user] = value_of(bullets.spawn({user % 2, {static_cast<float>(user), 0, 0}, {}, {.user = user}}));
        if (const auto victim = live.find(random.below(user + 1)); victim != live.end()) {
            ASSERT_TRUE(succeeds(bullets.release(victim->second)));
            dead.push_back(victim->second);
            live.erase(victim);
        }
    }
    ASSERT_EQ(bullets.size(), live.size());
    for (const auto& [user, id] : live) {
        const Bullet want{id, user % 2, {static_cast<float>(user), 0, 0}, {}, 0, 0, {.user = user}};
        ASSERT_EQ(value_of(bullets.bullet(id)), want);
        ASSERT_LE(id.slot, live.size() + 10) << "slots are reused";
    }
    for (const BulletId id : dead) ASSERT_EQ(bullets.release(id).error().code, ErrorCode::stale_id);
    bullets.clear();
    EXPECT_EQ(bullets.size(), 0u);
    EXPECT_FALSE(bullets.alive(live.begin()->second));
}

TEST(Pool, RefusesWhenFullAndKeepsWhatItHas) {
    Bullets bullets = pool_of({{{"a"}}, {{.name = "ring", .kind = "a", .count = 10}}}, {.limit = 4});
    const BulletId first = value_of(bullets.spawn({.position = {1, 2, 3}}));
    ASSERT_TRUE(succeeds(bullets.fire({"ring"})));
    bullets.step(tick);
    EXPECT_EQ(bullets.size(), 4u);
    EXPECT_EQ(bullets.refused(), 7u);
    EXPECT_TRUE(fails_with(bullets.spawn({}), "already has 4 bullets"));
    EXPECT_EQ(value_of(bullets.bullet(first)).position, (Vec3{1, 2, 3}));
}

TEST(Pool, BadCallsChangeNothing) {
    Bullets bullets = pool_of({{{"ball"}}, {{"one", "ball"}}});
    const BulletId id = value_of(bullets.spawn({}));
    const std::uint64_t hash = bullets.state_hash();
    EXPECT_TRUE(fails_with(bullets.spawn({"bell"}), "no kind named 'bell'"));
    EXPECT_TRUE(fails_with(bullets.spawn({.velocity = {NAN, 0, 0}}), "velocity"));
    EXPECT_TRUE(fails_with(bullets.spawn({.age = -1}), "age"));
    EXPECT_TRUE(fails_with(bullets.set_motion(id, {INFINITY, 0, 0}, {}), "position"));
    EXPECT_TRUE(fails_with(bullets.fire({.direction = {}}), "direction"));
    EXPECT_TRUE(fails_with(bullets.fire({.joint = 1}), "needs an owner"));
    EXPECT_TRUE(fails_with(bullets.set_target(1, Vec3{}), "no kind 1"));
    EXPECT_TRUE(fails_with(bullets.step(-1), "time step"));
    BulletSnapshot snapshot;
    EXPECT_TRUE(fails_with(bullets.restore(snapshot), "nothing has been saved"));
    pool_of({{{.name = "ball", .radius = 2}}, {{"one", "ball"}}}).save(snapshot);
    EXPECT_TRUE(fails_with(bullets.restore(snapshot), "other kinds"));
    EXPECT_EQ(bullets.state_hash(), hash);
    EXPECT_TRUE(fails_with(Bullets(nullptr).spawn({}), "it has none"));
}

TEST(Pool, EndsSayWhyAndCarryTheUsersData) {
    Bullets bullets = pool_of({{{.name = "a", .lifetime = 1}}}, {.field = {{-9, -9, -9}, {9, 9, 9}}});
    value_of(bullets.spawn({.velocity = {1, 0, 0}, .source = {.user = 7}}));
    value_of(bullets.spawn({.velocity = {0, 20, 0}, .source = {.user = 8}}));
    bullets.step(0.5);
    ASSERT_EQ(bullets.ends().size(), 1u);
    EXPECT_EQ(bullets.ends()[0].fate, BulletFate::left);
    EXPECT_EQ(bullets.ends()[0].bullet.source.user, 8u);
    bullets.step(0.5);
    ASSERT_EQ(bullets.ends().size(), 1u);
    EXPECT_EQ(bullets.ends()[0].fate, BulletFate::expired);
    EXPECT_EQ(bullets.ends()[0].bullet.position, (Vec3{1, 0, 0}));
    EXPECT_EQ(bullets.size(), 0u);
}

TEST(Pool, TakesAtMost64BytesABulletAndNoneOnceWarm) {
    constexpr std::uint32_t count = 5000;
    Thicket thicket(1, 4, 2);
    const std::size_t at_first = allocations().bytes;
    Bullets bullets = pool_of({{{.name = "a", .lifetime = 0.2f, .reserve = count}}}, {.limit = count});
    const auto fill = [&] {
        Random random(2);
        while (bullets.size() < count)
            value_of(bullets.spawn({0, random.vector(4), random.vector(5), {}, random.unit() / 5}));
    };
    fill();
    EXPECT_LE(allocations().bytes - at_first, 64 * count);
    EXPECT_LE(bullets.memory(), 64 * count);

    BulletSnapshot snapshot;
    bullets.save(snapshot);
    const auto play = [&] {
        bullets.restore(snapshot);
        bullets.save(snapshot);
        for (int i = 0; i < 20; ++i) {
            bullets.step(tick, thicket.world, thicket.hits);
            fill();
        }
    };
    play();
    const std::size_t warm = allocations().count;
    play();
    EXPECT_EQ(allocations().count, warm);
}

Bullet after_a_second(const BulletMotion& motion, Vec3 velocity, std::optional<Vec3> target = {}) {
    Bullets bullets = pool_of({{{.name = "a", .motion = motion}}});
    bullets.set_target("a", target);
    value_of(bullets.spawn({.velocity = velocity}));
    for (int i = 0; i < 1000; ++i) bullets.step(0.001);
    return bullets.at(0, 0);
}

TEST(Motion, FallsTurnsAndThrusts) {
    EXPECT_TRUE(near(after_a_second({.acceleration = {0, -10, 0}}, {2, 0, 0}).position, {2, -5, 0}, 0.01f));
    const Bullet turned = after_a_second({.turn = 3.14159265f}, {0, 0, 3.14159265f});
    EXPECT_TRUE(near(turned.position, {2, 0, 0}, 0.01f));
    EXPECT_TRUE(near(after_a_second({.thrust = 4}, {0, 3, 0}).velocity, {0, 7, 0}, 0.01f));
    EXPECT_TRUE(near(after_a_second({.thrust = 4, .max_speed = 5}, {0, 3, 0}).velocity, {0, 5, 0}, 1e-4f));
    EXPECT_TRUE(near(after_a_second({.thrust = -9, .min_speed = 1}, {0, 3, 0}).velocity, {0, 1, 0}, 1e-4f));
    EXPECT_EQ(after_a_second({.turn = 1, .homing = 1, .thrust = 4}, {}, Vec3{}).velocity, Vec3{});
}

TEST(Motion, HomesAtItsRate) {
    const Vec3 ahead{0, 0, 2}, one_radian{2 * std::sin(1.0f), 0, 2 * std::cos(1.0f)};
    EXPECT_EQ(after_a_second({.homing = 1}, ahead).velocity, ahead);
    EXPECT_TRUE(near(after_a_second({.homing = 1}, ahead, Vec3{1e5f, 0, 0}).velocity, one_radian, 0.01f));
    EXPECT_TRUE(near(after_a_second({.homing = 1}, ahead, Vec3{0, 0, -1e5f}).velocity, one_radian, 0.01f));
    EXPECT_TRUE(near(after_a_second({.homing = 3}, ahead, Vec3{0, 1e5f, 0}).velocity, {0, 2, 0}, 0.01f));
}

TEST(Drawing, BulletsShareTheirPhasesPalettesAndFaceTheirWay) {
    Rig rig = random_rig(1, {.joints = 4});
    rig.meshes = {random_mesh(1, 9, 4, 2)};
    rig.materials.emplace_back();
    const ModelPtr model = build(rig);
    Bullets bullets = pool_of({{{.name = "moth", .look = {.model = model, .clip = "clip0", .phases = 8, .scale = 2}},
                                {.name = "light", .radius = 0.5f}}});
    Random random(1);
    for (int i = 0; i < 1500; ++i) value_of(bullets.spawn({i % 3 / 2, random.vector(5), {3, 0, 0}}));
    DrawList list;
    const auto draw = [&] {
        list.begin({.position = {0, 0, 100}});
        ASSERT_TRUE(succeeds(bullets.draw(list)));
        list.finish();
    };
    draw();
    ASSERT_EQ(list.objects().size(), 1000u);
    ASSERT_EQ(list.sprites().size(), 500u);
    EXPECT_EQ(list.sprites()[0].radius, 0.5f);
    EXPECT_EQ(list.palettes().size(), 8 * model->palette_size());
    EXPECT_TRUE(near(transform_vector(list.objects()[0].transform, {0, 0, 1}), {2, 0, 0}, 1e-6f));

    const auto first_pose = [&] {
        const auto palette = list.palettes().subspan(list.objects()[0].first_matrix, model->palette_size());
        return std::vector(palette.begin(), palette.end());
    };
    const std::vector<Mat3x4> before = first_pose();
    bullets.step(model->clips()[0].duration / 2);
    draw();
    EXPECT_NE(first_pose(), before);
}

}  // namespace
}  // namespace bunshin::test
