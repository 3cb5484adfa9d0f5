#include "formats/gltf/writer.h"

#include <algorithm>
#include <set>

#include "gltf/reading.h"
#include "scene/curve.h"
#include "scene/keys.h"

namespace bunshin::test {
namespace {

using scene::Interpolation;
using scene::Matrix;
using scene::Scene;
using scene::Vector;

constexpr double tolerance = 5e-5;

Scene written_and_read(const Scene& scene, std::vector<std::string>* warnings = nullptr) {
    scene::Warnings list;
    const std::string file = raw(gltf::write(scene, tolerance, list));
    if (warnings != nullptr) *warnings = list.list();
    return read_gltf(file);
}

Scene triangle_scene() { return read_gltf(triangle_file().text(one_mesh)); }

Matrix moved(double x, double y, double z) { return scene::to_matrix({.translation = {x, y, z}}); }

void expect_same_motion(const Scene& source, const Scene& copy) {
    ASSERT_EQ(copy.instances.size(), source.instances.size());
    for (double seconds = 0; seconds <= 2; seconds += 1.0 / 64) {
        for (std::size_t instance = 0; instance < source.instances.size(); ++instance) {
            ASSERT_TRUE(all_near(vertices_at(copy, seconds, instance), vertices_at(source, seconds, instance), 3e-4f))
                << "at " << seconds << " s";
        }
    }
}

void slide(Scene& scene, const scene::SignalPtr<Vector>& translation, double start = 0) {
    scene.takes.push_back({.name = "slide", .start = start, .duration = 2});
    scene.takes[0].nodes.push_back({0, scene::combine(scene::Trs{}, translation, nullptr, nullptr)});
}

TEST(GltfWriter, KeepsASkinnedMorphedMotion) {
    const Sample arm = bending_arm();
    const Scene source = read_gltf(arm.file.glb(arm.body));
    std::vector<std::string> warnings;
    const Scene copy = written_and_read(source, &warnings);
    expect_same_motion(source, copy);
    EXPECT_EQ(copy.nodes.size(), source.nodes.size());
    EXPECT_EQ(copy.images.at(0).bytes, source.images[0].bytes);
    EXPECT_TRUE(warnings.empty());
}

TEST(GltfWriter, FollowsCurvesWithJumpsFromAnyStart) {
    Scene source = triangle_scene();
    const scene::Curve curve{.keys = {{.time = 5, .value = 0, .segment = scene::Segment::bezier, .out_slope = 6},
                                      {.time = 5.5, .value = 1, .segment = scene::Segment::hold},
                                      {.time = 6, .value = -1},
                                      {.time = 6.5, .value = 0}}};
    slide(source, scene::combine(Vector(0), scene::make_signal(curve), nullptr, nullptr), 5);
    const Scene copy = written_and_read(source);
    expect_same_motion(source, copy);
    EXPECT_EQ(copy.takes.at(0).duration, 2);
    scene::KeyTimes times;
    copy.takes[0].nodes.at(0).local->list_keys(0, 2, times);
    EXPECT_EQ(std::set(times.keys.begin(), times.keys.end()).size(), times.keys.size()) << "glTF's times must rise";
}

TEST(GltfWriter, WritesStepsAsSteps) {
    Scene source = triangle_scene();
    slide(source, scene::make_signal<Vector>({Interpolation::step, {0, 0.5, 1}, {Vector(0), Vector(1), Vector(3)}}));
    const Scene copy = written_and_read(source);
    expect_same_motion(source, copy);
    scene::KeyTimes times;
    copy.takes.at(0).nodes.at(0).local->list_keys(0, 2, times);
    EXPECT_EQ(times.jumps, (std::vector<double>{0.5, 1}));
}

TEST(GltfWriter, KeepsClipsInWhichNothingMovesAndScenesWithNothingInThem) {
    Scene source;
    source.takes = {{.name = "wait", .duration = 1.5}, {.name = "pose"}};
    const Scene copy = written_and_read(source);
    ASSERT_EQ(copy.takes.size(), 2u);
    EXPECT_EQ(copy.takes[0].duration, 1.5);
    EXPECT_EQ(copy.takes[1].name, "pose");
}

TEST(GltfWriter, GivesOffsetAndHiddenMeshesNodesOfTheirOwn) {
    Scene source = triangle_scene();
    source.instances.resize(3, source.instances[0]);
    source.instances[1].offset = moved(0, 0, 2);
    source.instances[1].offset[1][0] = 0.5;  // shear
    source.instances[2].visible = false;
    const Scene copy = written_and_read(source);
    expect_same_motion(source, copy);
    EXPECT_EQ(copy.geometries.size(), 1u);
    EXPECT_TRUE(copy.instances[0].visible && copy.instances[1].visible && !copy.instances[2].visible);
}

TEST(GltfWriter, MakesAnySkinOneThatGltfAllows) {
    Scene source = triangle_scene();
    source.nodes[0].local.translation = {0, 0, 9};
    const std::uint32_t joint = source.add_node({"joint", no_index, {.translation = {1, 2, 3}}});
    source.instances[0].skin = {{joint, moved(1, 0, 0)}, {joint, moved(0, 1, 0)}};
    source.geometries[0].influences = 3;
    source.geometries[0].joints = {0, 1, 0, 1, 0, 0, 0, 0, 0};
    source.geometries[0].weights = {1, 2, 1, 5, 0, 0, 0, 0, 0};  // a joint twice, and a vertex with no weight
    const Scene copy = written_and_read(source);
    expect_same_motion(source, copy);

    std::set<std::uint32_t> joints;
    for (const scene::SkinJoint& each : copy.instances[0].skin) joints.insert(each.node);
    EXPECT_EQ(joints.size(), 3u);
    EXPECT_EQ(std::ranges::count(copy.nodes, no_index, &scene::Node::parent), 1);
    EXPECT_EQ(copy.geometries[0].weights, (std::vector<float>{0.5f, 0.5f, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}));

    std::vector<std::string> warnings;
    source.geometries[0].dual_quaternion = {1, 1, 1};
    written_and_read(source, &warnings);
    EXPECT_NE(warnings.at(0).find("the pose changes"), std::string::npos);
}

TEST(GltfWriter, TurnsInBetweenShapesIntoTargetsWithTheSameMotion) {
    Scene source = triangle_scene();
    source.morphs = {{"unused"}, {"smile"}};
    source.instances[0].morphs = {0, 1};
    source.geometries[0].morph_targets = {
        {.morph = 1, .ramp = {{0, 0}, {0.4f, 1}, {1, 0}}, .vertices = {0}, .positions = {{0, 0, 1}}},
        {.morph = 1,
         .ramp = {{0, 0}, {0.4f, 0}, {1, 1}},
         .vertices = {0, 1, 2},
         .positions = {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}}}};
    source.takes.push_back(
        {.duration = 2, .morphs = {{1, scene::make_signal<double>({.times = {0, 2}, .values = {0, 1}})}}});
    const Scene copy = written_and_read(source);
    expect_same_motion(source, copy);
    EXPECT_EQ(copy.morphs.at(0).name, "unused");
}

TEST(GltfWriter, KeepsWhatAMaterialCanSayInGltf) {
    Scene source = triangle_scene();
    const Material material{.name = "glass \"\xE5\x88\x86\"",
                            .diffuse = {0.5f, 0.25f, 1, 0.75f},
                            .specular = {0.02f, 0.02f, 0.02f},
                            .emissive = {4, 2, 0, 1},
                            .shininess = 30,
                            .alpha_mode = AlphaMode::blend,
                            .double_sided = true};
    source.surfaces.push_back({material});
    source.instances[0].surfaces = {0};
    const Material copy = written_and_read(source).surfaces.at(0).material;
    EXPECT_EQ(copy.name, material.name);
    EXPECT_EQ(copy.diffuse, material.diffuse);
    EXPECT_EQ(copy.emissive, material.emissive);
    EXPECT_FLOAT_EQ(copy.shininess, 30);
    EXPECT_TRUE(copy.alpha_mode == AlphaMode::blend && copy.double_sided);
}

}  // namespace
}  // namespace bunshin::test
