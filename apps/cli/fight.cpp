// `bunshin fight`.

#include <fmt/format.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/environment.h"
#include "cli/files.h"
#include "cli/json.h"
#include "cli/report.h"
#include "cli/show_arguments.h"
#include "fight/fighter_file.h"
#include "fight/game.h"
#include "window/picture.h"

namespace bunshin::cli {
namespace {

struct FightSettings {
    fight::SessionOptions session;
    app::ScreenOptions screen{.title = "Bunshin: fight"};
    ShadowKind shadows = ShadowKind::map;
    std::vector<std::filesystem::path> fighters;
    std::filesystem::path record, replay, screenshot;
    std::size_t ticks = 60 * fight_tick_rate;
    bool volumes = false, json = false;
};

fight::SessionOptions session_options(const FightSettings& settings) {
    if (settings.fighters.size() > 2) throw UsageError("--fighter can be given at most twice");
    fight::SessionOptions options = settings.session;
    options.fighters[0] =
        fight::load_fighter(settings.fighters.empty() ? find_asset("ninja.toml") : settings.fighters[0]);
    options.fighters[1] =
        settings.fighters.size() == 2 ? fight::load_fighter(settings.fighters[1]) : options.fighters[0];
    if (settings.screen.headless) options.people = 0;
    if (!settings.replay.empty())
        options.playback = fight::read_replay(read_file(settings.replay), settings.replay.string());
    return options;
}

void play(fight::Session& session, const FightSettings& settings, std::size_t ticks) {
    const auto goes_on = [&] { return session.recording().inputs.size() < ticks && !session.finished(); };
    if (settings.screen.headless && settings.screenshot.empty()) {
        while (goes_on()) session.step({});
        return;
    }
    if (!settings.screen.headless && !app::has_display()) {
        throw Failure("there is no display to open a window on; 'bunshin fight --headless' needs none");
    }
    const std::unique_ptr<app::Screen> screen = take(app::Screen::open(settings.screen));
    fight::Game game(session, *screen, settings.shadows,
                     {.study = settings.volumes || session.match().rules().training});
    while (settings.screen.headless && goes_on()) game.tick();
    for (bool stays = true; stays && screen->begin_frame();) {
        stays = !settings.screen.headless && game.advance(screen->input(), screen->frame_seconds(), ticks);
        game.draw();
        screen->end_frame();
    }
    if (!settings.screenshot.empty()) check(app::write_picture(settings.screenshot, screen->capture()));
}

void report(const fight::Session& session, bool json) {
    const fight::Tally& tally = session.tally();
    const std::string hash = fmt::format("{:016x}", session.match().state_hash());
    const std::size_t ticks = session.recording().inputs.size();
    std::string table = "player  move              reach  landed\n";
    Json moves = Json::array();
    for (const std::size_t player : {0, 1}) {
        for (std::size_t index = 0; index < tally.landed[player].size(); ++index) {
            const Move& move = session.match().fighters()[player].kind()->moves()[index];
            const std::uint64_t landed = tally.landed[player][index];
            moves.push_back(
                Json::object({{"player", player + 1}, {"name", move.name}, {"reach", move.reach}, {"landed", landed}}));
            table += fmt::format("{:<6}  {:<16} {:>6}  {:>6}\n", player + 1, printable(move.name),
                                 move.volumes.empty() ? "-" : fmt::format("{:.2f} m", move.reach), landed);
        }
    }
    if (json) {
        print_json({{"hash", hash},
                    {"hits", tally.hits},
                    {"blocks", tally.blocks},
                    {"ticks", ticks},
                    {"rounds", tally.rounds},
                    {"rollbacks", tally.rollbacks},
                    {"moves", moves}});
        return;
    }
    fmt::print("{}{} ticks, {} rounds, {} hits, {} blocks\n", table, ticks, tally.rounds, tally.hits, tally.blocks);
    if (session.options().sync_test)
        fmt::print("in sync after {} rollbacks of {} ticks\n", tally.rollbacks, fight::rollback_ticks);
    fmt::print("hash {}\n", hash);
}

int run_fight(const FightSettings& settings, bool ticks_given) {
    fight::Session session(session_options(settings));
    const bool limited = ticks_given || (settings.screen.headless && settings.replay.empty());
    play(session, settings, limited ? settings.ticks : fight::max_replay_ticks);
    if (!settings.record.empty()) write_file(settings.record, fight::write_replay(session.recording()));
    session.check_playback();
    report(session, settings.json);
    return exit_done;
}

}  // namespace

void add_fight_command(Program& program) {
    Command& command = program.add_command("fight", "Play the fighting game");
    auto& settings = command.keep<FightSettings>();
    fight::SessionOptions& session = settings.session;
    command.option("--players", session.people, "How many people play; the computer takes the rest").range(0, 2);
    command.option("--level", session.level, "How well the computer plays").range(1, fight::max_level);
    command.option("--seed", session.seed, "For the computer's choices");
    command.flag("--training", session.rules.training,
                 "Practise on a dummy, with volumes, input history and frame data");
    command.flag("--volumes", settings.volumes, "Show those from the start in any mode");
    command.option("--fighter", settings.fighters, "A fighter's file, for both sides; a second one is player 2's")
        .value_name("TOML");
    command.option("--record", settings.record, "Save the inputs as a replay");
    command.option("--replay", settings.replay, "Play a replay, and check that it takes the same course");
    command.flag("--headless", settings.screen.headless,
                 "With no window, as fast as it goes; the computer plays both sides");
    const Option& ticks =
        command.option("--ticks", settings.ticks, "Stop after this many; a window or a replay has no limit by default")
            .range(0, fight::max_replay_ticks);
    command.flag("--sync-test", session.sync_test, "At every tick, roll back 8 and check that they run the same again");
    command.option("--screenshot", settings.screenshot, "Save the last frame as a PNG or JPEG, also when headless");
    add_screen_options(command, settings.screen);
    add_shadow_option(command, settings.shadows);
    command.flag("--json", settings.json, "Print JSON");
    command.example("bunshin fight");
    command.example("bunshin fight --training --fighter my_fighter.toml");
    command.example("bunshin fight --headless --ticks 36000 --seed 3 --sync-test");
    command.run = [&] { return run_fight(settings, ticks.given); };
}

}  // namespace bunshin::cli
