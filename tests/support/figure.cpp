#include "support/figure.h"

#include <cmath>
#include <functional>

namespace bunshin::test {
namespace {

enum JointIndex : std::uint32_t { root, hips, spine, head, arm, forearm, hand, foot_l, foot_r };

JointFrames frames(std::uint32_t joint, int intervals, const std::function<Transform(float)>& at) {
    JointFrames result{joint, {}};
    for (int i = 0; i <= intervals; ++i) result.frames.push_back(at(static_cast<float>(i) / intervals));
    return result;
}

/// On the ground for the first half of a cycle, then up and down again.
Transform foot(float side, float cycle) {
    cycle -= std::floor(cycle);
    return {{0.1f * side, -1 + (cycle < 0.5f ? 0 : 0.2f - 0.8f * std::abs(cycle - 0.75f)), 0}};
}

RigClip gait(const std::string& name, float duration, float speed, int intervals, float cycles, float left_lag) {
    return {name,
            duration,
            {frames(root, intervals,
                    [=](float t) {
                        return Transform{{0, 0, speed * duration * t}};
                    }),
             frames(foot_l, intervals, [=](float t) { return foot(1, cycles * t + left_lag); }),
             frames(foot_r, intervals, [=](float t) { return foot(-1, cycles * t + left_lag + 0.5f); })}};
}

}  // namespace

Rig figure_rig() {
    Rig rig{.name = "figure",
            .joints = {{"root"},
                       {"hips", root, {{0, 1, 0}}},
                       {"spine", hips, {{0, 0.25f, 0}}},
                       {"head", spine, {{0, 0.5f, 0}}},
                       {"arm", spine, {{0.2f, 0.25f, 0}}},
                       {"forearm", arm, {{0.3f, 0, 0}}},
                       {"hand", forearm, {{0.3f, 0, 0}}},
                       {"foot_l", hips, foot(1, 0)},
                       {"foot_r", hips, foot(-1, 0)}},
            .meshes = {random_mesh(1, 30, 9, 2), random_mesh(2, 6, 4, 1)},
            .materials = {{.name = "skin", .diffuse = {1, 0.5f, 0.25f, 1}}, {.name = "cloth"}},
            .morphs = {{"smile"}}};
    rig.meshes[0].name = "body";
    rig.meshes[1].name = "hat";
    rig.materials[1].texture = std::make_shared<const Texture>(Texture{"weave", 1, 1, {1, 2, 3, 255}});
    const auto swing = [](float t) {
        return Transform{{0.2f, 0.25f, 0}, axis_angle(y_axis, -quarter_turn * (1 - std::abs(2 * t - 1)))};
    };
    const auto arc = [](float t) {
        const Quat heading = axis_angle(y_axis, quarter_turn * t);
        return Transform{x_axis - rotate(heading, x_axis), heading};
    };
    rig.clips = {{"slide", 1, {{root, {{}, {x_axis}}}}},
                 {"stand", 0},
                 {"crouch", 0, {{hips, {{{0, 0.5f, 0}}}}}},
                 {"punch", 0.5f, {frames(arm, 30, swing)}, {{detail::Channel::morph, 0, {0, 0.25f, 0.5f}, {0, 1, 0}}}},
                 gait("walk", 1, 1.5f, 32, 1, 0),
                 gait("run", 1.2f, 4, 32, 2, 0.5f),
                 {"turn", 1, {frames(root, 30, arc)}}};
    return rig;
}

const ModelPtr& figure() {
    static const ModelPtr model = build(figure_rig());
    return model;
}

std::vector<EventDef> footstep_events() {
    return {{"left", "walk", 0},  {"right", "walk", 0.5}, {"right", "run", 0},
            {"left", "run", 0.3}, {"right", "run", 0.6},  {"left", "run", 0.9}};
}

std::vector<std::string> WorldTest::run(int steps, double seconds) {
    std::vector<std::string> names;
    for (int i = 0; i < steps; ++i) {
        EXPECT_TRUE(succeeds(world.step(seconds)));
        for (const Event& event : world.events()) names.emplace_back(event.name);
    }
    return names;
}

}  // namespace bunshin::test
