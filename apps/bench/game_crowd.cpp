#include "bench/game_crowd.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "cli/report.h"

namespace bunshin::bench {

using cli::check;
using cli::take;

GameJoints read_game_joints(std::string_view list) {
    std::vector<std::string> names;
    std::istringstream stream{std::string(list)};
    for (std::string name; std::getline(stream, name, ',');) names.push_back(name);
    if (names.size() != 5)
        throw cli::UsageError("the game frame needs five joints: --joints ROOT,SPINE,HEAD,FOOT,FOOT");
    return {names[0], names[1], names[2], {names[3], names[4]}};
}

ControllerDef game_controller(const GameJoints& joints) {
    return {.layers = {{.name = "base"}, {.name = "upper", .mask = {{joints.spine}}}},
            .root_motion = RootMotionDef{.joint = joints.root, .turn = false},
            .goals = {{.name = "foot_0", .joint = joints.feet[0]},
                      {.name = "foot_1", .joint = joints.feet[1]},
                      {.name = "look", .kind = GoalKind::aim, .joint = joints.head}}};
}

std::vector<CloneId> spawn_game_crowd(World& world, const ControllerPtr& controller, std::size_t count) {
    const Model& model = *controller->model();
    const std::vector<std::uint32_t> clips = moving_clips(model);
    const double side = 2 * std::sqrt(static_cast<double>(count));
    Draws draws(2);
    std::vector<CloneId> clones;
    for (const Blend& blend : random_blends(model, count)) {
        const Vec3 place{static_cast<float>(side * draws.unit()), 0, static_cast<float>(side * draws.unit())};
        const Quat heading = axis_angle({0, 1, 0}, static_cast<float>(6.283 * draws.unit()));
        const CloneId clone =
            clones.emplace_back(take(world.spawn({.controller = controller, .transform = {place, heading}})));
        play_blend(world, clone, blend);
        if (clips.empty()) continue;
        const std::uint32_t clip = clips[draws.below(clips.size())];
        check(world.set_track(clone, 2,
                              {.clip = clip, .position = draws.unit() * model.clips()[clip].duration, .layer = 1}));
    }
    return clones;
}

void set_game_goals(World& world, std::span<const CloneId> clones, const GameGoals& goals) {
    for (std::size_t foot = 0; foot < 2; ++foot)
        check(world.set_goals(clones, foot, {goals.ankles[foot], goals.poles[foot]}));
    check(world.set_goals(clones, 2, {goals.looks}));
}

GameDirector::GameDirector(const ControllerPtr& controller, const GameJoints& joints, std::size_t count)
    : clones_(spawn_game_crowd(world_, controller, count)) {
    const Model& model = *controller->model();
    for (const std::string& foot : joints.feet) {
        const std::uint32_t ankle = take(model.find_joint(foot)), knee = model.joints()[ankle].parent;
        joints_.insert(joints_.end(), {ankle, knee, model.joints()[knee].parent});
    }
    joints_.push_back(take(model.find_joint(joints.head)));
    for (std::vector<Vec3>* points :
         {&goals_.ankles[0], &goals_.ankles[1], &goals_.poles[0], &goals_.poles[1], &goals_.looks}) {
        points->resize(count);
    }
}

const GameGoals& GameDirector::next() {
    constexpr std::size_t at_a_time = 64, joints = 7;
    check(world_.step(frame_seconds));
    std::array<Mat3x4, at_a_time * joints> found;
    for (std::size_t i = 0; i < clones_.size(); ++i) {
        if (i % at_a_time == 0) {
            check(world_.shown_joints(std::span(clones_).subspan(i, std::min(at_a_time, clones_.size() - i)), joints_,
                                      found, {.before_ik = true}));
        }
        const auto at = [&](std::size_t joint) { return position_of(found[i % at_a_time * joints + joint]); };
        const auto wave = [&](std::size_t shift) {
            return static_cast<float>(std::sin(2 * world_.time() + static_cast<double>(i + shift)));
        };
        const Mat3x4 place = take(world_.matrix(clones_[i]));
        for (std::size_t foot = 0; foot < 2; ++foot) {
            const Vec3 ankle = at(3 * foot), knee = at(3 * foot + 1);
            const float leg = length(knee - at(3 * foot + 2)) + length(ankle - knee);
            goals_.ankles[foot][i] = ankle + Vec3{0, leg * (0.1f + 0.05f * wave(foot)), 0};
            goals_.poles[foot][i] = knee + transform_vector(place, {0, 0, leg});
        }
        goals_.looks[i] = at(6) + transform_vector(place, {2 * wave(2), 0.5f * wave(3), 3});
    }
    return goals_;
}

}  // namespace bunshin::bench
