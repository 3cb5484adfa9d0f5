#include <algorithm>
#include <limits>

#include "model/model_data.h"
#include "support/allocations.h"
#include "support/figure.h"
#include "support/threads.h"

namespace bunshin::test {
namespace {

using Clones = WorldTest;
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

std::vector<Mat3x4> palette_of(const World& world, CloneId clone) {
    const std::span<const Mat3x4> palette = value_of(world.palette(clone));
    return {palette.begin(), palette.end()};
}

/// Two models, mixed, with every clone in a pose of its own.
std::vector<CloneId> spawn_crowd(World& world, std::uint32_t count) {
    static const ModelPtr other = build(random_rig(3));
    Random random(1);
    std::vector<CloneId> clones;
    for (std::uint32_t i = 0; i < count; ++i) {
        const bool is_other = i % 3 == 0;
        clones.push_back(
            value_of(world.spawn({.model = is_other ? other : figure(), .clip = 0, .start = random.unit()})));
        world.set_track(clones.back(), 1,
                        {.clip = is_other ? 1 : 3, .weight = random.unit(), .position = random.unit()});
    }
    return clones;
}

TEST_F(Clones, DestroyingTheFirstLeavesTheSecondUntouched) {
    const CloneId first = spawn("walk"), second = spawn("punch");
    world.set_material(first, "skin", {.diffuse = Color{1, 0, 0, 1}});
    world.set_material(second, "skin", {.diffuse = Color{0, 0, 1, 1}});
    run(10);
    world.pose();
    const std::vector<Mat3x4> palette = palette_of(world, second);
    const Mat3x4 hand = value_of(world.joint(second, "hand"));
    const float smile = value_of(world.morph_weights(second))[0];

    ASSERT_TRUE(succeeds(world.destroy(first)));
    EXPECT_EQ(palette_of(world, second), palette);
    EXPECT_EQ(value_of(world.joint(second, "hand")), hand);
    EXPECT_EQ(value_of(world.morph_weights(second))[0], smile);
    EXPECT_EQ(value_of(world.surface(second, "skin")).diffuse, (Color{0, 0, 1, 1}));
}

TEST_F(Clones, AStaleIdStaysStaleWhenItsSlotIsUsedAgain) {
    const CloneId old = spawn();
    world.destroy(old);
    const CloneId next = spawn();
    EXPECT_EQ(next.slot, old.slot);
    EXPECT_FALSE(world.alive(old));
    EXPECT_TRUE(fails_with(world.play(old, "walk"), "has been destroyed; the world has 1 clone"));
    EXPECT_EQ(world.destroy(old).error().code, ErrorCode::stale_id);
    EXPECT_TRUE(fails_with(world.transform({}), "does not exist"));
    EXPECT_TRUE(fails_with(world.pose(std::vector{next, CloneId{7, 1}}), "does not exist"));
}

TEST_F(Clones, ACopyInMidFadeGoesOnAlikeAndThenItsOwnWay) {
    const CloneId original = spawn("walk");
    world.cross_fade(original, "punch", 0.4);
    world.set_track(original, 5, {.clip = "crouch", .weight = 0.5f});
    world.aim(original, "head", {.target = {3, 2, 1}});
    run(5);
    const CloneId copy = value_of(world.clone(original));
    run(5);
    EXPECT_EQ(value_of(world.joint(copy, "hand")), value_of(world.joint(original, "hand")));
    EXPECT_EQ(value_of(world.joint(copy, "head")), value_of(world.joint(original, "head")));

    const Mat3x4 head = value_of(world.joint(original, "head"));
    world.play(copy, "slide");
    world.release_joint(copy, "head");
    EXPECT_EQ(value_of(world.joint(original, "head")), head);
    EXPECT_EQ(value_of(world.changes(original)).size(), 2u);
}

TEST_F(Clones, AThousandMoreAddNoMeshClipOrTextureBytes) {
    Rig rig = random_rig(5);
    rig.meshes = {random_mesh(1, 3000, 24, 4)};
    rig.materials = {
        {.texture = std::make_shared<const Texture>(Texture{"", 64, 64, std::vector<std::uint8_t>(16384)})}};
    const ModelPtr model = build(rig);
    World crowd({.capacity = 1001});
    const CloneId first = value_of(crowd.spawn({.model = model, .clip = 0}));
    crowd.set_track(first, 1, {.clip = 1});
    const ModelMemory shared = model->memory();

    const Allocations before = allocations();
    for (int i = 0; i < 1000; ++i) ASSERT_TRUE(crowd.clone(first));
    EXPECT_EQ(allocations().bytes, before.bytes);
    EXPECT_EQ(model->memory(), shared);
    EXPECT_EQ(value_of(crowd.surface(crowd.crowds()[0].clones().back(), 0)).texture, rig.materials[0].texture);
    EXPECT_LE(crowd.memory().state, 1001u * 192);
    crowd.pose();
    EXPECT_EQ(crowd.memory().palettes, 1001 * model->palette_stride() * sizeof(Mat3x4));
}

TEST_F(Clones, TwoTracksInMidFadeTakeAtMost256Bytes) {
    const std::size_t empty = world.memory().state;
    for (int i = 0; i < 100; ++i) world.cross_fade(spawn("walk"), "run", 1);
    EXPECT_LE(world.memory().state - empty, 100u * 256);
}

TEST_F(Clones, TheLastUserFreesTheModel) {
    ModelPtr model = build(figure_rig());
    const std::weak_ptr<const Model> watch = model;
    const CloneId clone = value_of(world.spawn({.model = model}));
    model.reset();
    Snapshot snapshot = world.save();
    world.destroy(clone);
    EXPECT_TRUE(world.crowds().empty());
    EXPECT_FALSE(watch.expired());
    snapshot = {};
    EXPECT_TRUE(watch.expired());
}

TEST_F(Clones, BadArgumentsSayWhatExistsAndChangeNothing) {
    const CloneId clone = spawn("walk");
    const std::uint64_t hash = world.state_hash();
    EXPECT_TRUE(fails_with(world.play(clone, "pnuch"), "no clip named 'pnuch' in 'figure'; it has 'slide'"));
    EXPECT_TRUE(fails_with(world.play(clone, 7), "no clip 7 in 'figure'; it has 7: 'slide'"));
    EXPECT_TRUE(fails_with(world.play(clone, -1), "no clip has that index"));
    EXPECT_TRUE(fails_with(world.joint(clone, "hnd"), "'hand'"));
    EXPECT_TRUE(fails_with(world.play(clone, "run", {.layer = "upper"}), "it has 'base'"));
    EXPECT_TRUE(fails_with(world.set_track_speed(clone, 3, 1), "track 3 of clone 0 is not in use; it uses 0"));
    EXPECT_TRUE(fails_with(world.set_track(clone, max_tracks, {}), "from 0 to 31"));
    EXPECT_TRUE(fails_with(world.set_parameter(clone, "speed", 1), "it has none"));
    EXPECT_TRUE(fails_with(world.root_motion(clone), "ControllerDef::root_motion"));
    EXPECT_TRUE(fails_with(world.spawn({}), "needs a model"));
    EXPECT_TRUE(fails_with(world.spawn({.model = figure(), .clip = "fly"}), "no clip named 'fly'"));
    EXPECT_TRUE(fails_with(world.spawn({.model = figure(), .speed = not_a_number}), "the speed must be a number"));
    EXPECT_TRUE(fails_with(world.step(-1), "from 0"));
    EXPECT_FALSE(world.step(not_a_number));
    EXPECT_FALSE(world.cross_fade(clone, "run", not_a_number));
    EXPECT_FALSE(world.set_track_weight(clone, 0, -1));
    EXPECT_FALSE(world.set_track_weight(clone, 0, 1, {.delay = not_a_number}));
    EXPECT_FALSE(world.set_position(clone, {0, std::numeric_limits<float>::infinity(), 0}));
    EXPECT_TRUE(fails_with(world.set_transform(clone, {.rotation = {0, 0, 0, 0}}), "length 0"));
    EXPECT_FALSE(world.set_material(clone, 0, {.diffuse = Color{not_a_number}}));
    EXPECT_FALSE(world.set_material(clone, 0, {.texture = std::make_shared<const Texture>(Texture{"", 2, 2, {}})}));
    EXPECT_FALSE(world.set_morph(clone, "smile", not_a_number));
    EXPECT_FALSE(world.reach(clone, "hand", {.target = {not_a_number}}));
    EXPECT_FALSE(world.joint(clone, "hand", {.fraction = 2}));
    EXPECT_EQ(world.state_hash(), hash);
}

TEST_F(Clones, MaterialsAreCopiedOnWrite) {
    const CloneId plain = spawn(), tinted = spawn();
    auto texture = std::make_shared<const Texture>(Texture{"red", 1, 1, {255, 0, 0, 255}});
    const std::weak_ptr<const Texture> watch = texture;
    world.set_material(tinted, "skin", {.alpha = 0.5f, .emissive = Color{1, 1, 0, 1}, .texture = texture});
    world.set_material(tinted, "cloth", {.texture = nullptr});
    const CloneId copy = value_of(world.clone(tinted));
    world.set_material(copy, "skin", {.specular = Color{}});
    texture.reset();

    EXPECT_EQ(value_of(world.surface(tinted, "skin")),
              (Surface{{1, 0.5f, 0.25f, 0.5f}, {}, {0, 0, 0, 1}, {1, 1, 0, 1}, watch.lock()}));
    EXPECT_EQ(value_of(world.surface(tinted, "cloth")).texture, nullptr);
    EXPECT_EQ(value_of(world.surface(copy, "skin")).specular, Color{});
    EXPECT_EQ(value_of(world.surface(plain, "cloth")).texture, figure()->materials()[1].texture);
    EXPECT_FALSE(world.crowds()[0].customised(0));
    EXPECT_TRUE(world.crowds()[0].customised(1));

    world.reset_material(tinted, "skin");
    EXPECT_EQ(value_of(world.surface(tinted, "skin")), value_of(world.surface(plain, "skin")));
    EXPECT_FALSE(watch.expired());
    world.destroy(copy);
    EXPECT_TRUE(watch.expired());
}

TEST_F(Clones, HaveTheirOwnMorphWeightsAndHiddenMeshes) {
    const CloneId first = spawn("punch"), second = spawn("punch");
    world.set_morph(second, "smile", 0.75f);
    world.set_mesh_visible(second, "hat", false);
    run(1, 0.125);
    world.pose();
    EXPECT_FLOAT_EQ(value_of(world.morph_weights(first))[0], 0.5f);
    EXPECT_EQ(world.crowds()[0].morph_weights()[1], 0.75f);
    EXPECT_TRUE(value_of(world.mesh_visible(first, "hat")));
    EXPECT_FALSE(world.crowds()[0].mesh_visible(1, 1));
    world.release_morph(second, "smile");
    world.set_mesh_visible(second, "hat", true);
    world.pose();
    EXPECT_FLOAT_EQ(value_of(world.morph_weights(second))[0], 0.5f);
    EXPECT_FALSE(world.crowds()[0].customised(1));
}

TEST_F(Clones, BoundsFollowThePoseAndThePlace) {
    const CloneId clone = spawn("slide");
    EXPECT_TRUE(fails_with(world.bounds(clone), "call World::pose"));
    world.pose();
    const Bounds before = value_of(world.bounds(clone));
    run(1, 0.5);
    world.set_position(clone, {0, 0, 10});
    world.pose();
    EXPECT_TRUE(near(value_of(world.bounds(clone)).max, before.max + Vec3{0.5f, 0, 10}, 1e-4f));
}

TEST_F(Clones, PosingAListLeavesTheOthersAsTheyWere) {
    const CloneId seen = spawn("slide"), unseen = spawn("slide");
    world.pose();
    const CloneId late = spawn("slide");
    run(1, 0.5);
    ASSERT_TRUE(succeeds(world.pose(std::vector{seen, seen})));
    EXPECT_NEAR(palette_of(world, seen)[0].m[0][3], 0.5f, 1e-4f);
    EXPECT_NEAR(palette_of(world, unseen)[0].m[0][3], 0, 1e-4f);
    EXPECT_FALSE(world.palette(late));
    world.destroy(seen);
    EXPECT_FALSE(world.palette(late));
    EXPECT_TRUE(world.palette(unseen));
}

TEST_F(Clones, PalettesGoIntoTheCallersMemoryWhateverItsAlignment) {
    const std::vector<CloneId> clones = spawn_crowd(world, 300);
    std::vector<Mat3x4> memory(world.palette_matrices() + 4);
    EXPECT_TRUE(fails_with(world.pose_into(std::span(memory).subspan(5)), "need room for"));
    for (std::size_t shift = 0; shift < 4; ++shift) {
        ASSERT_TRUE(succeeds(world.pose_into(std::span(memory).subspan(shift))));
        world.pose();
        const Mat3x4* next = memory.data() + shift;
        for (const Crowd& crowd : world.crowds()) {
            for (const CloneId clone : crowd.clones()) {
                const std::vector<Mat3x4> palette = palette_of(world, clone);
                ASSERT_TRUE(std::equal(palette.begin(), palette.end(), next));
                next += crowd.model()->palette_stride();
            }
        }
    }
    const std::vector<Mat3x4> first = palette_of(world, clones[4]), second = palette_of(world, clones[3]);
    ASSERT_TRUE(succeeds(world.pose_into(std::vector{clones[4], clones[3]}, memory)));
    EXPECT_TRUE(near(memory[6], first[6], 1e-5f));
    EXPECT_TRUE(near(memory[figure()->palette_stride() + 20], second[20], 1e-5f));
}

TEST_F(Clones, ACrowdLargeEnoughToStreamHasTheSamePalettesOnAnyThreads) {
    World threaded({.executor = plain_threads(3)});
    const std::vector<CloneId> clones = spawn_crowd(world, 12000);
    spawn_crowd(threaded, 12000);
    for (World* each : {&world, &threaded}) {
        each->step(0.3);
        each->pose();
    }
    ASSERT_GT(world.memory().palettes, std::size_t{8} << 20);
    for (const CloneId clone : clones) {
        ASSERT_TRUE(std::ranges::equal(value_of(world.palette(clone)), value_of(threaded.palette(clone))));
    }
}

TEST_F(Clones, AWarmFrameAllocatesNothing) {
    const ControllerPtr controller = value_of(make_controller(
        figure(), {.parameters = {{"speed", 2}},
                   .triggers = {"hit"},
                   .events = footstep_events(),
                   .blend_spaces = {{"move", "speed", "", {{"walk", 1}, {"run", 4}}, {"left", "right"}}},
                   .layers = {{.name = "base", .states = {{"move", "move"}}},
                              {.name = "upper",
                               .mask = {{"spine"}},
                               .states = {{"idle"}, {"punch", "punch", Playback::once}},
                               .transitions = {{.to = "punch", .when = {"hit"}}, {"punch", "idle", {}, 0, true}}}},
                   .root_motion = RootMotionDef{"root"}}));
    const std::vector<CloneId> clones = spawn_crowd(world, 100);
    const CloneId hero = value_of(world.spawn({.controller = controller}));
    world.attach(spawn(), hero, "hand");
    Snapshot snapshot;
    const auto second = [&] {
        for (int i = 0; i < 60; ++i) {
            if (i == 0) world.trigger(hero, "hit");
            world.cross_fade(clones[1], i % 20 < 10 ? "walk" : "run", 0.3);
            world.reach(hero, "hand", {.target = {0, 1, 1}});
            world.destroy(*world.clone(hero));
            world.save(snapshot);
            world.step(tick);
            world.restore(snapshot);
            world.step(tick);
            ASSERT_TRUE(world.joint(hero, "hand", {.fraction = 0.5f}) && world.state_hash() != 0);
            world.pose(std::span(clones).first(10));
            world.pose();
        }
    };
    second();
    second();
    const Allocations before = allocations();
    second();
    EXPECT_EQ(allocations().count, before.count);
}

TEST_F(Clones, AJointThatWasBakedStillNamesTheOptionThatFreesIt) {
    detail::ModelData data = figure()->data();
    data.placements[3].movable = false;
    const CloneId clone = value_of(world.spawn({.model = value_of(detail::seal_model(std::move(data)))}));
    EXPECT_TRUE(fails_with(world.aim(clone, "head", {}), "BakeOptions::movable_joints"));
    EXPECT_TRUE(world.joint(clone, "head"));
}

}  // namespace
}  // namespace bunshin::test
