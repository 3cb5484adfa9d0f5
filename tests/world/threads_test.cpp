#include <future>

#include "bunshin/draw_list.h"
#include "support/figure.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

TEST_F(WorldTest, ThreadsMayMakeConstCallsAtOnce) {
    const CloneId rider = spawn("punch"), mount = spawn("turn");
    ASSERT_TRUE(succeeds(world.attach(rider, mount, "head")));
    ASSERT_TRUE(succeeds(world.aim(rider, "head", {.target = {1, 2, 3}})));
    run(10);
    world.pose();
    const auto look = [&, &shared = std::as_const(world)] {
        DrawList list;
        list.begin({});
        list.add(shared);
        list.finish();
        return std::tuple(value_of(shared.joint(rider, "hand", {.fraction = 0.5f})), value_of(shared.bounds(rider)),
                          shared.crowds()[0].matrix(0), shared.save().to_bytes(), list.objects().size());
    };
    std::vector<std::future<decltype(look())>> looks(4);
    for (auto& each : looks) each = std::async(std::launch::async, look);
    const auto alone = look();
    for (auto& each : looks) EXPECT_TRUE(each.get() == alone);
}

TEST(Worlds, OnSeveralThreadsShareAModelAndAController) {
    const ControllerPtr controller = value_of(make_controller(figure(), {.events = footstep_events()}));
    const auto play = [&] {
        World world;
        for (int i = 0; i < 20; ++i) value_of(world.spawn({.controller = controller, .clip = i % 7}));
        world.step(0.6);
        world.pose();
        return world.state_hash();
    };
    std::future<std::uint64_t> other = std::async(std::launch::async, play);
    EXPECT_EQ(play(), other.get());
}

TEST(Worlds, OnSeveralThreadsUnpackOneModelsCompactClips) {
    const auto play = [](const ModelPtr& model) {
        World world;
        for (int i = 0; i < 20; ++i) value_of(world.spawn({.model = model, .clip = i % 7}));
        world.step(0.6);
        world.pose();
        const std::span<const Mat3x4> palettes = world.crowds()[0].palettes();
        return std::vector(palettes.begin(), palettes.end());
    };
    const ModelPtr compact = compacted(figure(), 1 << 20);
    auto other = std::async(std::launch::async, play, compact);
    EXPECT_TRUE(play(compact) == play(figure()));
    EXPECT_TRUE(other.get() == play(figure()));
    EXPECT_GT(compact->memory().working, 0u);
}

}  // namespace
}  // namespace bunshin::test
