#include <deque>

#include "bunshin/model_file.h"
#include "support/allocations.h"
#include "support/figure.h"

namespace bunshin::test {
namespace {

/// Clones come and go on every tick, and their models are loaded anew and dropped.
class Churn {
public:
    void run_tick(World& world) {
        if (world.tick() % 1000 == 0) {
            dropped_ = loaded_;
            loaded_ = value_of(read_model(file_));
        }
        const CloneId clone = value_of(world.spawn({.model = loaded_, .clip = random_.below(7)}));
        world.cross_fade(clone, random_.below(7), 0.05);
        world.set_material(clone, 0, {.alpha = 0.5f});
        if (!clones_.empty() && random_.below(4) == 0) world.attach(clone, clones_.back(), "hand");
        clones_.push_back(clone);
        if (clones_.size() > 6) {
            world.destroy(clones_.front());
            clones_.pop_front();
        }
        world.step(tick);
        if (world.tick() % 64 == 0) world.pose();
        if (world.tick() % 256 == 0) world.save(snapshot_);
    }

    bool has_unloaded() const { return dropped_.expired(); }

private:
    std::vector<std::byte> file_ = value_of(write_model(*figure()));
    ModelPtr loaded_;
    std::weak_ptr<const Model> dropped_;
    std::deque<CloneId> clones_;
    Snapshot snapshot_;
    Random random_{1};
};

TEST_F(WorldTest, AMillionTicksOfChurnKeepMemoryFlatAndClocksTrue) {
    const CloneId walker = spawn_with({.events = footstep_events()}, "walk");
    Churn churn;
    std::size_t footsteps = 0;
    const auto run_until = [&](std::uint64_t last) {
        while (world.tick() < last) {
            churn.run_tick(world);
            for (const Event& event : world.events()) footsteps += event.clone == walker ? 1 : 0;
        }
    };
    allocations();  // forgets the largest block of other tests
    run_until(100'000);
    const Allocations warm = allocations();
    const std::size_t state = world.memory().state;
    run_until(1'000'000);
    const Allocations last = allocations();

    EXPECT_TRUE(churn.has_unloaded());
    EXPECT_LE(last.live, warm.live + 1);  // the deque may straddle one more block
    EXPECT_LE(last.largest, warm.largest);
    EXPECT_LE(world.memory().state, state + state / 4);
    EXPECT_NEAR(world.time(), 1e6 / 60, 1e-6);
    EXPECT_NEAR(track(walker).position, 2.0 / 3, 1e-6);  // 16,666 loops of a second, and two thirds
    EXPECT_EQ(footsteps, 2 * 16'667u);
}

}  // namespace
}  // namespace bunshin::test
