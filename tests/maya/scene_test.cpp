#include <algorithm>

#include "bunshin/library.h"
#include "maya/scenes.h"

namespace bunshin::test {
namespace {

/// Two triangles that meet at a right angle along edge 2.
const std::string fold = R"(createNode transform -n "body";
createNode mesh -n "shape" -p "body";
	setAttr ".vt[0:3]" 0 0 0 1 0 0 0 1 0 0 0 1;
	setAttr ".ed[0:4]" 0 1 0 1 2 0 2 0 0 2 3 0 3 0 0;
	setAttr ".fc[0:1]" -type "polyFaces" f 3 0 1 2 f 3 -3 3 4;
)";

bool has_normal(const TextScene& scene, Vec3 want) {
    const std::vector<Vec3>& normals = scene.geometries.at(0).normals;
    return std::any_of(normals.begin(), normals.end(), [&](Vec3 normal) { return bool(near(normal, want, 1e-4f)); });
}

/// Of all triangles, as seen from +z: negative for those that face away.
double signed_area(const scene::Geometry& geometry) {
    double area = 0;
    for (std::size_t at = 0; at < geometry.indices.size(); at += 3) {
        const auto corner = [&](std::size_t k) { return scene::widen(geometry.positions[geometry.indices[at + k]]); };
        area += glm::cross(corner(1) - corner(0), corner(2) - corner(0)).z / 2;
    }
    return area;
}

TEST(MayaSkin, ReadsPackedAndOlderWeights) {
    const std::string older = replaced(
        skinned_square, R"(".wl[0:3].w" 1 0 1 1 0 1 1 7 1 2 0 0.5 7 0.5)",
        R"(".wl[0].w[0]" 1; setAttr ".wl[1].w[0]" 1; setAttr ".wl[2].w[7]" 1; setAttr ".wl[3].w[0:7]" 0.5 0 0 0 0 0 0 0.5)");
    for (const std::string& text : {skinned_square, older}) {
        const TextScene scene = read_ma(text);
        EXPECT_EQ(scene.instances.size(), 1u);
        EXPECT_TRUE(scene.has_vertex({-1, 2, 0}, 1));
        EXPECT_TRUE(scene.has_vertex({-0.5, 1.5, 0}, 1));
        EXPECT_TRUE(scene.has_vertex({1, 0, 0}, 1));
        EXPECT_EQ(scene.helpers(), 0u);
        EXPECT_TRUE(scene.warnings.empty());
    }
}

TEST(MayaSkin, AppliesOffsetsTweaksAndTheMeshsBindMatrixFirst) {
    const TextScene scene =
        read_ma(skinned_square + R"(setAttr "orig.pt[2]" -type "float3" 1 0 0; setAttr "tweak.vl[0].vt[2]" 0 1 0;
        setAttr "skin.gm" -type "matrix" 1 0 0 0 0 1 0 0 0 0 1 0 0 0 500 1;)");
    EXPECT_TRUE(scene.has_vertex({-2, 3, 5}, 1));
}

TEST(MayaSkin, ReadsDualQuaternionShares) {
    const auto total = [](const std::string& settings) {
        const TextScene scene = read_ma(skinned_square + settings);
        float sum = 0;
        for (const float share : scene.geometries.at(0).dual_quaternion) sum += share;
        return sum;
    };
    EXPECT_EQ(total(""), 0);
    EXPECT_EQ(total(R"(setAttr "skin.skm" 1;)"), 4);
    EXPECT_EQ(total(R"(setAttr "skin.skm" 2; setAttr "skin.bw[2:3]" 1 0.5;)"), 1.5);
}

TEST(MayaSkin, WarnsOfWeightsWithoutAJoint) {
    EXPECT_TRUE(read_ma(replaced(skinned_square, "ma[7]", "ma[6]")).warns("2 weights are left out"));
}

TEST(MayaMesh, SmoothsAcrossSoftEdgesOnlyAndKeepsLockedNormals) {
    EXPECT_TRUE(has_normal(read_ma(fold), {1, 0, 0}));
    EXPECT_FALSE(has_normal(read_ma(fold), {0.70711f, 0, 0.70711f}));
    EXPECT_TRUE(has_normal(read_ma(fold + R"(setAttr ".ed[2]" 2 0 1;)"), {0.70711f, 0, 0.70711f}));
    const TextScene locked = read_ma(fold + R"(setAttr ".n[0:1]" -type "float3" 0 -1 0 1e+020 1e+020 1e+020;)");
    EXPECT_TRUE(has_normal(locked, {0, -1, 0}));
    EXPECT_TRUE(has_normal(locked, {0, 0, 1}));
}

TEST(MayaMesh, PutsVAtTheTop) {
    const scene::Geometry geometry = read_ma(skinned_square).geometries.at(0);
    for (std::size_t vertex = 0; vertex < geometry.positions.size(); ++vertex) {
        const Vec3 position = geometry.positions[vertex];
        EXPECT_EQ(geometry.uv_sets.at(0).at(vertex), (Vec2{position.x, 1 - position.y / 2}));
    }
}

TEST(MayaMesh, CutsHoles) {
    const TextScene scene = read_ma(R"(createNode transform -n "a"; createNode mesh -n "b" -p "a";
        setAttr ".vt[0:7]" 0 0 0 3 0 0 3 3 0 0 3 0 1 1 0 2 1 0 2 2 0 1 2 0;
        setAttr ".ed[0:7]" 0 1 0 1 2 0 2 3 0 3 0 0 4 5 0 5 6 0 6 7 0 7 4 0;
        setAttr ".fc[0]" -type "polyFaces" f 4 0 1 2 3 h 4 -8 -7 -6 -5;)");
    EXPECT_EQ(scene.geometries.at(0).indices.size(), 8u * 3);
    EXPECT_NEAR(signed_area(scene.geometries[0]), 8, 1e-6);
}

TEST(MayaMesh, FollowsHistory) {
    const std::string through = replaced(skinned_square, R"("skin.og[0]" "shape.i")",
                                         R"("skin.og[0]" "step.ip"; connectAttr "step.out" "shape.i")");
    const TextScene reversed =
        read_ma(R"(createNode polyNormal -n "step"; setAttr ".ics" -type "componentList" 1 "f[*]";)" + through);
    EXPECT_NEAR(signed_area(reversed.geometries.at(0)), -2, 1e-6);
    EXPECT_TRUE(has_normal(reversed, {0, 0, -1}));
    EXPECT_TRUE(read_ma(R"(createNode polySmoothFace -n "step";)" + through).warns("without the effect of 'step'"));

    const TextScene procedural = read_ma(R"(createNode transform -n "a"; createNode mesh -n "box" -p "a";
        createNode polyCube -n "cube"; connectAttr "cube.out" "box.i";)");
    EXPECT_TRUE(procedural.instances.empty());
    EXPECT_TRUE(procedural.warns("stores no polygons for 'box'"));
}

TEST(MayaMesh, AssignsMaterialsToFaces) {
    const TextScene scene = read_ma(fold + R"(setAttr ".iog[0].og[1].gcl" -type "componentList" 1 "f[1]";
        createNode phong -n "red"; setAttr ".c" -type "float3" 1 0 0; setAttr ".dc" 0.5; setAttr ".it" 0.25 0.25 0.25; setAttr ".cp" 40;
        createNode lambert -n "cloth"; createNode file -n "image"; setAttr ".ftn" -type "string" ("C:\\art; //" + "cloth.png");
        createNode shadingEngine -n "redSG"; createNode shadingEngine -n "clothSG";
        connectAttr "red.oc" "redSG.ss"; connectAttr "cloth.oc" "clothSG.ss"; connectAttr "image.oc" "cloth.c";
        connectAttr "shape.iog" "redSG.dsm" -na; connectAttr "shape.iog.og[1]" "clothSG.dsm" -na;)");
    ASSERT_EQ(scene.geometries.at(0).parts.size(), 2u);
    const std::vector<std::uint32_t>& surfaces = scene.instances.at(0).surfaces;
    EXPECT_EQ(scene.surfaces.at(surfaces.at(0)).material.diffuse, (Color{0.5, 0, 0, 0.75}));
    EXPECT_EQ(scene.surfaces.at(surfaces.at(0)).material.shininess, 40);
    EXPECT_EQ(scene.images.at(scene.surfaces.at(surfaces.at(1)).image).path, "C:\\art; //cloth.png");
}

TEST(MayaMesh, SharesGeometryAmongInstancesAndInheritsHiding) {
    const TextScene scene = read_ma(
        fold +
        R"(createNode transform -n "copy"; setAttr ".tx" 5; setAttr ".v" no; parent -s -nc -r -add "|body|shape" "copy";)");
    ASSERT_EQ(scene.instances.size(), 2u);
    EXPECT_EQ(scene.geometries.size(), 1u);
    EXPECT_TRUE(scene.has_vertex({6, 0, 0}));
    EXPECT_TRUE(scene.instances[0].visible);
    EXPECT_FALSE(scene.instances[1].visible);
}

TEST(MayaSyntax, ResolvesPathsAndLongNames) {
    const TextScene scene =
        read_ma(R"(createNode transform -shared -name "persp"; createNode camera -s -n "perspShape" -p "persp";
        createNode joint -name "ns:a"; createNode joint -n "b"; setAttr ".translateZ" 4;
        createNode joint -n "tip" -parent "ns:a"; createNode joint -n "tip" -p "b";
        createNode joint -n "end" -p "|ns:a|tip"; // A comment; with a semicolon
        setAttr -k on "ns:a|tip.translate" -type "double3" 1
            2 1e-015;
        createNode script -n "s"; setAttr ".b" -type "string" "createNode joint -n \"evil\";";)");
    EXPECT_EQ(scene.nodes.size(), 5u);
    EXPECT_TRUE(near(scene.point("end"), {1, 2, 0}, 1e-6f));
    EXPECT_TRUE(near(scene.point("b"), {0, 0, 4}, 1e-6f));
}

TEST(MayaSyntax, WarnsOfWhatIsNotInTheFile) {
    EXPECT_TRUE(read_ma(R"(file -r -ns "hero" -typ "mayaAscii" "rigs/hero.ma";)" + fold)
                    .warns("referenced scene 'rigs/hero.ma'"));
    EXPECT_TRUE(read_ma("//Last modified: today\n" + fold).warns("cut short"));
}

TEST(MayaSyntax, NamesTheLineOfAFault) {
    const auto status = [](std::string_view from, std::string_view to) {
        return status_of(maya::read, replaced(maya_header + fold, from, to));
    };
    EXPECT_TRUE(fails_with(status("-3 3 4", "-3 3\n9"), "line 8: mesh 'shape' uses edge 9, but has 5"));
    EXPECT_TRUE(fails_with(status("0 0 1;", "0 0 inf;"), "line 5: expected a vertex's position"));
    EXPECT_TRUE(fails_with(status("vt[0:3]", "vt[4000000000]"), "line 5: index 4000000000 is far beyond"));
    EXPECT_TRUE(fails_with(status("meter", "cubit"), "line 2: expected a unit of length"));
    EXPECT_TRUE(fails_with(status("3 4;", "3 4"), "line 7: the file ends inside this statement"));
}

TEST(MayaSyntax, RefusesCycles) {
    const std::string pair = maya_header + R"(createNode joint -n "a"; createNode joint -n "b" -p "a";)";
    EXPECT_TRUE(fails_with(status_of(maya::read, pair + R"(parent -add "a" "b";)"), "form a cycle"));
    EXPECT_TRUE(fails_with(status_of(maya::read, maya_header + replaced(skinned_square, "orig.w", "skin.og[0]")),
                           "forms a cycle"));
    EXPECT_TRUE(TextScene(maya::read, pair + R"(connectAttr "a.tx" "b.tx"; connectAttr "b.tx" "a.tx";)").warns("bake"));
    EXPECT_EQ(status_of(maya::read, pair, {.limits = {.nesting = 1}}).error().code, ErrorCode::limit_exceeded);
}

TEST(MayaSyntax, RefusesBinaryScenesWithAdvice) {
    using namespace std::string_view_literals;
    for (const std::string_view start : {"FOR4\0\0\1\0MayaFOR4"sv, "FOR8\0\0\0\0\0\0\0\0\0\0\1\0MayaFOR8"sv}) {
        EXPECT_TRUE(fails_with(Library().load(bytes_of(start), "hero.mb"), "save it as Maya ASCII"));
    }
}

TEST(MayaSyntax, ReadsTheSameHoweverSpelt) {
    expect_same_however_spelt(maya::read, maya_header + skinned_square, "elbow");
    for (const std::string& text : respellings(maya_header + skinned_square))
        EXPECT_TRUE(succeeds(Library().load(bytes_of(text), "a")));
}

TEST(MayaSyntax, SurvivesDamage) {
    EXPECT_GT(refusals_of_damage(maya::read, maya_header + skinned_square), skinned_square.size());
}

}  // namespace
}  // namespace bunshin::test
