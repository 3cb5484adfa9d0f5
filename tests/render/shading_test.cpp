#include <epoxy/gl.h>

#include <algorithm>

#include "bunshin/library.h"
#include "bunshin/pose.h"
#include "bunshin/skin.h"
#include "render/scenes.h"
#include "support/files.h"

namespace bunshin::test {
namespace {

const Camera front{.position = {0, 0, 4}, .target = {}, .aspect = 1};
constexpr int half_light = 188;  // 0.5 in sRGB

TexturePtr texture_of(std::uint32_t width, const std::vector<std::array<std::uint8_t, 4>>& pixels) {
    Texture texture{"made", width, static_cast<std::uint32_t>(pixels.size()) / width, {}};
    for (const auto& each : pixels) texture.pixels.insert(texture.pixels.end(), each.begin(), each.end());
    return std::make_shared<const Texture>(std::move(texture));
}

std::function<void(DrawList&)> cube(const Material& material = {}, const Transform& transform = {}) {
    return [=](DrawList& list) { add_object(list, cube_model(material), to_matrix(transform)); };
}

std::vector<Mat3x4> palette_at(const Model& model, std::uint32_t clip, float time) {
    std::vector<Transform> locals(model.joints().size());
    std::vector<Mat3x4> matrices(locals.size()), palette(model.palette_size());
    EXPECT_TRUE(sample(model, clip, time, locals) && to_model_space(model, locals, matrices) &&
                to_palette(model, matrices, palette));
    return palette;
}

/// Any number of influences, and where asked dual quaternions and morphs, one of them with an in-between.
Mesh skinned_mesh(std::uint32_t influences, bool dual, bool morphed) {
    Mesh mesh = random_mesh(influences, 60, 12, influences);
    Random random(9);
    for (std::uint32_t vertex = 0; dual && vertex < 60; ++vertex) {
        mesh.dual_quaternion.push_back(std::min(random.between(0, 2), 1.0f));
    }
    for (std::uint32_t morph = 0; morphed && morph < 2; ++morph) {
        MorphTarget& target = mesh.morph_targets.emplace_back(MorphTarget{.morph = morph});
        if (morph == 1) target.ramp = {{0, 0}, {0.5f, 1}, {1, 0}};
        for (std::uint32_t vertex = morph; vertex < 60; vertex += 2 + morph) {
            target.vertices.push_back(vertex);
            target.positions.push_back(random.vector(0.5f));
            target.normals.push_back(random.vector(0.5f));
        }
    }
    return mesh;
}

TEST(Skinning, TheShaderMatchesTheCpu) {
    Canvas canvas(96);
    const Stage stage{.sky = {.haze_distance = 0}, .ground = {.visible = false}, .shadows = {.kind = ShadowKind::none}};
    const Camera camera{.position = {0, 0, 6}, .target = {}, .aspect = 1};
    const float weights[] = {0.8f, 0.7f};
    const Material material{.diffuse = {0.5f, 0.3f, 0.1f}, .double_sided = true};
    const Texture empty = canvas.draw(camera, stage, {});
    for (const Mesh& mesh : {skinned_mesh(1, false, false), skinned_mesh(3, false, true), skinned_mesh(9, false, false),
                             skinned_mesh(6, true, true)}) {
        Rig rig = random_rig(2, {.joints = 12, .scaled = true});
        rig.meshes = {mesh};
        rig.materials = {material};
        rig.morphs = {{"plain"}, {"with an in-between"}};
        const ModelPtr model = build(rig);
        const std::vector<Mat3x4> palette = palette_at(*model, 1, 0.3f);
        Mesh posed = random_mesh(1, 60, 1, 1);
        ASSERT_TRUE(succeeds(skin(*model, 0, palette, {posed.positions, posed.normals}, {weights})));

        const Texture on_gpu = canvas.draw(camera, stage, [&](DrawList& list) {
            add_object(list, cube_model(), translation({0, 0, -900}));  // so that its palette is not the first
            ASSERT_TRUE(list.add(value_of(list.add_pose(model, palette, weights)), {}));
        });
        const Texture on_cpu =
            canvas.draw(camera, stage, [&](DrawList& list) { add_object(list, static_model(posed, material)); });
        EXPECT_GT(difference(on_cpu, empty), 0.1);
        EXPECT_LT(difference(on_gpu, on_cpu), 0.002) << mesh.influences << " influences";
    }
}

TEST(Shading, TexturesStandUprightAndKeepTheirSrgbValues) {
    Canvas canvas;
    const auto texture = texture_of(2, {{200, 0, 0, 255}, {0, 100, 0, 255}, {0, 0, 50, 255}, {255, 255, 255, 0}});
    const Texture picture = canvas.draw(front, flat_stage(), cube({.texture = texture, .smooth = false}));
    EXPECT_TRUE(near(pixel(picture, front, {-0.25f, 0.25f, 0.5f}), {200, 0, 0}));
    EXPECT_TRUE(near(pixel(picture, front, {0.25f, 0.25f, 0.5f}), {0, 100, 0}));
    EXPECT_TRUE(near(pixel(picture, front, {-0.25f, -0.25f, 0.5f}), {0, 0, 50}));
    EXPECT_TRUE(near(pixel(picture, front, {0.25f, -0.25f, 0.5f}), {255, 255, 255}));
    const Texture masked =
        canvas.draw(front, flat_stage(), cube({.texture = texture, .smooth = false, .alpha_mode = AlphaMode::mask}));
    EXPECT_TRUE(near(pixel(masked, front, {0.25f, -0.25f, 0.5f}), {0, 0, 0}));
}

TEST(Shading, EachMapHasItsOwnSamplerSetAndTransform) {
    Canvas canvas;
    Mesh mesh = box_mesh({{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}});
    mesh.uv_sets.emplace_back(mesh.positions.size(), Vec2{0.25f, 0.5f});
    Material material{.emissive = {1, 1, 1},
                      .texture = texture_of(2, {{255, 0, 0, 255}, {0, 0, 0, 255}}),
                      .emissive_texture = texture_of(2, {{0, 255, 0, 255}, {0, 0, 255, 255}})};
    // The colour is shifted by half, and repeats. The glow is read at u = 1.25 all over, and clamps.
    material.samplings[0] = {.smooth = false, .transform = {.offset = {0.5f, 0}}};
    material.samplings[2] = {.uv_set = 1, .wrap_u = TextureWrap::clamp, .transform = {.u_axis = {5, 0}}};
    const Texture picture =
        canvas.draw(front, flat_stage(), [&](DrawList& list) { add_object(list, static_model(mesh, material)); });
    EXPECT_TRUE(near(pixel(picture, front, {-0.25f, 0, 0.5f}), {0, 0, 255}));
    EXPECT_TRUE(near(pixel(picture, front, {0.25f, 0, 0.5f}), {255, 0, 255}));

    std::vector<std::array<std::uint8_t, 4>> stripes(512, {0, 0, 0, 255});
    for (std::size_t i = 0; i < stripes.size(); i += 2) stripes[i] = {255, 255, 255, 255};
    Material striped{.texture = texture_of(512, stripes)};
    striped.samplings[0] = {.min_filter = MinFilter::nearest};
    EXPECT_EQ(pixel(canvas.draw(front, flat_stage(), cube(striped)), front, {0.1f, 0, 0.5f}).r % 255, 0);
}

TEST(Shading, TheNormalScaleWeakensTheMap) {
    Canvas canvas;
    Stage stage = flat_stage();
    stage.lights = {.sun = {{0, -0.866f, -0.5f}, {1, 1, 1}}, .ambient_above = {0, 0, 0}, .ambient_below = {0, 0, 0}};
    const auto lit = [&](float scale) {
        const Material material{.normal_texture = texture_of(1, {{128, 238, 191, 255}}), .normal_scale = scale};
        return pixel(canvas.draw(front, stage, cube(material)), front, {0, 0, 0.5f}).r;
    };
    EXPECT_NEAR(lit(0), half_light, 2);
    EXPECT_NEAR(lit(1.0f / 3), 239, 2);  // it leans by 30 degrees of the sun's 60
}

TEST(Shading, MipmapsAndEdgesAverageLight) {
    Canvas canvas(32, 4);
    std::vector<std::array<std::uint8_t, 4>> stripes(128 * 128, {0, 0, 0, 255});
    for (std::size_t i = 0; i < stripes.size(); i += 2) stripes[i] = {255, 255, 255, 255};
    const Texture striped = canvas.draw(front, flat_stage(), cube({.texture = texture_of(128, stripes)}));
    EXPECT_TRUE(near(pixel(striped, front, {0.1f, 0, 0.5f}), {half_light, half_light, half_light}, 3));

    const Texture tilted = canvas.draw(front, flat_stage(), cube({}, {.rotation = axis_angle({0, 0, 1}, 0.3f)}));
    int half_covered = 0;
    for (std::size_t i = 0; i < 32 * 32; ++i) half_covered += std::abs(pixel(tilted, i).r - half_light) <= 2 ? 1 : 0;
    EXPECT_GT(half_covered, 5);
}

TEST(Shading, LightsFollowLambertsLaw) {
    Canvas canvas;
    Stage stage = flat_stage();
    stage.lights = {.sun = {{0, -0.866f, -0.5f}, {1, 0, 0}}, .ambient_above = {0, 0, 1}, .ambient_below = {0, 0, 0}};
    stage.lights.points = {{.position = {0, 0, 1.5f}, .color = {0, 1, 0}, .range = 1.848f}};  // (1 - 1 / r²)² is a half
    // A mirror, in the object or in its palette, must show and light the same face.
    const Mat3x4 mirror = to_matrix({.scale = {1, 1, -1}});
    for (const auto& placing :
         {std::pair(Mat3x4{}, Mat3x4{}), std::pair(mirror, Mat3x4{}), std::pair(Mat3x4{}, mirror)}) {
        const Texture picture = canvas.draw(
            front, stage, [&](DrawList& list) { add_object(list, cube_model(), placing.first, {}, {placing.second}); });
        EXPECT_TRUE(near(pixel(picture, front, {0, 0, 0.5f}), {half_light, half_light, half_light}));
    }
    // A normal map that leans up by 60 degrees faces the sun.
    const Texture bumped = canvas.draw(front, stage, cube({.normal_texture = texture_of(1, {{128, 238, 191, 255}})}));
    EXPECT_GT(pixel(bumped, front, {0, 0, 0.5f}).r, 250);
}

TEST(Shading, BlendsFromBackToFrontWithSpritesAndLinesOnTop) {
    Canvas canvas;
    const ModelPtr model = cube_model();
    const Sprite spark{.position = {-0.8f, 0, 0}, .radius = 0.3f, .color = {0, 0, 1}};
    const Sprite hidden{.position = {0.9f, 0.9f, -1}, .radius = 0.2f};
    const DebugLine line{{-1, -0.8f, 0}, {1, -0.8f, 0}, {1, 1, 0}};
    const auto fill = [&](DrawList& list) {
        add_object(list, model, translation({0, 0, 0}), {1, 0, 0, 0.5f});
        add_object(list, model, translation({0, 0, -2}), {0, 1, 0, 0.5f});
        add_object(list, model, to_matrix({.position = {0.72f, 0.72f, 0}, .scale = {0.3f, 0.3f, 0.3f}}), {0, 0, 0, 1});
        list.add(std::array{spark, hidden});
    };
    const Texture picture = canvas.draw(front, flat_stage(), fill, std::span(&line, 1));
    EXPECT_TRUE(near(pixel(picture, front, {}), {half_light, 137, 0}));  // 137 is a quarter
    EXPECT_GT(pixel(picture, front, spark.position).b, 240);
    EXPECT_TRUE(near(pixel(picture, front, hidden.position), {0, 0, 0}));
    EXPECT_TRUE(near(pixel(picture, front, {0.3f, -0.8f, 0}), {255, 255, 0}));
}

TEST(Shading, AHeatMapShowsAJointsWeights) {
    Canvas canvas;
    Stage stage = flat_stage();
    stage.heat_map_joint = 1;
    const Camera camera{.position = {0, 1, 4}, .target = {0, 1, 0}, .aspect = 1};
    const Texture picture = canvas.draw(camera, stage, [](DrawList& list) { add_object(list, Figure::model()); });
    const Rgb arm = pixel(picture, camera, {0.375f, 1, 0.12f}), body = pixel(picture, camera, {0, 1, 0.15f});
    EXPECT_GT(arm.r, 4 * arm.b);
    EXPECT_GT(body.b, 2 * body.r);
}

TEST(Sky, ACubeTurnsWithTheCameraAndIsNotMirrored) {
    Canvas canvas(32);
    Stage stage = flat_stage();
    for (std::uint8_t face = 0; face < 6; ++face) {
        const auto mark = static_cast<std::uint8_t>(40 * face);
        stage.sky.cube[face] =
            texture_of(2, {{mark, 255, 0, 255}, {mark, 0, 0, 255}, {mark, 0, 0, 255}, {mark, 0, 0, 255}});
    }
    const Vec3 ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 1}};
    for (int face = 0; face < 6; ++face) {
        const Vec3 eye{500, 0, 0};
        const Texture picture = canvas.draw({eye, eye + ways[face], {0, 1, 0}, 1.4f, 1}, stage, {});
        EXPECT_NEAR(pixel(picture, 16 * 32 + 16).r, 40 * face, 2);
        if (ways[face].y == 0) {
            EXPECT_GT(pixel(picture, 6 * 32 + 6).g, 240) << "the image's top left";
        }
    }
}

TEST(Sky, HazeFadesHalfwayAtItsDistance) {
    Canvas canvas;
    Stage stage = flat_stage();
    stage.sky.haze_distance = 3.5f;
    EXPECT_TRUE(near(pixel(canvas.draw(front, stage, cube()), front, {}), {half_light, half_light, half_light}));
}

TEST(Renderer, SimplifiesADistantMeshWithoutChangingItsLook) {
    Canvas canvas(96);
    const ModelPtr ninja = value_of(Library().load(project_file("assets/ninja.glb")));
    const Camera far{.position = {0, 1, 17}, .target = {0, 1, 0}, .aspect = 1};
    const auto fill = [&](DrawList& list) { add_object(list, ninja, {}, {}, palette_at(*ninja, 0, 0)); };
    const Texture empty = canvas.draw(far, flat_stage(), {});
    Stage in_full = flat_stage();
    in_full.detail_error = 0;
    const double area = difference(empty, canvas.draw(far, in_full, fill));
    const std::size_t triangles = canvas.renderer().stats().triangles;
    const double simplified_area = difference(empty, canvas.draw(far, flat_stage(), fill));
    EXPECT_LT(canvas.renderer().stats().triangles, triangles / 4);
    EXPECT_NEAR(simplified_area / area, 1, 0.3);
}

TEST(Renderer, FreesACopyWhenItsLastUserGoes) {
    Canvas canvas(16);
    ModelPtr model = cube_model({.texture = texture_of(1, {{1, 2, 3, 255}})});
    canvas.draw(front, flat_stage(), [&](DrawList& list) {
        for (int i = 0; i < 50; ++i) add_object(list, model);
    });
    EXPECT_EQ(canvas.renderer().stats().draw_calls, 1u);
    canvas.draw(front, flat_stage(), {});
    EXPECT_EQ(canvas.renderer().stats().models + canvas.renderer().stats().textures, 2u);
    model.reset();
    canvas.draw(front, flat_stage(), {});
    EXPECT_EQ(canvas.renderer().stats().models + canvas.renderer().stats().textures, 0u);
}

TEST(Renderer, DrawsIntoTheCallersViewportAndSaysWhatItLacks) {
    Canvas canvas;
    GLuint framebuffer = 0, buffers[2] = {};
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    const auto attach = [](GLuint buffer, GLenum format, GLenum attachment) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, format, 32, 16);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    };
    DrawList list;
    list.begin(front);
    cube({.diffuse = {0.5f, 0, 0}})(list);
    list.finish();
    Stage stage = flat_stage();
    attach(buffers[0], GL_RGBA8, GL_COLOR_ATTACHMENT0);
    EXPECT_TRUE(fails_with(canvas.renderer().draw(list, stage), "no depth buffer"));
    attach(buffers[1], GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    stage.shadows.kind = ShadowKind::volume;
    EXPECT_TRUE(fails_with(canvas.renderer().draw(list, stage), "stencil"));
    stage.shadows = {.kind = ShadowKind::map, .map_size = 64, .cascades = 5};
    EXPECT_TRUE(fails_with(canvas.renderer().draw(list, stage), "cascades"));

    stage.shadows.cascades = 1;
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glViewport(16, 0, 16, 16);
    ASSERT_TRUE(succeeds(canvas.renderer().draw(list, stage)));
    Texture picture{.pixels = std::vector<std::uint8_t>(4 * 32)};
    glReadPixels(0, 8, 32, 1, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
    EXPECT_TRUE(near(pixel(picture, 8), {0, 0, 255}));
    EXPECT_TRUE(near(pixel(picture, 24), {half_light, 0, 0}));
    EXPECT_EQ(glIsEnabled(GL_DEPTH_TEST), GL_FALSE);
}

}  // namespace
}  // namespace bunshin::test
