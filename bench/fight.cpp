// What rollback netcode does in its worst frame: restore, then save and run 8 ticks again and one more.

#include <benchmark/benchmark.h>

#include "cli/report.h"
#include "fight/fighter_file.h"
#include "fight/session.h"

namespace {

using namespace bunshin;

void rollback(benchmark::State& state) {
    const FighterKindPtr kind = fight::load_fighter("assets/ninja.toml");
    fight::Session session({.fighters = {kind, kind}, .people = 0});
    for (std::uint32_t tick = 0; tick < 60 * fight_tick_rate; ++tick) session.step({});
    const std::vector<fight::Pads>& inputs = session.recording().inputs;

    Match match = cli::take(Match::start({kind, kind}));
    MatchSnapshot start;
    match.save(start);
    std::array<MatchSnapshot, fight::rollback_ticks + 1> saved;
    std::size_t first = 0;
    for ([[maybe_unused]] auto frame : state) {
        cli::check(match.restore(first == 0 ? start : saved[first % saved.size()]));
        for (std::size_t tick = first; tick <= first + fight::rollback_ticks; ++tick) {
            match.save(saved[tick % saved.size()]);
            match.step(inputs[tick]);
        }
        benchmark::DoNotOptimize(match.state_hash());
        first = (first + 1) % (inputs.size() - fight::rollback_ticks);
    }
    state.counters["rollbacks_a_frame"] = {1.0 / fight_tick_rate, benchmark::Counter::kIsIterationInvariantRate};
}

BENCHMARK(rollback)->Unit(benchmark::kMicrosecond);

}  // namespace
