// What each further feature costs, as a multiple of the game frame. The cases take turns, so that a machine whose
// speed drifts slows them alike. Arguments pick the cases whose names contain them.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>

#include "bench/game_crowd.h"
#include "bunshin/draw_list.h"
#include "bunshin/feet.h"
#include "bunshin/library.h"
#include "cli/environment.h"
#include "cli/report.h"
#include "support.h"

namespace bunshin::bench {
namespace {

using cli::check;
using cli::take;

constexpr int warm_up_rounds = 3, rounds = 41;

struct Scene {
    World world{{.simd = cli::simd_cap()}};
    std::vector<CloneId> clones;
    std::array<std::uint32_t, 3> joints{};  ///< The feet and the head.
    DrawList list;
    FootPlanter planter;
    std::vector<GroundSample> ground;
    Snapshot snapshot;

    void step() { check(world.step(frame_seconds)); }

    void step_with(const GameGoals& goals) {
        step();
        set_game_goals(world, clones, goals);
    }

    /// From where every clone is in view.
    void draw(const DrawOptions& options) {
        list.begin({.position = {100, 600, -600}, .target = {100, 0, 100}});
        check(list.add(world, options));
        list.finish();
        if (list.objects().size() != world.size())
            check(Error{ErrorCode::invalid_argument, "a clone has left the view"});
    }

    /// On a slope whose samples cost next to nothing: a game's own are its own work.
    void plant_feet(float fraction) {
        ground.clear();
        for (const Vec3 point : take(planter.probe(world, frame_seconds, fraction)))
            ground.push_back({point.x * 0.001f, {-0.001f, 1, 0}});
        check(planter.plant(world, ground));
    }
};

struct Case {
    std::string name;
    std::function<void(Scene&, const GameGoals&)> frame;
    std::function<void(ControllerDef&)> change = {};
    bool swords = false;
    std::function<void(Scene&)> before = {};  ///< Not timed.
};

void game_frame(Scene& scene, const GameGoals& goals) {
    scene.step_with(goals);
    scene.world.pose();
}

auto posed_with(const PoseOptions& options) {
    return [options](Scene& scene, const GameGoals& goals) {
        scene.step_with(goals);
        check(scene.world.pose_with(options));
    };
}

auto drawn_with(const DrawOptions& options) {
    return [options](Scene& scene, const GameGoals& goals) {
        posed_with({})(scene, goals);
        scene.draw(options);
    };
}

void call_by_call(Scene& scene, const GameGoals& goals) {
    scene.step();
    for (std::size_t i = 0; i < scene.clones.size(); ++i) {
        for (std::size_t foot = 0; foot < 2; ++foot) {
            check(
                scene.world.reach(scene.clones[i], scene.joints[foot], {goals.ankles[foot][i], goals.poles[foot][i]}));
        }
        check(scene.world.aim(scene.clones[i], scene.joints[2], {goals.looks[i]}));
    }
    scene.world.pose();
}

auto on_the_ground(const PoseOptions& options, bool drawn) {
    return [=](Scene& scene, const GameGoals& goals) {
        scene.step();
        check(scene.world.set_goals(scene.clones, "look", {goals.looks}));
        scene.plant_feet(options.fraction);
        check(scene.world.pose_with(options));
        if (drawn) scene.draw({.borrow_palettes = true});
    };
}

void roll_back(Scene& scene, const GameGoals& /*goals*/) {
    check(scene.world.restore(scene.snapshot));
    for (int tick = 0; tick < 8; ++tick) scene.step();
}

std::vector<Case> crowd_cases(const GameJoints& joints) {
    const auto turning = [](ControllerDef& def) { def.root_motion->turn = true; };
    const auto simulated = [](ControllerDef& def) {
        for (GoalDef& goal : def.goals) goal.simulated = true;
    };
    const auto feet = [joints](ControllerDef& def) { def.feet = FeetDef{{{joints.feet[0]}, {joints.feet[1]}}}; };
    const auto everything = [=](ControllerDef& def) {
        turning(def);
        feet(def);
        def.goals[2].spread = {{joints.spine, 0.3f, 0.5f}};
        def.goals[2].max_angle = 1;
    };
    return {{"game frame", game_frame},
            {"its step alone", [](Scene& scene, const GameGoals&) { scene.step(); }},
            {"root motion that turns", game_frame, turning},
            {"simulated goals", game_frame, simulated},
            {"reach and aim, call by call", call_by_call},
            {"at a fraction of the step", posed_with({.fraction = 0.4f, .bounds = false})},
            {"keeping the previous pose", posed_with({.keep_previous = true, .bounds = false})},
            {"medium detail", posed_with({.detail = PoseDetail::medium, .bounds = false})},
            {"low detail", posed_with({.detail = PoseDetail::low, .bounds = false})},
            {"swords and a draw list that borrows", drawn_with({.borrow_palettes = true}), {}, true},
            {"swords and a draw list that copies", drawn_with({}), {}, true},
            {"feet on the ground in place of the two goals", on_the_ground({.bounds = false}, false), feet},
            {"all together", on_the_ground({.fraction = 0.4f, .keep_previous = true}, true), everything, true}};
}

std::vector<Case> rollback_cases() {
    const auto save = [](Scene& scene) { scene.world.save(scene.snapshot); };
    return {{"game frame", game_frame},
            {"8-tick rollback", roll_back, {}, false, save},
            {"frame with swords and a draw list", drawn_with({.borrow_palettes = true}), {}, true},
            {"8-tick rollback with swords", roll_back, {}, true, save}};
}

struct Cast {
    ModelPtr model, sword;
    GameJoints joints;
    std::string hand;
};

void fill(Scene& scene, const Cast& cast, const Case& each, std::size_t count) {
    ControllerDef def = game_controller(cast.joints);
    if (each.change) each.change(def);
    scene.clones = spawn_game_crowd(scene.world, take(make_controller(cast.model, def)), count);
    scene.joints = {take(cast.model->find_joint(cast.joints.feet[0])),
                    take(cast.model->find_joint(cast.joints.feet[1])), take(cast.model->find_joint(cast.joints.head))};
    for (std::size_t i = 0; each.swords && i < count; ++i) {
        check(scene.world.attach(take(scene.world.spawn({.model = cast.sword})), scene.clones[i], cast.hand, {},
                                 {.joint_scale = false}));
    }
}

/// The first case is what the others are held against.
void compare(const Cast& cast, std::vector<Case> cases, std::size_t count, std::span<char*> wanted) {
    const auto unwanted = [&](const Case& each) {
        return !wanted.empty() && std::ranges::none_of(wanted, [&](const char* part) {
            return each.name.find(part) != std::string::npos;
        });
    };
    cases.erase(std::remove_if(cases.begin() + 1, cases.end(), unwanted), cases.end());
    std::deque<Scene> scenes(cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) fill(scenes[i], cast, cases[i], count);
    GameDirector director(take(make_controller(cast.model, game_controller(cast.joints))), cast.joints, count);
    std::vector<std::vector<double>> times(cases.size()), ratios(cases.size());
    for (int round = -warm_up_rounds; round < rounds; ++round) {
        const GameGoals& goals = director.next();
        for (std::size_t i = 0; i < cases.size(); ++i) {
            if (cases[i].before) cases[i].before(scenes[i]);
            const double start = thread_nanoseconds();
            cases[i].frame(scenes[i], goals);
            if (round < 0) continue;
            times[i].push_back((thread_nanoseconds() - start) / static_cast<double>(count));
            ratios[i].push_back(times[i].back() / times[0].back());
        }
    }
    fmt::print("{} clones of {}, with {}\n", count, cast.model->name(), simd_name(scenes[0].world.simd()));
    for (std::size_t i = 0; i < cases.size(); ++i) {
        fmt::print("  {:46} {:7.1f} ns a clone {:6.2f}\n", cases[i].name, median(times[i]), median(ratios[i]));
    }
}

}  // namespace
}  // namespace bunshin::bench

int main(int argc, char** argv) {
    using namespace bunshin;
    const char *joints = std::getenv("BUNSHIN_BENCH_JOINTS"), *hand = std::getenv("BUNSHIN_BENCH_HAND");
    const bench::Cast cast{bench::bench_model(), cli::take(Library().load("assets/sword.glb")),
                           bench::read_game_joints(joints != nullptr ? joints : "root,spine,head,foot_l,foot_r"),
                           hand != nullptr ? hand : "grip_r"};
    const std::span<char*> wanted(argv + 1, argv + argc);
    bench::compare(cast, bench::crowd_cases(cast.joints), 10000, wanted);
    bench::compare(cast, bench::rollback_cases(), 2000, wanted);
}
