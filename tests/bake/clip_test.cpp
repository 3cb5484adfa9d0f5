#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <limits>

#include "bake/scenes.h"
#include "model/model_data.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

using scene::Interpolation;
using scene::Quaternion;
using scene::Trs;
using scene::Vector;
using testing::IsSubstring;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

scene::NodeMotion turning(std::uint32_t joint, const scene::SignalPtr<Quaternion>& rotation) {
    return {joint, scene::combine({Vector(0, 1, 0)}, nullptr, rotation, nullptr)};
}

scene::NodeMotion moving(std::uint32_t joint, const scene::SignalPtr<Vector>& translation) {
    return {joint, scene::combine(Trs{}, translation, nullptr, nullptr)};
}

/// Keys at a steady rate that swing by up to `step` radians from one to the next.
scene::SignalPtr<Quaternion> swing(double rate, int keys, double step, double start = 0) {
    scene::Keys<Quaternion> out;
    for (int key = 0; key < keys; ++key) {
        out.times.push_back(static_cast<float>(start + key / rate));
        out.values.push_back(turn({0, 0, 1}, std::sin(key * 0.5) * step * 2));
    }
    return scene::make_signal(std::move(out));
}

scene::Scene chain_with(scene::Take take) {
    scene::Scene scene = chain_scene(3);
    take.name = "motion";
    scene.takes = {std::move(take)};
    return scene;
}

const detail::PackedClip& packed(const Model& model) { return model.data().binding.set->clips[0]; }

TEST(BakeClip, TheRateIsInferredFromTheKeys) {
    for (const double rate : {12.0, 24.0, 25.0, 29.97, 30.0, 60.0, 120.0}) {
        const ModelPtr model =
            baked(chain_with({.duration = 40 / rate, .nodes = {turning(1, swing(rate, 41, 0.05))}})).model;
        EXPECT_NEAR(model->clips()[0].frame_rate, rate, 1e-3);
        EXPECT_EQ(packed(*model).frame_count, 41u);
        EXPECT_EQ(sparse_tracks(*model, 0), 0u);
        EXPECT_TRUE(model->clips()[0].moves);
    }
}

TEST(BakeClip, FastTurnsTakeAMultipleOfTheRate) {
    const scene::Scene scene = chain_with({.duration = 1, .frame_rate = 30, .nodes = {turning(1, swing(30, 31, 0.8))}});
    const ModelPtr model = baked(scene).model;
    EXPECT_EQ(packed(*model).rate, 60);
    EXPECT_EQ(model->clips()[0].frame_rate, 30);
    EXPECT_EQ(sparse_tracks(*model, 0), 0u);
    for (int step = 0; step <= 270; ++step) EXPECT_LE(pose_error(scene, *model, 0, step / 270.0), 5e-4);
}

TEST(BakeClip, ABakedExportCountsOnlyAtItsFrames) {
    const scene::Scene scene =
        chain_with({.duration = 1, .frame_rate = 30, .baked = true, .nodes = {turning(1, swing(30, 31, 0.8))}});
    const ModelPtr model = baked(scene).model;
    EXPECT_EQ(packed(*model).frame_count, 31u);
    EXPECT_EQ(model->clips()[0].error_between_keys, 0);
    for (int frame = 0; frame <= 30; ++frame) EXPECT_LE(pose_error(scene, *model, 0, frame / 30.0), 1e-4);
}

TEST(BakeClip, ABakedExportsSteppedKeysLandOnTheirFrames) {
    scene::Keys<Vector> keys{Interpolation::step};
    for (int frame = 0; frame <= 30; ++frame) {
        keys.times.push_back(frame / 30.0 + 3e-8);
        keys.values.emplace_back(frame % 2, 1, 0);
    }
    const scene::Scene scene =
        chain_with({.duration = 1, .frame_rate = 30, .baked = true, .nodes = {moving(0, scene::make_signal(keys))}});
    const ModelPtr model = baked(scene).model;
    for (int frame = 0; frame < 30; ++frame) EXPECT_LE(pose_error(scene, *model, 0, frame / 30.0 + 1e-7), 1e-4);
}

TEST(BakeClip, AStepStaysAStepAndOnlyItsTrackPays) {
    const auto hop = keyed<Vector>({0, 0.5, 1}, {{0, 1, 0}, {2, 1, 0}, {0, 3, 0}}, Interpolation::step);
    const scene::Scene scene =
        chain_with({.duration = 1, .frame_rate = 30, .nodes = {moving(0, hop), turning(1, swing(30, 31, 0.05))}});
    const ModelPtr model = baked(scene).model;
    EXPECT_EQ(sparse_tracks(*model, 0), 1u);
    EXPECT_EQ(packed(*model).frame_count, 31u);
    for (const double time : {0.49, 0.499999, 0.5, 0.51, 0.999999, 1.0})
        EXPECT_LE(pose_error(scene, *model, 0, time), 1e-4);
}

TEST(BakeClip, ARangeTooWideFor16BitsIsSparse) {
    const auto flight = keyed<Vector>({0, 1, 2}, {Vector(0), Vector(0.37), Vector(150, 0, 0)});
    const scene::Scene scene = chain_with({.duration = 2, .frame_rate = 30, .nodes = {moving(0, flight)}});
    const ModelPtr model = baked(scene).model;
    EXPECT_EQ(sparse_tracks(*model, 0), 1u);
    for (int frame = 0; frame <= 60; ++frame) EXPECT_LE(pose_error(scene, *model, 0, frame / 30.0), 1e-4);
}

TEST(BakeClip, AnEndBetweenFramesIsExactWithoutSparseKeys) {
    const auto slide = keyed<Vector>({0, 0.52}, {Vector(0), Vector(3)});
    const auto bend = keyed<Quaternion>({0, 0.52}, {turn({1, 0, 0}, 0), turn({1, 0, 0}, 2)});
    const scene::Scene scene =
        chain_with({.duration = 0.52, .frame_rate = 30, .nodes = {moving(0, slide), turning(1, bend)}});
    const ModelPtr model = baked(scene).model;
    EXPECT_EQ(sparse_tracks(*model, 0), 0u);
    EXPECT_LE(pose_error(scene, *model, 0, 0.52), 1e-4);
}

TEST(BakeClip, AClipFarShorterThanAFrameIsBaked) {
    for (const double duration : {1e-4, 1e-7, 1e-20, 1e-40}) {
        SCOPED_TRACE(duration);
        const auto slide = keyed<Vector>({0, duration}, {Vector(0), Vector(300)});
        const auto bend = keyed<Quaternion>({0, duration}, {turn({1, 0, 0}, 0), turn({1, 0, 0}, 2)});
        const scene::Scene scene =
            chain_with({.duration = duration, .frame_rate = 30, .nodes = {moving(0, slide), turning(1, bend)}});
        EXPECT_LE(pose_error(scene, *baked(scene).model, 0, 0), 1e-4);
    }
}

TEST(BakeClip, ALongClipNeedsNoSparseKeys) {
    const auto motion = turning(1, swing(32, 9601, 0.3));
    const auto [model, warnings] =
        baked(chain_with({.duration = 300, .frame_rate = 32, .baked = true, .nodes = {motion}}));
    EXPECT_EQ(sparse_tracks(*model, 0), 0u);
    EXPECT_TRUE(warnings.empty());
}

TEST(BakeClip, ThousandsOfScatteredKeysKeepTheBounds) {
    Random random(1);
    scene::Keys<Vector> keys;
    for (int key = 0; key < 2000; ++key) {
        keys.times.push_back(static_cast<float>(key + random.unit() / 2) / 2000);
        keys.values.push_back(scene::widen(random.vector(0.05f)));
    }
    const scene::Scene scene =
        chain_with({.duration = 1, .frame_rate = 30, .nodes = {moving(0, scene::make_signal(keys))}});
    const ModelPtr model = baked(scene).model;
    for (const double time : keys.times) ASSERT_LE(pose_error(scene, *model, 0, time), 1e-4);
}

TEST(BakeClip, AKeyAfterThirtyYearsTakesAFewBytes) {
    for (const bool is_baked : {false, true}) {
        const auto drift = keyed<Vector>({0, 1, 1e9}, {Vector(0), Vector(1), Vector(-2)});
        const scene::Scene scene =
            chain_with({.duration = 1e9, .frame_rate = 30, .baked = is_baked, .nodes = {moving(0, drift)}});
        const ModelPtr model = baked(scene, {.limits = {.expanded_bytes = 100'000}}).model;
        EXPECT_LT(model->clips()[0].bytes, 1000u);
        for (const double time : {0.5, 1.0, 3e8, 1e9}) EXPECT_LE(pose_error(scene, *model, 0, time), 1e-4);
    }
}

TEST(BakeClip, AFarCameraDoesNotLoosenTheBoundsOfABareSkeleton) {
    scene::Scene scene = chain_with({.duration = 1, .frame_rate = 30, .nodes = {turning(0, swing(30, 31, 0.0005))}});
    scene.instances.clear();
    scene.add_node({"camera", no_index, {Vector(0, 0, 500)}});
    const ModelPtr model = baked(scene).model;
    const double skeleton_share = 2.0 / 500;  // of the diagonal that `pose_error` divides by
    for (int frame = 0; frame <= 30; ++frame)
        EXPECT_LE(pose_error(scene, *model, 0, frame / 30.0), 1e-4 * skeleton_share);
}

TEST(BakeClip, AHeldPoseHasNoDuration) {
    const scene::Scene scene =
        chain_with({.start = 2, .nodes = {turning(1, keyed<Quaternion>({2}, {turn({1, 0, 0}, 1)}))}});
    const ModelPtr model = baked(scene).model;
    EXPECT_EQ(model->clips()[0].duration, 0);
    EXPECT_FALSE(model->clips()[0].moves);
    EXPECT_LE(pose_error(scene, *model, 0, 0), 1e-6);
}

TEST(BakeClip, BoundsThatFloatsCannotKeepAreAWarning) {
    const scene::Scene scene =
        chain_with({.duration = 0.1, .frame_rate = 30, .nodes = {turning(1, swing(30, 4, 0.01))}});
    const auto [model, warnings] = baked(scene, {.bake = {.error_at_keys = 1e-10}});
    ASSERT_FALSE(warnings.empty());
    EXPECT_PRED_FORMAT2(IsSubstring, "clip 'motion' misses the error bounds", warnings[0]);
}

TEST(BakeBadInput, IsRefusedWithItsPlaceAndCause) {
    using Change = std::function<void(scene::Scene&)>;
    const std::vector<std::pair<Change, const char*>> cases = {
        {[](auto& s) { s.nodes[1].parent = 2; }, "node 'joint1': its parent"},
        {[](auto& s) { s.nodes[1].local.scale.y = HUGE_VAL; }, "node 'joint1': its transform is not a finite"},
        {[](auto& s) { s.nodes[1].local.rotation.w = 2; }, "not of unit length"},
        {[](auto& s) { s.instances[0].node = 3; }, "mesh 'skin': it refers to node 3, but there are 3"},
        {[](auto& s) { s.instances[0].geometry = 1; }, "geometry 1"},
        {[](auto& s) { s.instances[0].skin[0].node = 9; }, "node 9"},
        {[](auto& s) { s.instances[0].skin[0].inverse_bind[3].x = not_a_number; }, "an inverse bind matrix"},
        {[](auto& s) { s.instances[0].surfaces = {0}; }, "material 0"},
        {[](auto& s) { s.instances[0].morphs = {0}; }, "morph 0"},
        {[](auto& s) { s.geometries[0].positions[4].z = not_a_number; }, "a position"},
        {[](auto& s) { s.geometries[0].indices[0] = 9; }, "vertex 9"},
        {[](auto& s) { s.geometries[0].joints[0] = 3; }, "skin joint 3"},
        {[](auto& s) { s.geometries[0].weights.pop_back(); }, "8 weights where 9 are needed"},
        {[](auto& s) { s.geometries[0].normals.resize(2); }, "2 normals"},
        {[](auto& s) { s.geometries[0].parts[0].first_index = 3; }, "a part"},
        {[](auto& s) { s.geometries[0].morph_targets = {{.vertices = {12}}}; }, "vertex 12"},
        {[](auto& s) { s.surfaces = {{.image = 0}}; }, "image 0"},
        {[](auto& s) { s.takes[0].duration = -1; }, "clip 'motion': its duration"},
        {[](auto& s) { s.takes[0].nodes[0].node = 3; }, "node 3"},
        {[](auto& s) { s.takes[0].nodes[0].local = nullptr; }, "no signal"},
        {[](auto& s) { s.takes[0].nodes = {moving(2, keyed<Vector>({0}, {Vector(not_a_number)}))}; },
         "node 'joint2' at 0 s"},
    };
    for (const auto& [change, message] : cases) {
        scene::Scene scene = chain_with({.duration = 1, .nodes = {turning(1, swing(30, 31, 0.1))}});
        change(scene);
        EXPECT_PRED_FORMAT2(IsSubstring, message, refusal(scene));
    }
}

TEST(BakeBadInput, LimitsAreNamed) {
    const scene::Scene scene = chain_with({.duration = 10, .nodes = {turning(1, swing(30, 301, 0.1))}});
    EXPECT_PRED_FORMAT2(IsSubstring, "limits.nodes", refusal(scene, {.limits = {.nodes = 2}}));
    EXPECT_PRED_FORMAT2(IsSubstring, "limits.expanded_bytes", refusal(scene, {.limits = {.expanded_bytes = 5000}}));
    EXPECT_PRED_FORMAT2(IsSubstring, "error bound", refusal(scene, {.bake = {.error_at_keys = 0}}));
}

TEST(BakeBadInput, WhatOnlyShadesIsRepairedWithAWarning) {
    scene::Scene scene = chain_scene(2);
    scene.geometries[0].normals.assign(6, {not_a_number, 0, 0});
    scene.geometries[0].weights[0] = not_a_number;
    scene.surfaces = {{.material = {.shininess = not_a_number}}};
    const auto [model, warnings] = baked(scene);
    EXPECT_EQ(warnings.size(), 3u);
    EXPECT_EQ(model->meshes()[0].normals[0], (Vec3{0, 0, 1}));
}

}  // namespace
}  // namespace bunshin::test
