// Clones that have very many changes, or very many riders.

#include <algorithm>
#include <cmath>

#include "support/figure.h"
#include "world/backlog.h"

namespace bunshin::test {
namespace {

using detail::ChangeState;

TEST(Backlog, RoundsEveryDelayAsIfItWereSubtractedFromByItself) {
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        Random random(seed);
        detail::Pool<ChangeState> pool;
        detail::Link head = 0;
        std::vector<double> delays(300);
        for (double& delay : delays) {
            const double any = std::ldexp(1.0 + random.unit(), static_cast<int>(random.below(14)) - 10) / 3;
            delay = seed % 3 == 0   ? any
                    : seed % 3 == 1 ? (1 + random.below(200)) * 0.01
                                    : std::ldexp(1.0, static_cast<int>(random.below(6))) + any * 1e-3;
            pool.append(head, {.elapsed = -delay});
        }
        std::vector<detail::WaitingChange> memory(delays.size());
        {
            detail::Backlog backlog(pool, head, memory);
            for (double left = 1.7 + static_cast<double>(seed); left > 0;) {
                const double part = std::min(left, std::ranges::min(delays));
                ASSERT_EQ(backlog.soonest(left), part);
                backlog.run(part);
                left -= part;
                std::vector<detail::Link> due, taken;
                for (detail::Link link = 1; link <= delays.size(); ++link) {
                    if ((delays[link - 1] -= part) > 1e-6) continue;
                    due.push_back(link);
                    delays[link - 1] = HUGE_VAL;
                }
                for (const detail::WaitingChange& each : backlog.take_due()) {
                    taken.push_back(each.link);
                    backlog.enlist(each.link).stage = ChangeState::over;
                }
                ASSERT_EQ(taken, due);
            }
        }
        std::size_t index = 0;
        for (const ChangeState& change : pool.list(head)) {
            ASSERT_EQ(change.stage == ChangeState::over ? HUGE_VAL : -change.elapsed, delays[index]);
            ASSERT_EQ(&change, &pool.nodes[index++]);
        }
        EXPECT_EQ(index, delays.size());
    }
}

TEST_F(WorldTest, ThousandsOfChangesInOneStepKeepTheirOrder) {
    const CloneId clone = spawn("slide");
    for (int i = 20'000; i > 0; --i) world.set_track_speed(clone, 0, i % 2 == 0 ? 0 : 0.5f, {.delay = i * 1e-4});
    for (int i = 1; i <= 20'000; ++i) world.set_priority_blend(clone, static_cast<float>(i) / 40'000, {.delay = 0.5});
    world.step(1.00005);
    EXPECT_NEAR(track(clone).position, 1e-4 + 5000 * 1e-4 * 0.5, 1e-9);
    EXPECT_EQ(value_of(world.priority_blend(clone)), 0.5f);
    const std::vector<Change> left = value_of(world.changes(value_of(world.clone(clone))));
    ASSERT_EQ(left.size(), 10'000u);
    EXPECT_NEAR(left.front().timing.delay, 0.99995, 1e-9);
    EXPECT_NEAR(left.back().timing.delay, 0.00005, 1e-9);
}

TEST_F(WorldTest, ThousandsOfRidersComeAndGoInAnyOrder) {
    const CloneId ship = spawn(), sea = spawn();
    std::vector<CloneId> riders;
    for (int i = 0; i < 5000; ++i) {
        riders.push_back(spawn());
        ASSERT_TRUE(world.attach(riders.back(), ship, "hips"));
        if (i == 2500) world.attach(ship, sea, "hips");
    }
    for (std::size_t i = 0; i < riders.size(); i += 3) world.detach(riders[riders.size() - 1 - i]);
    ASSERT_TRUE(succeeds(world.restore(world.save().to_bytes())));
    world.set_position(sea, x_axis);
    EXPECT_EQ(place(riders[0], "root"), (Vec3{1, 2, 0}));
    EXPECT_EQ(place(riders[1], "root"), (Vec3{0, 2, 0}));
    world.destroy(ship);
    world.set_position(sea, z_axis);
    EXPECT_EQ(place(riders[0], "root"), (Vec3{1, 2, 0}));
    EXPECT_TRUE(succeeds(world.restore(world.save().to_bytes())));
}

}  // namespace
}  // namespace bunshin::test
