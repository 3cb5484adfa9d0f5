#include <cmath>

#include "base/text.h"
#include "bunshin/library.h"
#include "bunshin/skin.h"
#include "bunshin/world.h"
#include "gltf/reading.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

using detail::concat;

/// The triangle's node with one channel.
scene::Scene animated(std::string_view path, std::string_view interpolation, const std::vector<float>& times,
                      const std::vector<float>& values) {
    GltfFile file = triangle_file();
    file.floats(times, "SCALAR");
    file.floats(values, path == "rotation" ? "VEC4" : "VEC3");
    return read_gltf(file.text(
        concat(one_mesh, R"(,"animations":[{"samplers":[{"input":1,"output":2,"interpolation":")", interpolation,
               R"("}],"channels":[{"sampler":0,"target":{"node":0,"path":")", path, "\"}}]}]")));
}

/// The bounds of the first mesh once the file is baked, posed in its first clip and skinned.
Bounds baked_bounds(const std::string& file, double seconds) {
    const ModelPtr model = value_of(Library().load(bytes_of(file), "test.gltf"));
    World world;
    const CloneId clone = value_of(world.spawn({.model = model, .clip = 0, .start = seconds}));
    world.pose();
    std::vector<Vec3> positions(model->meshes()[0].positions.size());
    EXPECT_TRUE(succeeds(skin(*model, 0, value_of(world.palette(clone)), {.positions = positions})));
    Bounds box{positions[0], positions[0]};
    for (const Vec3 position : positions) box = merge(box, {position, position});
    return box;
}

std::vector<float> moved_by(float x, float y) { return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, 0, 1}; }

TEST(GltfClips, StartAtZeroAndHoldTheirEnds) {
    const scene::Scene scene = animated("translation", "LINEAR", {1, 3}, {2, 0, 0, 6, 0, 0});
    EXPECT_EQ(scene.takes.at(0).duration, 3);
    EXPECT_EQ(scene.takes[0].name, "test");
    EXPECT_EQ(vertices_at(scene, 0.5)[0].x, 2);
    EXPECT_EQ(vertices_at(scene, 1.5)[0].x, 3);
}

TEST(GltfClips, OneKeyLastsNoTime) {
    const scene::Scene scene = animated("scale", "LINEAR", {0}, {3, 1, 1});
    EXPECT_EQ(scene.takes.at(0).duration, 0);
    EXPECT_EQ(vertices_at(scene)[1].x, 3);
}

TEST(GltfClips, StepsHoldTheEarlierKey) {
    const scene::Scene scene = animated("translation", "STEP", {0, 1, 2}, {0, 0, 0, 5, 0, 0, 7, 0, 0});
    EXPECT_EQ(vertices_at(scene, 0.999)[0].x, 0);
    EXPECT_EQ(vertices_at(scene, 1)[0].x, 5);
}

TEST(GltfClips, CubicTangentsAreMultipliedByTheSegmentsLength) {
    const scene::Scene scene =
        animated("translation", "CUBICSPLINE", {0, 2}, {9, 0, 0, 0, 0, 0, 3, 0, 0, 1, 0, 0, 4, 0, 0, 9, 0, 0});
    EXPECT_FLOAT_EQ(vertices_at(scene, 1)[0].x, 0.5f * 4 + 0.125f * 2 * 3 - 0.125f * 2 * 1);
}

TEST(GltfClips, RotationsSlerpAlongTheShorterArc) {
    const float half = std::sqrt(0.75f);  // a third of a turn, stored as its negative
    const scene::Scene scene = animated("rotation", "LINEAR", {0, 4}, {0, 0, 0, 1, 0, 0, -half, -0.5f});
    EXPECT_TRUE(near(vertices_at(scene, 1)[1], {half, 0.5f, 0}, 1e-6f));
}

TEST(GltfClips, PointersToNodesPlayAndOtherChannelsAreAWarning) {
    GltfFile file = triangle_file();
    file.floats({0, 1, 2}, "SCALAR");
    std::vector<std::string> warnings;
    const scene::Scene scene = read_gltf(file.text(one_mesh + R"(,"animations":[{"samplers":[{"input":1,"output":0}],
        "channels":[{"sampler":0,"target":{"path":"scale"}},
                    {"sampler":0,"target":{"path":"pointer","extensions":{"KHR_animation_pointer":
                        {"pointer":"/nodes/0/translation"}}}}]}])"),
                                         &warnings);
    EXPECT_EQ(vertices_at(scene, 1)[1], (Vec3{2, 0, 0}));
    EXPECT_EQ(warnings.size(), 1u);
}

TEST(GltfMorphs, TakeTheirWeightsFromTheClipThenTheNodeThenTheMesh) {
    GltfFile file = triangle_file();
    file.floats({1, 0, 0, 0, 0, 0, 0, 0, 0}, "VEC3");
    file.floats({0, 0, 1, 0, 0, 0, 0, 0, 0}, "VEC3");
    file.floats({0, 1}, "SCALAR");
    file.floats({9, 9, 0, 0, 4, 0, 0, 8, 1, 2, 9, 9}, "SCALAR");  // in-tangents, values, out-tangents; twice
    const scene::Scene scene = read_gltf(file.text(R"(
        "nodes":[{"mesh":0},{"mesh":0,"weights":[0.5,0]},{"mesh":0}],
        "meshes":[{"weights":[0.25,0.75],"extras":{"targetNames":["smile","blink"]},
                   "primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":1},{"POSITION":2}]}]}],
        "animations":[{"samplers":[{"input":3,"output":4,"interpolation":"CUBICSPLINE"}],
                       "channels":[{"sampler":0,"target":{"node":2,"path":"weights"}}]}])"));
    EXPECT_EQ(scene.morphs.at(1).name, "blink");
    EXPECT_EQ(vertices_at(scene, 0.5, 0)[0], (Vec3{0.25f, 0, 0.75f}));
    EXPECT_EQ(vertices_at(scene, 0.5, 1)[0], (Vec3{0.5f, 0, 0}));
    EXPECT_EQ(vertices_at(scene, 0.5, 2)[0], (Vec3{1, 0, 0}));
}

TEST(GltfSkins, ShuffledJointsAndAPlainNodeBetweenThemLeaveTheShapeUnchanged) {
    GltfFile file = triangle_file();
    file.integers(raw<std::uint8_t>({1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}), 5121, "VEC4");
    file.floats({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4");
    file.integers(raw(moved_by(-2, -4)) + raw(moved_by(-2, 0)), 5126, "MAT4");
    file.floats({0, 1, 2}, "SCALAR");
    file.floats({0, 1, 0, 0, 3, 0, 0, 1, 0}, "VEC3");
    const std::string text = file.text(R"(
        "nodes":[{"name":"tip","translation":[0,3,0]},{"name":"plain","translation":[0,1,0],"children":[0]},
                 {"name":"root","translation":[2,0,0],"children":[1]},{"mesh":0,"skin":0,"translation":[50,0,0]}],
        "skins":[{"joints":[0,2],"inverseBindMatrices":3}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}],
        "animations":[{"samplers":[{"input":4,"output":5}],
                       "channels":[{"sampler":0,"target":{"node":1,"path":"translation"}}]}])");
    EXPECT_TRUE(all_near(vertices_at(read_gltf(text)), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
    EXPECT_TRUE(near(baked_bounds(text, 0).max, {1, 1, 0}, 1e-3f));
    EXPECT_TRUE(near(baked_bounds(text, 1).max, {1, 3, 0}, 1e-3f));
}

TEST(GltfSkins, AnUnweightedRootAwayFromItsBindPoseAndAMeshUnderAJoint) {
    GltfFile file = triangle_file();
    file.integers(raw<std::uint8_t>({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}), 5121, "VEC4");
    file.floats({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4");
    file.integers(raw(moved_by(0, 0)) + raw(moved_by(0, -1)), 5126, "MAT4");
    const scene::Scene scene = read_gltf(file.text(R"(
        "nodes":[{"translation":[7,0,0],"children":[1]},{"translation":[0,1,0],"children":[3]},
                 {"mesh":0,"skin":0},{"name":"bow","mesh":0}],
        "skins":[{"joints":[0,1],"inverseBindMatrices":3}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}])"));
    EXPECT_TRUE(all_near(vertices_at(scene, 0, 0), {{7, 0, 0}, {8, 0, 0}, {7, 1, 0}}));
    EXPECT_TRUE(all_near(vertices_at(scene, 0, 1), {{7, 1, 0}, {8, 1, 0}, {7, 2, 0}}));
}

TEST(GltfSkins, EightUnsortedInfluencesAreAllKeptUnlessCut) {
    GltfFile file = triangle_file();
    const auto thrice = [](const std::string& bytes) { return bytes + bytes + bytes; };
    file.integers(thrice(raw<std::uint16_t>({0, 1, 2, 3})), 5123, "VEC4");
    file.integers(thrice(raw<std::uint16_t>({4, 5, 6, 7})), 5123, "VEC4");
    file.integers(thrice(raw<float>({1, 8, 2, 7})), 5126, "VEC4");
    file.integers(thrice(raw<float>({3, 6, 4, 5})), 5126, "VEC4");
    std::string nodes;
    for (int joint = 0; joint < 8; ++joint) nodes += concat(R"({"translation":[0,0,)", joint, "]},");
    const std::string text = file.text(concat(R"("nodes":[)", nodes, R"({"mesh":0,"skin":0}],
        "skins":[{"joints":[0,1,2,3,4,5,6,7]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"JOINTS_1":2,"WEIGHTS_0":3,"WEIGHTS_1":4}}]}])"));
    EXPECT_NEAR(vertices_at(read_gltf(text))[0].z, (8 + 4 + 21 + 12 + 30 + 24 + 35) / 36.0, 1e-6);

    const Result<ModelPtr> cut = Library().load(bytes_of(text), "test.gltf", {.bake = {.max_influences = 4}});
    EXPECT_NEAR(value_of(cut)->bounds().max.z, (8 + 21 + 30 + 35) / 26.0, 1e-4);
    EXPECT_EQ(cut.warnings().size(), 1u);
}

TEST(GltfSkins, BelongToTheNodeSoOneMeshCanHaveTwo) {
    GltfFile file = triangle_file();
    file.integers(std::string(12, 0), 5121, "VEC4");
    file.floats({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, "VEC4");
    const scene::Scene scene = read_gltf(file.text(R"(
        "nodes":[{"translation":[0,0,1]},{"translation":[0,0,2]},{"mesh":0,"skin":0},{"mesh":0,"skin":1}],
        "skins":[{"joints":[0]},{"joints":[1]}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}])"));
    EXPECT_EQ(scene.geometries.size(), 1u);
    EXPECT_EQ(vertices_at(scene, 0, 0)[0].z, 1);
    EXPECT_EQ(vertices_at(scene, 0, 1)[0].z, 2);
}

}  // namespace
}  // namespace bunshin::test
