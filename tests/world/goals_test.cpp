#include <cmath>
#include <cstring>

#include "base/hash.h"
#include "support/figure.h"

namespace bunshin::test {
namespace {

class Goals : public WorldTest {
protected:
    static ControllerDef with(const GoalDef& goal) { return {.parameters = {{"unused"}}, .goals = {goal}}; }
    static GoalDef hand(bool simulated) { return {.name = "hand", .joint = "hand", .simulated = simulated}; }

    Status feed(CloneId clone, Vec3 point) { return world.set_goals({&clone, 1}, 0, {{&point, 1}}); }

    Mat3x4 shown(CloneId clone, const char* name, const JointQuery& query = {}) {
        const std::uint32_t joint = value_of(figure()->find_joint(name));
        Mat3x4 matrix;
        EXPECT_TRUE(succeeds(world.shown_joints({&clone, 1}, {&joint, 1}, {&matrix, 1}, query)));
        return matrix;
    }

    static std::uint32_t version_of(const std::vector<std::byte>& bytes) {
        std::uint32_t version = 0;
        std::memcpy(&version, bytes.data() + version_at, sizeof version);
        return version;
    }
    static constexpr std::size_t version_at = std::string_view("Bunshin snapshot").size();
    static constexpr Vec3 at_rest{0.8f, 1.5f, 0}, target{0.5f, 1.5f, 0.3f};
};

TEST_F(Goals, AReachMeetsItsTargetPoleAndRotation) {
    const CloneId clone = spawn_with(with(hand(true)));
    world.set_transform(clone, {{3, 0, 0}, axis_angle(y_axis, 1), {-1, 1, 1}});
    const Vec3 goal = transform_point(value_of(world.matrix(clone)), target), pole = goal + Vec3{0, -50, 0};
    const Quat rotation = axis_angle({1, 2, 3}, 2);
    ASSERT_TRUE(succeeds(world.set_goals({&clone, 1}, "hand", {{&goal, 1}, {&pole, 1}, {&rotation, 1}})));
    for (const Mat3x4& matrix : {value_of(world.joint(clone, "hand")), shown(clone, "hand")}) {
        EXPECT_TRUE(near(position_of(matrix), goal, 1e-5f));
        EXPECT_TRUE(near(to_transform(matrix).rotation, rotation, 1e-5f));
    }
    EXPECT_NEAR(place(clone, "forearm").y, 1.5f - std::sqrt(0.09f - 0.045f), 1e-4f);
}

TEST_F(Goals, AReachByCallTurnsItsEndToo) {
    const CloneId clone = spawn();
    ASSERT_TRUE(succeeds(world.reach(clone, "hand", {.target = target, .rotation = axis_angle(z_axis, 1)})));
    EXPECT_TRUE(near(value_of(world.joint(clone, "hand")), to_matrix({target, axis_angle(z_axis, 1)}), 1e-5f));
    EXPECT_EQ(version_of(world.save().to_bytes()), 2u);
}

TEST_F(Goals, AStraightLimbBendsTheWayThatItsClipsDo) {
    for (const float side : {1.0f, -1.0f}) {
        Rig rig = figure_rig();
        rig.clips.push_back({"curl", 0, {{5, {{{0.3f, 0, 0}, axis_angle(z_axis, side)}}}}});
        const CloneId clone =
            value_of(world.spawn({.controller = value_of(make_controller(build(rig), with(hand(true))))}));
        feed(clone, {0.6f, 1.5f, 0});
        EXPECT_TRUE(near(place(clone, "forearm"), {0.4f, 1.5f - side * std::sqrt(0.05f), 0}, 1e-4f));
    }
}

TEST_F(Goals, AnAimIsSpreadWithinItsLimits) {
    const auto heading = [&](CloneId clone, const char* joint) {
        const Vec3 front = transform_vector(shown(clone, joint), z_axis);
        return std::atan2(front.x, front.z);
    };
    const CloneId clone = spawn_with(with({.name = "look",
                                           .kind = GoalKind::aim,
                                           .joint = "head",
                                           .max_angle = 0.6f,
                                           .spread = {{"spine", 0.5f, 0.4f}}}));
    feed(clone, {std::sin(0.6f), 1.75f, std::cos(0.6f)});
    EXPECT_NEAR(heading(clone, "spine"), 0.3f, 1e-4f);
    EXPECT_NEAR(heading(clone, "head"), 0.6f, 1e-4f);
    feed(clone, {-1, 1.75f, -1});
    EXPECT_NEAR(heading(clone, "spine"), -0.4f, 1e-4f);
    EXPECT_NEAR(heading(clone, "head"), -1.0f, 1e-4f);
}

TEST_F(Goals, WeightsAloneFadeWhatWasSet) {
    const CloneId clones[] = {spawn_with(with(hand(true))), spawn_with(with(hand(true)))};
    feed(clones[0], target);
    const float off[] = {0, 0}, on[] = {1, 1};
    ASSERT_TRUE(succeeds(world.set_goals(clones, "hand", {.weights = off})));
    EXPECT_TRUE(near(place(clones[0], "hand"), at_rest, 1e-6f));
    ASSERT_TRUE(succeeds(world.set_goals(clones, "hand", {.weights = on})));
    EXPECT_TRUE(near(place(clones[0], "hand"), target, 1e-5f));
    EXPECT_TRUE(near(place(clones[1], "hand"), at_rest, 1e-6f)) << "it never had a target";
}

TEST_F(Goals, ThePoseBeforeIkDoesNotFeedOnItself) {
    const CloneId clone = spawn();
    for (int frame = 0; frame < 60; ++frame) {
        world.reach(clone, "hand", {.target = place(clone, "hand", {.before_ik = true}) - x_axis * 0.1f});
    }
    EXPECT_TRUE(near(place(clone, "hand"), at_rest - x_axis * 0.1f, 1e-5f));
    EXPECT_TRUE(near(position_of(shown(clone, "hand", {.before_ik = true})), at_rest, 1e-6f));
}

TEST_F(Goals, AShownOneChangesOnlyThePicture) {
    const CloneId clone = spawn_with(with(hand(false)));
    const std::uint64_t hash = world.state_hash();
    feed(clone, target);
    EXPECT_EQ(world.state_hash(), hash);
    EXPECT_EQ(place(clone, "hand"), at_rest);
    world.pose();
    EXPECT_TRUE(near(transform_point(value_of(world.palette(clone))[6], at_rest), target, 1e-5f));
    EXPECT_TRUE(near(position_of(shown(value_of(world.clone(clone)), "hand")), target, 1e-5f));
}

TEST_F(Goals, APeerOrASavedGameMayLackTheShownOnes) {
    World plain;
    const CloneId clone =
        value_of(plain.spawn({.controller = value_of(make_controller(figure(), {.parameters = {{"unused"}}}))}));
    const ControllerPtr rules = value_of(make_controller(figure(), with(hand(false))));
    ASSERT_TRUE(succeeds(world.restore(plain.save().to_bytes(), {.controllers = {rules}})));
    EXPECT_TRUE(succeeds(feed(clone, target)));
    EXPECT_EQ(world.state_hash(), plain.state_hash());
    EXPECT_EQ(version_of(world.save().to_bytes()), 1u);
}

TEST_F(Goals, ShownOnesFollowTheirClonesThroughARestore) {
    const ControllerPtr rules = value_of(make_controller(figure(), with(hand(false))));
    std::vector<CloneId> clones(4);
    for (CloneId& clone : clones) clone = value_of(world.spawn({.controller = rules}));
    const Snapshot before = world.save();
    const auto own_target = [](CloneId clone) { return target + y_axis * (0.05f * static_cast<float>(clone.slot)); };
    for (const CloneId clone : clones) feed(clone, own_target(clone));
    world.destroy(clones[0]);
    feed(value_of(world.spawn({.controller = rules})), target);
    ASSERT_TRUE(succeeds(world.restore(before)));
    EXPECT_TRUE(near(position_of(shown(clones[0], "hand")), at_rest, 1e-6f));
    for (const CloneId clone : std::span(clones).subspan(1))
        EXPECT_TRUE(near(position_of(shown(clone, "hand")), own_target(clone), 1e-5f));
}

TEST_F(Goals, ASimulatedOneRollsBackAndIsStored) {
    const ControllerPtr rules = value_of(make_controller(figure(), with(hand(true))));
    const CloneId clone = value_of(world.spawn({.controller = rules}));
    const Snapshot before = world.save();
    feed(clone, target);
    EXPECT_EQ(world.save().first_difference(before), "clone 0: goal 'hand'");
    World other;
    ASSERT_TRUE(succeeds(other.restore(world.save().to_bytes(), {.controllers = {rules}})));
    EXPECT_EQ(value_of(other.joint(clone, "hand")), value_of(world.joint(clone, "hand")));
    world.restore(before);
    EXPECT_EQ(place(clone, "hand"), at_rest);
}

TEST_F(Goals, BytesOfANewerVersionAreRefusedByName) {
    spawn_with(with(hand(true)));
    std::vector<std::byte> bytes = world.save().to_bytes();
    ASSERT_EQ(version_of(bytes), 2u);
    bytes[version_at] = std::byte{3};
    const std::uint64_t checksum = detail::hash_bytes(std::span(bytes).first(bytes.size() - 8));
    std::memcpy(&bytes[bytes.size() - 8], &checksum, 8);
    EXPECT_TRUE(fails_with(world.restore(bytes), "has version 3; this build reads versions 1 to 2"));
}

TEST_F(Goals, BadArraysAreErrorsThatChangeNothing) {
    const ControllerPtr rules = value_of(make_controller(figure(), with(hand(true))));
    std::vector<CloneId> clones(20);
    for (CloneId& clone : clones) clone = value_of(world.spawn({.controller = rules}));
    const CloneId without = spawn();
    const std::uint64_t hash = world.state_hash();
    const std::vector<Vec3> good(20, target);
    for (const std::size_t index : {0, 7, 19}) {
        for (const float bad : {NAN, -INFINITY, 2e9f}) {
            std::vector<Vec3> points = good;
            points[index].z = bad;
            EXPECT_TRUE(
                fails_with(world.set_goals(clones, 0, {points}), "at index " + std::to_string(index) + ": the target"));
            EXPECT_TRUE(fails_with(world.set_goals(clones, 0, {good, points}), "the pole"));
        }
    }
    EXPECT_TRUE(fails_with(world.set_goals(clones, 0, {std::span(good).first(19)}), "20 clones need as many targets"));
    EXPECT_TRUE(fails_with(world.set_goals(clones, 0, {good, {}, std::vector<Quat>(20, {0, 0, 0, 0})}), "length 0"));
    EXPECT_TRUE(fails_with(world.set_goals(clones, 0, {good, {}, {}, std::vector<float>(20, 2)}), "the weight"));
    EXPECT_TRUE(fails_with(world.set_goals(clones, 0, {.poles = good}), "need targets"));
    EXPECT_TRUE(fails_with(world.set_goals(clones, "hnad", {good}), "'hand'"));
    clones.back() = without;
    EXPECT_TRUE(fails_with(world.set_goals(clones, "hand", {good}), "no goal named 'hand'"));
    clones.back() = {};
    EXPECT_TRUE(fails_with(world.set_goals(clones, "hand", {good}), "does not exist"));
    EXPECT_EQ(world.state_hash(), hash);
}

TEST_F(Goals, TomlSaysWhatCodeDoes) {
    const ControllerPtr read = value_of(read_controller(figure(), R"(
        [[goals]]
        name = "hand"
        joint = "hand"
        simulated = true
        space = "model"
        upper = "spine"

        [[goals]]
        name = "look"
        kind = "aim"
        joint = "head"
        simulated = true
        forward = [0, 1, 0]
        max_angle = 1
        spread = [{ joint = "spine", share = 0.25, max_angle = 0.5 }]
    )"));
    ControllerDef def{
        .goals = {{.name = "hand", .joint = "hand", .simulated = true, .space = Space::model, .upper = "spine"},
                  {.name = "look",
                   .kind = GoalKind::aim,
                   .joint = "head",
                   .simulated = true,
                   .forward = y_axis,
                   .max_angle = 1,
                   .spread = {{"spine", 0.25f, 0.5f}}}}};
    EXPECT_EQ(read->fingerprint(), value_of(make_controller(figure(), def))->fingerprint());
    EXPECT_EQ(value_of(read->find_goal("look")), 1u);
    def.goals[1].spread[0].share = 0.5f;
    EXPECT_NE(read->fingerprint(), value_of(make_controller(figure(), def))->fingerprint());
}

TEST_F(Goals, AMistakeInTheirDefinitionNamesItsPlace) {
    const auto made = [](const GoalDef& goal) { return make_controller(figure(), {.goals = {hand(false), goal}}); };
    EXPECT_TRUE(fails_with(made(hand(true)), "goals[1].name: there is already a goal named 'hand'"));
    EXPECT_TRUE(fails_with(made({.name = "a", .joint = "hips"}), "goals[1].joint: a limb needs two joints"));
    EXPECT_TRUE(fails_with(made({.name = "a", .joint = "hand", .max_angle = 1}), "only an aim"));
    EXPECT_TRUE(fails_with(made({.name = "a", .kind = GoalKind::aim, .joint = "head", .spread = {{"arm"}}}),
                           "goals[1].spread[0]: joint 'arm' is not above 'head'"));
    EXPECT_TRUE(fails_with(
        made({.name = "a", .kind = GoalKind::aim, .joint = "head", .spread = std::vector<AimShare>(31, {"spine"})}),
        "at most 32 goals"));
    EXPECT_TRUE(
        fails_with(read_controller(figure(), "\n[feet]\nlegs = [{ ankle = 'paw' }]", "cat.toml"), "cat.toml:3"));
}

}  // namespace
}  // namespace bunshin::test
