#include "bind/bind.h"

#include <gtest/gtest.h>

#include <functional>
#include <glm/gtc/quaternion.hpp>

#include "scene/evaluate.h"
#include "scene/keys.h"
#include "support/expect.h"

namespace bunshin::scene {
namespace {

enum : std::uint32_t { hips, spine, left_arm, left_hand, right_arm, right_hand, left_leg, left_foot, joint_count };

Quaternion degrees(double x, double y, double z) {
    return from_euler(Vector(x, y, z) * radians_per_degree, EulerOrder::xyz);
}

/// A figure whose limbs run along their joints' y axes.
Scene figure() {
    Scene scene;
    scene.add_node({"Hips", no_index, {{0, 1, 0}}});
    scene.add_node({"Spine", hips, {{0, 0.3, 0}}});
    scene.add_node({"LeftArm", spine, {{0.2, 0.2, 0}, degrees(0, 10, -90)}});
    scene.add_node({"LeftHand", left_arm, {{0, 0.5, 0}, degrees(15, 0, 0)}});
    scene.add_node({"RightArm", spine, {{-0.2, 0.2, 0}, degrees(0, -10, 90)}});
    scene.add_node({"RightHand", right_arm, {{0, 0.5, 0}, degrees(15, 0, 0)}});
    scene.add_node({"LeftLeg", hips, {{0.1, -0.05, 0.02}, degrees(0, 0, 180)}});
    scene.add_node({"LeftFoot", left_leg, {{0, 0.9, 0}, degrees(70, 0, 0)}});
    return scene;
}

/// The figure with a take of one second, in which every joint turns and the hips travel.
Scene dance(std::string name = "dance") {
    Scene scene = figure();
    Take take{.name = std::move(name), .duration = 1, .frame_rate = 30};
    for (std::uint32_t node = 0; node < joint_count; ++node) {
        const Trs& rest = scene.nodes[node].local;
        const Keys<Vector> travel{.times = {0, 1}, .values = {rest.translation, {1, 0.5, 2}}};
        const Keys<Quaternion> turn{.times = {0, 1},
                                    .values = {rest.rotation, rest.rotation * degrees(20.0 + 5 * node, 65, -35)}};
        take.nodes.push_back(
            {node, combine(rest, node == hips ? make_signal(travel) : nullptr, make_signal(turn), nullptr)});
    }
    scene.takes.push_back(std::move(take));
    return scene;
}

void change_locals(Scene& scene, const std::function<Trs(std::uint32_t, const Trs&)>& change) {
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node)
        scene.nodes[node].local = change(node, scene.nodes[node].local);
    for (Take& take : scene.takes) {
        for (NodeMotion& motion : take.nodes) {
            motion.local = map_signal(motion.local,
                                      [change, node = motion.node](const Trs& local) { return change(node, local); });
        }
    }
}

/// The same motion as an exporter might write it: each joint's world is multiplied by its frame.
Scene with_frames(Scene scene, const std::function<Trs(std::uint32_t)>& frame) {
    change_locals(scene, [frame, nodes = scene.nodes](std::uint32_t node, const Trs& local) {
        const Matrix above = nodes[node].parent == no_index ? Matrix(1) : to_matrix(frame(nodes[node].parent));
        return decompose(glm::inverse(above) * to_matrix(local) * to_matrix(frame(node)));
    });
    return scene;
}

/// The same motion under one more node.
Scene under_root(Scene scene, const std::string& name, const Trs& root) {
    change_locals(scene, [root](std::uint32_t node, const Trs& local) {
        return node == hips ? decompose(glm::inverse(to_matrix(root)) * to_matrix(local)) : local;
    });
    for (Node& node : scene.nodes) node.parent = node.parent == no_index ? 0 : node.parent + 1;
    scene.nodes.insert(scene.nodes.begin(), {name, no_index, root});
    for (Take& take : scene.takes) {
        for (NodeMotion& motion : take.nodes) ++motion.node;
    }
    return scene;
}

Scene saved_at(Scene scene, double seconds) {
    const Pose pose = evaluate(scene, scene.takes.at(0), seconds);
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) scene.nodes[node].local = pose.locals[node];
    return scene;
}

std::string bind(Scene& character, const Scene& clips, std::string_view stem = "file") {
    Warnings warnings;
    try {
        bind_clips(character, clips, stem, {}, warnings);
    } catch (const ImportError& error) {
        return std::string("error: ") + error.what();
    }
    std::string all;
    for (const std::string& warning : warnings.list()) all += warning + '\n';
    return all;
}

/// `native` is the character with the motion as its own. Bound from `clips`, every node must move as it does there.
void expect_same_motion(const Scene& native, const Scene& clips, std::string_view warned = "") {
    Scene character = native;
    character.takes.clear();
    const std::string warnings = bind(character, clips);
    EXPECT_TRUE(warned.empty() ? warnings.empty() : warnings.find(warned) != std::string::npos) << warnings;
    ASSERT_EQ(character.nodes.size(), native.nodes.size());
    for (const double time : {0.0, 0.4, 1.0}) {
        const Pose got = evaluate(character, character.takes.at(0), time),
                   want = evaluate(native, native.takes.at(0), time);
        for (std::size_t node = 0; node < native.nodes.size(); ++node) {
            ASSERT_TRUE(test::near(narrow(got.worlds[node]), narrow(want.worlds[node]), 1e-5f))
                << native.nodes[node].name << " at " << time;
        }
    }
}

const Trs z_up_centimetres{.rotation = degrees(-90, 0, 0), .scale = Vector(0.01)};

TEST(Bind, PassesSignalsOnUntouchedWhereTheRigsAgree) {
    Scene character = figure();
    const Scene clips = saved_at(dance(), 0.8);
    EXPECT_EQ(bind(character, clips), "");
    ASSERT_EQ(character.takes.at(0).nodes.size(), joint_count);
    for (std::size_t i = 0; i < joint_count; ++i)
        EXPECT_EQ(character.takes[0].nodes[i].local, clips.takes[0].nodes[i].local);
}

TEST(Bind, OtherProportionsDoNotCountAsOtherAxes) {
    Scene character = figure();
    character.nodes[left_arm].local.translation = {0.3, 0.2, 0.03};
    character.nodes[left_foot].local.translation = {0.05, 0.7, 0};
    const Scene clips = dance();
    EXPECT_EQ(bind(character, clips), "");
    EXPECT_EQ(character.takes.at(0).nodes.at(left_leg).local, clips.takes[0].nodes[left_leg].local);
}

TEST(Bind, AJointWithoutMotionTakesTheClipFilesStoredPose) {
    Scene clips = saved_at(dance(), 0.8), native = clips;
    clips.takes[0].nodes.erase(clips.takes[0].nodes.begin() + left_arm);
    native.takes[0].nodes[left_arm].local = combine(clips.nodes[left_arm].local, nullptr, nullptr, nullptr);
    native.nodes = figure().nodes;
    expect_same_motion(native, clips);
}

TEST(Bind, IgnoresNamespacesCaseSeparatorsAndSharedPrefixes) {
    for (const char* prefix :
         {"mixamorig:", "mixamorig12:", "mixamorig_", "mixamorig", "rig:sub:", "|group|", "Character1_"}) {
        Scene clips = dance();
        clips.nodes[left_arm].name = "left_arm";
        for (Node& node : clips.nodes) node.name.insert(0, prefix);
        expect_same_motion(dance(), clips);
        expect_same_motion(clips, dance());
    }
}

TEST(Bind, ABoneIsPreferredToAMeshOfItsName) {
    Scene native = under_root(dance(), "Spine", {});
    native.instances.push_back({.node = 0});
    expect_same_motion(native, dance(), "keep their pose");
}

TEST(Bind, UnitsAndAxesHeldInARootOnEitherSideOrBoth) {
    const Scene rooted = under_root(with_frames(dance(), [](std::uint32_t) { return Trs{.scale = Vector(0.01)}; }),
                                    "Armature", z_up_centimetres);
    expect_same_motion(rooted, saved_at(dance(), 0.8), "'Armature'");
    expect_same_motion(dance(), saved_at(rooted, 0.8), "'Armature'");
    expect_same_motion(rooted, saved_at(under_root(dance(), "Armature", {}), 0.8));
    expect_same_motion(under_root(dance(), "Armature", {}), saved_at(rooted, 0.8));
}

TEST(Bind, SwappedJointAxesAreFoundWhateverTheStoredPose) {
    const Trs swaps[] = {{.rotation = degrees(0, 0, 90)},
                         {.rotation = degrees(0, 90, 0)},
                         {.rotation = degrees(0, 180, 0)},
                         {.scale = {1, 1, -1}},
                         z_up_centimetres};
    for (const Trs& swap : swaps) {
        const Scene swapped = with_frames(dance(), [swap](std::uint32_t) { return swap; });
        expect_same_motion(dance(), saved_at(swapped, 0.8));
        expect_same_motion(swapped, saved_at(dance(), 0.8));
    }
}

TEST(Bind, UnrelatedJointAxesAreFoundFromASharedStoredPose) {
    const Scene rolled =
        with_frames(dance(), [](std::uint32_t node) { return Trs{.rotation = degrees(0, 3.0 + 2 * node, 0)}; });
    const Scene skewed = with_frames(
        dance(), [](std::uint32_t node) { return Trs{.rotation = degrees(50.0 * node, 70, -33.0 * node)}; });
    expect_same_motion(dance(), rolled);
    expect_same_motion(skewed, dance());
}

TEST(Bind, WithUnrelatedAxesAndAnotherPoseBonesStillPointTheRightWay) {
    Scene character = figure();
    const Scene clips = saved_at(
        with_frames(dance(),
                    [](std::uint32_t node) { return Trs{.rotation = degrees(50.0 * node, 70, -33.0 * node)}; }),
        0.8);
    EXPECT_NE(bind(character, clips).find("twist of limbs is estimated"), std::string::npos);
    const Pose pose = evaluate(character, character.takes.at(0), 0.4);
    for (std::uint32_t node = spine; node < joint_count; ++node) {
        EXPECT_TRUE(
            test::near(narrow(pose.locals[node].translation), narrow(character.nodes[node].local.translation), 1e-5f))
            << node;
    }
}

TEST(Bind, CapturedMotionWithoutAUnitOrAnUpAxisIsFittedToTheModel) {
    const Scene rest = figure();
    const Pose pose = evaluate(rest);
    // Its joints have the world's axes, and its world is Z-up centimetres.
    Scene captured = with_frames(dance(), [pose](std::uint32_t node) {
        return Trs{.rotation = glm::conjugate(decompose(pose.worlds[node]).rotation) * z_up_centimetres.rotation,
                   .scale = z_up_centimetres.scale};
    });
    change_locals(captured, [](std::uint32_t node, const Trs& local) {
        return node == hips ? decompose(glm::inverse(to_matrix(z_up_centimetres)) * to_matrix(local)) : local;
    });
    for (Node& node : captured.nodes) node.local.rotation = {1, 0, 0, 0};
    expect_same_motion(dance(), captured, "scaled by 0.01");
}

TEST(Bind, AModelUnderAScaleKeepsItsSize) {
    Scene native = under_root(dance(), "Giant", {});
    native.nodes[0].local.scale = Vector(1.5);
    expect_same_motion(native, dance(), "scaled by 1.5");
}

TEST(Bind, MotionOfAJointThatTheModelLacksStillReachesItsChildren) {
    Scene clips = dance(), character = figure();
    clips.nodes[spine].name = "Chest";
    const std::string warnings = bind(character, clips);
    EXPECT_NE(warnings.find("the model lacks them: 'Chest'"), std::string::npos) << warnings;
    EXPECT_NE(warnings.find("keep their pose: 'Spine'"), std::string::npos) << warnings;
    const Matrix want = evaluate(clips, clips.takes[0], 0.7).worlds[left_hand];
    EXPECT_TRUE(
        test::near(narrow(evaluate(character, character.takes.at(0), 0.7).worlds[left_hand]), narrow(want), 1e-5f));
}

TEST(Bind, AJointUnderAnotherParentKeepsItsWorldMotion) {
    Scene character = figure();
    const Scene clips = dance();
    character.nodes[left_foot] = {"LeftFoot", no_index, decompose(evaluate(character).worlds[left_foot])};
    character.nodes[left_leg].parent = right_hand;
    character.nodes[left_leg].local =
        decompose(glm::inverse(evaluate(clips).worlds[right_hand]) * evaluate(clips).worlds[left_leg]);
    EXPECT_EQ(bind(character, clips), "");
    for (const std::uint32_t node : {left_leg, left_foot}) {
        const Matrix want = evaluate(clips, clips.takes[0], 0.7).worlds[node];
        EXPECT_TRUE(
            test::near(narrow(evaluate(character, character.takes.at(0), 0.7).worlds[node]), narrow(want), 1e-5f));
    }
}

TEST(Bind, NoMatchIsAnErrorThatShowsBothSides) {
    Scene character = under_root(figure(), "Armature", {}), clips = under_root(dance(), "Armature", {});
    for (std::size_t node = 1; node < clips.nodes.size(); ++node)
        clips.nodes[node].name = "bone" + std::to_string(node);
    const std::string message = bind(character, clips);
    EXPECT_TRUE(message.starts_with("error: nothing that it moves matches")) << message;
    EXPECT_NE(message.find("'bone1'"), std::string::npos);
    EXPECT_NE(message.find("'Hips'"), std::string::npos);
    EXPECT_TRUE(character.takes.empty());
}

TEST(Bind, MorphsBindByNameToEveryMeshThatHasThem) {
    Scene character{.morphs = {{"face.blink"}, {"lashes.blink"}, {"frown"}, {"Smile"}}};
    Scene clips{.morphs = {{"smile", 0.5f}, {"blink"}, {"wink"}}};
    const SignalPtr<double> rising = make_signal(Keys<double>{.times = {0, 1}, .values = {0, 1}});
    clips.takes.push_back({.duration = 1, .morphs = {{1, rising}, {2, rising}}});
    EXPECT_EQ(bind(character, clips), "these morphs are not bound, as the model lacks them: 'wink'\n");
    EXPECT_EQ(evaluate(character, character.takes.at(0), 0.25).morph_weights,
              (std::vector<double>{0.25, 0.25, 0, 0.5}));
}

TEST(Bind, BareChannelsAreXyzAnglesWhereTheModelHasNoRig) {
    Scene character = figure(), clips{.nodes = {{"LeftArm"}}};
    const SignalPtr<double> angle = make_signal(Keys<double>{.times = {0}, .values = {40 * radians_per_degree}});
    clips.takes.push_back({.channels = {{.rotation = {angle}}}});
    bind(character, clips);
    EXPECT_TRUE(test::near(narrow(evaluate(character, character.takes.at(0), 0).locals[left_arm].rotation),
                           narrow(degrees(40, 10, -90)), 1e-6f));
}

TEST(Bind, GenericAndClashingTakesAreNamedAfterTheirFile) {
    Scene character = dance(), two = dance("dance");
    two.takes.push_back(dance("Take 002").takes[0]);
    two.takes.push_back({.name = "empty", .duration = 1});
    bind(character, dance("Armature|mixamo.com|Layer0"), "walk");
    bind(character, dance("Armature|Run"), "b");
    bind(character, dance("dance"), "walk");
    bind(character, two, "set");
    std::vector<std::string> names;
    names.reserve(character.takes.size());
    for (const Take& take : character.takes) names.push_back(take.name);
    EXPECT_EQ(names, (std::vector<std::string>{"dance", "walk", "Armature|Run", "walk_2", "set_dance", "set_2"}));
}

TEST(Cut, TakesAStretchOnWholeFramesAndMayBeCutAgain) {
    Scene scene = dance();
    const ClipCut cuts[] = {{"end", "", 0.333, 1}, {"last", "end", 0.5, 0.667}};
    cut_clips(scene, cuts);
    ASSERT_EQ(scene.takes.size(), 3u);
    EXPECT_NEAR(scene.takes[2].duration, 5.0 / 30, 1e-12);
    EXPECT_TRUE(test::near(narrow(evaluate(scene, scene.takes[2], 0).worlds[left_hand]),
                           narrow(evaluate(scene, scene.takes[0], 25.0 / 30).worlds[left_hand]), 1e-6f));
}

TEST(Cut, RefusesWhatIsNotThere) {
    for (const ClipCut& cut : {ClipCut{"a", "waltz", 0, 1},
                               {"a", "", 0.5, 1.5},
                               {"a", "", 0.6, 0.5},
                               {"a", "", -1, 0},
                               {"dance", "", 0, 1},
                               {"", "", 0, 1}}) {
        Scene scene = dance();
        EXPECT_THROW(cut_clips(scene, {&cut, 1}), ImportError);
    }
}

}  // namespace
}  // namespace bunshin::scene
