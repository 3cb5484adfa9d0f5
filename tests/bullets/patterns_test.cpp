#include <cmath>

#include "bullets/scenes.h"

namespace bunshin::test {
namespace {

constexpr std::string_view one_kind = "version = 1\n[[kinds]]\nname = 'ball'\n";

Result<BulletSetPtr> read(const std::string& rest) {
    return read_bullet_set(std::string(one_kind) + rest, {}, "a.toml");
}

Bullets with_pattern(const std::string& keys) {
    return Bullets(value_of(read("[[patterns]]\nname = 'p'\nkind = 'ball'\n" + keys)));
}

void expect_headings(const Bullets& bullets, const std::vector<float>& degrees, float speed = 1) {
    ASSERT_EQ(bullets.size(), degrees.size());
    for (std::size_t i = 0; i < degrees.size(); ++i) {
        const float angle = degrees[i] * 3.14159265f / 180;
        EXPECT_TRUE(near(bullets.at(0, i).velocity, Vec3{std::sin(angle), 0, std::cos(angle)} * speed, 1e-5f)) << i;
    }
}

TEST(Patterns, RingsFansAndAim) {
    Bullets ring = with_pattern("shape = 'ring'\ncount = 4\nangle = 10\nspeed = 3\noffset = 2");
    ring.fire({"p", {5, 0, 0}});
    ring.step(tick);
    expect_headings(ring, {10, 100, 190, 280}, 3);
    EXPECT_NEAR(length(ring.at(0, 2).position - Vec3{5, 0, 0}), 2, 1e-5f);

    Bullets fan = with_pattern("count = 3\nspread = 40\naimed = true");
    fan.fire({"p"});
    fan.step(tick);
    fan.set_target("ball", Vec3{7, 0, 0});
    fan.fire({"p"});
    fan.step(tick);
    expect_headings(fan, {-20, 0, 20, 70, 90, 110});
}

TEST(Patterns, ASpiralKeepsItsBeat) {
    Bullets spiral = with_pattern("bursts = 4\ninterval = 0.1\nspin = 30");
    spiral.fire({"p"});
    for (std::size_t step = 0; step < 40; ++step) {
        spiral.step(tick);
        ASSERT_EQ(spiral.size(), std::min<std::size_t>(step / 6 + 1, 4)) << step;
    }
    expect_headings(spiral, {0, 30, 60, 90});
}

TEST(Patterns, JitterFillsItsRange) {
    Bullets spray = with_pattern("count = 500\nspeed = 5\nspeed_jitter = 1");
    spray.fire({"p"});
    spray.step(tick);
    float least = 9, most = 0;
    for (const Bullet& bullet : all_of(spray, 0)) {
        least = std::min(least, bullet.velocity.z);
        most = std::max(most, bullet.velocity.z);
    }
    EXPECT_NEAR(least, 4.025f, 0.025f);
    EXPECT_NEAR(most, 5.975f, 0.025f);
}

TEST(Patterns, RideOnAJointUntilStopped) {
    Thicket thicket(2, 2, 5);
    Bullets bullets = with_pattern("bursts = 100\ninterval = 0.05");
    const CloneId first = thicket.hits.bodies()[0].clone, second = thicket.hits.bodies()[1].clone;
    bullets.fire({.source = {.owner = first}, .joint = 3});
    for (int step = 0; step < 4; ++step) thicket.step(bullets);
    ASSERT_EQ(bullets.size(), 2u);
    const Mat3x4 joint = value_of(thicket.world.joint(first, 3));
    EXPECT_TRUE(near(bullets.at(0, 1).position, position_of(joint), 1e-5f));
    EXPECT_TRUE(near(bullets.at(0, 1).velocity, transform_vector(joint, {0, 0, 1}), 1e-4f));

    bullets.fire({.source = {.owner = second}, .joint = 3});
    bullets.cease_fire(second);
    thicket.world.destroy(first);
    for (int step = 0; step < 4; ++step) thicket.step(bullets);
    EXPECT_EQ(bullets.size(), 2u);
}

TEST(Patterns, BulletsFireBullets) {
    Bullets bullets = pool_of({{{"spark"},
                                {.name = "shell",
                                 .lifetime = 1,
                                 .durability = 1,
                                 .on_expiry = "ten",
                                 .on_break = "hundred",
                                 .trail = "one",
                                 .trail_interval = 0.375f},
                                {.name = "bolt", .shot = true}},
                               {{"one", "spark"},
                                {.name = "ten", .kind = "spark", .count = 10},
                                {.name = "hundred", .kind = "spark", .count = 100}}});
    value_of(bullets.spawn({"shell", {}, {4, 0, 0}, {.team = 3, .user = 9}}));
    for (int step = 0; step < 8; ++step) bullets.step(0.125);
    ASSERT_EQ(bullets.size(), 12u);
    EXPECT_EQ(bullets.at(0, 11).position, (Vec3{4, 0, 0}));
    EXPECT_EQ(bullets.at(0, 11).velocity, (Vec3{1, 0, 0}));
    EXPECT_EQ(bullets.at(0, 11).source, (BulletSource{.team = 3, .user = 9}));
    value_of(bullets.spawn({"shell"}));
    value_of(bullets.spawn({"bolt"}));
    bullets.step(0.125);
    EXPECT_EQ(bullets.size(), 112u);
}

TEST(PatternFiles, MistakesNameTheirLine) {
    const std::string pattern = "[[patterns]]\nname = 'p'\nkind = 'ball'\n";
    const struct {
        std::string text;
        int line;
        const char* cause;
    } cases[] = {
        {"radius = -1", 4, "radius"},
        {"\nraduis = 1", 5, "raduis"},
        {"radius = 'big'", 4, "radius"},
        {"radius = ", 4, ""},
        {"axis = [0, 0, 0]", 4, "no length"},
        {"min_speed = 2\nmax_speed = 1", 5, "max_speed"},
        {"model = 'moth.glb'", 4, "moth.glb"},
        {"clip = 'flap'", 4, "needs a model"},
        {"trail = 'q'\n" + pattern, 4, "no pattern named 'q'"},
        {"on_break = 'p'\n" + pattern, 4, "durability"},
        {"[[kinds]]\nname = 'ball'", 5, "two kinds"},
        {"[[patterns]]\nname = 'p'\nkind = 'bell'", 6, "no kind named 'bell'"},
        {pattern + "shape = 'star'", 7, "ring"},
        {pattern + "count = -3", 7, "count"},
        {pattern + "count = 0", 7, "count"},
        {pattern + "count = 2000\nbursts = 2000", 7, "the limit is 1000000"},
        {"on_expiry = 'p'\n" + pattern, 7, "without bound"},
        {"[[kinds]]\nname = 'comet'\nlifetime = 1e6\ntrail = 'p'\n" + pattern +
             "[[patterns]]\nname = 'q'\nkind = 'comet'",
         11, "the limit is 1000000"},
    };
    for (const auto& mistake : cases) {
        EXPECT_TRUE(fails_with(read(mistake.text), "a.toml:" + std::to_string(mistake.line) + ':')) << mistake.text;
        EXPECT_TRUE(fails_with(read(mistake.text), mistake.cause));
    }
    EXPECT_TRUE(fails_with(read_bullet_set("", {}, "a.toml"), "version"));
    EXPECT_TRUE(fails_with(read_bullet_set("version = 2\nnew_key = 1", {}, "a.toml"), "version 2"));
    EXPECT_TRUE(fails_with(make_bullet_set({{{.name = "a", .lifetime = NAN}}}), "kinds[0].lifetime"));
}

}  // namespace
}  // namespace bunshin::test
