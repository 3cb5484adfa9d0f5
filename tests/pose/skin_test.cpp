#include "bunshin/skin.h"

#include <gtest/gtest.h>

#include <cmath>

#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin {
namespace {

using test::near;

struct Skinned {
    std::vector<Vec3> positions, normals;
    std::vector<Vec4> tangents;
};

Skinned skinned(const Model& model, std::span<const Mat3x4> palette, const SkinOptions& options = {}) {
    const std::size_t count = model.meshes()[0].positions.size();
    Skinned out{std::vector<Vec3>(count), std::vector<Vec3>(count), std::vector<Vec4>(count)};
    EXPECT_TRUE(test::succeeds(skin(model, 0, palette, {out.positions, out.normals, out.tangents}, options)));
    return out;
}

ModelPtr model_with(const Mesh& mesh, std::uint32_t joints) {
    test::Rig rig = test::random_rig(1, {.joints = joints, .clips = 0});
    rig.meshes = {mesh};
    rig.morphs = {{"bulge", 0}};
    return test::build(rig);
}

std::vector<Mat3x4> random_palette(std::uint64_t seed, std::size_t size, float side) {
    test::Random random(seed);
    std::vector<Mat3x4> palette(size);
    for (Mat3x4& matrix : palette)
        matrix = to_matrix({random.vector(1), random.rotation(0.8f), Vec3{side, 1, 1} + random.vector(0.3f)});
    return palette;
}

Vec3 direction(Vec4 tangent) { return {tangent.x, tangent.y, tangent.z}; }

void expect_same(const Skinned& got, const Skinned& want) {
    for (std::size_t i = 0; i < want.positions.size(); ++i) {
        ASSERT_TRUE(near(got.positions[i], want.positions[i], 1e-5f)) << i;
        ASSERT_TRUE(near(got.normals[i], want.normals[i], 1e-5f)) << i;
        ASSERT_TRUE(near(direction(got.tangents[i]), direction(want.tangents[i]), 1e-5f)) << i;
        ASSERT_EQ(got.tangents[i].w, want.tangents[i].w) << i;
    }
}

TEST(Skin, KernelsMatchTheScalarTwin) {
    for (const std::uint32_t count : {3, 16, 50, 301}) {
        Mesh mesh = test::random_mesh(count, count, 9, 8);
        mesh.morph_targets = {
            {0, {}, {0, 2}, {{1, 0, 0}, {0, 1, 0}}, {{0, 0.2f, 0}, {0.1f, 0, 0}}, {{0, 0, 0.1f}, {}}}};
        const ModelPtr model = model_with(mesh, 9);
        const std::vector<Mat3x4> palette = random_palette(count, 9, count == 50 ? -1 : 1);
        for (const float weight : {0.0f, 0.6f}) {
            for (const bool exact : {true, false}) {
                const Skinned twin = skinned(*model, palette, {{&weight, 1}, exact, Simd::scalar});
                expect_same(skinned(*model, palette, {{&weight, 1}, exact, Simd::avx2}), twin);
                expect_same(skinned(*model, palette, {{&weight, 1}, exact, Simd::avx512}), twin);
            }
        }
    }
}

TEST(Skin, ExactNormalsStayPerpendicularUnderUnevenScaleAndMirrors) {
    const Mesh mesh = test::random_mesh(4, 40, 1, 1);
    const Mat3x4 stretch = to_matrix({.scale = {-3, 1, 0.5f}});
    const Skinned out = skinned(*model_with(mesh, 1), {&stretch, 1});
    for (std::size_t i = 0; i < 40; ++i) {
        const Vec3 n = mesh.normals[i];
        EXPECT_TRUE(near(out.normals[i], normalize(Vec3{n.x / -3, n.y, n.z / 0.5f}), 1e-5f));
        EXPECT_NEAR(dot(out.normals[i], direction(out.tangents[i])), 0, 1e-5);
        EXPECT_EQ(out.tangents[i].w, -mesh.tangents[i].w);
    }
}

TEST(Skin, MorphsApplyBeforeSkinningAndFollowTheirRamp) {
    Mesh mesh = test::random_mesh(4, 20, 1, 1);
    mesh.morph_targets = {{0, {{0, 0}, {0.5f, 1}, {1, 0}}, {7}, {{2, 0, 0}}}};
    const Mat3x4 turn = to_matrix({.rotation = axis_angle({0, 0, 1}, 1)});
    const float weight = 0.75f;
    const Skinned out = skinned(*model_with(mesh, 1), {&turn, 1}, {{&weight, 1}});
    EXPECT_TRUE(near(out.positions[7], transform_point(turn, mesh.positions[7] + Vec3{1, 0, 0}), 1e-5f));
    EXPECT_TRUE(near(out.positions[8], transform_point(turn, mesh.positions[8]), 1e-5f));
}

TEST(Skin, DualQuaternionsKeepTheRadiusOfATwist) {
    Mesh mesh = test::random_mesh(4, 3, 2, 2);
    mesh.positions.assign(3, {1, 0, 0});
    mesh.entries = {0, 1, 0, 1, 0, 1};
    mesh.weights.assign(6, 0.5f);
    mesh.dual_quaternion = {0, 0.5f, 1};
    const Mat3x4 palette[] = {to_matrix({{0, 3, 0}, axis_angle({0, 1, 0}, 1)}),
                              to_matrix({{0, 3, 0}, axis_angle({0, 1, 0}, -1)})};
    const Skinned out = skinned(*model_with(mesh, 2), palette);
    EXPECT_TRUE(near(out.positions[0], {std::cos(1.0f), 3, 0}, 1e-5f));
    EXPECT_TRUE(near(out.positions[1], {(std::cos(1.0f) + 1) / 2, 3, 0}, 1e-5f));
    EXPECT_TRUE(near(out.positions[2], {1, 3, 0}, 1e-5f));
}

TEST(Skin, PosedBoundsHoldEveryVertex) {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        Mesh mesh = test::random_mesh(seed, 60, 6, 3);
        mesh.morph_targets = {{0, {}, {5}, {{9, 0, 0}}}};
        if (seed % 2 == 0) mesh.dual_quaternion.assign(60, 1);
        const ModelPtr model = model_with(mesh, 6);
        const std::vector<Mat3x4> palette = random_palette(seed, 6, 1);
        const float weight = seed % 3 == 0 ? -1.5f : 0;
        const Bounds bounds = model->bounds(palette, {&weight, 1});
        const Vec3 rounding{1e-5f, 1e-5f, 1e-5f};
        const Bounds outer{bounds.min - rounding, bounds.max + rounding};
        for (const Vec3 point : skinned(*model, palette, {{&weight, 1}}).positions)
            EXPECT_EQ(merge(outer, {point, point}), outer);
    }
}

TEST(Skin, RefusesBuffersThatDoNotFit) {
    const ModelPtr model = model_with(test::random_mesh(1, 6, 2, 1), 2);
    const std::vector<Mat3x4> palette(2);
    std::vector<Vec3> five(5);
    const std::vector<float> weights(3);
    EXPECT_TRUE(test::fails_with(skin(*model, 1, palette, {}), "no mesh 1"));
    EXPECT_TRUE(test::fails_with(skin(*model, 0, {palette.data(), 1}, {}), "1 matrices, not 2"));
    EXPECT_TRUE(test::fails_with(skin(*model, 0, palette, {.normals = five}), "5 vertices, not 6"));
    EXPECT_TRUE(test::fails_with(skin(*model, 0, palette, {}, {weights}), "3 weights for 1 morphs"));
}

}  // namespace
}  // namespace bunshin
