// Swept hit detection in a crowd in which every tenth clone punches its neighbour.

#include "bunshin/hits.h"

#include <benchmark/benchmark.h>

#include <cmath>

#include "bunshin/world.h"
#include "cli/report.h"
#include "fight/fighter_file.h"
#include "window/dice.h"

namespace {

using namespace bunshin;
using cli::check;
using cli::take;

/// The fighter's ten hurt volumes, and a fist that is active all through the punch or only in its active frames.
HitRigPtr rig_of(const FighterKind& kind, bool always_active) {
    HitRigDef def;
    for (VolumeDef volume : kind.rig()->volumes()) {
        volume.enabled = true;
        if (volume.name == "jab")
            volume.active = {{"punch", always_active ? 0 : 7 / 60.0, always_active ? 0.4 : 10 / 60.0}};
        if (volume.name == "jab" || volume.kind == VolumeKind::hurt) def.volumes.push_back(volume);
    }
    return take(make_hit_rig(kind.model(), def));
}

/// The clones stand 1.2 m apart, and all can be hit. Attackers stand a step nearer to their victim. Those who do not
/// punch blend two clips.
void detect(benchmark::State& state, bool always_active, HitTest test) {
    const FighterKindPtr kind = fight::load_fighter("assets/ninja.toml");
    const HitRigPtr rig = rig_of(*kind, always_active);
    const std::int64_t clones = state.range(0);
    const auto columns = static_cast<std::int64_t>(std::sqrt(clones)) + 1;
    World world;
    Hits hits;
    app::Dice dice(1);
    for (std::int64_t index = 0; index < clones; ++index) {
        const std::int64_t row = index / columns;
        const bool attacks = index % 10 == 0;
        const Vec3 place =
            Vec3{static_cast<float>(index % columns), 0, static_cast<float>(row) + (attacks ? 0.25f : 0)} * 1.2f;
        const CloneId clone =
            take(world.spawn({kind->model(), {}, {place}, attacks ? "punch" : "stance", dice.between(0, 1)}));
        if (!attacks) check(world.set_track(clone, 1, {"idle", dice.between(0.1f, 1), 1, dice.between(0, 4)}));
        check(hits.add(world, {clone, rig}));
    }
    std::size_t landed = 0;
    for ([[maybe_unused]] auto tick : state) {
        check(world.step(1.0 / 60));
        check(hits.detect(world, {test}));
        landed += hits.hits().size();
    }
    state.counters["hits_a_tick"] = {static_cast<double>(landed), benchmark::Counter::kAvgIterations};
    state.counters["time_a_clone"] = {static_cast<double>(clones),
                                      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

BENCHMARK_CAPTURE(detect, swept_always_active, true, HitTest::swept)
    ->Arg(10'000)
    ->Arg(100'000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(detect, swept_active_frames, false, HitTest::swept)->Arg(10'000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(detect, overlap_always_active, true, HitTest::overlap)->Arg(10'000)->Unit(benchmark::kMillisecond);

}  // namespace
