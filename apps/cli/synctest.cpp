#include <fmt/format.h>

#include "bunshin/check_build.h"
#include "bunshin/tbb.h"
#include "cli/environment.h"
#include "cli/json.h"
#include "cli/model_arguments.h"
#include "cli/report.h"
#include "synctest/sync_test.h"

namespace bunshin::cli {
namespace {

struct SyncSettings {
    ModelArguments model;
    synctest::SyncOptions test;
    std::uint32_t threads = 1;
    bool json = false;
};

std::string hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

int run_synctest(const SyncSettings& settings) {
    check(check_build());
    const TbbThreads threads(settings.threads);
    synctest::SyncOptions options = settings.test;
    options.world = {.executor = threads.executor(), .simd = simd_cap()};
    const ModelPtr model = load_model(settings.model);
    const auto play = [&](synctest::Game game) {
        options.game = game;
        synctest::SyncReport played = take(synctest::run_sync_test(model, options));
        if (played.difference) throw Failure("a replay came out differently at " + *played.difference);
        return played;
    };
    const synctest::SyncReport report = play(synctest::Game::first), machines = play(synctest::Game::machines),
                               motion = play(synctest::Game::motion);
    const std::string_view simd = simd_name(best_simd(options.world.simd));
    if (settings.json) {
        print_json({{"hash", hex(report.hash)},
                    {"palette_hash", hex(report.palette_hash)},
                    {"machines_hash", hex(machines.hash)},
                    {"motion_hash", hex(motion.hash)},
                    {"rollbacks", report.rollbacks},
                    {"replayed_ticks", report.replayed_ticks},
                    {"calls", report.calls},
                    {"refused_calls", report.refused},
                    {"events", report.events},
                    {"simd", simd}});
        return exit_done;
    }
    fmt::print("in sync: {} ticks of {} clones, with {} calls and {} events; {} rollbacks replayed {} ticks\n",
               options.ticks, options.clones, report.calls, report.events, report.rollbacks, report.replayed_ticks);
    fmt::print("hash          {}\npalette hash  {} ({})\n", hex(report.hash), hex(report.palette_hash), simd);
    fmt::print("machines      {}\nmotion        {}\n", hex(machines.hash), hex(motion.hash));
    return exit_done;
}

}  // namespace

void add_synctest_command(Program& program) {
    Command& command = program.add_command(
        "synctest",
        "Drive a crowd at random, keep rolling it back and replaying, and name the first field that differs");
    auto& settings = command.keep<SyncSettings>();
    command.option("--clones", settings.test.clones, "How many clones").range(1, 1e6);
    command.option("--ticks", settings.test.ticks, "How many ticks to play").range(1, 1e9);
    command.option("--threads", settings.threads, "How many threads; 0 for one a core").range(0, 1024);
    command.option("--seed", settings.test.seed, "Chooses the controller and the calls");
    command.flag("--json", settings.json, "Print one JSON object");
    add_model_arguments(command, settings.model);
    settings.model.options.bake.springs = false;  // they could change the hashes
    command.example("bunshin synctest assets/ninja.glb --clones 5000 --threads 4 --seed 7");
    command.run = [&settings] { return run_synctest(settings); };
}

}  // namespace bunshin::cli
