#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "base/trig.h"
#include "bunshin/convert.h"
#include "bunshin/library.h"
#include "bunshin/scene.h"
#include "bunshin/skin.h"
#include "bunshin/world.h"
#include "support/expect.h"
#include "support/files.h"

namespace bunshin {
namespace {

using detail::pi;
using test::fails_with;
using test::near;
using test::value_of;

constexpr Convention z_up_centimetres{Handedness::right, Axis::plus_z, Axis::minus_y, 0.01};

/// An arm along +X, 1 m up, with a triangle on the elbow that faces forwards. The elbow swings a full turn about the
/// vertical between two keys.
SceneDef arm() {
    SceneDef scene{.name = "arm", .convention = z_up_centimetres};
    scene.nodes = {{"shoulder", no_index, to_matrix({{0, 0, 100}, axis_angle({1, 0, 0}, 1)}), MatrixSpace::global},
                   {"elbow", 0, to_matrix({.position = {30, 0, 100}}), MatrixSpace::global},
                   {"hand", 1, to_matrix({.position = {20, 0, 0}})},
                   {"skin"}};
    scene.meshes = {{.name = "skin",
                     .node = 3,
                     .points = {{40, 0, 100}, {50, 0, 100}, {40, 0, 110}},
                     .corners = {0, 1, 2},
                     .normals = std::vector<Vec3>(3, {0, -1, 0}),
                     .skin = {.nodes = {0, 1}, .weights = {0, 100, 0, 100, 0, 100}, .whole = 100}}};
    scene.clips = {
        {"swing",
         30,
         {{.node = 1, .times = {0, 2}, .angles = {{}, {0, 0, 2 * pi}}, .orient = axis_angle({1, 0, 0}, -1)}}}};
    return scene;
}

struct Posed {
    Vec3 hand;
    std::vector<Vec3> corners, normals;
};

Posed pose(const ModelPtr& model, double time) {
    World world;
    const CloneId clone = value_of(world.spawn({.model = model, .clip = 0, .start = time}));
    world.pose();
    std::vector<Vec3> positions(3);
    Posed posed{position_of(value_of(world.joint(clone, "hand"))), {}, std::vector<Vec3>(3)};
    EXPECT_TRUE(test::succeeds(skin(*model, 0, value_of(world.palette(clone)), {positions, posed.normals})));
    for (const std::uint32_t vertex : model->meshes()[0].indices) posed.corners.push_back(positions[vertex]);
    return posed;
}

/// After a quarter turn the forearm points backwards, and the triangle faces the character's left.
void expect_quarter_turn(const ModelPtr& model) {
    const Conversion to_model = value_of(Conversion::between({}, model->convention()));
    const Posed posed = pose(model, 0.5);
    const std::vector<Vec3>& c = posed.corners;
    EXPECT_TRUE(near(posed.hand, to_model.point({0.3f, 1, -0.2f}), 1e-4f));
    EXPECT_TRUE(near((c[0] + c[1] + c[2]) * (1.0f / 3), to_model.point({0.3f, 1 + 0.1f / 3, -0.4f / 3}), 1e-4f));
    EXPECT_TRUE(near(posed.normals[0], to_model.direction({1, 0, 0}), 1e-3f));
    EXPECT_TRUE(near(normalize(cross(c[1] - c[0], c[2] - c[0])), posed.normals[0], 1e-3f));
}

TEST(MakeModel, TakesAToolsAxesPercentWeightsAndAFullTurnBetweenTwoKeys) {
    const Result<ModelPtr> model = make_model(arm());
    ASSERT_TRUE(test::succeeds(model));
    EXPECT_TRUE(model.warnings().empty());
    expect_quarter_turn(*model);
}

TEST(MakeModel, ZUpCentimetresComeOutLeftHandedWithBindsNormalsAndWinding) {
    const ModelPtr model = value_of(make_model(arm(), {.convention = direct3d_convention}));
    EXPECT_EQ(model->convention(), direct3d_convention);
    expect_quarter_turn(model);
}

TEST(MakeModel, TakesALeftHandedScene) {
    SceneDef scene = arm();
    scene.convention = {Handedness::left, Axis::plus_z, Axis::plus_y, 0.01};
    scene.meshes[0].corners = {0, 2, 1};
    scene.meshes[0].normals.assign(3, {0, 1, 0});
    scene.clips[0].nodes[0].angles[1].z = -2 * pi;
    expect_quarter_turn(value_of(make_model(scene)));
}

TEST(MakeModel, EveryFormatKeepsThePoseInEveryConvention) {
    const test::TempFolder folder;
    const ModelPtr model = value_of(make_model(arm(), {.convention = direct3d_convention}));
    Library library;
    for (const char* name : {"arm.bunshin", "arm.glb", "arm.x"}) {
        SCOPED_TRACE(name);
        ASSERT_TRUE(test::succeeds(convert(*model, folder.path() / name)));
        for (const Convention& convention : {Convention{}, z_up_convention, direct3d_convention}) {
            const ModelPtr loaded = value_of(library.load(folder.path() / name, {.convention = convention}));
            EXPECT_EQ(loaded->convention(), convention);
            expect_quarter_turn(loaded);
        }
    }
}

TEST(MakeModel, GlobalKeysHoldWhileTheParentMoves) {
    SceneDef scene = arm();
    scene.clips[0].nodes = {{.node = 1,
                             .times = {0, 1},
                             .matrices = {to_matrix({{30, 0, 100}}), to_matrix({{30, 0, 50}})},
                             .space = MatrixSpace::global},
                            {.node = 0,
                             .times = {0, 2},
                             .positions = {{0, 0, 100}, {80, 0, 0}},
                             .rotations = {{}, axis_angle({0, 1, 0}, 1)}}};
    EXPECT_TRUE(near(pose(value_of(make_model(scene)), 1).hand, {0.5f, 0.5f, 0}, 1e-4f));
}

TEST(MakeModel, KeepsShearAndShapes) {
    SceneDef scene = arm();
    scene.nodes[2].matrix.m[0][1] = 0.5f;
    scene.nodes.push_back({"finger", 2, to_matrix({{0, 10, 0}})});
    scene.morphs = {{"swell"}};
    scene.meshes[0].shapes = {{0, {{}, {0, 0, 5}, {}}}};
    const ModelPtr model = value_of(make_model(scene));
    World world;
    const CloneId clone = value_of(world.spawn({.model = model}));
    EXPECT_TRUE(near(position_of(value_of(world.joint(clone, "finger"))), {0.55f, 1, -0.1f}, 1e-4f));
    ASSERT_EQ(model->meshes()[0].morph_targets.size(), 1u);
    EXPECT_TRUE(near(model->meshes()[0].morph_targets[0].positions.at(0), {0, 0.05f, 0}, 1e-6f));
}

TEST(MakeModel, SaysWhatIsWrongAndWhere) {
    const auto built = [](const std::function<void(SceneDef&)>& damage) {
        SceneDef scene = arm();
        damage(scene);
        return make_model(scene);
    };
    EXPECT_TRUE(
        fails_with(built([](SceneDef& s) { s.nodes[1].parent = 2; }), "scene 'arm': node 'elbow': its parent, 2,"));
    EXPECT_TRUE(fails_with(built([](SceneDef& s) { s.nodes[0].matrix = {{}}; }), "its parent's matrix has no inverse"));
    EXPECT_TRUE(
        fails_with(built([](SceneDef& s) { s.meshes[0].corners[1] = 7; }), "mesh 'skin': a mesh uses vertex 7"));
    EXPECT_TRUE(fails_with(built([](SceneDef& s) { s.meshes[0].points[1].x = NAN; }), "points are not all finite"));
    EXPECT_TRUE(
        fails_with(built([](SceneDef& s) { s.meshes[0].skin.weights.pop_back(); }), "5 weights, not 3 points times 2"));
    EXPECT_TRUE(fails_with(built([](SceneDef& s) { s.meshes[0].skin.nodes[0] = 9; }), "names node 9"));
    EXPECT_TRUE(fails_with(built([](SceneDef& s) { s.meshes[0].materials = {0}; }), "names material 0"));
    EXPECT_TRUE(fails_with(built([](SceneDef& s) {
                               s.clips[0].nodes[0].times = {2, 1};
                           }),
                           "clip 'swing', node 'elbow': its times"));
    EXPECT_TRUE(fails_with(built([](SceneDef& s) { s.clips[0].nodes[0].angles.pop_back(); }), "1 angles, not 2"));

    const Result<ModelPtr> fractions = built([](SceneDef& s) { s.meshes[0].skin.whole = 1; });
    ASSERT_EQ(fractions.warnings().size(), 1u);
    EXPECT_NE(fractions.warnings()[0].find("3 points do not sum to 1"), std::string::npos);
    expect_quarter_turn(*fractions);
}

}  // namespace
}  // namespace bunshin
