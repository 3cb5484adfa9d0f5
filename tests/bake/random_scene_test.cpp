#include <gtest/gtest.h>

#include "bake/scenes.h"
#include "model/model_data.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

struct Case {
    const char* name;
    SceneRecipe recipe;
    bool rigid;
};

/// What floats add to the kernels' results, as a share of the diagonal.
constexpr double rounding = 2e-6;

void expect_within_bounds(const scene::Scene& scene, const Model& model, std::uint64_t seed) {
    const BakeOptions bounds;
    Random random(seed);
    const auto stored_pose = static_cast<std::uint32_t>(scene.takes.size());
    EXPECT_LE(pose_error(scene, model, stored_pose, 0), bounds.error_at_keys + rounding);
    for (std::uint32_t clip = 0; clip < stored_pose; ++clip) {
        const scene::Take& take = scene.takes[clip];
        const Clip& reported = model.clips()[clip];
        EXPECT_LE(reported.error_at_keys, bounds.error_at_keys);
        EXPECT_LE(reported.error_between_keys, bounds.error_between_keys);

        double at_keys = pose_error(scene, model, clip, take.duration);
        for (double frame = 0; frame < take.duration * take.frame_rate; ++frame) {
            at_keys = std::max(at_keys, pose_error(scene, model, clip, frame / take.frame_rate));
        }
        scene::KeyTimes times;
        take.nodes[0].local->list_keys(take.start, take.start + take.duration, times);
        for (const double key : times.keys)
            at_keys = std::max(at_keys, pose_error(scene, model, clip, key - take.start));
        EXPECT_LE(at_keys, bounds.error_at_keys + rounding) << take.name;

        double between = 0;
        for (int i = 0; i < 20; ++i)
            between = std::max(between, pose_error(scene, model, clip, random.unit() * take.duration));
        EXPECT_LE(between, bounds.error_between_keys) << take.name;
    }
}

class RandomScene : public testing::TestWithParam<Case> {};

TEST_P(RandomScene, EveryVertexAndJointKeepsTheBounds) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        SCOPED_TRACE(seed);
        const scene::Scene scene = random_scene(seed, GetParam().recipe);
        const auto [model, warnings] = baked(scene);
        EXPECT_EQ(warnings, std::vector<std::string>{});
        if (GetParam().rigid) {
            EXPECT_TRUE(model->data().binding.rigid);
        }
        expect_within_bounds(scene, *model, seed);
    }
}

INSTANTIATE_TEST_SUITE_P(
    Bake, RandomScene,
    testing::Values(Case{"plain", {}, true}, Case{"even_scales", {.even_scales = true}, true},
                    Case{"mirrors", {.even_scales = true, .mirrors = true}, true},
                    Case{"other_binds", {.even_scales = true, .other_binds = true}, true},
                    Case{"deep", {.joints = 40}, true}, Case{"shear", {.mirrors = true, .uneven_scales = true}, false},
                    Case{"scaling", {.even_scales = true, .scaling = true}, false},
                    Case{"morphs", {.even_scales = true, .morphs = true}, true},
                    Case{"dual_quaternions", {.even_scales = true, .dual_quaternions = true}, true},
                    Case{"scaled_dual_quaternions", {.scaling = true, .dual_quaternions = true}, false},
                    Case{"steps", {.morphs = true, .steps = true}, true},
                    Case{"loose_keys", {.loose_keys = true}, true},
                    Case{"everything", {12, true, true, true, true, true, true, false, true, true}, false}),
    [](const testing::TestParamInfo<Case>& each) { return each.param.name; });

TEST(RandomSceneWithoutMesh, JointsKeepTheBounds) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        scene::Scene scene = random_scene(seed, {.even_scales = true, .mirrors = true});
        scene.instances.clear();
        const ModelPtr model = baked(scene).model;
        EXPECT_TRUE(model->data().binding.rigid);
        EXPECT_EQ(model->palette_size(), model->data().binding.rig->bones.size());
        expect_within_bounds(scene, *model, seed);
    }
}

TEST(RandomSceneErrors, WhatIsReportedCoversEveryFrame) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        const scene::Scene scene = random_scene(seed, {.even_scales = true, .morphs = true});
        const ModelPtr model = baked(scene).model;
        double worst = 0;
        for (int frame = 0; frame <= 15; ++frame) worst = std::max(worst, pose_error(scene, *model, 0, frame / 30.0));
        EXPECT_GE(model->clips()[0].error_at_keys + rounding, worst);
        EXPECT_LE(model->clips()[0].error_at_keys, 5 * worst);
    }
}

TEST(RandomSceneErrors, TighterBoundsAreKeptToo) {
    const scene::Scene scene = random_scene(3, {});
    const auto [model, warnings] = baked(scene, {.bake = {.error_at_keys = 1e-5, .error_between_keys = 2e-5}});
    EXPECT_EQ(warnings, std::vector<std::string>{});
    for (int step = 0; step <= 50; ++step) EXPECT_LE(pose_error(scene, *model, 0, step / 100.0), 2e-5);
}

}  // namespace
}  // namespace bunshin::test
