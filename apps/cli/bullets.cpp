// `bunshin bullets`.

#include <fmt/format.h>

#include <algorithm>

#include "bullets/session.h"
#include "bunshin/tbb.h"
#include "cli/environment.h"
#include "cli/json.h"
#include "cli/report.h"
#include "cli/show_arguments.h"
#include "window/picture.h"

namespace bunshin::cli {
namespace {

struct BulletsSettings {
    shooter::GameOptions game;
    shooter::SessionOptions session{.ticks = 3600};
    app::ScreenOptions screen{.title = "Bunshin: bullets"};
    std::filesystem::path screenshot;
    std::uint32_t threads = 1;
    bool sync_test = false, json = false;
};

void play_session(shooter::Session& session, const BulletsSettings& settings) {
    const bool headless = settings.screen.headless;
    if (headless && settings.screenshot.empty()) {
        while (session.tally().ticks < settings.session.ticks) session.tick(shooter::pilot(session.game()));
        return;
    }
    if (!headless && !app::has_display()) {
        throw Failure("there is no display to open a window on; 'bunshin bullets --headless' needs none");
    }
    const std::unique_ptr<app::Screen> screen = take(app::Screen::open(settings.screen));
    (headless ? shooter::play_unseen : shooter::play)(session, *screen, settings.session);
    if (!settings.screenshot.empty()) check(app::write_picture(settings.screenshot, screen->capture()));
}

void report(shooter::Session& session, bool json) {
    const shooter::Game& game = session.game();
    const shooter::Tally& tally = session.tally();
    const shooter::Progress& progress = game.progress();
    const std::string hash = fmt::format("{:016x}", game.hash());
    const auto ticks = static_cast<double>(std::max<std::uint64_t>(tally.ticks, 1));
    const std::string_view simd = simd_name(game.bullets().simd());
    if (json) {
        print_json({{"hash", hash},
                    {"hits", progress.hits},
                    {"alive", tally.alive / ticks},
                    {"ms_per_tick", tally.milliseconds / ticks},
                    {"ticks", tally.ticks},
                    {"score", progress.score},
                    {"wave", progress.wave},
                    {"lives", progress.lives},
                    {"rollbacks", tally.rollbacks},
                    {"simd", simd}});
        return;
    }
    fmt::print("score {} in wave {}\n", progress.score, progress.wave);
    fmt::print("{} ticks, {} hits, {:.0f} bullets alive on average, {:.3f} ms a tick ({})\n", tally.ticks,
               progress.hits, tally.alive / ticks, tally.milliseconds / ticks, simd);
    if (tally.rollbacks > 0) fmt::print("in sync after {} rollbacks\n", tally.rollbacks);
    fmt::print("hash {}\n", hash);
}

int run_bullets(BulletsSettings settings, bool ticks_given) {
    const TbbThreads threads(settings.threads);
    settings.game.assets = find_asset("bullets.toml").parent_path();
    settings.game.executor = threads.executor();
    settings.game.simd = simd_cap();
    if (!ticks_given && !settings.screen.headless) settings.session.ticks = no_index;
    shooter::Session session(settings.game, settings.sync_test);
    play_session(session, settings);
    report(session, settings.json);
    return exit_done;
}

}  // namespace

void add_bullets_command(Program& program) {
    Command& command = program.add_command("bullets", "Play the bullet game");
    auto& settings = command.keep<BulletsSettings>();
    command.option("--count", settings.game.count, "Keep this many bullets alive; 0 for only those that are fired")
        .range(0, 50'000'000);
    command.option("--seed", settings.game.seed, "For the patterns, the pilot and the bullets of --count");
    command.option("--threads", settings.threads, "How many threads; 0 for one a core").range(0, 1024);
    command.option("--patterns", settings.game.patterns, "An edited copy of assets/bullets.toml").value_name("TOML");
    command.flag("--pilot", settings.session.pilot, "Watch the computer play");
    command.flag("--whole-field", settings.session.whole_field, "Start with all of the field in view");
    command.flag("--headless", settings.screen.headless, "Let the pilot play, with no window, as fast as it can");
    const Option& ticks =
        command.option("--ticks", settings.session.ticks, "Stop after this many; a window has no limit of its own")
            .range(1, 1e9);
    command.flag("--sync-test", settings.sync_test, "Roll back and replay every 8 ticks, and compare the hashes");
    command.option("--screenshot", settings.screenshot, "Write the last frame to a picture").value_name("PNG");
    add_screen_options(command, settings.screen);
    command.flag("--json", settings.json, "Print one JSON object");
    command.example("bunshin bullets");
    command.example("bunshin bullets --count 100000 --whole-field");
    command.example("bunshin bullets --headless --count 1000000 --ticks 600 --json");
    command.run = [&settings, &ticks] { return run_bullets(settings, ticks.given); };
}

}  // namespace bunshin::cli
