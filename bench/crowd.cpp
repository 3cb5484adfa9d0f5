// Step plus pose for crowds of every size, beside the two built-in baselines.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>

#include "bench/stream_floor.h"
#include "bench/textbook.h"
#include "bunshin/model_file.h"
#include "bunshin/pose.h"
#include "bunshin/scene.h"
#include "bunshin/skin.h"
#include "bunshin/tbb.h"
#include "cli/environment.h"
#include "cli/report.h"
#include "support.h"

namespace bunshin::bench {
namespace {

/// A posed world of as many clones as the case's first argument says.
World crowd_world(const benchmark::State& state, const ModelPtr& model, const Executor& executor = {}) {
    const auto clones = static_cast<std::size_t>(state.range(0));
    World world({.executor = executor, .simd = cli::simd_cap(), .capacity = clones});
    spawn_blends(world, model, random_blends(*model, clones));
    run_frame(world);
    return world;
}

void two_clips(benchmark::State& state) {
    const TbbThreads threads(static_cast<std::uint32_t>(state.range(1)));
    const ModelPtr model = bench_model();
    World world = crowd_world(state, model, threads.executor());
    while (state.KeepRunning()) run_frame(world);
    report_each(state, "clone", world.size());
    const WorldMemory memory = world.memory();
    state.counters["bytes/clone"] =
        static_cast<double>(memory.state + memory.palettes) / static_cast<double>(world.size());
    state.counters["clip_bytes"] = static_cast<double>(model->memory().clips);
}
BENCHMARK(two_clips)
    ->ArgNames({"clones", "threads"})
    ->Args({1, 1})
    ->Args({10000, 1})
    ->Args({10000, 2})
    ->Args({100000, 1})
    ->Args({1000000, 1})
    ->UseRealTime();

void streaming_floor(benchmark::State& state) {
    World world = crowd_world(state, bench_model());
    while (state.KeepRunning()) stream_palettes(world);
    report_each(state, "clone", world.size());
}
BENCHMARK(streaming_floor)->ArgName("clones")->Arg(10000);

void textbook(benchmark::State& state) {
    const ModelPtr model = bench_model();
    TextbookCrowd crowd(*model, random_blends(*model, 10000));
    while (state.KeepRunning()) crowd.run_frame();
    report_each(state, "clone", 10000);
}
BENCHMARK(textbook);

/// The model's hierarchy and moving clips, with every joint that turns also pulsing unevenly. It has no meshes, so each
/// bone has a palette entry.
ModelPtr with_uneven_scale(const Model& model) {
    SceneDef scene{.name = model.name()};
    for (const Joint& joint : model.joints()) scene.nodes.push_back({joint.name, joint.parent, to_matrix(joint.rest)});
    std::vector<Transform> locals(scene.nodes.size());
    for (std::uint32_t index = 0; index < model.clips().size(); ++index) {
        const Clip& clip = model.clips()[index];
        if (!clip.moves) continue;
        std::vector<NodeKeys> nodes(locals.size());
        const int frames = std::max(1, static_cast<int>(std::lround(clip.duration * clip.frame_rate)));
        for (int frame = 0; frame <= frames; ++frame) {
            const float phase = static_cast<float>(frame) / static_cast<float>(frames);
            cli::check(sample(model, index, phase * clip.duration, locals));
            for (std::uint32_t joint = 0; joint < locals.size(); ++joint) {
                NodeKeys& keys = nodes[joint];
                keys.node = joint;
                keys.times.push_back(double{clip.duration} * frame / frames);
                keys.positions.push_back(locals[joint].position);
                keys.rotations.push_back(locals[joint].rotation);
                const float pulse = 0.05f * std::sin(6.283f * phase + static_cast<float>(joint));
                keys.scales.push_back(locals[joint].scale + Vec3{pulse, -pulse, pulse / 2} * locals[joint].scale.x);
            }
        }
        for (NodeKeys& keys : nodes) {
            if (std::ranges::count(keys.rotations, keys.rotations[0]) == frames + 1) keys.scales.clear();
        }
        scene.clips.push_back({clip.name, clip.frame_rate, std::move(nodes)});
    }
    // Loose bounds keep the source's frame rate, as a baked export would.
    return cli::take(make_model(scene, {.bake = {.error_at_keys = 0.001, .error_between_keys = 1}}));
}

void uneven_scale(benchmark::State& state) {
    World world = crowd_world(state, with_uneven_scale(*bench_model()));
    while (state.KeepRunning()) run_frame(world);
    report_each(state, "clone", world.size());
}
BENCHMARK(uneven_scale)->ArgName("clones")->Arg(10000);

/// Each model is a copy with memory of its own.
void hundred_models(benchmark::State& state) {
    World world({.simd = cli::simd_cap()});
    const std::vector<std::byte> file = cli::take(write_model(*bench_model()));
    for (int copy = 0; copy < 100; ++copy) {
        const ModelPtr model = cli::take(read_model(file));
        spawn_blends(world, model, random_blends(*model, 100));
    }
    run_frame(world);
    while (state.KeepRunning()) run_frame(world);
    report_each(state, "clone", world.size());
}
BENCHMARK(hundred_models);

/// The positions and normals of the model's largest mesh.
void cpu_skinning(benchmark::State& state) {
    const ModelPtr model = bench_model();
    const std::span<const Mesh> meshes = model->meshes();
    if (meshes.empty()) return state.SkipWithError("the model has no mesh");
    const auto largest = std::max_element(meshes.begin(), meshes.end(), [](const Mesh& a, const Mesh& b) {
        return a.positions.size() < b.positions.size();
    });
    const World world = crowd_world(state, model);
    std::vector<Vec3> positions(largest->positions.size());
    std::vector<Vec3> normals(positions.size());
    const SkinOptions options{.exact_normals = state.range(1) != 0, .simd = cli::simd_cap()};
    while (state.KeepRunning()) {
        cli::check(skin(*model, static_cast<std::uint32_t>(largest - meshes.begin()), world.crowds()[0].palettes(),
                        {positions, normals}, options));
    }
    report_each(state, "vertex", positions.size());
}
BENCHMARK(cpu_skinning)->ArgNames({"clones", "exact"})->Args({1, 0})->Args({1, 1});

}  // namespace
}  // namespace bunshin::bench
