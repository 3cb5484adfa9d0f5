// What each kind of shadow costs: whole frames of 1280 x 720, for one character and for a crowd. The label names the
// OpenGL device. Also the time to fill a draw list, which needs no OpenGL.

#include <benchmark/benchmark.h>

#include "cli/report.h"
#include "support.h"
#include "viewer/exhibit.h"
#include "window/screen.h"

namespace bunshin::bench {
namespace {

void shadow(benchmark::State& state, ShadowKind kind) {
    Result<std::unique_ptr<app::Screen>> opened = app::Screen::open({.headless = true});
    if (!opened) return state.SkipWithError(opened.error().message.c_str());
    app::Screen& screen = **opened;
    if (screen.is_software() && state.range(0) > 100) return state.SkipWithError("so many clones need a GPU");
    app::Show show{.cast = {.clones = static_cast<std::uint32_t>(state.range(0))}};
    show.stage.shadows.kind = kind;
    app::Exhibit exhibit(bench_model(), {});
    exhibit.set_cast(show.cast);
    exhibit.pose();
    const OrbitCamera camera = exhibit.frame(show, exhibit.bounds_at(0), screen.aspect());
    const auto draw = [&] {
        screen.begin_frame();
        cli::check(exhibit.draw(screen.renderer(), camera, screen.aspect(), show));
        screen.end_frame();
    };
    draw();  // compiles shaders and uploads meshes
    for ([[maybe_unused]] auto iteration : state) draw();
    state.counters["draws"] = static_cast<double>(screen.renderer().stats().draw_calls);
    state.counters["triangles"] = static_cast<double>(screen.renderer().stats().triangles);
    state.SetLabel(screen.device());
}

void one_and_a_crowd(benchmark::internal::Benchmark* benchmark) {
    benchmark->ArgName("clones")->Arg(1)->Arg(100)->Arg(10000)->Unit(benchmark::kMillisecond)->UseRealTime();
}

BENCHMARK_CAPTURE(shadow, none, ShadowKind::none)->Apply(one_and_a_crowd);
BENCHMARK_CAPTURE(shadow, blob, ShadowKind::blob)->Apply(one_and_a_crowd);
BENCHMARK_CAPTURE(shadow, planar, ShadowKind::planar)->Apply(one_and_a_crowd);
BENCHMARK_CAPTURE(shadow, map, ShadowKind::map)->Apply(one_and_a_crowd);
BENCHMARK_CAPTURE(shadow, volume, ShadowKind::volume)->Apply(one_and_a_crowd);

/// 10,000 objects, all in view: clones with a palette each, or objects that share one.
void draw_list(benchmark::State& state, bool shared) {
    constexpr std::size_t count = 10'000;
    const ModelPtr model = bench_model();
    World world;
    CloneId clone;
    for (std::size_t i = 0; i < count; ++i) clone = cli::take(world.spawn({.model = model}));
    world.pose();
    OrbitCamera orbit;
    orbit.frame(model->bounds(), 1);
    DrawList list;
    for ([[maybe_unused]] auto iteration : state) {
        list.begin(orbit.camera(1));
        if (shared) {
            const PoseId pose = *list.add_pose(model, *world.palette(clone));
            for (std::size_t i = 0; i < count; ++i) list.add(pose, {});
        } else {
            list.add(world);
        }
        list.finish();
    }
    report_each(state, "object", count);
}

BENCHMARK_CAPTURE(draw_list, clones, false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(draw_list, shared_pose, true)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace bunshin::bench
