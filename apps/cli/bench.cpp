#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "bench/game_crowd.h"
#include "bench/stream_floor.h"
#include "bench/textbook.h"
#include "bench/workload.h"
#include "bunshin/check_build.h"
#include "bunshin/tbb.h"
#include "cli/environment.h"
#include "cli/json.h"
#include "cli/model_arguments.h"
#include "cli/report.h"

namespace bunshin::cli {
namespace {

struct BenchSettings {
    ModelArguments model;
    std::string workload = "plain", joints;
    std::uint32_t clones = 10000, frames = 100, threads = 1;
    bool compare = false, json = false;
};

/// The textbook evaluator is about a hundred times slower, so it runs in only this many of the frames.
constexpr std::uint32_t textbook_frames = 7;

class Timings {
public:
    template <class Work>
    void measure(const Work& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        nanoseconds_.push_back(
            std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count());
    }

    double median() {
        const auto middle = nanoseconds_.begin() + std::ssize(nanoseconds_) / 2;
        std::nth_element(nanoseconds_.begin(), middle, nanoseconds_.end());
        return *middle;
    }

private:
    std::vector<double> nanoseconds_;
};

/// Median nanoseconds a clone.
struct Figures {
    double bunshin = 0, textbook = 0, floor = 0;
};

Figures measure_game(const BenchSettings& settings, World& world, const ModelPtr& model,
                     const bench::GameJoints& joints) {
    const ControllerPtr controller = take(make_controller(model, bench::game_controller(joints)));
    const std::vector<CloneId> clones = bench::spawn_game_crowd(world, controller, settings.clones);
    bench::GameDirector director(controller, joints, settings.clones);
    Timings warm_up, ours, floor;
    for (std::uint32_t frame = 0; frame < 2 + settings.frames; ++frame) {
        const bench::GameGoals& goals = director.next();
        (frame < 2 ? warm_up : ours).measure([&] {
            check(world.step(bench::frame_seconds));
            bench::set_game_goals(world, clones, goals);
            world.pose();
        });
        if (settings.compare) floor.measure([&] { bench::stream_palettes(world); });
    }
    return {ours.median() / settings.clones, 0, settings.compare ? floor.median() / settings.clones : 0};
}

Figures measure_plain(const BenchSettings& settings, World& world, const ModelPtr& model) {
    const std::vector<bench::Blend> blends = bench::random_blends(*model, settings.clones);
    bench::spawn_blends(world, model, blends);
    std::optional<bench::TextbookCrowd> textbook;
    if (settings.compare) textbook.emplace(*model, blends);
    Timings ours;
    Timings theirs;
    Timings floor;
    const std::uint32_t textbook_interval = std::max(1u, settings.frames / textbook_frames);
    for (int warm_up = 0; warm_up < 2; ++warm_up) bench::run_frame(world);
    for (std::uint32_t frame = 0; frame < settings.frames; ++frame) {
        ours.measure([&] { bench::run_frame(world); });
        if (!textbook) continue;
        floor.measure([&] { bench::stream_palettes(world); });
        if (frame % textbook_interval == 0) theirs.measure([&] { textbook->run_frame(); });
        if (frame % textbook_interval == 0) bench::run_frame(world);  // refills the caches
    }
    const double clones = settings.clones;
    return {ours.median() / clones, textbook ? theirs.median() / clones : 0, textbook ? floor.median() / clones : 0};
}

/// Bakes it a second time if the baker has folded the root or the head away.
ModelPtr load_for_game(ModelArguments arguments, const bench::GameJoints& joints) {
    ModelPtr model = load_model(arguments);
    if (make_controller(model, bench::game_controller(joints))) return model;
    std::vector<std::string>& movable = arguments.options.bake.movable_joints;
    movable.insert(movable.end(), {joints.root, joints.head});
    return load_model(arguments);
}

int run_bench(const BenchSettings& settings) {
    check(check_build());
    const bool game = settings.workload == "game";
    if (!game && !settings.joints.empty()) throw UsageError("--joints is for --workload game");
    const bench::GameJoints joints = game ? bench::read_game_joints(settings.joints) : bench::GameJoints{};
    const ModelPtr model = game ? load_for_game(settings.model, joints) : load_model(settings.model);
    const TbbThreads threads(settings.threads);
    World world({.executor = threads.executor(), .simd = simd_cap(), .capacity = settings.clones});
    if (bench::moving_clips(*model).empty())
        report_warning("nothing moves in any clip, so the clones hold the stored pose");

    const Figures ns = game ? measure_game(settings, world, model, joints) : measure_plain(settings, world, model);
    const WorldMemory memory = world.memory();
    const std::size_t bytes = (memory.state + memory.palettes) / settings.clones;
    const double milliseconds = ns.bunshin * settings.clones / 1e6;
    if (settings.json) {
        Json json = Json::object({{"ns_per_clone", ns.bunshin},
                                  {"bytes_per_clone", bytes},
                                  {"simd", simd_name(world.simd())},
                                  {"ms_per_frame", milliseconds},
                                  {"palette_size", model->palette_size()},
                                  {"clones", settings.clones},
                                  {"frames", settings.frames},
                                  {"threads", settings.threads},
                                  {"workload", settings.workload},
                                  {"working_bytes", model->memory().working}});
        if (settings.compare && !game) json["textbook_ns_per_clone"] = ns.textbook;
        if (settings.compare) json["floor_ns_per_clone"] = ns.floor;
        print_json(json);
        return exit_done;
    }
    fmt::print("{} clones of {}, {} matrices each, on {} thread{} with {}\n", settings.clones, printable(model->name()),
               model->palette_size(), settings.threads, settings.threads == 1 ? "" : "s", simd_name(world.simd()));
    fmt::print("{:16} {:8.1f} ns a clone   {:.3f} ms a frame, {} bytes a clone\n",
               game ? "game frame" : "step and pose", ns.bunshin, milliseconds, bytes);
    if (settings.compare && !game) {
        fmt::print("textbook         {:8.1f} ns a clone   {:.1f} times our time\n", ns.textbook,
                   ns.textbook / ns.bunshin);
    }
    if (settings.compare) {
        fmt::print("streaming floor  {:8.1f} ns a clone   we take {:.2f} times as long\n", ns.floor,
                   ns.bunshin / ns.floor);
    }
    return exit_done;
}

}  // namespace

void add_bench_command(Program& program) {
    Command& command = program.add_command("bench", "Time a crowd: the median frame of step plus pose");
    auto& settings = command.keep<BenchSettings>();
    command
        .option("--workload", settings.workload,
                "plain: each clone blends two clips. game: also a layer, root motion, IK on both feet and a look-at")
        .choices({"plain", "game"});
    command.option("--joints", settings.joints, "The game frame's joints, as ROOT,SPINE,HEAD,FOOT,FOOT");
    command.option("--clones", settings.clones, "How many clones").range(1, 1e7);
    command.option("--frames", settings.frames, "How many frames to time").range(1, 1e7);
    command.option("--threads", settings.threads, "How many threads; 0 for one a core").range(0, 1024);
    command.flag(
        "--compare", settings.compare,
        "Also time, on one thread, the writing of the palettes alone and, for the plain frame, a textbook evaluator");
    command.flag("--json", settings.json, "Print one JSON object");
    add_model_arguments(command, settings.model);
    settings.model.options.bake.springs = false;  // the frames that it times have none
    command.example("bunshin bench assets/ninja.glb --clones 100000 --compare");
    command.example("bunshin bench assets/ninja.glb --workload game --joints root,spine,head,foot_l,foot_r");
    command.run = [&settings] { return run_bench(settings); };
}

}  // namespace bunshin::cli
