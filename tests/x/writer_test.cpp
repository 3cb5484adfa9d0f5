#include "formats/x/writer.h"

#include <random>
#include <set>

#include "formats/x/names.h"
#include "scene/curve.h"
#include "scene/keys.h"
#include "support/expect.h"
#include "x/samples.h"

namespace bunshin::test {
namespace {

using scene::Vector;

/// The scene written and read again, with the warnings of writing. Reading must have none.
XFile through_x(const XFile& original) {
    scene::Warnings warnings;
    XFile copy = read_x(x::write(original.scene, warnings));
    EXPECT_EQ(copy.warnings, std::vector<std::string>{});
    copy.warnings = warnings.list();
    return copy;
}

void expect_same_motion(const XFile& copy, const XFile& original, double tolerance = 1e-5) {
    EXPECT_TRUE(same_points(copy.vertices(), original.vertices(), tolerance));
    const double duration = original.scene.takes.at(0).duration;
    EXPECT_NEAR(copy.scene.takes.at(0).duration, duration, 1e-5);
    for (int step = 0; step <= 40; ++step) {
        const double time = duration * step / 40;
        EXPECT_TRUE(same_points(copy.vertices(0, time), original.vertices(0, time), tolerance)) << time;
    }
}

/// The arm sample, with its root on these positions.
XFile with_root_keys(scene::Keys<Vector> keys) {
    XFile file = read_x(x_arm);
    file.scene.takes[0].nodes.push_back({0, scene::combine(scene::Trs{}, scene::make_signal(std::move(keys)), {}, {})});
    return file;
}

TEST(Writer, ASkinnedModelComesBack) {
    const XFile original = read_x(x_arm), copy = through_x(original);
    expect_same_motion(copy, original, 1e-4);
    EXPECT_TRUE(copy.warnings.empty());
    const Material &got = copy.scene.surfaces.at(0).material, &want = original.scene.surfaces[0].material;
    EXPECT_EQ(got.name, "cloth");
    EXPECT_NEAR(got.diffuse.g, want.diffuse.g, 1e-6);
    EXPECT_EQ(got.shininess, 8);
    EXPECT_EQ(copy.scene.images.at(0).path, "art/cloth.bmp");
    EXPECT_EQ(copy.scene.takes[0].name, "swing");
}

TEST(Writer, SeparatorsAreThoseOfTheReference) {
    scene::Warnings warnings;
    const std::string text = x::write(read_x(x_header + x_triangle()).scene, warnings);
    EXPECT_TRUE(text.starts_with(x_header));
    EXPECT_NE(text.find("  3;\n  0.0;0.0;0.0;,\n"), std::string::npos) << text;
    EXPECT_NE(text.find(";0.0;;\n  1;\n  3;0,"), std::string::npos) << text;
}

TEST(Writer, AttributesComeBack) {
    XFile original = read_x(x_arm);
    scene::Geometry& geometry = original.scene.geometries[0];
    geometry.tangents.assign(4, {1, 0, 0, -1});
    geometry.colors.assign(4, {0, 1, 0, 0.5f});
    geometry.uv_sets = {std::vector<Vec2>(4, {1e-7f, 2}), std::vector<Vec2>(4, {3, 4})};
    original.scene.surfaces[0].material.uv_set = 1;
    const scene::Geometry copy = through_x(original).scene.geometries.at(0);
    EXPECT_EQ(copy.normals, geometry.normals);
    EXPECT_EQ(copy.tangents, geometry.tangents);
    EXPECT_EQ(copy.colors, geometry.colors);
    EXPECT_EQ(copy.uv_sets.at(0), geometry.uv_sets[1]) << "the texture's set comes first";
    EXPECT_EQ(copy.uv_sets.at(1), geometry.uv_sets[0]);
}

TEST(Writer, AMirroringOffsetKeepsTheFrontOutside) {
    XFile original = read_x(x_header + x_triangle("MeshNormals { 1; 0;0;-1;; 1; 3;0,0,0;; }"));
    original.scene.instances[0].offset = scene::to_matrix({.translation = {1, 2, 3}, .scale = {1, 2, -1}});
    const XFile copy = through_x(original);
    EXPECT_TRUE(same_points(copy.vertices(), original.vertices()));
    const scene::Geometry& geometry = copy.scene.geometries.at(0);
    const auto corner = [&](std::size_t i) { return geometry.positions[geometry.indices[i]]; };
    EXPECT_TRUE(near(normalize(cross(corner(1) - corner(0), corner(2) - corner(0))), {0, 0, -1}, 1e-6f));
    EXPECT_TRUE(near(geometry.normals[0], {0, 0, -1}, 1e-6f));
}

TEST(Writer, AFaceUnderAMirroringFrameIsJudgedAfterTheMirrorBothWays) {
    const std::string mirror = "FrameTransformMatrix { -1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; }";
    const auto facing = [](const XFile& file) {
        const scene::Geometry& geometry = file.scene.geometries.at(0);
        const auto corner = [&](std::size_t i) { return geometry.positions[geometry.indices[i]]; };
        return cross(corner(1) - corner(0), corner(2) - corner(0));
    };
    const XFile mirrored = read_x(x_header + "Frame a {" + mirror + x_triangle() + "}");
    EXPECT_TRUE(near(facing(mirrored), -facing(read_x(x_header + x_triangle())), 1e-6f));
    EXPECT_TRUE(near(facing(through_x(mirrored)), facing(mirrored), 1e-6f));
}

TEST(Writer, UnweightedVerticesGetTheMeshFrame) {
    XFile original = read_x(replaced(x_arm, "2; 0,1; 1.0,1.0;", "0;"));
    original.scene.instances[0].offset = scene::to_matrix({.translation = {0, 5, 0}});
    expect_same_motion(through_x(original), original);
}

TEST(Writer, CurvesAndStepsAreFollowed) {
    const std::vector<double> times = {0, 0.25, 0.7, 1};
    const std::vector<Vector> values = {{0, 0, 0}, {1, 0, 0}, {0, 2, 1}, {0, 0, 3}};
    const XFile curved = with_root_keys({scene::Interpolation::hermite, times, values, values, values});
    expect_same_motion(through_x(curved), curved, 2e-4);
    const XFile stepped = with_root_keys({scene::Interpolation::step, {0, 0.25, 0.5, 1}, values, {}, {}});
    expect_same_motion(through_x(stepped), stepped);
}

TEST(Writer, AStepJustAfterItsKeyStaysAfterIt) {
    XFile original = read_x(x_arm);
    const auto height = scene::make_signal(scene::Curve{.keys = {{0, 0}, {0.5, 1, scene::Segment::hold_next}, {1, 5}}});
    const auto position = scene::combine(Vector(0), nullptr, height, nullptr);
    original.scene.takes[0].nodes.push_back({0, scene::combine(scene::Trs{}, position, {}, {})});
    const XFile copy = through_x(original);
    EXPECT_NEAR(copy.position("root", 0, 0.5).y, 1, 1e-4);
    EXPECT_NEAR(copy.position("root", 0, 0.5001).y, 5, 1e-4);
}

TEST(Writer, AFarNodeDoesNotCoarsenTheKeys) {
    XFile original = with_root_keys({.times = {0, 0.5, 1}, .values = {{0, 0, 0}, {0, 0.002, 0}, {0, 0, 0}}});
    original.scene.instances.clear();
    original.scene.add_node({.name = "camera", .local = {.translation = {500, 0, 0}}});
    EXPECT_NEAR(through_x(original).position("root", 0, 0.5).y, 0.002, 1e-5);
}

TEST(Writer, ATakeKeepsItsStartAndLength) {
    XFile original = read_x(x_arm);
    original.scene.takes[0].start = 0.5;
    original.scene.takes[0].duration = 60 * 1001 / 30000.0;
    original.scene.takes.push_back({.name = "still", .duration = 3});
    const XFile copy = through_x(original);
    expect_same_motion(copy, original, 1e-4);
    EXPECT_EQ(copy.scene.takes.at(1).duration, 3);
}

TEST(Writer, AnyNameComesBack) {
    for (const char* name :
         {"", "mixamorig:Hips", "a b{}\";//", "右腕", "1st", "template", "a_0x41_", "a_0n1_", "\n"}) {
        XFile original = read_x(x_arm);
        scene::Scene& scene = original.scene;
        scene.nodes[0].name = scene.nodes[1].name = scene.surfaces[0].material.name = scene.takes[0].name = name;
        const XFile copy = through_x(original);
        expect_same_motion(copy, original);
        EXPECT_EQ(copy.scene.nodes.at(0).name, name);
        EXPECT_EQ(copy.scene.nodes.at(1).name, name);
        EXPECT_EQ(copy.scene.surfaces.at(0).material.name, name);
        EXPECT_EQ(copy.scene.takes.at(0).name, name);
    }
}

TEST(Writer, SpellingsAreUniqueIdentifiers) {
    const std::string_view pieces[] = {"_", "0", "x", "n", "4", "1", "_0x", "_0n", "."};
    std::mt19937 random(1);
    x::NameTable table;
    std::set<std::string> seen;
    for (int i = 0; i < 5000; ++i) {
        std::string name;
        for (auto length = random() % 7; length > 0; --length) name += pieces[random() % std::size(pieces)];
        const std::string spelling = table.spell(name);
        ASSERT_EQ(x::read_name(spelling), name) << spelling;
        ASSERT_TRUE(seen.insert(spelling).second) << spelling;
        ASSERT_EQ(spelling.find('.'), std::string::npos);
        ASSERT_GT(spelling[0], '9');
    }
    EXPECT_EQ(table.spell("Bip01_L_Hand"), "Bip01_L_Hand");
}

TEST(Writer, WhatTheFormatCannotHoldIsAWarning) {
    XFile original = read_x(x_arm);
    scene::Scene& scene = original.scene;
    scene.surfaces[0].material.double_sided = true;
    scene.instances[0].visible = false;
    scene.images[0].path.clear();
    XFile copy = through_x(original);
    EXPECT_TRUE(copy.warns("double-sided"));
    EXPECT_TRUE(copy.warns("becomes visible"));
    EXPECT_TRUE(copy.warns("the image 'cloth.bmp' has no path"));
    EXPECT_FALSE(copy.warns("the pose changes"));

    scene.morphs = {{"bulge", 0.5f}};
    scene.instances[0].morphs = {0};
    scene.geometries[0].morph_targets = {{.vertices = {1}, .positions = {{0, 2, 0}}}};
    copy = through_x(original);
    EXPECT_TRUE(same_points(copy.vertices(), original.vertices()));
    EXPECT_TRUE(copy.warns("morph targets; their stored weights are applied, so the pose changes"));

    scene.geometries[0].dual_quaternion.assign(4, 1);
    EXPECT_TRUE(through_x(original).warns("dual-quaternion skinning; it becomes linear, so the pose changes"));
}

}  // namespace
}  // namespace bunshin::test
