// What inertial transitions, springs and poses from outside cost, as multiples of the plain frame and of a cross-fading
// one. The cases take turns. Arguments pick the cases whose names contain them.

#include <fmt/format.h>

#include <deque>
#include <functional>

#include "bunshin/ragdoll.h"
#include "cli/environment.h"
#include "cli/report.h"
#include "support.h"

namespace bunshin::bench {
namespace {

using cli::check;
using cli::take;

constexpr std::size_t crowd = 10000;
constexpr int warm_up_rounds = 4, rounds = 41;
constexpr double frame = 1.0 / 60;

struct Scene {
    World world{{.simd = cli::simd_cap()}};
    std::vector<CloneId> clones;
    std::vector<BodyPose> bodies;
    std::vector<std::uint32_t> clips;  ///< Those that move.
    int round = 0;
};

struct Case {
    std::string name;
    ControllerDef def;
    std::function<void(Scene&)> prepare, before_step = {};
    double seconds = frame;
};

void blend_two(Scene& scene) {
    for (const CloneId clone : scene.clones)
        check(scene.world.set_track(clone, 1,
                                    {.clip = scene.clips[1], .weight = 0.5f, .position = 0.01 * (clone.slot % 61)}));
}

/// For longer than the benchmark runs.
auto fade_all(Blend blend) {
    return [blend](Scene& scene) {
        for (const CloneId clone : scene.clones)
            check(scene.world.cross_fade(clone, scene.clips[1], 10, {.blend = blend}));
    };
}

/// Each frame a quarter of the crowd changes between two clips.
auto interrupt(Blend blend) {
    return [blend](Scene& scene) {
        for (std::size_t i = scene.round % 4; i < crowd; i += 4)
            check(scene.world.cross_fade(scene.clones[i], scene.clips[scene.round / 4 % 2], 0.25, {.blend = blend}));
    };
}

/// Two chains of four joints, each from a joint that has no child upward, with a sphere and a capsule near them.
SpringsDef eight_springs(const Model& model) {
    const std::span<const Joint> joints = model.joints();
    SpringsDef def;
    std::vector<bool> taken(joints.size()), drawn(joints.size());
    for (std::uint32_t entry = 0; entry < model.palette_size(); ++entry) {
        if (model.palette_joint(entry) != no_index) drawn[model.palette_joint(entry)] = true;
    }
    for (auto last = static_cast<std::uint32_t>(joints.size()); last-- > 0 && def.chains.size() < 2;) {
        SpringDef chain{.settings = {{.gravity = 0.3f, .radius = 0.02f}}, .colliders = {"body"}};
        std::uint32_t joint = last;
        for (; chain.joints.size() < 4 && joint != no_index && drawn[joint] && !taken[joint];
             joint = joints[joint].parent)
            chain.joints.insert(chain.joints.begin(), joints[joint].name);
        if (chain.joints.size() < 4 || joint == no_index) continue;
        def.colliders.push_back({.name = "body",
                                 .shape = def.chains.empty() ? ColliderShape::sphere : ColliderShape::capsule,
                                 .joint = joints[joint].name,
                                 .end = {0, -0.2f, 0},
                                 .radius = 0.12f});
        def.chains.push_back(std::move(chain));
        for (joint = last; joint != no_index; joint = joints[joint].parent) taken[joint] = true;
    }
    if (def.chains.size() < 2) check(Error{ErrorCode::invalid_argument, "the model has no two chains of four joints"});
    return def;
}

std::vector<Case> all_cases(const Model& model) {
    const ControllerDef springs{.springs = eight_springs(model)}, ragdoll{.ragdolls = {{"all"}}};
    const char* named = std::getenv("BUNSHIN_BENCH_JOINTS");
    const std::string list = named != nullptr ? named : "root";
    const ControllerDef travels{.root_motion = RootMotionDef{list.substr(0, list.find(','))}};
    const auto nothing = [](Scene&) {};
    const auto drive = [](Scene& scene) { check(drive_ragdolls(scene.world, scene.clones, 0, scene.bodies)); };
    const auto read = [drive](Scene& scene) {
        check(read_ragdolls(scene.world, scene.clones, 0, scene.bodies));
        drive(scene);
    };
    return {{"plain frame", {}, blend_two},
            {"all cross-fading", {}, fade_all(Blend::cross_fade)},
            {"all in an inertial transition", {}, fade_all(Blend::inertial)},
            {"cross-fades, interrupted every fourth tick", {}, nothing, interrupt(Blend::cross_fade)},
            {"inertial, interrupted every fourth tick", {}, nothing, interrupt(Blend::inertial)},
            {"root motion: all cross-fading", travels, fade_all(Blend::cross_fade)},
            {"root motion: all in an inertial transition", travels, fade_all(Blend::inertial)},
            {"root motion: inertial, interrupted", travels, nothing, interrupt(Blend::inertial)},
            {"eight spring joints, two colliders", springs, blend_two},
            {"the same springs at 30 frames a second", springs, blend_two, {}, 2 * frame},
            {"a whole pose from outside", ragdoll, read, drive},
            {"the same pose, held", ragdoll, read}};
}

void fill(Scene& scene, const ModelPtr& model, const Case& each) {
    const ControllerPtr controller = take(make_controller(model, each.def));
    for (std::uint32_t clip = 0; clip < model->clips().size(); ++clip) {
        if (model->clips()[clip].moves) scene.clips.push_back(clip);
    }
    if (scene.clips.size() < 2) check(Error{ErrorCode::invalid_argument, "the model needs two clips that move"});
    for (std::size_t i = 0; i < crowd; ++i) {
        const Vec3 place{static_cast<float>(i % 100), 0, 0.01f * static_cast<float>(i)};
        scene.clones.push_back(take(scene.world.spawn({.controller = controller,
                                                       .transform = {place},
                                                       .clip = scene.clips[0],
                                                       .start = 0.013 * static_cast<double>(i % 67)})));
    }
    if (!each.def.ragdolls.empty()) scene.bodies.resize(crowd * take(ragdoll_joints(*controller, 0)).size());
    each.prepare(scene);
}

}  // namespace
}  // namespace bunshin::bench

int main(int argc, char** argv) {
    using namespace bunshin;
    using namespace bunshin::bench;
    const ModelPtr model = bench_model();
    std::vector<Case> cases = all_cases(*model);
    const auto unwanted = [&](const Case& each) {
        return argc > 1 && std::none_of(argv + 1, argv + argc,
                                        [&](const char* part) { return each.name.find(part) != std::string::npos; });
    };
    cases.erase(std::remove_if(cases.begin() + 2, cases.end(), unwanted), cases.end());
    std::deque<Scene> scenes(cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) fill(scenes[i], model, cases[i]);
    std::vector<std::vector<double>> times(cases.size()), over_plain(cases.size()), over_fading(cases.size());
    for (int round = -warm_up_rounds; round < rounds; ++round) {
        for (std::size_t i = 0; i < cases.size(); ++i) {
            Scene& scene = scenes[i];
            const double start = thread_nanoseconds();
            if (cases[i].before_step) cases[i].before_step(scene);
            check(scene.world.step(cases[i].seconds));
            scene.world.pose();
            if (round >= 0) times[i].push_back((thread_nanoseconds() - start) / crowd);
            ++scene.round;
        }
        for (std::size_t i = 0; round >= 0 && i < cases.size(); ++i) {
            over_plain[i].push_back(times[i].back() / times[0].back());
            over_fading[i].push_back(times[i].back() / times[1].back());
        }
    }
    fmt::print("{} clones of {}, with {}\n  {:44} {:>10} {:>7} {:>7}\n", crowd, model->name(),
               simd_name(scenes[0].world.simd()), "", "ns a clone", "plain", "fading");
    for (std::size_t i = 0; i < cases.size(); ++i) {
        fmt::print("  {:44} {:10.1f} {:7.2f} {:7.2f}\n", cases[i].name, median(times[i]), median(over_plain[i]),
                   median(over_fading[i]));
    }
}
