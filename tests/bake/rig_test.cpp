#include <algorithm>
#include <cmath>

#include "bake/scenes.h"
#include "pose/chain.h"
#include "pose/query.h"
#include "scene/evaluate.h"
#include "support/expect.h"

namespace bunshin::test {
namespace {

using scene::Matrix;
using scene::Trs;
using scene::Vector;
using testing::IsSubstring;

const detail::Skeleton& skeleton_of(const Model& model) { return *model.data().binding.rig; }

TEST(BakeRig, NodesThatNeverMoveAreJointsButNoBones) {
    scene::Scene scene = chain_scene(2);
    const std::uint32_t socket = scene.add_node({"socket", 1, {Vector(1, 0, 0)}});
    const std::uint32_t noisy = scene.add_node({"noisy", socket});
    const auto noise = keyed<Vector>({0, 1}, {Vector(0.9999999), Vector(1.0000001)});
    scene.takes = {{.duration = 1, .nodes = {{noisy, scene::combine(Trs{}, nullptr, nullptr, noise)}}}};
    const ModelPtr model = baked(scene).model;
    EXPECT_EQ(model->joints().size(), 4u);
    EXPECT_EQ(model->joints()[noisy].parent, socket);
    EXPECT_EQ(skeleton_of(*model).bones.size(), 2u);
    EXPECT_FALSE(model->data().placements[socket].movable);
    EXPECT_FALSE(model->clips()[0].moves);
    EXPECT_LE(pose_error(scene, *model, 0, 1), 1e-6);
}

TEST(BakeRig, AnUnweightedSkinJointBetweenOthersCanBend) {
    scene::Scene scene = chain_scene(4);
    scene.geometries[0].joints = {0, 0, 0, 0, 0, 0, 2, 2, 2, 2, 2, 2};
    const ModelPtr model = baked(scene).model;
    EXPECT_TRUE(model->data().placements[1].movable);
    EXPECT_FALSE(model->data().placements[3].movable);
    EXPECT_EQ(model->palette_size(), 2u);
}

TEST(BakeRig, MovableJointsAreBonesAndMustExist) {
    scene::Scene scene = chain_scene(2);
    scene.add_node({"socket", 1});
    EXPECT_TRUE(baked(scene, {.bake = {.movable_joints = {"socket"}}}).model->data().placements[2].movable);
    EXPECT_PRED_FORMAT2(IsSubstring, "'socket'", refusal(scene, {.bake = {.movable_joints = {"sockit"}}}));
}

TEST(BakeRig, EditingAJointMovesWhatItWouldInTheScene) {
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
        scene::Scene scene = random_scene(seed, {.even_scales = true, .mirrors = true, .uneven_scales = seed > 3});
        scene.takes.clear();
        const ModelPtr model = baked(scene).model;
        const std::uint32_t joint = value_of(model->find_joint("joint2"));
        Trs& local = scene.nodes[joint].local;
        local = {local.translation * 1.5, local.rotation * turn({0, 1, 0}, 0.7), local.scale * 1.25};

        const detail::JointPlacement& placement = model->data().placements[joint];
        const detail::BoneEdit edit{placement.bone, true, true, true, to_bone_local(placement, scene::narrow(local))};
        const detail::Sample rest;
        const scene::Pose exact = scene::evaluate(scene);
        for (std::uint32_t each = 0; each < scene.nodes.size(); ++each) {
            const Mat3x4 got = joint_matrix(model->data(), {.base = {&rest, 1}, .edits = {&edit, 1}}, each);
            const auto scale = static_cast<float>(glm::length(Vector(exact.worlds[each][0])));
            EXPECT_TRUE(near(got, scene::narrow(exact.worlds[each]), 2e-5f * std::max(scale, 1.0f))) << seed;
        }
    }
}

TEST(BakeRig, BonesAreDepthFirst) {
    const ModelPtr model = baked(random_scene(5, {.joints = 30, .other_binds = true})).model;
    std::vector<std::uint32_t> path;
    for (std::uint32_t bone = 0; bone < skeleton_of(*model).bones.size(); ++bone) {
        const std::uint32_t parent = skeleton_of(*model).bones[bone].parent;
        while (!path.empty() && path.back() != parent) path.pop_back();
        EXPECT_EQ(path.empty(), parent == no_index);
        path.push_back(bone);
    }
}

TEST(BakePalette, SkinsAndRigidMeshesShareOneEntryABone) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        const ModelPtr model = baked(random_scene(seed, {.joints = 10, .even_scales = true, .mirrors = true})).model;
        EXPECT_EQ(model->palette_size(), 11u);  // and one for all that never moves
    }
}

TEST(BakePalette, StaticMeshesShareTheIdentity) {
    scene::Scene scene{.geometries = {triangles_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})}};
    for (int i = 0; i < 5; ++i) {
        scene.instances.push_back(
            {.node = scene.add_node({"crate", no_index, {Vector(i), turn({1, 0, 0}, i), Vector(1, i, 2)}})});
    }
    const ModelPtr model = baked(scene).model;
    ASSERT_EQ(model->palette_size(), 1u);
    EXPECT_EQ(skeleton_of(*model).palette[0].inverse_bind, Mat3x4{});
    EXPECT_EQ(model->palette_joint(0), no_index);
    EXPECT_LE(pose_error(scene, *model, 0, 0), 1e-6);
}

TEST(BakePalette, AnEmptySceneIsAModel) { EXPECT_EQ(baked({}).model->palette_size(), 1u); }

TEST(BakePalette, ScaleMayStartAtZero) {
    scene::Scene scene = chain_scene(3);
    scene.nodes[1].local.scale = Vector(0);
    const auto growth = keyed<Vector>({0, 1}, {Vector(0), Vector(1, 2, 1)});
    scene.takes = {{.duration = 1, .nodes = {{1, scene::combine(scene.nodes[1].local, nullptr, nullptr, growth)}}}};
    const auto [model, warnings] = baked(scene);
    EXPECT_EQ(warnings, std::vector<std::string>{});
    for (const double time : {0.0, 0.5, 1.0}) EXPECT_LE(pose_error(scene, *model, 0, time), 1e-4);
}

/// One triangle that faces +Z, on a node of this scale.
scene::Scene scaled_triangle(const Vector& scale) {
    scene::Scene scene{.geometries = {triangles_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})}};
    scene.instances = {{.node = scene.add_node({"node", no_index, {.scale = scale}})}};
    return scene;
}

TEST(BakeMesh, AMirrorKeepsTrianglesFacingTheirNormals) {
    scene::Scene scene = scaled_triangle({-2, 1, 1});
    scene.geometries[0].normals.assign(3, {0, 0, 1});
    scene.geometries[0].tangents.assign(3, {1, 0, 0, 1});
    const ModelPtr model = baked(scene).model;
    const Mesh& mesh = model->meshes()[0];
    const auto corner = [&](int i) { return mesh.positions[mesh.indices[i]]; };
    EXPECT_GT(cross(corner(1) - corner(0), corner(2) - corner(0)).z, 0);
    EXPECT_EQ(mesh.normals[0], (Vec3{0, 0, 1}));
    EXPECT_EQ(mesh.tangents[0], (Vec4{-1, 0, 0, -1}));
}

TEST(BakeMesh, NormalsAndTheirMorphsSurviveAnUnevenScale) {
    scene::Scene scene = scaled_triangle({4, 1, 2});
    scene.geometries[0].normals.assign(3, {0, 0, 1});
    scene.geometries[0].morph_targets = {{.vertices = {0}, .positions = {{1, 0, 0}}, .normals = {{1, 0, 0}}}};
    scene.morphs = {{"lean"}};
    scene.instances[0].morphs = {0};
    const ModelPtr model = baked(scene).model;
    const Mesh& mesh = model->meshes()[0];
    EXPECT_TRUE(near(mesh.morph_targets[0].positions[0], {4, 0, 0}, 1e-6f));
    EXPECT_TRUE(near(normalize(mesh.normals[0] + mesh.morph_targets[0].normals[0]), normalize(Vec3{1, 0, 2}), 1e-6f));
}

TEST(BakeMesh, MissingNormalsAreSmoothAcrossSplitVertices) {
    scene::Scene scene = scaled_triangle(Vector(1));
    scene.geometries[0] = triangles_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    const ModelPtr model = baked(scene).model;
    const std::vector<Vec3>& normals = model->meshes()[0].normals;
    EXPECT_TRUE(near(normals[0], normalize(Vec3{1, 0, 1}), 1e-6f));
    EXPECT_EQ(normals[3], normals[0]);
    EXPECT_TRUE(near(normals[1], {0, 0, 1}, 1e-6f));
    EXPECT_EQ(model->materials()[model->meshes()[0].parts[0].material].name, "default");
}

TEST(BakeMesh, ANormalTextureGetsTangents) {
    scene::Scene scene = scaled_triangle(Vector(1));
    scene.geometries[0].uv_sets[0] = {{0, 1}, {1, 1}, {0, 0}};
    scene.images = {{.texture = std::make_shared<Texture>(Texture{"flat", 1, 1, {128, 128, 255, 255}})}};
    scene.surfaces = {{}};
    scene.instances[0].surfaces = {0};
    EXPECT_TRUE(baked(scene).model->meshes()[0].tangents.empty());
    scene.surfaces[0].normal_image = 0;
    EXPECT_EQ(baked(scene).model->meshes()[0].tangents[1], (Vec4{1, 0, 0, 1}));
    scene.geometries[0].uv_sets[0] = {{1, 1}, {0, 1}, {1, 0}};
    EXPECT_EQ(baked(scene).model->meshes()[0].tangents[1], (Vec4{-1, 0, 0, -1}));
}

TEST(BakeMesh, VerticesWithTheSameEntriesStandTogetherAndUnusedOnesGo) {
    scene::Scene scene = chain_scene(3);
    scene::Geometry& geometry = scene.geometries[0];
    geometry.joints = {2, 0, 1, 0, 2, 1, 0, 1, 2};
    geometry.indices.resize(geometry.parts[0].index_count = 6);
    const ModelPtr model = baked(scene).model;
    const Mesh& mesh = model->meshes()[0];
    EXPECT_EQ(mesh.entries, (std::vector<std::uint16_t>{0, 0, 1, 1, 2, 2}));
    for (std::size_t i = 0; i < 6; ++i) EXPECT_EQ(mesh.positions[mesh.indices[i]], geometry.positions[i]);
}

/// Each vertex has eight unsorted joints and a repeat, whose weights sum to 40.
scene::Scene heavily_skinned() {
    scene::Scene scene = chain_scene(8);
    scene::Geometry& geometry = scene.geometries[0];
    geometry.influences = 9;
    geometry.joints.clear();
    geometry.weights.clear();
    for (std::size_t vertex = 0; vertex < geometry.positions.size(); ++vertex) {
        geometry.joints.insert(geometry.joints.end(), {3, 0, 7, 1, 6, 2, 5, 4, 6});
        geometry.weights.insert(geometry.weights.end(), {4, 1, 8, 2, 7, 3, 6, 5, 4});
    }
    scene.nodes[4].local.rotation = turn({0, 0, 1}, 1);
    return scene;
}

TEST(BakeMesh, InfluencesAreMergedSortedAndNormalised) {
    const auto [model, warnings] = baked(heavily_skinned());
    const Mesh& mesh = model->meshes()[0];
    ASSERT_EQ(mesh.influences, 8u);
    EXPECT_EQ(std::vector(mesh.entries.begin(), mesh.entries.begin() + 8),
              (std::vector<std::uint16_t>{6, 7, 5, 4, 3, 2, 1, 0}));
    EXPECT_FLOAT_EQ(mesh.weights[0], 11.0f / 40);
    EXPECT_TRUE(warnings.empty());
}

TEST(BakeMesh, ACutKeepsTheHeaviestAndReportsItsError) {
    const scene::Scene scene = heavily_skinned();
    const auto [model, warnings] = baked(scene, {.bake = {.max_influences = 4}});
    const Mesh& mesh = model->meshes()[0];
    ASSERT_EQ(mesh.influences, 4u);
    EXPECT_FLOAT_EQ(mesh.weights[0], 11.0f / 30);
    ASSERT_EQ(warnings.size(), 1u);
    EXPECT_PRED_FORMAT2(IsSubstring, "24 vertices were cut to 4", warnings[0]);
    // The farthest vertex is 4.03 from the bent joint, whose turn of 1 radian now moves it wholly, not by three
    // quarters.
    const double reported = std::stod(warnings[0].substr(warnings[0].find("up to ") + 6));
    EXPECT_NEAR(reported, std::hypot(4, 0.5) * 2 * std::sin(0.5) / 4, 1e-4);
}

}  // namespace
}  // namespace bunshin::test
