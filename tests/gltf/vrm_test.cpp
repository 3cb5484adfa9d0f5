#include <cmath>
#include <numbers>

#include "bunshin/face.h"
#include "bunshin/model_file.h"
#include "bunshin/world.h"
#include "gltf/seeds.h"
#include "model/model_data.h"

namespace bunshin::test {
namespace {

const LoadOptions with_springs{.bake = {.springs = true}};
constexpr float degree = std::numbers::pi_v<float> / 180;

ModelPtr character(const std::string& name, const LoadOptions& options = with_springs) {
    return value_of(load_text(seed("gltf/" + name), options));
}

ModelPtr stored_and_read(const ModelPtr& model) { return value_of(read_model(value_of(write_model(*model)))); }

TEST(VrmSprings, Version0SwingsEverythingBelowARoot) {
    const SpringSettings settings{
        .stiffness = 2, .drag = 0.25f, .gravity = 0.5f, .gravity_direction = Vec3{0, 0, -1}, .radius = 0.02f};
    const SpringsDef want{{{"hair", {"#4", "#5", "#6"}, Vec3{0, -0.07f, 0}, {settings}, {"colliders 0"}, "#0"},
                           {"curl", {"#7"}, Vec3{-0.07f, 0, 0}, {settings}, {"colliders 0"}, "#0"}},
                          {{.name = "colliders 0", .joint = "#1", .position = {0, 0.1f, -0.05f}, .radius = 0.1f}}};
    const ModelPtr model = character("vrm_0.gltf");
    EXPECT_EQ(model->springs(), want);
    EXPECT_EQ(stored_and_read(model)->springs(), want);
    EXPECT_TRUE(model->data().placements[7].movable);
    EXPECT_EQ(model->copyright(), "Bunshin, CC0");

    const ModelPtr written =
        value_of(load_text(converted(seed("gltf/vrm_0.gltf"), ".glb", with_springs).file, with_springs));
    ASSERT_EQ(written->springs().chains.size(), 2u);
    EXPECT_EQ(written->springs().chains[0].tip, want.chains[0].tip);
    EXPECT_EQ(written->springs().chains[0].settings, std::vector(3, settings));
}

TEST(VrmSprings, Version1HasItsCollidersAndLimits) {
    const SpringsDef want{
        {{"tail",
          {"#4", "#5"},
          Vec3{0, -0.2f, 0},
          {{.stiffness = 2, .drag = 0.5f, .gravity = 0.5f, .radius = 0.02f}, {.drag = 0.25f, .max_angle = 0.5f}},
          {"collider 0", "collider 1", "collider 2"},
          "#0"}},
        {{"collider 0", ColliderShape::capsule, "#1", {0, 0.1f, 0}, {0, 0.2f, 0}, {0, 1, 0}, 0.1f},
         {"collider 1", ColliderShape::plane, "#0"},
         {.name = "collider 2", .joint = "#0", .radius = 2, .inside = true}}};
    const std::string source = seed("gltf/vrm_1.gltf");
    const Converted glb = converted(source, ".glb", with_springs);
    for (const std::string& file : {source, glb.file, converted(source, ".bunshin", with_springs).file}) {
        EXPECT_EQ(value_of(load_text(file, with_springs))->springs(), want);
    }
    EXPECT_TRUE(has(glb.warnings, "expressions and gaze are left out"));
    EXPECT_TRUE(has(converted(source, ".x", with_springs).warnings, "cannot hold springs"));
    EXPECT_TRUE(has(all_warnings(load_text(replaced(source, "cone", "hinge"), with_springs)), "becomes the cone"));
}

TEST(VrmSprings, AreAnOptionAndFollowTheConvention) {
    const Result<ModelPtr> plain = load_text(seed("gltf/vrm_0.gltf"));
    EXPECT_TRUE(value_of(plain)->springs().chains.empty());
    EXPECT_FALSE((*plain)->data().placements[7].movable);
    EXPECT_FALSE(has(all_warnings(plain), "spring"));

    const Convention centimetres{Handedness::right, Axis::plus_z, Axis::minus_y, 0.01};
    const SpringsDef springs = value_of(in_convention(character("vrm_0.gltf"), centimetres))->springs();
    EXPECT_TRUE(near(springs.colliders[0].position, {0, 5, 10}, 1e-5f));
    EXPECT_TRUE(near(*springs.chains[0].tip, {0, 0, -7}, 1e-5f));
    EXPECT_FLOAT_EQ(springs.colliders[0].radius, 10);
    EXPECT_EQ(springs.chains[0].settings[0],
              (SpringSettings{
                  .stiffness = 2, .drag = 0.25f, .gravity = 0.5f, .gravity_direction = Vec3{0, 1, 0}, .radius = 2}));
}

TEST(VrmSprings, DamagedOnesAreAWarningInASourceAndAnErrorInAModel) {
    const Result<ModelPtr> upward =
        load_text(replaced(seed("gltf/vrm_1.gltf"), R"({"node":6})", R"({"node":1})"), with_springs);
    EXPECT_TRUE(has(all_warnings(upward), "is not below the joint before it"));
    EXPECT_TRUE(value_of(upward)->springs().chains.empty());

    const ModelPtr model = character("vrm_1.gltf");
    const auto refusal = [&](const auto& damage) {
        detail::ModelData data = model->data();
        damage(data);
        return Status(detail::seal_model(std::move(data)));
    };
    EXPECT_TRUE(fails_with(refusal([](auto& data) { data.springs.chains[0].joints[1] = "#99"; }), "does not exist"));
    EXPECT_TRUE(fails_with(refusal([](auto& data) { data.springs.chains[0].joints[1] = "#9"; }), "not below"));
    EXPECT_TRUE(fails_with(refusal([](auto& data) { data.springs.chains[0].settings[0].drag = 2; }), "out of range"));
    EXPECT_TRUE(fails_with(refusal([](auto& data) { data.springs.colliders.pop_back(); }), "colliders does not exist"));
    EXPECT_TRUE(fails_with(refusal([](auto& data) { data.face.expressions[0].morphs[0].morph = 4; }), "expression"));
    EXPECT_TRUE(fails_with(refusal([](auto& data) { data.face.gaze.head = 99; }), "gaze"));
}

/// One clone, whose morphs are a smile, the lids, the jaw and a glance to the left.
struct Actor {
    ModelPtr model;
    World world{};
    CloneId clone = value_of(world.spawn({.model = model}));

    std::vector<float> show(const std::vector<std::pair<const char*, float>>& wanted,
                            std::span<const Vec3> target = {}) {
        std::vector<float> weights(face_of(*model).expressions.size());
        for (const auto& [name, weight] : wanted) weights[value_of(find_expression(*model, name))] = weight;
        EXPECT_TRUE(succeeds(set_faces(world, std::span(&clone, 1), {weights, target})));
        return morphs();
    }
    std::vector<float> morphs() {
        world.pose();
        const std::span<const float> weights = value_of(world.morph_weights(clone));
        return {weights.begin(), weights.end()};
    }
    Vec3 sight(const char* eye, Vec3 front = {0, 0, 1}) const {
        return transform_vector(value_of(world.joint(clone, eye, {.space = Space::model})), front);
    }
};

Vec3 towards(float left, float up) {
    return {std::sin(left * degree) * std::cos(up * degree), std::sin(up * degree),
            std::cos(left * degree) * std::cos(up * degree)};
}

TEST(VrmFace, ExpressionsAddUpAndOverrideEachOther) {
    Actor actor{stored_and_read(character("vrm_1.gltf"))};
    using Weights = std::vector<float>;
    EXPECT_EQ(actor.show({{"happy", 0.25f}, {"blink", 1}, {"aa", 0.5f}}), (Weights{0.25f, 0.75f, 0.625f, 0}));
    EXPECT_EQ(actor.world.surface(actor.clone, 0)->emissive, (Color{0.25f, 0, 0, 1}));
    EXPECT_EQ(actor.show({{"aa", 1}, {"stare", 0.5f}}), (Weights{0, 0, 1, 0}));
    EXPECT_EQ(actor.show({{"aa", 1}, {"stare", 0.6f}}), (Weights{0, 0, 0, 0}));
    EXPECT_EQ(actor.world.surface(actor.clone, 0)->emissive, (Color{0, 0, 0, 1}));
}

TEST(VrmFace, Version0HasPresetsLabelsAndAGazeByExpressions) {
    Actor actor{stored_and_read(character("vrm_0.gltf"))};
    EXPECT_EQ(value_of(find_expression(*actor.model, "happy")), value_of(find_expression(*actor.model, "joy")));
    EXPECT_TRUE(fails_with(find_expression(*actor.model, "hapy"), "'happy'"));
    EXPECT_EQ(actor.show({{"Joy", 1}, {"Wink", 0.6f}}), (std::vector<float>{0.5f, 1, 0, 0}));
    EXPECT_EQ(actor.world.surface(actor.clone, 0)->diffuse, (Color{1, 0, 0, 1}));
    // It faces -Z, so its left is -X.
    EXPECT_NEAR(actor.show({}, std::array{Vec3{-1, 1.7f, -1.1f}})[3], 0.5f, 1e-5f);
    EXPECT_EQ(actor.show({}, std::array{Vec3{1, 1.7f, -1.1f}})[3], 0);
}

TEST(VrmFace, EyesFollowTheirRangesInAnyConventionAndPlace) {
    for (const Convention& convention :
         {Convention{}, Convention{Handedness::left, Axis::plus_z, Axis::plus_x, 0.01}}) {
        const Conversion into = value_of(Conversion::between({}, convention));
        Actor actor{value_of(in_convention(stored_and_read(character("vrm_1.gltf")), convention))};
        const Transform place{{3, 0, 1}, axis_angle({0, 1, 0}, 2)};
        ASSERT_TRUE(actor.world.set_transform(actor.clone, into.transform(place)));
        const auto expect_eyes = [&](Vec3 way, float stare, Vec3 left, Vec3 right) {
            const Vec3 target = into.point(transform_point(to_matrix(place), Vec3{0, 1.7f, 0} + way));
            actor.show({{"stare", stare}}, std::span(&target, 1));
            EXPECT_TRUE(near(actor.sight("leftEye", into.direction({0, 0, 1})), into.direction(left), 1e-4f));
            EXPECT_TRUE(near(actor.sight("rightEye", into.direction({0, 0, 1})), into.direction(right), 1e-4f));
        };
        expect_eyes(towards(45, 15), 0, towards(10, 4), towards(5, 4));
        expect_eyes(towards(-135, -60), 0, towards(-10, -6), towards(-20, -6));
        expect_eyes(towards(45, 15), 1, towards(0, 0), towards(0, 0));
    }
}

TEST(VrmFace, ACallTakesArraysAndChangesNothingIfItFails) {
    const ModelPtr model = character("vrm_1.gltf");
    World world;
    const std::vector<CloneId> clones = {value_of(world.spawn({.model = model})),
                                         value_of(world.spawn({.model = model}))};
    const std::uint64_t untouched = world.state_hash();
    std::vector<float> weights(8);
    weights[4 + value_of(find_expression(*model, "aa"))] = 2;
    EXPECT_TRUE(fails_with(set_faces(world, clones, {weights}), "weight"));
    EXPECT_TRUE(fails_with(set_faces(world, clones, {std::span(weights).first(3)}), "need 4 or 8 weights"));
    EXPECT_TRUE(fails_with(set_faces(world, clones, {.targets = std::vector<Vec3>(3)}), "one target"));
    EXPECT_EQ(world.state_hash(), untouched);
    weights[4 + value_of(find_expression(*model, "aa"))] = 1;
    ASSERT_TRUE(succeeds(set_faces(world, clones, {weights})));
    world.pose();
    EXPECT_EQ((*world.morph_weights(clones[0]))[2], 0);
    EXPECT_EQ((*world.morph_weights(clones[1]))[2], 1);
}

TEST(VrmFace, AnAnimationsExpressionsAndGazeAreRetargeted) {
    LoadOptions options = with_springs;
    options.retarget.files = {project_file("tests/fuzz/seeds/gltf/vrm_animation.gltf")};
    Actor by_joints{character("vrm_1.gltf", options)}, by_morphs{character("vrm_0.gltf", options)};
    for (Actor* actor : {&by_joints, &by_morphs}) {
        ASSERT_TRUE(actor->world.play(actor->clone, 0, {.playback = Playback::once, .start = 1}));
    }
    EXPECT_EQ(by_joints.morphs(), (std::vector<float>{1, 0, 0.5f, 0}));
    EXPECT_TRUE(near(by_joints.sight("leftEye"), towards(10, 0), 1e-3f));
    EXPECT_NEAR(by_morphs.morphs()[0], 0.5f, 1e-5f);
    EXPECT_NEAR(by_morphs.morphs()[3], 0.5f, 1e-5f);
}

}  // namespace
}  // namespace bunshin::test
