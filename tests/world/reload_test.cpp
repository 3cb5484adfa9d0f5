#include "bunshin/reload.h"

#include <algorithm>
#include <cstring>

#include "base/hash.h"
#include "support/figure.h"
#include "support/files.h"
#include "synctest/random_play.h"

namespace bunshin::test {
namespace {

/// The same figure with its parts in another order, its head renamed, no "turn", and a walk of half the length.
ModelPtr reexported() {
    Rig rig = figure_rig();
    std::swap(rig.joints[7].name, rig.joints[8].name);
    rig.joints[3].name = "skull";
    rig.clips.pop_back();
    rig.clips[4].duration = 0.5f;
    std::ranges::reverse(rig.clips);
    std::ranges::reverse(rig.materials);
    std::ranges::reverse(rig.meshes);
    return build(rig);
}

std::string losses_in(const ReloadReport& report) {
    std::string all;
    for (const Loss& loss : report.losses) all += loss.what + " (" + std::to_string(loss.clones.size()) + ")\n";
    return all;
}

class Reload : public WorldTest {
protected:
    Reload() {
        world.set_parameter(hero, "speed", 2);
        run(40);
        world.set_parameter(hero, "speed", 3, {.duration = 1});
        world.trigger(fighter, "attack");
        run(10);
        world.trigger(fighter, "attack");
    }

    /// The same rules, with all their lists in another order.
    ControllerPtr shuffled() const {
        ControllerDef next = def;
        std::ranges::reverse(next.parameters);
        std::ranges::reverse(next.waiting_triggers);
        std::ranges::reverse(next.blend_spaces);
        std::ranges::reverse(next.layers[0].states);
        next.parameters.insert(next.parameters.begin(), {"new", 5});
        return value_of(make_controller(figure(), next));
    }

    static std::string future_of(World& any, std::span<const CloneId> clones) {
        std::string story;
        for (int i = 0; i < 660; ++i) {
            any.step(tick);
            for (const Event& event : any.events()) story += std::to_string(i) + std::string(event.name) + ' ';
        }
        for (const CloneId clone : clones) story += std::to_string(value_of(any.joint(clone, "hand")).m[2][3]);
        return story;
    }

    ControllerPtr rules =
        value_of(read_controller(figure(), read_file(project_file("tests/fuzz/seeds/toml/hero.toml"))));
    ControllerDef def = rules->def();
    CloneId hero = value_of(world.spawn({.controller = rules})), fighter = value_of(world.spawn({.controller = rules}));
};

TEST_F(Reload, ClonesOnReorderedRulesGoOnAsTheyWouldHave) {
    const Snapshot start = world.save();
    const std::vector<std::byte> bytes = save_by_name(world);
    const CloneId both[] = {hero, fighter};
    const std::string expected = future_of(world, both);
    world.restore(start);
    const ReloadReport report = value_of(replace_controller(world, rules, shuffled()));
    EXPECT_EQ(std::tuple(report.clones, losses_in(report)), std::tuple(2u, ""));
    EXPECT_EQ(value_of(world.parameter(hero, "new")), 5);

    World loaded;
    EXPECT_TRUE(fails_with(loaded.restore(bytes, {.controllers = {shuffled()}}), "not in that version"));
    ASSERT_TRUE(succeeds(restore_by_name(loaded, bytes, {.controllers = {shuffled()}})));
    EXPECT_EQ(loaded.save().first_difference(world.save()), std::nullopt);
    EXPECT_EQ(future_of(world, both), expected);
    ASSERT_TRUE(succeeds(loaded.restore(bytes, {.controllers = {rules}})));
    EXPECT_EQ(loaded.state_hash(), start.hash());
}

TEST_F(Reload, EditsTakeEffectAndLossesAreReported) {
    def.parameters[2].value = 7;  // "limit", which no clone has set
    def.parameters[0].value = 9;  // "speed", which one has
    def.layers[0].states[0].states[1].speed = 2;
    def.layers[0].states[1].states[0].name = "opener";
    def.layers[0].states[1].transitions[0].from = "opener";
    def.layers.push_back({.name = "arms", .states = {{"waving", "punch"}}});
    def.triggers = {"hurt", "low"};
    def.parameters.pop_back();
    def.blend_spaces[0].x = "rate";
    const double phase = track(hero, value_of(world.current_track(hero))).position;
    EXPECT_EQ(losses_in(value_of(replace_controller(world, rules, value_of(make_controller(figure(), def))))),
              "parameter 'low' is gone (2)\nstate 'first' of layer 'body' is gone, so the clone is in 'opener' (1)\n");
    EXPECT_EQ(value_of(world.parameter(hero, "limit")), 7);
    EXPECT_LT(value_of(world.parameter(hero, "speed")), 3);
    const Track moving = track(hero, value_of(world.current_track(hero)));
    EXPECT_EQ(std::tuple(moving.position, moving.speed), std::tuple(phase, 2));
    EXPECT_EQ(value_of(world.state(fighter, "arms")), "waving");
    EXPECT_TRUE(world.current_track(fighter, "arms"));
}

TEST_F(Reload, AModelsPartsAreFoundByName) {
    const ModelPtr next = reexported();
    const std::uint64_t hash = world.state_hash();
    EXPECT_TRUE(fails_with(replace_model(world, figure(), next), "does not fit the new model: windows[1].clip"));
    EXPECT_EQ(world.state_hash(), hash);
    world.destroy(hero);
    world.destroy(fighter);

    const CloneId walker = spawn("walk"), turner = spawn("turn"), hat = spawn(), shoe = spawn();
    const CloneId looker = spawn_with({.goals = {{.name = "look", .kind = GoalKind::aim, .joint = "spine"}}}, "stand");
    world.set_goals({&looker, 1}, "look", {std::vector<Vec3>{{9, 1, 0}}});
    world.set_track_position(walker, 0, 0.7);
    world.cross_fade(walker, "punch", 1);
    world.set_material(walker, "skin", {.alpha = 0.5f});
    world.set_mesh_visible(walker, "hat", false);
    world.set_joint(walker, "head", {.position = x_axis});
    world.attach(hat, walker, "head");
    world.attach(shoe, walker, "foot_l");
    world.pose();
    const Mat3x4 looking = value_of(world.palette(looker))[2];
    const std::vector<std::byte> bytes = save_by_name(world);
    const ReloadReport report = value_of(replace_model(world, figure(), next));
    EXPECT_EQ(losses_in(report),
              "clip 'walk' is shorter than where the clone was in it (1)\n"
              "joint 'head' is released, since the model has changed (1)\n"
              "clip 'turn' is gone (1)\n"
              "joint 'head' is gone, so what it held rides on the first joint (1)\n");
    EXPECT_EQ(report.losses[2].clones, std::vector{turner});
    EXPECT_EQ(value_of(world.model(walker)), next);
    EXPECT_EQ(track(walker, 1).clip.index(), value_of(next->find_clip("punch")));
    EXPECT_NEAR(track(walker).position, 0.2, 1e-6);
    EXPECT_EQ(value_of(world.surface(walker, "skin")).diffuse.a, 0.5f);
    EXPECT_FALSE(value_of(world.mesh_visible(walker, "hat")));
    EXPECT_TRUE(near(value_of(world.transform(shoe)).position, place(walker, "foot_l"), 1e-6f));
    world.pose();
    EXPECT_TRUE(near(value_of(world.palette(looker))[2], looking, 1e-5f));

    World loaded;
    EXPECT_EQ(losses_in(value_of(restore_by_name(loaded, bytes, {.controllers = report.controllers}))),
              losses_in(report));
    EXPECT_EQ(loaded.state_hash(), world.state_hash());
}

TEST_F(Reload, BytesWithoutNamesFitRulesOfTheSameShape) {
    const std::vector<std::byte> bytes = world.save().to_bytes();
    def.layers[0].transitions[0].fade = 0.5;
    const ControllerPtr refaded = value_of(make_controller(figure(), def));
    def.layers[0].states.insert(def.layers[0].states.begin(), {"added", "slide"});
    const ControllerPtr grown = value_of(make_controller(figure(), def));
    World loaded;
    EXPECT_TRUE(has(losses_in(value_of(restore_by_name(loaded, bytes, {.controllers = {refaded}}))), "no names"));
    EXPECT_EQ(value_of(loaded.state(fighter)), "first");
    EXPECT_EQ(value_of(loaded.joint(hero, "foot_l")), value_of(world.joint(hero, "foot_l")));
    EXPECT_TRUE(
        has(losses_in(value_of(restore_by_name(loaded, bytes, {.controllers = {grown}}))), "taken to be 'moving'"));
    const std::uint64_t hash = loaded.state_hash();
    EXPECT_TRUE(fails_with(restore_by_name(loaded, bytes, {.controllers = {shuffled()}}), "saved without names"));
    EXPECT_TRUE(fails_with(restore_by_name(loaded, bytes, {.controllers = {refaded, grown}}), "pass only one"));
    EXPECT_EQ(loaded.state_hash(), hash);
    World empty;
    EXPECT_TRUE(fails_with(restore_by_name(empty, bytes, {.models = {figure()}}), "not at hand in any version"));
}

TEST_F(Reload, ASaveFindsTheControllerThatIsMostLikeItsOwn) {
    const ControllerPtr other =
        value_of(make_controller(figure(), {.layers = {{.name = "body", .states = {{"idle"}}}}}));
    const ControllerPtr next = shuffled();
    World loaded;
    EXPECT_EQ(value_of(restore_by_name(loaded, save_by_name(world), {.controllers = {other, next}})).controllers,
              std::vector{next});
}

TEST_F(Reload, MovingToTheSameRulesChangesNoBitOfAnyClone) {
    const auto play = value_of(synctest::RandomPlay::create(figure(), 30, 2, synctest::Game::machines));
    World busy;
    play.populate(busy);
    while (busy.tick() < 100) play.tick(busy);
    const Snapshot before = busy.save();
    EXPECT_EQ(losses_in(value_of(replace_model(busy, figure(), figure()))), "");
    EXPECT_EQ(busy.save().first_difference(before), std::nullopt);
}

TEST_F(Reload, DamageUnderARightChecksumIsRefusedOrHarmless) {
    world.set_material(hero, "skin", {.texture = figure()->materials()[1].texture});
    const std::vector<std::byte> bytes = save_by_name(world);
    const SnapshotAssets assets{.controllers = {shuffled()}};
    const std::size_t content = bytes.size() - sizeof(std::uint64_t);
    std::size_t refused = 0, taken = 0;
    for (std::size_t at = 0; at < content; ++at) {
        std::vector<std::byte> forged = bytes;
        forged[at] ^= at % 2 == 0 ? std::byte{1} : std::byte{0xC0};
        const std::uint64_t checksum = detail::hash_bytes(std::span(forged).first(content));
        std::memcpy(&forged[content], &checksum, sizeof checksum);
        World loaded;
        if (!restore_by_name(loaded, forged, assets)) {
            ++refused;
            continue;
        }
        ++taken;
        loaded.step(0.3);
        for (const CloneId clone : loaded.crowds()[0].clones()) ASSERT_TRUE(loaded.joint(clone, "hand"));
    }
    EXPECT_GT(refused, content / 10);
    EXPECT_GT(taken, content / 10);
}

}  // namespace
}  // namespace bunshin::test
