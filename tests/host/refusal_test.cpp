#include "host/every_call.h"

namespace bunshin::test {
namespace {

class Refusals : public testing::Test {
protected:
    struct Heard {
        std::string call;
        CloneId clone;
        Error error;
    };

    static void hear(void* user, const char* call, CloneId clone, const Error& error) {
        static_cast<std::vector<Heard>*>(user)->push_back({call, clone, error});
    }

    void expect_heard(const Status& status, std::string_view call, CloneId clone = {}) {
        ASSERT_FALSE(status) << call;
        ASSERT_EQ(heard.size(), 1u) << call;
        EXPECT_EQ(heard[0].call, call);
        EXPECT_EQ(heard[0].clone, clone) << call;
        EXPECT_EQ(heard[0].error.code, status.error().code);
        EXPECT_EQ(heard[0].error.message, status.error().message);
        heard.clear();
    }

    std::vector<Heard> heard;
    World world{{.on_refusal = {hear, &heard}}};
};

TEST_F(Refusals, CallsThatSucceedAreNotReported) {
    make_busy(world);
    for (const NamedCall& call : every_call()) ASSERT_TRUE(succeeds(call.run(world)));
    EXPECT_TRUE(heard.empty());
}

TEST_F(Refusals, EveryCallOnAStaleIdIsReportedOnce) {
    for (const NamedCall& call : every_call()) {
        World empty({.on_refusal = {hear, &heard}});
        const Status status = call.run(empty);
        EXPECT_EQ(std::exchange(heard, {}).size(), status ? 0u : 1u) << call.name;
    }
}

TEST_F(Refusals, NameTheCallAndTheClone) {
    const CloneId clone = value_of(world.spawn({.controller = busy_assets().controllers[0]})), gone{7, 1};
    expect_heard(world.spawn({}), "spawn");
    expect_heard(world.step(-1), "step");
    expect_heard(world.play(clone, "wlak"), "play", clone);
    expect_heard(world.cross_fade(clone, "walk", -1), "cross_fade", clone);
    expect_heard(world.current_track(clone, "arms"), "current_track", clone);
    expect_heard(world.palette(clone), "palette", clone);
    expect_heard(world.attach(clone, clone, "hand"), "attach", clone);
    expect_heard(world.attach(clone, gone, "hand"), "attach", gone);
    expect_heard(world.set_goals({&clone, 1}, "grab", {}), "set_goals");
    expect_heard(world.pose_into({}), "pose_with");
    expect_heard(world.restore(Snapshot()), "restore");
    expect_heard(world.restore(std::vector<std::byte>(40)), "restore");
    for (std::uint32_t track = 0; track < max_tracks; ++track) world.set_track(clone, track, {.clip = "walk"});
    expect_heard(world.play(clone, "punch", {.layer = "arms"}), "play", clone);
}

}  // namespace
}  // namespace bunshin::test
