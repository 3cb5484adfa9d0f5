#include <algorithm>
#include <bit>

#include "bind/bind.h"
#include "bunshin/library.h"
#include "support/expect.h"
#include "support/files.h"
#include "x/samples.h"

namespace bunshin::test {
namespace {

const std::string identity = "1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;;";
const std::string plain = "1;1;1;1;; 0; 1;1;1;; 0;0;0;;";

std::string moved(std::string_view by) {
    return "FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, " + std::string(by) + ",1;; }";
}

/// A frame at (5, 0, 0) with a child at (1, 0, 0), and a set with these keys for it.
std::string animated(std::string_view keys, std::string_view before = "AnimTicksPerSecond { 10; }") {
    return x_header + std::string(before) + "Frame a {" + moved("5,0,0") + "Frame tip {" + moved("1,0,0") + "} }" +
           "AnimationSet { Animation { { a } " + std::string(keys) + " } }";
}

testing::AssertionResult tip_is_at(const XFile& file, double seconds, const scene::Vector& want) {
    return same_points({file.position("tip", 0, seconds)}, {want});
}

/// The same DWORDs for each of a triangle's vertices, after their count.
std::string vertex_buffer(const std::vector<std::uint32_t>& vertex) {
    std::string text = std::to_string(3 * vertex.size()) + ";";
    for (std::size_t i = 0; i < 3 * vertex.size(); ++i) text += std::to_string(vertex[i % vertex.size()]) + ",";
    return text;
}

std::uint32_t bits(float number) { return std::bit_cast<std::uint32_t>(number); }

TEST(Meshes, FacesAndNormalsAgreeAfterTheMirror) {
    const scene::Geometry square = read_x(x_arm).scene.geometries.at(0);
    ASSERT_EQ(square.indices.size(), 6u);
    for (std::size_t i = 0; i < 6; i += 3) {
        const Vec3 a = square.positions[square.indices[i]], b = square.positions[square.indices[i + 1]],
                   c = square.positions[square.indices[i + 2]];
        EXPECT_TRUE(near(normalize(cross(b - a, c - a)), {0, 0, 1}, 1e-6f));
    }
    for (std::size_t i = 0; i < square.positions.size(); ++i) {
        EXPECT_EQ(square.normals[i], (Vec3{0, 0, 1}));
        EXPECT_EQ(square.uv_sets.at(0)[i], (Vec2{square.positions[i].x, 1 - square.positions[i].y}));
    }
}

TEST(Meshes, ScaleAppliesToEveryLength) {
    LoadOptions options;
    options.scale = 0.5;
    EXPECT_TRUE(
        same_points(read_x(x_arm, options).vertices(0, 1), {{0, 0, -1}, {0, 0.5, -1}, {0, 0.5, -1.5}, {0, 0, -1.5}}));
    EXPECT_TRUE(tip_is_at(read_x(animated("AnimationKey { 2; 1; 0;3;0,4,0;;; }"), options), 0, {0.5, 2, 0}));
}

TEST(Meshes, ReferencesPlaceOneGeometrySeveralTimes) {
    const XFile file = read_x(x_header + x_triangle() + x_triangle({}, "alone") + "Frame a { { triangle } }" +
                              "Frame b {" + moved("9,0,0") + "{ triangle } { b } }");
    EXPECT_EQ(file.scene.geometries.size(), 2u);
    ASSERT_EQ(file.scene.instances.size(), 3u);
    EXPECT_EQ(file.scene.instances[0].name, "alone");
    EXPECT_EQ(file.scene.nodes[file.scene.instances[2].node].name, "b");
    EXPECT_TRUE(file.warns("the reference 'b' names nothing that can stand there"));
}

TEST(Meshes, BadCountsAndIndicesAreErrors) {
    const std::string mesh = x_header + x_triangle();
    EXPECT_TRUE(is_refused(replaced(mesh, "3;0,1,2", "2;0,1"), "line 2: Mesh 'triangle' has 2 corners in face 0"));
    EXPECT_TRUE(is_refused(replaced(mesh, "0,1,2", "0,1,3"), "uses vertex 3, but there are only 3"));
    EXPECT_TRUE(is_refused(replaced(mesh, "0,1,2", "0,1,1.5"), "where a 32-bit integer belongs"));
    EXPECT_TRUE(is_refused(replaced(mesh, "{ 3;", "{ 4000000000;"), "announces 4000000000 vertices"));
    EXPECT_TRUE(is_refused(x_header + x_triangle("MeshTextureCoords { 1; 0;0;; }"), "1 texture coordinates for 3"));
    EXPECT_TRUE(is_refused(x_header + x_triangle("MeshNormals { 1; 0;0;1;; 1; 3;0,0,1;; }"), "uses normal 1"));
    EXPECT_TRUE(is_refused(x_header + x_triangle("MeshMaterialList { 1; 1; 1; }"), "uses material 1"));
    EXPECT_TRUE(is_refused(x_header + "Frame { FrameTransformMatrix { 1,0,0;; } }", "ends too early, after 3"));
}

TEST(Meshes, WhatDoesNotFitIsLeftOutWithAWarning) {
    EXPECT_TRUE(read_x(x_header + x_triangle("MeshNormals { 1; 0;0;1;; 1; 4;0,0,0,0;; }")).warns("has other faces"));
    EXPECT_TRUE(read_x(x_header + x_triangle("FVFData { 16; 1; 0; }")).warns("3 vertices need 9"));
    EXPECT_TRUE(read_x(x_header + x_triangle("7;")).warns("1 numbers too many"));
    EXPECT_TRUE(read_x(x_header + "Mesh { 0;; 0;; }").warns("has no faces"));
}

TEST(Meshes, DeclDataGivesTangentsColoursAndMoreUvSets) {
    const std::string buffer = vertex_buffer({0, 0, bits(-1), bits(1), 0, 0, 0, bits(1), 0, 0x80FF0000, 0xB8003C00});
    const XFile file =
        read_x(x_header + x_triangle("MeshTextureCoords { 3; 0;0;, 0;0;, 0;0;; } DeclData { 5; 2;0;3;0;, "
                                     "2;0;6;0;, 2;0;7;0;, 4;0;10;0;, 15;0;5;1;; " +
                                     buffer + "}"));
    const scene::Geometry& geometry = file.scene.geometries.at(0);
    EXPECT_EQ(geometry.normals.at(2), (Vec3{0, 0, 1}));
    EXPECT_EQ(geometry.tangents.at(2), (Vec4{1, 0, 0, 1}));
    EXPECT_EQ(geometry.colors.at(2), (Color{1, 0, 0, 128 / 255.0f}));
    EXPECT_EQ(geometry.uv_sets.at(1).at(2), (Vec2{1, -0.5f}));
}

TEST(Meshes, FvfDataFollowsItsFlags) {
    // A normal, a diffuse colour and two UV sets, of which the first has three floats.
    const std::string buffer = vertex_buffer({0, bits(1), 0, 0xFF0000FF, bits(2), bits(3), bits(4), bits(5), bits(6)});
    const XFile file = read_x(x_header + x_triangle("FVFData { " + std::to_string(0x10250) + ";" + buffer + "}"));
    const scene::Geometry& geometry = file.scene.geometries.at(0);
    EXPECT_EQ(geometry.normals.at(1), (Vec3{0, 1, 0}));
    EXPECT_EQ(geometry.colors.at(1), (Color{0, 0, 1, 1}));
    EXPECT_EQ(geometry.uv_sets.at(0).at(1), (Vec2{2, 3}));
    EXPECT_EQ(geometry.uv_sets.at(1).at(1), (Vec2{5, 6}));
}

TEST(Materials, ColoursBecomeLinear) {
    const XFile file =
        read_x(x_header + x_triangle("MeshVertexColors { 1; 1; 0.5;0;1;0.5;;; } MeshMaterialList { 1; 1; "
                                     "0;; Material glass { 0.5;1;1;0.25;; 0; 1;1;1;; 0;1;0;; } }"));
    const Material& material = file.scene.surfaces.at(0).material;
    EXPECT_EQ(material.name, "glass");
    EXPECT_NEAR(material.diffuse.r, 0.21404, 1e-5);
    EXPECT_EQ(material.diffuse.a, 0.25f);
    EXPECT_EQ(material.alpha_mode, AlphaMode::blend);
    EXPECT_EQ(material.specular, (Color{0, 0, 0, 1})) << "a power of 0 means no highlight";
    EXPECT_EQ(material.emissive, (Color{0, 1, 0, 1}));
    const std::vector<Color>& colors = file.scene.geometries[0].colors;
    EXPECT_EQ(std::count(colors.begin(), colors.end(), Color{material.diffuse.r, 0, 1, 0.5f}), 1);
    EXPECT_EQ(std::count(colors.begin(), colors.end(), Color{}), 2);
}

TEST(Materials, AShortListRepeatsItsLastIndex) {
    const XFile file = read_x(x_header + "Material a {" + plain + "} Material { <0-1> " + plain + "}" +
                              "Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 3; 3;0,1,2;, 3;0,1,2;, 3;0,1,2;; "
                              "MeshMaterialList { 2; 2; 0,1;; { a } { <0-1> } } }");
    const std::vector<MeshPart>& parts = file.scene.geometries.at(0).parts;
    ASSERT_EQ(parts.size(), 2u);
    EXPECT_EQ(parts[1].index_count, 6u);
    EXPECT_EQ(file.scene.instances[0].surfaces, (std::vector<std::uint32_t>{0, 1}));
}

TEST(Materials, AMissingOneIsPlain) {
    for (const char* list : {"MeshMaterialList { 1; 1; 0;; { lost } }", "MeshMaterialList { 9; 1; 8;; }"}) {
        const XFile file = read_x(x_header + x_triangle(list));
        EXPECT_EQ(file.scene.instances.at(0).surfaces.at(file.scene.geometries[0].parts[0].material), no_index);
        EXPECT_EQ(file.warnings.size(), 1u);
    }
}

TEST(Materials, AnEffectGivesItsTextures) {
    const XFile file = read_x(x_header + x_triangle("MeshMaterialList { 1; 1; 0;; Material {" + plain + R"(
        EffectInstance { "rock.fx"; EffectParamDWord { "passes"; 2; } EffectParamString { "NormalMap"; "n.dds"; }
                         EffectParamString { "Technique"; "fast"; } EffectParamString { "Texture0"; "d.dds"; } } } })"));
    EXPECT_EQ(file.scene.images.at(file.scene.surfaces.at(0).image).path, "d.dds");
    EXPECT_EQ(file.scene.images.at(file.scene.surfaces.at(0).normal_image).path, "n.dds");
    EXPECT_TRUE(file.warns("the effect 'rock.fx' is left out"));
}

TEST(Materials, ATextureIsFoundDespiteItsAuthorsPath) {
    const TempFolder folder;
    // A TGA of one pixel, in the order blue, green, red.
    folder.write(u8"表情.tga", std::string("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\3\2\1", 21));
    const auto path = folder.write("arm.X", replaced(x_arm, R"(art\\cloth.bmp)", "C:\\Art\\\x95\x5C\x8F\xEE.TGA"));
    const ModelPtr model = value_of(Library().load(path));
    ASSERT_TRUE(model->materials()[0].texture);
    EXPECT_EQ(model->materials()[0].texture->pixels, (std::vector<std::uint8_t>{1, 2, 3, 255}));
}

TEST(Skins, ABoneWithNoWeightsLoads) {
    for (const char* empty : {"0;", "0; ; ;"}) {
        const XFile file = read_x(replaced(x_arm, "XSkin", "SkinWeights { \"arm\"; " + (empty + identity) + "} XSkin"));
        EXPECT_TRUE(same_points(file.vertices(0, 1), read_x(x_arm).vertices(0, 1)));
        EXPECT_TRUE(file.warnings.empty());
    }
}

TEST(Skins, TheMeshFrameMovesOnlyUnweightedVertices) {
    const std::string skin =
        "SkinWeights { \"bone\"; 1; 0; 1;" + identity + "} SkinWeights { \"lost\"; 1; 1; 1;" + identity + "}";
    const XFile file = read_x(x_header + "Frame holder {" + moved("0,0,7") + x_triangle(skin) + "} Frame root {" +
                              moved("1,0,0") + "Frame bone {" + moved("2,0,0") + "} }");
    EXPECT_TRUE(same_points(file.vertices(), {{3, 0, 0}, {0, 1, -7}, {1, 0, -7}}));
    EXPECT_TRUE(file.warns("is for 'lost', which is no frame"));
    EXPECT_TRUE(file.warns("vertices without weights"));
}

TEST(Skins, EightInfluencesAreAllKept) {
    std::string frames, skin;
    double height = 0;
    for (const int i : {3, 8, 1, 6, 2, 7, 4, 5}) {
        const std::string n = std::to_string(i);
        frames += "Frame b" + n + "{" + moved("0," + n + ",0") + "}";
        skin.append("SkinWeights { \"b" + n + "\"; 1; 0; ").append(n).append(";").append(identity).append("}");
        height += i * i / 36.0;
    }
    const XFile file = read_x(x_header + frames + x_triangle(skin));
    EXPECT_TRUE(same_points(file.vertices(), {{0, height, 0}, {0, 1, 0}, {1, 0, 0}}));
    EXPECT_TRUE(file.warns("do not sum to 1"));
}

TEST(Frames, AnUnskinnedMeshFollowsItsJoint) {
    const XFile file =
        read_x(replaced(animated("AnimationKey { 2; 1; 0;3;0,0,4;;; }"), "Frame tip {", "Frame tip {" + x_triangle()));
    EXPECT_TRUE(same_points(file.vertices(0), {{1, 0, -4}, {1, 1, -4}, {2, 0, -4}}));
}

TEST(Frames, ShearIsKeptUntilKeysReplaceIt) {
    const XFile file =
        read_x(replaced(animated("AnimationKey { 0; 1; 0;4;1,0,0,0;;; } AnimationKey { 1; 1; 0;3;1,1,1;;; }"),
                        "1,0,0,0, 0,1", "1,2,0,0, 0,1"));
    EXPECT_TRUE(same_points({file.position("tip")}, {{6, 2, 0}}));
    EXPECT_TRUE(tip_is_at(file, 0, {6, 0, 0}));
}

TEST(Animations, TwoSecondsAtAnyTickRate) {
    const auto duration = [](std::string_view rate, const std::string& last, double chosen = 0) {
        LoadOptions options;
        options.ticks_per_second = chosen;
        const std::string keys = "AnimationKey { 2; 2; 0;3;0,0,0;;, " + last + ";3;1,0,0;;; }";
        return read_x(animated(keys, rate), options).scene.takes.at(0).duration;
    };
    EXPECT_EQ(duration("AnimTicksPerSecond { 24; }", "48"), 2);
    EXPECT_EQ(duration("AnimTicksPerSecond { 30; }", "60"), 2);
    EXPECT_EQ(duration("AnimTicksPerSecond { 2997; }", "5994"), 2);
    EXPECT_EQ(duration("", "9600"), 2);
    EXPECT_EQ(duration("AnimTicksPerSecond { 0; }", "9600"), 2);
    EXPECT_EQ(duration("AnimTicksPerSecond { 30; }", "25", 12.5), 2);
}

TEST(Animations, TicksThatLookLikeFramesAreWarnedOf) {
    const std::string keys = "AnimationKey { 2; 3; 0;3;0,0,0;;, 1;3;1,0,0;;, 2;3;2,0,0;;; }";
    EXPECT_TRUE(read_x(animated(keys, "")).warns("ticks_per_second"));
    const XFile spaced = read_x(animated(replaced(replaced(keys, " 1;3", " 160;3"), " 2;3", " 320;3"), ""));
    EXPECT_TRUE(spaced.warnings.empty());
    EXPECT_EQ(spaced.scene.takes[0].frame_rate, 30);
}

TEST(Animations, ChannelsComposeAsScaleRotationTranslation) {
    const XFile file =
        read_x(animated("AnimationKey { 2; 2; 10;3;0,0,0;;, 20;3;0,2,0;;, } AnimationOptions { 1; 0; }"
                        "AnimationKey { 0; 1; 0;4;0.7071068,0,0.7071068,0;;; }"
                        "AnimationKey { 1; 1; 0;3;3,1,1;;; }"));
    EXPECT_EQ(file.scene.takes[0].name, "sample");
    EXPECT_EQ(file.scene.takes[0].duration, 2);
    EXPECT_TRUE(tip_is_at(file, 0, {0, 0, -3}));
    EXPECT_TRUE(tip_is_at(file, 1.5, {0, 1, -3}));
}

TEST(Animations, MatrixKeysHaveEitherNumber) {
    const std::string keys =
        "AnimationKey { TYPE; 2; 0;16;" + identity + ", 10;16;0,0,2,0, 0,2,0,0, -2,0,0,0, 0,1,0,1;;; }";
    for (const char* type : {"3", "4"}) {
        const XFile file = read_x(animated(replaced(keys, "TYPE", type)));
        EXPECT_TRUE(tip_is_at(file, 0, {1, 0, 0}));
        EXPECT_TRUE(tip_is_at(file, 1, {0, 1, -2}));
    }
}

TEST(Animations, AWrongValueCountIsPutRight) {
    EXPECT_TRUE(tip_is_at(read_x(animated("AnimationKey { 2; 2; 0;4;0,0,0;;, 10;4;0,2,0;;; }")), 1, {1, 2, 0}));
    EXPECT_TRUE(tip_is_at(read_x(animated("AnimationKey { 2; 2; 0;4;0,0,0,9;;, 10;4;0,2,0,9;;; }")), 1, {1, 2, 0}));
    EXPECT_TRUE(is_refused(animated("AnimationKey { 2; 3; 0;3;0,0,0;;; }"), "announces 3 keys"));
}

TEST(Animations, OddKeysAreRepaired) {
    const XFile unsorted = read_x(animated("AnimationKey { 2; 2; 10;3;0,2,0;;, 4294967286;3;0,0,0;;; }"));
    EXPECT_TRUE(tip_is_at(unsorted, 0, {1, 1, 0}));
    EXPECT_TRUE(unsorted.warns("out of order"));
    EXPECT_TRUE(unsorted.warns("before tick 0"));
    EXPECT_TRUE(tip_is_at(read_x(animated("AnimationKey { 2; 0; ; }")), 0, {6, 0, 0}));
    EXPECT_TRUE(read_x(animated("AnimationKey { 7; 0; }")).warns("unknown type 7"));
}

TEST(Animations, SetsMayComeFirstAndNameMissingFrames) {
    const XFile file = read_x(x_header + R"(
        AnimTicksPerSecond { 10; }
        AnimationSet one { Animation { AnimationKey { 2; 1; 10;3;1,0,0;;; } { a } }
                           Animation { { ghost } AnimationKey { 2; 1; 30;3;0,0,0;;; } } }
        AnimTicksPerSecond { 20; }
        AnimationSet two { Animation { { a } AnimationKey { 2; 1; 10;3;2,0,0;;; } } }
        Animation { { a } AnimationKey { 2; 1; 0;3;3,0,0;;; } }
        Frame a { } Frame a { })");
    ASSERT_EQ(file.scene.takes.size(), 3u);
    EXPECT_EQ(file.scene.takes[0].duration, 3);
    EXPECT_EQ(file.scene.takes[1].duration, 0.5);
    for (int take = 0; take < 3; ++take) EXPECT_EQ(file.position("a", take).x, take + 1);
    EXPECT_TRUE(file.warns("the keys for 'ghost' are left out"));
}

TEST(Animations, AFileOfMotionAloneGetsItsFrames) {
    const XFile file = read_x(x_header + x_arm.substr(x_arm.find("AnimationSet")));
    ASSERT_EQ(file.scene.nodes.size(), 1u);
    EXPECT_EQ(file.scene.nodes[0].name, "arm");
    EXPECT_EQ(file.scene.takes.at(0).nodes.size(), 1u);
    EXPECT_TRUE(file.warns("no frames"));
}

TEST(Animations, AFileOfMotionAloneMovesItsModelAsItsOwnSetsDo) {
    const std::string model = replaced(x_arm, "Frame root {", "Frame root {" + moved("3,4,5"));
    const XFile clip = read_x(x_header + "AnimTicksPerSecond { 30; }" + x_arm.substr(x_arm.find("AnimationSet")));
    for (const std::string& text : {model, replaced(model, "{ 1.0,0.0,0.0,0.0,", "{ 1.0,0.5,0.0,0.0,")}) {
        XFile file = read_x(text);
        scene::Warnings warnings;
        scene::bind_clips(file.scene, clip.scene, "clip", {}, warnings);
        for (const double time : {0.0, 0.4, 1.0})
            EXPECT_TRUE(same_points(file.vertices(1, time), file.vertices(0, time)));
    }
}

}  // namespace
}  // namespace bunshin::test
