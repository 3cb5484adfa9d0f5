#include <atomic>
#include <bit>
#include <cmath>
#include <thread>

#include "bunshin/model_file.h"
#include "bunshin/pieces.h"
#include "bunshin/pose.h"
#include "host/every_call.h"
#include "host/small_game.h"
#include "support/float_modes.h"

namespace bunshin::test {
namespace {

/// `run` itself must do no arithmetic.
template <class Run>
void expect_the_same_in_every_mode(const Run& run) {
    const auto usual = run();
    for (const HostMode& mode : other_float_modes()) {
        const InFloatMode host(mode);
        ASSERT_TRUE(host.holds()) << mode.name;
        EXPECT_EQ(run(), usual) << mode.name;
        EXPECT_TRUE(host.holds()) << mode.name;
    }
}

TEST(FloatMode, EveryCallOfAWorldGivesTheDefaultModesBits) {
    expect_the_same_in_every_mode([] {
        World world;
        make_busy(world);
        std::vector<std::uint64_t> digests;
        for (const NamedCall& call : every_call()) {
            EXPECT_TRUE(succeeds(call.run(world))) << call.name;
            digests.push_back(digest_of(world));
            world.step(tick);
        }
        return digests;
    });
}

TEST(FloatMode, AParameterEasesThroughTheDenormals) {
    const auto run = [] {
        World world;
        const CloneId clone = value_of(world.spawn({.controller = busy_assets().controllers[0]}));
        std::vector<std::uint32_t> values;
        for (int i = 0; i < 620; ++i) {
            world.set_parameter(clone, "speed", 0, {.duration = 0.1});
            world.step(tick);
            values.push_back(std::bit_cast<std::uint32_t>(value_of(world.parameter(clone, "speed"))));
        }
        return values;
    };
    EXPECT_EQ(std::fpclassify(std::bit_cast<float>(run()[520])), FP_SUBNORMAL);
    expect_the_same_in_every_mode(run);
}

TEST(FloatMode, PlayGivesTheDefaultModesBits) {
    expect_the_same_in_every_mode([] {
        const SmallAssets made_in_this_mode(figure());
        SmallGame game(made_in_this_mode);
        EXPECT_TRUE(succeeds(restore_game(game.parts(), SmallGame::after(3).bytes(), made_in_this_mode.all())));
        for (int i = 0; i < 40; ++i) game.run_tick();
        const std::optional<Touch> touch = game.hits.cast(game.world, {0.1f, 1.1f, 7}, {0.3f, 0.9f, -3}, 0.3f);
        return std::pair(game.hash(), detail::hash_values(std::array{touch.value().point, game.characters[0].left()}));
    });
}

TEST(FloatMode, ControllersAndStoredModelsComeOutAlike) {
    const ModelPtr stored = build(random_rig(5, {.scaled = true}));
    const std::vector<std::byte> file = value_of(write_model(*stored));
    expect_the_same_in_every_mode([&] {
        const ModelPtr model = value_of(read_model(file));
        const ControllerPtr controller =
            value_of(read_controller(model, "parameters = { x = 0.1 }\nroot_motion = { joint = 'joint0' }"));
        World world;
        value_of(world.spawn({.controller = controller, .clip = 1}));
        world.step(0.3);
        world.pose();
        std::vector<Transform> locals(model->joints().size());
        sample(*model, 0, 0.3f, locals);
        return detail::hash_values(locals, digest_of(world));
    });
}

TEST(FloatMode, APieceIsFittedAlike) {
    Rig in_another_pose = figure_rig();
    in_another_pose.joints[4].rest.rotation = axis_angle(z_axis, 0.7f);
    const ModelPtr &body = figure(), sleeve = build(in_another_pose);
    expect_the_same_in_every_mode([&] {
        const PiecePtr piece = value_of(fit_piece(body, sleeve));
        World world;
        const CloneId clone = value_of(world.spawn({.model = body, .clip = "punch", .start = 0.1}));
        world.pose();
        std::vector<Mat3x4> palette(piece->model()->palette_size());
        EXPECT_TRUE(succeeds(piece->palette(value_of(world.palette(clone)), palette)));
        return std::pair(detail::hash_values(palette), detail::hash_values(piece->model()->meshes()[0].positions));
    });
}

struct ModalThreads {
    const HostMode* mode = nullptr;
    const InFloatMode* caller = nullptr;
    std::atomic<int> tasks = 0, spoilt = 0;

    static void run(void* user, std::uint32_t count, Executor::Task task, void* data) {
        auto& self = *static_cast<ModalThreads*>(user);
        if (!self.caller->holds()) ++self.spoilt;
        for (std::uint32_t index = 0; index < count; ++index) {
            std::thread([&] {
                const InFloatMode host(*self.mode);
                task(data, index);
                ++self.tasks;
                if (!host.holds()) ++self.spoilt;
            }).join();
        }
    }
};

TEST(FloatMode, TheExecutorsThreadsKeepTheirOwn) {
    const auto run = [](const HostMode& mode) {
        const InFloatMode host(mode);
        ModalThreads threads{&mode, &host};
        const Executor executor{ModalThreads::run, &threads, 2};
        World world({executor});
        Bullets bullets(small_assets().bullets, {executor});
        for (int i = 0; i < 2100; ++i) value_of(world.spawn({.controller = busy_assets().controllers[0]}));
        for (int i = 0; i < 4200; ++i)
            value_of(bullets.spawn({.position = {0.1f, 0.2f, 0.3f}, .velocity = {0.7f, 1e-39f, 0.1f}}));
        world.step(tick);
        bullets.step(tick);
        world.pose(world.crowds()[0].clones().first(300));
        EXPECT_GE(threads.tasks, 6);
        EXPECT_EQ(threads.spoilt, 0) << mode.name;
        return detail::hash_values(value_of(world.palette(world.crowds()[0].clones()[0])),
                                   world.state_hash() ^ bullets.state_hash());
    };
    busy_assets();
    const std::uint64_t usual = run({});
    for (const HostMode& mode : other_float_modes()) EXPECT_EQ(run(mode), usual) << mode.name;
}

}  // namespace
}  // namespace bunshin::test
