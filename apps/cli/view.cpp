// `bunshin view`, and the crowd that the program shows when it has no arguments.

#include <fmt/format.h>

#include <optional>

#include "bunshin/tbb.h"
#include "cli/environment.h"
#include "cli/report.h"
#include "cli/show_arguments.h"
#include "viewer/viewer.h"
#include "window/picture.h"

namespace bunshin::cli {
namespace {

struct ViewSettings {
    ShowArguments arguments;
    std::filesystem::path controller;
};

enum class Purpose : std::uint8_t { inspect, show_crowd };

/// Runs until the user quits.
app::FrameTimes run_viewer(const ViewSettings& settings, Purpose purpose) {
    const ShowArguments& arguments = settings.arguments;
    std::optional<app::Document> document;
    app::Show show = arguments.show;
    if (!arguments.model.file.empty()) {
        document = take(app::open_document({arguments.model.file, arguments.model.options, settings.controller}));
        for (const std::string& warning : document->warnings) report_warning(warning);
        show = resolve_show(arguments, *document->model);
    }
    if (!app::has_display()) throw Failure("there is no display to open a window on; 'bunshin render' needs none");
    const std::unique_ptr<app::Screen> screen = take(app::Screen::open(arguments.screen));
    if (purpose == Purpose::show_crowd && screen->is_software()) {
        show.cast.clones = 100;  // few enough to keep moving
        show.stage.shadows.kind = ShadowKind::blob;
    }
    const TbbThreads threads;
    app::Viewer viewer(*screen, {.executor = threads.executor(), .simd = simd_cap()}, show);
    viewer.show_panels(purpose == Purpose::inspect);
    viewer.set_load_options(arguments.model.options);
    if (document) viewer.start(*std::move(document), show);
    for (bool stays = true; stays && screen->begin_frame();) {
        stays = viewer.frame(screen->input());
        screen->end_frame();
    }
    return viewer.times();
}

/// Draws two frames, and times the second: the first also compiles shaders.
app::FrameTimes picture_crowd(const ShowArguments& arguments, const std::filesystem::path& file) {
    const ModelPtr model = load_model(arguments.model);
    const app::Show show = resolve_show(arguments, *model);
    const std::unique_ptr<app::Screen> screen = take(app::Screen::open(arguments.screen));
    const TbbThreads threads;
    app::Exhibit exhibit(model, {.executor = threads.executor(), .simd = simd_cap()});
    exhibit.set_cast(show.cast);
    const OrbitCamera camera = exhibit.frame(show, exhibit.bounds_at(0), screen->aspect());
    app::FrameTimes times{.clones = show.cast.clones};
    for (int frame = 0; frame < 2; ++frame) {
        times.step = app::milliseconds_of([&] { exhibit.step(1.0 / 60); });
        times.pose = app::milliseconds_of([&] { exhibit.pose(); });
        times.draw = app::milliseconds_of([&] {
            screen->begin_frame();
            check(exhibit.draw(screen->renderer(), camera, screen->aspect(), show));
            screen->end_frame();
        });
    }
    times.frame = times.step + times.pose + times.draw;
    check(app::write_picture(file, screen->capture()));
    fmt::print("No display: drew {} on {}\n", file.string(), screen->device());
    return times;
}

int show_crowd() {
    ViewSettings settings;
    ShowArguments& arguments = settings.arguments;
    arguments.model.file = find_asset("ninja.glb");
    arguments.show.cast.clones = 2500;
    arguments.tinted = {"gi"};
    arguments.mix = {"walk", "run",  "run",      "wave",     "stance", "punch",
                     "kick", "kick", "fireball", "uppercut", "victory"};
    arguments.screen.headless = !app::has_display();
    const app::FrameTimes times =
        arguments.screen.headless ? picture_crowd(arguments, "crowd.png") : run_viewer(settings, Purpose::show_crowd);
    fmt::print("Frame time {:.1f} ms: step {:.2f} ms, pose {:.2f} ms, draw {:.1f} ms, for {} clones\n", times.frame,
               times.step, times.pose, times.draw, times.clones);
    fmt::print("'bunshin --help' lists the commands.\n");
    return exit_done;
}

}  // namespace

void add_view_command(Program& program) {
    Command& command = program.add_command("view", "Open a model in the viewer");
    auto& settings = command.keep<ViewSettings>();
    command.option("--controller", settings.controller, "Run this controller live, and mark its events on the timeline")
        .value_name("TOML");
    add_show_arguments(command, settings.arguments).required(false);
    command.example("bunshin view assets/ninja.glb");
    command.example("bunshin view character.fbx --anim walk.fbx --anim run.fbx --skeleton");
    command.run = [&settings] {
        run_viewer(settings, Purpose::inspect);
        return exit_done;
    };
    program.run_without_arguments = show_crowd;
}

}  // namespace bunshin::cli
