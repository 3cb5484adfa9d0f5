#include "bunshin/pose_schedule.h"

#include <gtest/gtest.h>

#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin {
namespace {

TEST(PoseSchedule, DistantClonesTakeTurnsAndTheSimulationIsUntouched) {
    const ModelPtr model = test::build(test::random_rig(1));
    const float distances[] = {5, 15, 35, 500};
    const int poses_in_sixteen_frames[] = {16, 8, 4, 2};
    World world;
    for (const float distance : distances) {
        for (int i = 0; i < 8; ++i) {
            ASSERT_TRUE(
                test::succeeds(world.spawn({.model = model, .transform = {{distance + 100, 0, 0}}, .clip = 0})));
        }
    }
    const Snapshot start = world.save();
    const std::uint64_t hash = world.state_hash();
    PoseSchedule schedule({.full_rate_distance = 10, .longest_interval = 8});
    const Vec3 viewer{100, 0, 0};
    ASSERT_TRUE(test::succeeds(world.pose(schedule.due(world, viewer))));
    for (const CloneId clone : world.crowds()[0].clones()) EXPECT_TRUE(test::succeeds(world.palette(clone)));

    std::vector<int> poses(world.size());
    for (int frame = 0; frame < 16; ++frame) {
        const std::span<const CloneId> due = schedule.due(world, viewer);
        EXPECT_EQ(due.size(), 8u + 4 + 2 + 1);
        for (const CloneId clone : due) ++poses.at(clone.slot);
        ASSERT_TRUE(test::succeeds(world.pose(due)));
    }
    for (std::size_t slot = 0; slot < poses.size(); ++slot) EXPECT_EQ(poses[slot], poses_in_sixteen_frames[slot / 8]);
    EXPECT_EQ(world.state_hash(), hash);

    ASSERT_TRUE(test::succeeds(world.restore(start)));
    EXPECT_EQ(schedule.due(world, viewer).size(), world.size());
}

}  // namespace
}  // namespace bunshin
