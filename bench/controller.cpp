// What the controller costs: stepping, layers, its other features, and rolling back.

#include <benchmark/benchmark.h>

#include <chrono>

#include "bench/workload.h"
#include "bunshin/control.h"
#include "cli/environment.h"
#include "cli/files.h"
#include "cli/report.h"
#include "support.h"

namespace bunshin::bench {
namespace {

using cli::check;
using cli::take;

constexpr std::size_t crowd_size = 10000;

World two_clip_world(std::size_t clones) {
    World world({.simd = cli::simd_cap()});
    const ModelPtr model = bench_model();
    spawn_blends(world, model, random_blends(*model, clones));
    return world;
}

void time_frames(benchmark::State& state, World& world) {
    run_frame(world);
    while (state.KeepRunning()) run_frame(world);
    report_each(state, "clone", world.size());
}

/// The joint with the largest branch that has at most two thirds of the palette: on a humanoid, the spine.
std::string upper_body(const Model& model) {
    std::vector<std::uint32_t> entries(model.joints().size());
    for (std::uint32_t entry = 0; entry < model.palette_size(); ++entry) {
        for (std::uint32_t joint = model.palette_joint(entry); joint != no_index;
             joint = model.joints()[joint].parent) {
            ++entries[joint];
        }
    }
    std::replace_if(
        entries.begin(), entries.end(), [&](std::uint32_t count) { return 3 * count > 2 * model.palette_size(); }, 0);
    return model.joints()[std::max_element(entries.begin(), entries.end()) - entries.begin()].name;
}

/// The frame that the others are held against.
void two_clips(benchmark::State& state) {
    World world = two_clip_world(crowd_size);
    time_frames(state, world);
    state.counters["state_bytes"] = static_cast<double>(world.memory().state) / crowd_size;
}
BENCHMARK(two_clips);

void step_alone(benchmark::State& state) {
    World world = two_clip_world(crowd_size);
    while (state.KeepRunning()) world.step(frame_seconds);
    report_each(state, "clone", world.size());
}
BENCHMARK(step_alone);

/// One or two clips on the base, one on a masked layer, and one on a third that covers them or adds to them.
void three_layers(benchmark::State& state) {
    const ModelPtr model = bench_model();
    const ControllerPtr controller = take(make_controller(
        model,
        {.layers = {{"base"}, {"upper", {{upper_body(*model)}}}, {.name = "lean", .additive = state.range(1) != 0}}}));
    World world({.simd = cli::simd_cap()});
    const std::vector<Blend> blends = random_blends(*model, 2 * crowd_size);
    for (std::size_t i = 0; i < crowd_size; ++i) {
        const Blend &base = blends[i], &above = blends[crowd_size + i];
        const CloneId clone =
            take(world.spawn({.controller = controller, .clip = base.clips[0], .start = base.starts[0]}));
        for (std::uint32_t k = 0; k < 2; ++k) {
            check(world.set_track(clone, 1 + k,
                                  {above.clips[k], above.second_weight, 1, above.starts[k], {}, true, {}, 1 + k}));
        }
        if (state.range(0) == 2)
            check(world.set_track(clone, 3, {base.clips[1], base.second_weight, 1, base.starts[1]}));
    }
    time_frames(state, world);
}
BENCHMARK(three_layers)->ArgNames({"base_clips", "additive"})->Args({1, 0})->Args({1, 1})->Args({2, 1});

/// Each clone is always in a cross-fade.
void fading(benchmark::State& state) {
    World world = two_clip_world(crowd_size);
    for (const CloneId clone : world.crowds()[0].clones()) {
        check(world.cross_fade(clone, take(world.track(clone, 1)).clip, 1e6));
    }
    time_frames(state, world);
    state.counters["state_bytes"] = static_cast<double>(world.memory().state) / crowd_size;
}
BENCHMARK(fading);

/// A state machine in a blend space of two clips, with events and, as an option, root motion.
void locomotion(benchmark::State& state) {
    const ModelPtr model = bench_model();
    const std::vector<Blend> blends = random_blends(*model, crowd_size);
    const std::string &slow = model->clips()[blends[0].clips[0]].name, &fast = model->clips()[blends[0].clips[1]].name;
    ControllerDef def{.parameters = {{"speed"}},
                      .events = {{"step", slow}, {"step", fast}},
                      .blend_spaces = {{"bench", "speed", "", {{slow, 0}, {fast, 1}}, {"step"}}},
                      .layers = {{.name = "base",
                                  .states = {{"moving", "bench"}, {"still"}},
                                  .transitions = {{.to = "still", .when = {"speed < 0"}}}}}};
    for (std::size_t joint = 0; state.range(0) != 0 && joint < model->joints().size(); ++joint) {
        def.root_motion = RootMotionDef{model->joints()[joint].name};
        if (make_controller(model, def)) break;  // the first joint that can move
    }
    const ControllerPtr controller = take(make_controller(model, def));
    World world({.simd = cli::simd_cap()});
    for (const Blend& blend : blends) {
        const CloneId clone = take(world.spawn({.controller = controller, .start = blend.starts[0]}));
        check(world.set_parameter(clone, 0, blend.second_weight));
    }
    time_frames(state, world);
}
BENCHMARK(locomotion)->ArgName("root_motion")->Arg(0)->Arg(1);

/// The tutorial's ogres, each at its own speed and moment. Every `period` ticks, if that is not 0, each strikes a combo
/// of two and is hurt.
class HeroCrowd {
public:
    explicit HeroCrowd(std::size_t period) : period_(period), due_(period) {
        const ModelPtr ogre = cli::load_model({"assets/ogre.glb", {.retarget = {.files = {"assets/ninja.glb"}}}});
        const ControllerPtr rules = take(read_controller(ogre, cli::read_file("examples/hero/hero.toml")));
        Draws draws;
        for (std::size_t i = 0; i < crowd_size; ++i) {
            const CloneId clone = take(world.spawn({.controller = rules, .start = 2 * draws.unit()}));
            check(world.set_parameter(clone, "speed", static_cast<float>(3.6 * draws.unit())));
            if (period != 0) due_[draws.below(period)].push_back(clone);
        }
    }

    void press_buttons() {
        if (period_ == 0) return;
        const std::pair<const char*, std::size_t> presses[] = {{"attack", 0}, {"attack", 20}, {"hurt", period_ / 2}};
        for (const auto& [trigger, delay] : presses) {
            check(set_triggers(world, due_[(world.tick() + period_ - delay) % period_], trigger));
        }
    }

    World world{{.simd = cli::simd_cap()}};

private:
    std::size_t period_;
    std::vector<std::vector<CloneId>> due_;
};

/// The heroes' step, and by turns the same model's plain frame. `of_plain_frame` should be at most 0.5.
void hero_step(benchmark::State& state) {
    using Clock = std::chrono::steady_clock;
    HeroCrowd heroes(static_cast<std::size_t>(state.range(0)) * 60);
    const ModelPtr model = heroes.world.crowds()[0].model();
    World plain({.simd = cli::simd_cap()});
    spawn_blends(plain, model, random_blends(*model, crowd_size));
    const auto seconds_of = [](const auto& work) {
        const Clock::time_point start = Clock::now();
        work();
        return std::chrono::duration<double>(Clock::now() - start).count();
    };
    std::vector<double> steps, frames;
    while (state.KeepRunningBatch(60)) {
        for (int tick = 0; tick < 60; ++tick) {
            heroes.press_buttons();
            steps.push_back(seconds_of([&] { heroes.world.step(frame_seconds); }));
            state.SetIterationTime(steps.back());
        }
        for (int tick = 0; tick < 10; ++tick) frames.push_back(seconds_of([&] { run_frame(plain); }));
    }
    const auto settled = [](std::vector<double>& times) {  // the median of the second half
        std::sort(times.begin() + std::ssize(times) / 2, times.end());
        return times[times.size() * 3 / 4];
    };
    state.counters["step_ns"] = 1e9 * settled(steps) / crowd_size;
    state.counters["plain_frame_ns"] = 1e9 * settled(frames) / crowd_size;
    state.counters["of_plain_frame"] = settled(steps) / settled(frames);
}
BENCHMARK(hero_step)->ArgName("seconds_between_combos")->Arg(0)->Arg(10)->Iterations(1200)->UseManualTime();

/// Each clone's last skinned joint reaches for a point.
void two_bone_ik(benchmark::State& state) {
    World world = two_clip_world(crowd_size);
    const Model& model = *world.crowds()[0].model();
    for (const CloneId clone : world.crowds()[0].clones()) {
        check(world.reach(clone, model.palette_joint(model.palette_size() - 1), {.target = {0, 0.5f, 0.3f}}));
    }
    time_frames(state, world);
}
BENCHMARK(two_bone_ik);

/// Restores a snapshot and steps 8 ticks again. As an option it saves and hashes each of them too.
void rollback(benchmark::State& state) {
    World world = two_clip_world(static_cast<std::size_t>(state.range(0)));
    const Snapshot start = world.save();
    Snapshot latest;
    while (state.KeepRunning()) {
        world.restore(start);
        for (int tick = 0; tick < 8; ++tick) {
            world.step(frame_seconds);
            if (state.range(1) == 0) continue;
            world.save(latest);
            benchmark::DoNotOptimize(world.state_hash());
        }
    }
    report_each(state, "clone", world.size());
}
BENCHMARK(rollback)->ArgNames({"clones", "save_and_hash"})->Args({5000, 0})->Args({5000, 1})->Args({2, 1});

}  // namespace
}  // namespace bunshin::bench
