#include "formats/xsi/reader.h"

#include "bunshin/library.h"
#include "support/text_scenes.h"

namespace bunshin::test {
namespace {

constexpr float exact = 1e-5f;

// In each version: a square at z = 1, whose top edge follows an elbow that turns a quarter in a second.

const std::string envelopes = R"(SI_EnvelopeList { 2,
 SI_Envelope { "MDL-body", "MDL-root", 3, 0,100, 1,100, 3,50, }
 SI_Envelope { "MDL-body", "MDL-elbow", 3, 2,100, 3,50, 0,0, }
}
)";

const std::string version_1 = R"(xsi 0101txt 0032
Frame frm-root {
 FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0.25,0,1;; }
 Frame frm-elbow {
  FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0.75,0,1;; }
  SI_FrameBasePoseMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0.75,0,1;; }
 }
}
Frame frm-body {
 FrameTransformMatrix { 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,1,1;; }
 Mesh body { 4; 0;0;0;, 1;0;0;, 1;2;0;, 0;2;0;; 1; 4; 0,1,2,3;;
  MeshMaterialList { 1; 1; 0;
   SI_Material { 1;0;0;0.5;; 30; 1;1;1;; 0;0;0;; 2; 0;0;0;; SI_Texture2D { "C:\maps\skin.png"; 4; } }
  }
  SI_MeshNormals { 1; 0;0;1;; 1; 0; 4; 0,0,0,0;; }
  SI_MeshTextureCoords { 4; 0;1;, 1;1;, 1;0;, 0;0;; 1; 0; 4; 3,2,1,0;; }
 }
}
AnimationSet {
 Animation anim-elbow { {frm-elbow}
  SI_AnimationKey { 0; 2; 1; 4; 1,0,0,0;;, 31; 4; 0.707107,0,0,-0.707107;;; }
 }
}
)" + replaced(envelopes, "MDL-", "frm-");

const std::string list_3 = R"(SI_PolygonList { 1, "NORMAL|TEX_COORD_UV0", "skin", 4, 4, 0,1,2,3, 0,0,0,0, 3,2,1,0, })";
const std::string curve_3 = R"(SI_FCurve { "elbow", "ROTATION-Z", "LINEAR", 1, 1, 2, 1,0, 26,90, })";
const std::string version_3 = R"(xsi 0360txt 0032
SI_Scene { "FRAMES", 1, 100, 25, }
SI_MaterialLibrary { 1, SI_Material skin { 1,0,0,1, 30, 1,1,1, 0,0,0, 1, 0,0,0, } }
SI_Model MDL-root { // A comment with a {
 SI_Transform SRT-root { 1,1,1, 0,0,0, 0,0.25,0, }
 SI_Model MDL-elbow {
  XSI_CustomPSet notes { "NODE", 1, "}", "Text", SI_FCurve { "notes", "posx", "LINEAR", 1, 1, 1, 99,5, } }
  )" + curve_3 + R"(
  SI_Transform BASEPOSE-elbow { 1,1,1, 0,0,0, 0,1,0, }
  SI_Transform SRT-elbow { 1,1,1, 0,0,30, 0,0.75,0, }
 }
}
SI_Model MDL-body {
 SI_Transform SRT-body { 1,1,1, 0,0,0, 0,0,1, }
 SI_Mesh MSH-body {
  SI_Shape SHP-body-ORG { 3, "ORDERED", 4, "POSITION", 0,0,0, 1,0,0, 1,2,0, 0,2,0, 1, "NORMAL", 0,0,1,
   4, "TEX_COORD_UV0", "Projection", 0,1, 1,1, 1,0, 0,0, }
  )" + list_3 + "\n }\n}\n" + envelopes;

std::string transform(const std::string& srt, const std::string& inside = "", const std::string& pivot = "0,0,0") {
    return "XSI_Transform { " + srt + ", 0,0,0, " + pivot +
           ", 0,0,0, 1,1,1, 0,0,0, 0,0,0, 1,1,1, 1,1,1, 0,0,0, 0,0,0, 0,0,0,\n" + inside + "}\n";
}

const std::string list_5 =
    R"(XSI_PolygonList list { 2, "n", "uv", "MATLIB.skin", 4, 1, 4, 3,0,3, 2,0,2, 1,0,1, 0,0,0, })";
const std::string version_5 =
    R"(xsi 0500txt 0032
XSI_ImageLibrary { 1, XSI_Image skin_png { "skin.png", 4, 4, } }
SI_MaterialLibrary { 1, XSI_Material skin { 1, "surface", "Phong",
 XSI_Shader Image { "Softimage.txt2d-image-explicit.1", 4, 0, 1, "tex", "skin_png", "IMAGE", }
 XSI_Shader Phong { "Softimage.material-phong.1", 4, 1, 1, "shiny", "FLOAT", 12, "diffuse", "Image", "SHADER", }
} }
SI_Model MDL-root {
 SI_Model MDL-elbow {
)" +
    transform(R"(0,1,0, 0,0,0, "XYZ", 1,1,1, 1)",
              R"(SI_FCurve { "", "elbow_rotz", "CUBIC", 1, 5, 2, 0,0,-10,0,10,0, 30,90,-10,0,10,0, })") +
    R"(
 }
}
SI_Model MDL-body {
 XSI_BasePose { 0,0,1, 0,0,0, 1,1,1, }
 XSI_Mesh MSH-body {
  XSI_Shape { "ORDERED",
   XSI_SubComponentAttributeList position { "POSITION", "FLOAT3", 4, 0,0,0, 1,0,0, 1,2,0, 0,2,0, }
   XSI_SubComponentAttributeList n { "NORMAL", "FLOAT3", 1, 0,0,1, }
   XSI_SubComponentAttributeList uv { "TEXCOORD", "FLOAT2", 4, 0,1, 1,1, 1,0, 0,0, }
  }
  XSI_VertexList { 1, "position", 4, 3,2,1,0, }
  )" +
    list_5 + "\n }\n}\n" + envelopes;

TextScene read(const std::string& text, const LoadOptions& options = {}) { return {xsi::read, text, options}; }

void expect_bent_square(const std::string& text) {
    const TextScene scene = read(text);
    EXPECT_EQ(scene.warnings, std::vector<std::string>{});
    EXPECT_EQ(scene.helpers(), 0u);
    EXPECT_NEAR(scene.takes.at(0).duration, 1, 1e-9);
    EXPECT_TRUE(scene.has_vertex({1, 2, 1}, 0));
    EXPECT_TRUE(scene.has_vertex({-1, 2, 1}, 1));
    EXPECT_TRUE(scene.has_vertex({-0.5, 1.5, 1}, 1));
    EXPECT_TRUE(read(text, {.scale = 0.5}).has_vertex({-0.5, 1, 0.5}, 1));

    const scene::Geometry& geometry = scene.geometries.at(0);
    ASSERT_EQ(geometry.indices.size(), 6u);
    for (std::size_t at = 0; at < 6; at += 3) {
        const auto corner = [&](std::size_t k) { return scene::widen(geometry.positions[geometry.indices[at + k]]); };
        EXPECT_GT(glm::cross(corner(1) - corner(0), corner(2) - corner(0)).z, 0);
    }
    for (std::size_t vertex = 0; vertex < geometry.positions.size(); ++vertex) {
        const Vec3 position = geometry.positions[vertex];
        EXPECT_EQ(geometry.normals.at(vertex), (Vec3{0, 0, 1}));
        EXPECT_EQ(geometry.uv_sets.at(0).at(vertex), (Vec2{position.x, 1 - position.y / 2}));
    }
}

TEST(Xsi, ReadsVersion1) {
    expect_bent_square(version_1);
    expect_bent_square(replaced(version_1, "{ 0; 2; 1; 4; 1,0,0,0;;, 31; 4; 0.707107,0,0,-0.707107",
                                "{ 3; 2; 1; 3; 0,0,0;;, 31; 3; 0,0,90"));
}

TEST(Xsi, ReadsVersion3WithEachKindOfFaceList) {
    expect_bent_square(version_3);
    expect_bent_square(replaced(replaced(version_3, "UV0", "UV"), "\"Projection\",", ""));
    expect_bent_square(replaced(version_3, R"("ORDERED", 4, "POSITION", 0,0,0, 1,0,0, 1,2,0, 0,2,0, 1, "NORMAL", 0,0,1,
   4, "TEX_COORD_UV0", "Projection", 0,1, 1,1, 1,0, 0,0,)",
                                R"("INDEXED", 4, "POSITION", 1,1,0,0, 0,0,0,0, 2,1,2,0, 3,0,2,0,
   1, "NORMAL", 0,0,0,1, 4, "TEX_COORD_UV0", 0,0,1, 1,1,1, 2,1,0, 3,0,0,)"));
    expect_bent_square(
        replaced(version_3, list_3, R"(SI_TriangleList { 1, "NORMAL|TEX_COORD_UV0", "skin", 0,1,2, 0,0,0, 3,2,1, }
        SI_TriangleList { 1, "TEX_COORD_UV0|NORMAL", 0,2,3, 3,1,0, 0,0,0, })"));
    expect_bent_square(replaced(
        version_3, list_3,
        R"(SI_TriStripList { 1, "NORMAL|TEX_COORD_UV0", "skin", SI_TriStrip { 4, 0,1,3,2, 0,0,0,0, 3,2,0,1, } })"));
}

TEST(Xsi, ReadsVersion5WithEachKindOfFaceList) {
    expect_bent_square(version_5);
    expect_bent_square(
        replaced(version_5, list_5,
                 R"(XSI_TriangleList { 2, "n", "uv", "skin", 2, 3,0,3, 2,0,2, 1,0,1, 3,0,3, 1,0,1, 0,0,0, })"));
    expect_bent_square(replaced(
        version_5, list_5, R"(XSI_TriangleStripList { 2, "n", "uv", "skin", 4, 1, 4, 3,0,3, 2,0,2, 0,0,0, 1,0,1, })"));
}

TEST(Xsi, ReadsMaterials) {
    const TextScene first = read(version_1), fifth = read(version_5);
    EXPECT_EQ(first.images.at(first.surfaces.at(0).image).path, "C:\\maps\\skin.png");
    EXPECT_EQ(first.surfaces[0].material.alpha_mode, AlphaMode::blend);
    EXPECT_EQ(fifth.images.at(fifth.surfaces.at(0).image).path, "skin.png");
    EXPECT_EQ(fifth.surfaces[0].material.shininess, 12);

    const TextScene inherited = read(replaced(
        replaced(
            replaced(version_3, "\"skin\", ", ""), "SI_Model MDL-body {",
            R"(SI_Model MDL-all { SI_GlobalMaterial { "skin", "BRANCH", } SI_Model MDL-body { SI_Visibility { 0, })"),
        "SI_EnvelopeList", "} SI_EnvelopeList"));
    EXPECT_EQ(inherited.surfaces.at(inherited.instances.at(0).surfaces.at(0)).material.diffuse, (Color{1, 0, 0, 1}));
    EXPECT_FALSE(inherited.instances[0].visible);
}

TEST(Xsi, InterpolatesEachKindOfCurve) {
    const auto x_at = [](const std::string& keys, double frame) {
        return read(replaced(version_3, curve_3, R"(SI_FCurve { "elbow", "TRANSLATION-X", )" + keys + " }"))
            .point("MDL-elbow", {}, frame / 25)
            .x;
    };
    EXPECT_NEAR(x_at(R"("CONSTANT", 1, 1, 2, 0,1, 10,2,)", 9), 1, exact);
    EXPECT_NEAR(x_at(R"("LINEAR", 1, 1, 1, 5,3,)", 0), 3, exact);
    EXPECT_NEAR(x_at(R"("HERMITE", 1, 3, 2, 0,0,0,0.2, 10,1,0,0,)", 5), 0.75, exact);
    // Through (0, 0), (8, 4), (8, 1) and (10, 1): half way along, frame 7.25 has the value 2.
    EXPECT_NEAR(x_at(R"("CUBIC", 1, 5, 2, 0,0,-1,0,8,4, 10,1,-2,0,1,0,)", 7.25), 2, exact);
}

TEST(Xsi, MakesAFullTurnBetweenTwoKeys) {
    const std::string in_radians =
        replaced(replaced(version_3, "26,90", "26,6.2831853"), "SI_Scene", "SI_Angle { 1, } SI_Scene");
    const std::string in_seconds = replaced(replaced(version_3, "26,90", "2,360"), "FRAMES", "SECONDS");
    for (const std::string& text : {in_radians, in_seconds}) {
        EXPECT_TRUE(near(read(text).point("MDL-elbow", {1, 0, 0}, 0.75), {0, 0, 0}, exact));
    }
}

TEST(Xsi, ReadsActionsAndStoredPosesAfterTheNodesOwnCurves) {
    const TextScene scene = read(version_5 + R"(SI_Model MDL-twin { SI_Model MDL-twin.elbow { } XSI_Mixer { 0, 0,
        XSI_Action slide { 1, 5, 0, SI_FCurve { "1", "elbow.kine.local.posx", "LINEAR", 1, 1, 2, 30,0, 90,4, }
                                    SI_FCurve { "1", "ghost.kine.local.posx", "LINEAR", 1, 1, 1, 0,0, } }
        XSI_Action 2nd { 0, 0, 1, XSI_StaticValues { 0, "root.kine.local.posz", 7, } } } })");
    ASSERT_EQ(scene.takes.size(), 3u);
    EXPECT_EQ(scene.takes[1].name, "slide");
    EXPECT_NEAR(scene.takes[1].duration, 2, 1e-9);
    EXPECT_TRUE(near(scene.point("MDL-twin.elbow", {}, 1, 1), {2, 0, 0}, exact));
    EXPECT_TRUE(near(scene.point("MDL-elbow", {}, 0, 2), {0, 1, 7}, exact));
    EXPECT_TRUE(scene.warns("'ghost.kine.local.posx' are left out"));
}

TEST(Xsi, HonoursRotationOrdersAndPivots) {
    const auto node = [](const std::string& block) { return read("xsi 0600txt 0032 SI_Model a {" + block + "}"); };
    const std::pair<std::string, Vec3> orders[] = {{"", {3, 2, -1}},    {"XZY", {2, 1, -3}}, {"YZX", {-2, 1, 3}},
                                                   {"YXZ", {-1, 3, 2}}, {"ZXY", {1, -3, 2}}, {"ZYX", {3, -2, 1}}};
    for (const auto& [order, point] : orders) {
        EXPECT_TRUE(
            near(node(transform("0,0,0, 90,90,90, \"" + order + "\", 1,1,1, 1")).point("a", {1, 2, 3}), point, exact))
            << order;
    }
    const TextScene pivoted = node(transform(R"(0,0,0, 0,0,90, "XYZ", 1,1,1, 1)", "", "1,0,0"));
    EXPECT_TRUE(near(pivoted.point("a"), {1, -1, 0}, exact));
    EXPECT_TRUE(pivoted.warns("pivot"));
}

TEST(Xsi, ScalesHierarchicallyOrClassically) {
    const auto limb = [](const std::string& flag) {
        return read(
            "xsi 0500txt 0032 SI_Model a {" +
            transform(R"(0,0,0, 0,0,0, "XYZ", 2,1,1, 1)", R"(SI_FCurve { "a", "sclx", "LINEAR", 1, 1, 1, 0,3, })") +
            "SI_Model b {" + transform(R"(1,0,0, 0,0,90, "XYZ", 1,1,1, )" + flag) + "} }");
    };
    EXPECT_TRUE(near(limb("1").point("b", {1, 1, 0}), {1, 2, 0}, exact));
    EXPECT_TRUE(near(limb("1").point("b", {1, 1, 0}, 0), {2, 3, 0}, exact));
    EXPECT_TRUE(near(limb("0").point("b", {1, 1, 0}), {0, 1, 0}, exact));
    EXPECT_EQ(limb("0").helpers(), 0u);
}

TEST(Xsi, KeepsShearAndMirrorsInMatrices) {
    const auto frame = [](const std::string& axes) {
        return read("xsi 0101txt 0032 Frame a { FrameTransformMatrix { " + axes + ", 0,0,0,1 } }")
            .point("a", {1, 2, 3});
    };
    EXPECT_TRUE(near(frame("0,2,0,0, -1,1,0,0, 1,0,-1,0"), {1, 4, -3}, exact));
    EXPECT_TRUE(near(frame("0,0,1,0, 0,1,0,0, 1,0,0,0"), {3, 2, 1}, exact));
}

TEST(Xsi, TurnsShapeAnimationIntoMorphs) {
    const TextScene scene = read(replaced(version_3, list_3, list_3 + R"(SI_ShapeAnimation { "LINEAR", 2,
        SI_Shape flat { 0, "INDEXED", } SI_Shape bulge { 1, "INDEXED", 1, "POSITION", 1, 1,0,4, }
        SI_FCurve { "body", "SHPANIM-1", "LINEAR", 1, 1, 2, 1,0, 26,1, } })"));
    EXPECT_TRUE(scene.has_vertex({1, 0, 2}, 0.25));
}

TEST(Xsi, WarnsOfWeightsThatItRepairs) {
    EXPECT_TRUE(read(replaced(version_3, "2,100", "2,90")).warns("1 vertices do not sum to 100"));
    EXPECT_TRUE(read(replaced(version_3, "2,100", "2,0")).warns("1 vertices have no weight"));
    EXPECT_TRUE(read(replaced(version_3, "\"MDL-elbow\"", "\"MDL-gone\"")).warns("'MDL-gone' are left out"));
}

TEST(Xsi, NamesTheLineOfAFault) {
    const auto status = [](std::string_view from, std::string_view to) {
        return status_of(xsi::read, replaced(version_3, from, to));
    };
    EXPECT_TRUE(fails_with(status("0,1,2,3,", "0,1,2,4,"), "line 18: a vertex's index is 4, but must be below 4"));
    EXPECT_TRUE(
        fails_with(status("4, \"POSITION", "2000000000, \"POSITION"), "line 16: the count of values is 2000000000"));
    EXPECT_TRUE(fails_with(status("26,90", "26,1.#QNAN"), "line 8: expected a number of a key"));
    EXPECT_TRUE(fails_with(status_of(xsi::read, version_3.substr(0, version_3.find("SI_Shape"))),
                           "line 15: the file ends inside 'SI_Mesh'"));
    EXPECT_EQ(status_of(xsi::read, version_3, {.limits = {.nesting = 2}}).error().code, ErrorCode::limit_exceeded);
}

TEST(Xsi, RefusesTheBinaryFormByName) {
    EXPECT_TRUE(fails_with(Library().load(bytes_of("xsi 0350bin 0032\x78\x9C"), "a.xsi"), "binary dotXSI"));
}

TEST(Xsi, ReadsTheSameHoweverSpelt) {
    for (const std::string& text : {version_1, version_3, version_5})
        expect_same_however_spelt(xsi::read, text, "elbow");
    for (const std::string& text : respellings(version_5)) EXPECT_TRUE(succeeds(Library().load(bytes_of(text), "a")));
}

TEST(Xsi, SurvivesDamage) {
    for (const std::string& text : {version_1, version_3, version_5})
        EXPECT_GT(refusals_of_damage(xsi::read, text), text.size());
}

}  // namespace
}  // namespace bunshin::test
