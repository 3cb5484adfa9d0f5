#include <algorithm>
#include <cmath>

#include "bunshin/library.h"
#include "bunshin/world.h"
#include "render/scenes.h"
#include "render/topology.h"
#include "support/files.h"
#include "viewer/stage_choices.h"

namespace bunshin::test {
namespace {

Stage sunny(ShadowKind kind, Vec3 direction) {
    return {.lights = {.sun = {normalize(direction), {0.8f, 0.8f, 0.8f}}},
            .sky = {.haze_distance = 0},
            .ground = {.pattern = 0},
            .shadows = {.kind = kind, .distance = 12, .map_size = 1024, .cascades = 1}};
}

Stage unshadowed(Stage stage) {
    stage.shadows.kind = ShadowKind::none;
    return stage;
}

bool darker(Rgb shadowed, Rgb lit) { return shadowed.sum() < 0.87 * lit.sum(); }

bool ray_hits(const Bounds& box, float margin, Vec3 from, Vec3 along) {
    float enters = 0, leaves = 1e9f;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        const float a = (box.min.*axis - margin - from.*axis) / along.*axis;
        const float b = (box.max.*axis + margin - from.*axis) / along.*axis;
        enters = std::max(enters, std::min(a, b));
        leaves = std::min(leaves, std::max(a, b));
    }
    return enters <= leaves;
}

/// With its boxes grown by `margin`.
bool figure_blocks(bool raised, float margin, Vec3 from, Vec3 along) {
    const Mat3x4 to_arm = inverse(Figure::palette(raised)[1]);
    return ray_hits(Figure::body, margin, from, along) ||
           ray_hits(Figure::arm, margin, transform_point(to_arm, from), transform_vector(to_arm, along));
}

std::function<void(DrawList&)> figure(bool raised, const Mat3x4& transform = {}) {
    return [=](DrawList& list) { add_object(list, Figure::model(), transform, {}, Figure::palette(raised)); };
}

const Camera above{.position = {0.3f, 8, 0.1f}, .target = {0.3f, 0, 0}, .aspect = 1};

class ExactShadow : public testing::TestWithParam<ShadowKind> {};

TEST_P(ExactShadow, FallsWhereTheLightAndThePosePutIt) {
    Canvas canvas(128);
    for (const auto& [raised, sun] : {std::pair(false, Vec3{0.2f, -1, -0.9f}), std::pair(true, Vec3{0.2f, -1, -0.9f}),
                                      std::pair(true, Vec3{-0.5f, -1, 1})}) {
        const Stage stage = sunny(GetParam(), sun);
        const Texture picture = canvas.draw(above, stage, figure(raised));
        const Rgb lit = pixel(picture, above, {-1.9f, 0, 0});
        std::vector<int> shades;
        for (int i = 0; i < 50 * 50; ++i) {
            const int column = i % 50, row = i / 50;
            const Vec3 place{0.08f * column - 1.7f, 0, 0.08f * row - 2};
            const bool shadowed = figure_blocks(raised, -0.04f, place, -sun);
            const bool at_an_edge = shadowed != figure_blocks(raised, 0.04f, place, -sun);
            if (at_an_edge || figure_blocks(raised, 0.05f, place, above.position - place)) continue;
            ASSERT_EQ(darker(pixel(picture, above, place), lit), shadowed) << place.x << ", " << place.z;
            if (shadowed) shades.push_back(pixel(picture, above, place).sum());
        }
        ASSERT_GT(shades.size(), 60u);
        EXPECT_LE(std::ranges::max(shades) - std::ranges::min(shades), 3) << "no place is darkened twice";
    }
}

TEST_P(ExactShadow, ComesFromACasterOutsideThePicture) {
    Canvas canvas;
    const Camera close{.position = {0, 2, 0.1f}, .target = {}, .aspect = 1};
    const Stage stage = sunny(GetParam(), {1, -1, 0});
    const auto mirrored_cube = [](DrawList& list) {
        add_object(list, cube_model(), to_matrix({.position = {-6, 6, 0}, .scale = {-0.4f, 0.4f, 0.4f}}));
    };
    const Texture picture = canvas.draw(close, stage, mirrored_cube);
    EXPECT_TRUE(darker(pixel(picture, close, {}), pixel(picture, close, {0, 0, 0.5f})));
}

INSTANTIATE_TEST_SUITE_P(Kinds, ExactShadow, testing::Values(ShadowKind::planar, ShadowKind::map, ShadowKind::volume),
                         [](const auto& kind) { return app::shadow_names[static_cast<int>(kind.param)]; });

TEST(Blob, LiesBelowItsCasterAndIgnoresARaisedArm) {
    Canvas canvas;
    const Camera low{.position = {1, 3, 5}, .target = {1, 0, 0}, .aspect = 1};
    const Stage stage = sunny(ShadowKind::blob, {0.5f, -1, 0});
    const Texture lowered = canvas.draw(low, stage, figure(false, translation({1, 0, 0})));
    const Texture raised = canvas.draw(low, stage, figure(true, translation({1, 0, 0})));
    EXPECT_TRUE(darker(pixel(lowered, low, {1, 0, 0.25f}), pixel(lowered, low, {0, 0, 0.25f})));
    for (int i = -15; i <= 15; ++i) {
        const Vec3 place{1 + 0.1f * static_cast<float>(i), 0, 0.25f};
        EXPECT_TRUE(near(pixel(raised, low, place), pixel(lowered, low, place), 0));
    }
}

TEST(SelfShadowing, DarkensTheBodyBehindTheArmUnlessItIsOff) {
    Canvas canvas(128);
    const Camera side{.position = {4, 0.6f, 2}, .target = {0, 0.8f, 0}, .aspect = 1};
    const Vec3 under_the_arm{0.2f, 0.8f, 0};
    for (const ShadowKind kind : {ShadowKind::map, ShadowKind::volume}) {
        Stage stage = sunny(kind, {-1, -1, 0});
        const Rgb lit = pixel(canvas.draw(side, unshadowed(stage), figure(true)), side, under_the_arm);
        EXPECT_TRUE(darker(pixel(canvas.draw(side, stage, figure(true)), side, under_the_arm), lit));
        stage.shadows.self_shadowing = false;
        const Texture picture = canvas.draw(side, stage, figure(true));
        EXPECT_TRUE(near(pixel(picture, side, under_the_arm), lit));
        EXPECT_TRUE(darker(pixel(picture, side, {-1, 0, 0}), pixel(picture, side, {0, 0, 1})));
    }
}

TEST(ShadowMap, HasNoAcneAndDoesNotShimmer) {
    Canvas canvas(96);
    const Camera camera{.position = {2, 2, 3}, .target = {0, 0.5f, 0}, .aspect = 1};
    const auto slab = [](DrawList& list) { add_object(list, cube_model(), to_matrix({.scale = {30, 1, 30}})); };
    for (const float steepness : {0.15f, 0.6f, 3.0f}) {
        Stage stage = sunny(ShadowKind::map, {-1, -steepness, -0.3f});
        stage.shadows.cascades = 3;
        EXPECT_EQ(difference(canvas.draw(camera, stage, slab), canvas.draw(camera, unshadowed(stage), slab)), 0);
    }
    // The texels are many pixels wide, and the camera moves by whole pixels: the picture must only shift.
    Stage coarse = sunny(ShadowKind::map, {0.3f, -1, 0.2f});
    coarse.shadows.map_size = 64;
    const auto cloud = [](DrawList& list) { add_object(list, cube_model(), translation({-3, 10, -2})); };
    const float pixel_width = 2 * 5 * std::tan(0.3f) / 96;
    const auto from = [&](float x) {
        return canvas.draw({.position = {x, 5, 0}, .target = {x, 0, 0}, .up = {0, 0, -1}, .aspect = 1}, coarse, cloud);
    };
    const Texture before = from(0), after = from(3 * pixel_width);
    EXPECT_GT(difference(before, after), 0.02);
    for (std::size_t i = 0; i < 96 * 95; ++i) ASSERT_TRUE(near(pixel(after, i), pixel(before, i + 3))) << i;
}

struct Agreement {
    double pixels = 0;   ///< The share of the picture that both call lit or both call shadowed.
    double shadows = 0;  ///< Of what either calls shadowed, the share that both do.
    double covered = 0;  ///< The share of the picture that both call shadowed.
};

Agreement compare_map_and_volume(Canvas& canvas, const Camera& camera, Stage stage,
                                 const std::function<void(DrawList&)>& fill) {
    const Texture plain = canvas.draw(camera, unshadowed(stage), fill);
    stage.shadows.kind = ShadowKind::map;
    const Texture map = canvas.draw(camera, stage, fill);
    stage.shadows.kind = ShadowKind::volume;
    const Texture volume = canvas.draw(camera, stage, fill);
    const std::size_t count = plain.pixels.size() / 4;
    double both = 0, either = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const bool a = darker(pixel(map, i), pixel(plain, i)), b = darker(pixel(volume, i), pixel(plain, i));
        both += a && b ? 1 : 0;
        either += a || b ? 1 : 0;
    }
    const auto all = static_cast<double>(count);
    return {1 - (either - both) / all, both / either, both / all};
}

TEST(MapAndVolume, AgreeOnHillsWithTheCameraOutsideAndInsideAVolume) {
    Canvas canvas(128);
    World world;
    ASSERT_TRUE(world.spawn({.model = value_of(Library().load(project_file("assets/ninja.glb"))), .clip = "idle"}));
    world.pose();
    const Vec3 sun = normalize(Vec3{0.2f, -0.7f, -0.7f});
    Stage stage = sunny(ShadowKind::none, sun);
    stage.shadows = {.distance = 6, .map_size = 1024, .cascades = 2};
    stage.ground.hills = 0.3f;
    const Vec3 chest{0, 1.25f, 0};
    const Camera outside{.position = {2.2f, 2.6f, 1}, .target = {0.1f, 0.4f, -0.6f}, .aspect = 1};
    const Camera inside{.position = chest + sun * 0.4f,
                        .target = {0.3f, 0, -0.9f},
                        .field_of_view = 1.3f,
                        .aspect = 1,
                        .near_distance = 0.02f};
    for (const Camera& camera : {outside, inside}) {
        const Agreement found =
            compare_map_and_volume(canvas, camera, stage, [&](DrawList& list) { ASSERT_TRUE(list.add(world)); });
        EXPECT_GE(found.pixels, 0.97);
        EXPECT_GT(found.shadows, 0.8);
        EXPECT_GT(found.covered, 0.04);
    }
}

TEST(MapAndVolume, AgreeOnAFloorOfTheUsersOwnAndForLooseTriangles) {
    Canvas canvas(128);
    const ModelPtr cube = cube_model();
    Mesh soup = random_mesh(5, 30, 1, 1);
    soup.indices.insert(soup.indices.end(), {0, 1, 5, 1, 0, 8, 1, 0, 11, 3, 4, 5, 7, 7, 9});  // fins, a twin, a sliver
    soup.parts[0].index_count += 15;
    const ModelPtr loose = static_model(soup, {.double_sided = true});
    const auto fill = [&](DrawList& list) {
        for (const float x : {-2.0f, 0.0f, 2.0f}) {
            add_object(list, cube, to_matrix({{x, -0.6f, 0}, axis_angle({1, 0, 2}, 0.1f * x), {3, 1, 9}}), {}, {},
                       {.casts_shadow = false});
        }
        add_object(list, loose, translation({0, 1.5f, 0}));
        add_object(list, cube, translation({-1.5f, 5, 1}));
    };
    const Vec3 sun = normalize(Vec3{0.2f, -1, -0.2f});
    Stage stage = sunny(ShadowKind::none, sun);
    stage.ground.visible = false;
    for (const Vec3 eye : {Vec3{2.5f, 3.2f, 4}, Vec3{-1.5f, 5, 1} + sun * 1.5f}) {
        const Camera camera{.position = eye, .target = {}, .field_of_view = 0.9f, .aspect = 1};
        const Agreement found = compare_map_and_volume(canvas, camera, stage, fill);
        EXPECT_GE(found.pixels, 0.97);
        EXPECT_GT(found.shadows, 0.8);
        EXPECT_GT(found.covered, 0.04);
    }
}

TEST(Adjacency, ClosesSeamsAndLeavesHolesOpen) {
    const auto open_edges = [](const Mesh& mesh) {
        const std::vector<std::uint32_t> indices = gl::adjacency(mesh.indices, gl::weld(mesh));
        int count = 0;
        for (std::size_t i = 0; i < indices.size(); i += 2) count += indices[i] == indices[i + 1] ? 1 : 0;
        return count;
    };
    const Bounds box{{-1, -1, -1}, {1, 1, 1}};
    EXPECT_EQ(open_edges(box_mesh(box)), 0);
    EXPECT_EQ(open_edges(box_mesh(box, 0, 0, 5)), 4);
    Mesh lidded = box_mesh(box);
    std::fill_n(lidded.entries.begin(), 4, 1);
    EXPECT_EQ(open_edges(lidded), 8) << "a face on another joint can move away";
}

}  // namespace
}  // namespace bunshin::test
