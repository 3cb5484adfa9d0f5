#include <algorithm>
#include <cmath>

#include "bunshin/world.h"
#include "render/scenes.h"
#include "support/allocations.h"

namespace bunshin::test {
namespace {

const Camera from_front{.position = {0, 1, 10}, .target = {0, 1, 0}, .aspect = 1};

void fill(DrawList& list, const World& world, const ShadowCulling& shadows = {}) {
    list.begin(from_front, shadows);
    ASSERT_TRUE(succeeds(list.add(world)));
    list.finish();
}

Vec3 place_of(const DrawList& list, std::uint32_t instance) {
    return position_of(list.objects()[list.instances()[instance].object].transform);
}

bool in_picture(const Camera& camera, Vec3 point) {
    const std::optional<Vec2> at = project(camera, point);
    return at && at->x >= 0 && at->x <= 1 && at->y >= 0 && at->y <= 1;
}

TEST(DrawList, HasOneBatchForEachPartAndTexture) {
    const ModelPtr model = Figure::model();
    World world;
    CloneId clones[5];
    for (CloneId& clone : clones) clone = value_of(world.spawn({.model = model}));
    const auto texture = std::make_shared<const Texture>(Texture{"red", 1, 1, {255, 0, 0, 255}});
    ASSERT_TRUE(world.set_material(clones[1], "sleeve", {.texture = texture}));
    ASSERT_TRUE(world.set_material(clones[2], "coat", {.diffuse = Color{0, 1, 0, 1}, .emissive = Color{0, 0, 1, 1}}));
    ASSERT_TRUE(world.set_mesh_visible(clones[3], 1, false));
    world.pose();
    DrawList list;
    fill(list, world);

    ASSERT_EQ(list.batches().size(), 3u);
    const DrawBatch &bodies = list.batches()[0], &arms = list.batches()[1], &textured = list.batches()[2];
    EXPECT_EQ(bodies.instance_count, 5u);
    EXPECT_EQ(arms.instance_count, 3u);
    EXPECT_EQ(textured.texture, texture);
    EXPECT_EQ(list.instances()[textured.first_instance].object, 1u);
    const auto instances = list.instances().subspan(bodies.first_instance, bodies.instance_count);
    const auto third = std::ranges::find(instances, 2u, &DrawInstance::object);
    ASSERT_NE(third, instances.end());
    for (std::uint32_t i = 0; i < 5; ++i) EXPECT_EQ(list.instances()[bodies.first_instance + i].object, i);
    const DrawMaterial green = list.materials()[third->material];
    EXPECT_EQ(green.diffuse, (Color{0, 1, 0, 1}));
    EXPECT_EQ(green.emissive, (Color{0, 0, 1, 1}));
    EXPECT_EQ(list.materials().size(), 3u) << "only a changed material is stored again";
}

TEST(DrawList, CarriesEachClonesPaletteAndMorphWeights) {
    Rig rig = random_rig(1, {.joints = 5});
    rig.meshes = {random_mesh(1, 9, 5, 2)};
    rig.morphs = {{"smile"}};
    const ModelPtr model = build(rig);
    World world;
    const CloneId clones[] = {value_of(world.spawn({.model = model, .clip = 0})),
                              value_of(world.spawn({.model = model, .clip = 1, .start = 0.3}))};
    ASSERT_TRUE(world.set_morph(clones[1], "smile", 0.75f));
    DrawList list;
    list.begin(from_front);
    EXPECT_TRUE(fails_with(list.add(world), "World::pose"));
    world.pose();
    fill(list, world);
    for (const int i : {0, 1}) {
        const DrawObject& object = list.objects()[i];
        EXPECT_TRUE(
            std::ranges::equal(list.palettes().subspan(object.first_matrix, 5), value_of(world.palette(clones[i]))));
        EXPECT_EQ(list.morph_weights()[object.first_morph], i * 0.75f);
    }
}

TEST(DrawList, CullsOnThePoseAndNotOnThePlace) {
    DrawList list;
    list.begin(from_front);
    const ModelPtr cube = cube_model();
    add_object(list, cube, translation({50, 0, 0}), {}, {translation({-50, 0, 0})});
    add_object(list, cube, {}, {}, {translation({-50, 0, 0})});
    add_object(list, cube, translation({0, 0, 20}));
    add_object(list, cube, translation({NAN, 0, 0}));
    list.finish();
    ASSERT_EQ(list.instances().size(), 1u);
    EXPECT_EQ(place_of(list, 0).x, 50);
}

TEST(DrawList, KeepsWhatShowsOrCastsAShadowThatShows) {
    const ModelPtr cube = cube_model();
    Random random(7);
    DrawList list;
    int shadow_only = 0, dropped = 0;
    for (int round = 0; round < 400; ++round) {
        const Camera camera{.position = random.vector(5) + Vec3{0, 6, 0}, .target = random.vector(2)};
        const Vec3 light = normalize(random.vector(1) + Vec3{0, -1.2f, 0});
        const Vec3 place = random.vector(6) + Vec3{0, 6, 0};
        list.begin(camera, {light, 0});
        add_object(list, cube, translation(place));
        list.finish();
        bool shadow_shows = false;
        for (Vec3 at = place; at.y >= 0; at = at + light * 0.2f) shadow_shows |= in_picture(camera, at);
        if (list.batches().empty()) {
            EXPECT_FALSE(shadow_shows) << round;
            ++dropped;
        } else if (!list.batches()[0].in_view) {
            EXPECT_FALSE(in_picture(camera, place)) << round;
            ++shadow_only;
        }
    }
    EXPECT_GT(shadow_only, 20);
    EXPECT_GT(dropped, 100);
}

TEST(DrawList, PutsBlendedPartsLastAndFromBackToFront) {
    const ModelPtr solid = cube_model({.diffuse = {1, 1, 1, 0.2f}});
    const ModelPtr glass = cube_model({.alpha_mode = AlphaMode::blend});
    DrawList list;
    list.begin(from_front);
    add_object(list, glass, translation({0, 0, 1}));
    add_object(list, solid, translation({0, 0, 0}), {1, 1, 1, 0.5f});
    add_object(list, glass, translation({0, 0, -1}));
    add_object(list, solid, translation({0, 0, 2}));
    add_object(list, solid, translation({0, 0, 3}), {1, 1, 1, 0});
    list.finish();
    std::vector<float> depths;
    for (const DrawBatch& batch : list.batches()) {
        EXPECT_EQ(batch.blended, !depths.empty());
        for (std::uint32_t i = 0; i < batch.instance_count; ++i)
            depths.push_back(place_of(list, batch.first_instance + i).z);
    }
    EXPECT_EQ(depths, (std::vector<float>{2, -1, 0, 1}));
}

TEST(DrawList, SharesAPoseUntilItIsBegunAgain) {
    const ModelPtr model = Figure::model();
    DrawList list;
    list.begin(from_front);
    const PoseId pose = value_of(list.add_pose(model, Figure::palette(true)));
    for (int i = 0; i < 1000; ++i) ASSERT_TRUE(list.add(pose, {}));
    list.finish();
    EXPECT_EQ(list.instances().size(), 2000u);
    EXPECT_EQ(list.palettes().size(), 2u);

    EXPECT_TRUE(fails_with(list.add_pose(model, {}), "needs 2 matrices"));
    EXPECT_TRUE(fails_with(list.add_pose(nullptr, {}), "needs a model"));
    list.begin(from_front);
    ASSERT_TRUE(list.add_pose(model, Figure::palette(true)));
    EXPECT_EQ(list.add(pose, {}).error().code, ErrorCode::stale_id);
}

TEST(DrawList, CullsSpritesAndSortsBlendedOnes) {
    const Sprite sprites[] = {{{0, 1, 2}}, {{0, 1, -3}}, {{40, 1, 0}}, {.position = {40, 1, 0}, .streak = {39, 0, 0}}};
    DrawList list;
    list.begin(from_front);
    list.add(sprites);
    list.add(sprites);
    list.add(std::span(sprites).first(2), {.blend = SpriteBlend::alpha});
    list.finish();
    ASSERT_EQ(list.sprite_batches().size(), 2u);
    EXPECT_EQ(list.sprite_batches()[0].sprite_count, 6u);
    EXPECT_EQ(list.sprites()[6].position.z, -3);
}

TEST(DrawList, AllocatesNothingOnceWarm) {
    const ModelPtr model = Figure::model();
    World world;
    for (int i = 0; i < 200; ++i) {
        const CloneId clone = value_of(world.spawn({.model = model, .transform = {{0, 0, -static_cast<float>(i)}}}));
        ASSERT_TRUE(world.set_material(clone, "coat", {.alpha = i % 2 == 0 ? 0.5f : 1}));
    }
    world.pose();
    DrawList list;
    fill(list, world, {{0, -1, 0}});
    const std::size_t before = allocations().count;
    fill(list, world, {{0, -1, 0}});
    EXPECT_EQ(allocations().count, before);
    EXPECT_EQ(list.instances().size(), 400u);
}

TEST(Camera, ProjectsAsItsMatrixDoes) {
    Random random(3);
    for (const Handedness handedness : {Handedness::right, Handedness::left}) {
        const Camera camera{.position = random.vector(5), .target = random.vector(1), .handedness = handedness};
        const auto clip = [&](ClipDepth depth, Vec3 point) {
            const Mat4 matrix = view_projection(camera, depth);
            const auto row = [&](int i) {
                return dot({matrix.m[i][0], matrix.m[i][1], matrix.m[i][2]}, point) + matrix.m[i][3];
            };
            return Vec3{row(0), row(1), row(2)} * (1 / row(3));
        };
        const Vec3 point = camera.target + random.vector(0.5f);
        EXPECT_NEAR(project(camera, point)->x, 0.5f + clip(ClipDepth::from_zero, point).x / 2, 1e-5);
        EXPECT_NEAR(project(camera, point)->y, 0.5f - clip(ClipDepth::from_zero, point).y / 2, 1e-5);
        const Vec3 nearest = camera.position + camera_axes(camera).forward * camera.near_distance;
        EXPECT_NEAR(clip(ClipDepth::from_zero, nearest).z, 0, 1e-4);
        EXPECT_NEAR(clip(ClipDepth::from_minus_one, nearest).z, -1, 1e-4);
    }
    const Camera left_handed{.position = {0, 0, -5}, .target = {}, .handedness = Handedness::left};
    EXPECT_GT(project(left_handed, {1, 0, 0})->x, 0.5f);
}

TEST(Camera, OrbitFramesABoxOfAnySize) {
    for (const float size : {0.01f, 1000.0f}) {
        const Bounds box{Vec3{2, 0, 1} * size, Vec3{2.5f, 1, 1.3f} * size};
        OrbitCamera orbit;
        orbit.frame(box, 1.5f);
        const Camera camera = orbit.camera(1.5f);
        EXPECT_TRUE(in_picture(camera, box.min) && in_picture(camera, box.max));
        EXPECT_GT(project(camera, box.min)->y - project(camera, box.max)->y, 0.6f);
    }
}

TEST(Camera, FollowsAlikeAtAnyFrameRate) {
    FollowCamera slow, fast;
    EXPECT_TRUE(near(slow.update({}, 1, 0).position, slow.offset, 1e-6f));
    fast.update({}, 1, 0);
    const Transform moved{.position = {3, 0, 0}};
    for (int i = 0; i < 10; ++i) fast.update(moved, 1, 0.025f);
    EXPECT_TRUE(near(slow.update(moved, 1, 0.25f).position, fast.current->position, 1e-4f));
    EXPECT_NEAR(slow.current->position.x, 3 * (1 - std::exp(-1.0f)), 1e-4);
}

TEST(Camera, KeepsTwoFightersFramedAndItsSideWhenTheyCross) {
    DuelCamera duel;
    EXPECT_LT(project(duel.update({-1, 0, 0}, {1, 0, 0}, 1.5f, 0), {-1, 0, 0})->x, 0.5f);
    for (int tick = 0; tick < 200; ++tick) {
        const float t = static_cast<float>(tick) / 20;
        const Vec3 first{t - 1, std::abs(std::sin(t)), 0}, second{1, 0, 0};
        const Camera camera = duel.update(first, second, 1.5f, 1.0f / 60);
        EXPECT_GT(camera.position.z, 0);
        for (const Vec3 feet : {first, second}) {
            EXPECT_TRUE(in_picture(camera, feet) && in_picture(camera, feet + Vec3{0, 2, 0})) << tick;
        }
    }
}

TEST(DebugDraw, ACapsulesLinesLieOnItsSurface) {
    const Vec3 from{1, 2, 3}, axis{0.6f, 0, 0.8f};
    DebugDraw draw;
    draw.capsule(from, from + axis * 2, 0.5f, {});
    float farthest = 0;
    for (const DebugLine& line : draw.lines()) {
        const float along = dot(line.to - from, axis);
        EXPECT_NEAR(length(line.to - from - axis * std::clamp(along, 0.0f, 2.0f)), 0.5f, 1e-5);
        farthest = std::max(farthest, along);
    }
    EXPECT_NEAR(farthest, 2.5f, 1e-5);
}

}  // namespace
}  // namespace bunshin::test
