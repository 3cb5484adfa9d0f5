// Blends against a reference in double precision that works from the rig's own frames, and layers by hand.

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include "support/figure.h"

namespace bunshin::test {
namespace {

struct Local {
    glm::dvec3 position{0};
    glm::dquat rotation{0, 0, 0, 0};
    glm::dvec3 scale{0};

    void add(const Local& other, double weight) {
        position += other.position * weight;
        rotation += other.rotation * (glm::dot(rotation, other.rotation) < 0 ? -weight : weight);
        scale += other.scale * weight;
    }
};

Local widen(const Transform& t) {
    return {{t.position.x, t.position.y, t.position.z},
            {t.rotation.w, t.rotation.x, t.rotation.y, t.rotation.z},
            {t.scale.x, t.scale.y, t.scale.z}};
}

Local mixed(const Local& a, const Local& b, double share) {
    Local sum;
    sum.add(a, 1 - share);
    sum.add(b, share);
    sum.rotation = glm::normalize(sum.rotation);
    return sum;
}

Local sampled(const Rig& rig, std::uint32_t clip, double time, std::uint32_t joint) {
    for (const JointFrames& each : rig.clips[clip].joints) {
        if (each.joint != joint) continue;
        const double frame = time / rig.clips[clip].duration * static_cast<double>(each.frames.size() - 1);
        const std::size_t index = std::min(static_cast<std::size_t>(frame), each.frames.size() - 2);
        return mixed(widen(each.frames[index]), widen(each.frames[index + 1]), frame - static_cast<double>(index));
    }
    return widen(rig.joints[joint].rest);
}

glm::dmat4 matrix_of(const Local& local) {
    return glm::scale(glm::translate(glm::dmat4(1), local.position) * glm::mat4_cast(local.rotation), local.scale);
}

Mat3x4 narrow(const glm::dmat4& matrix) {
    Mat3x4 result;
    for (int i = 0; i < 12; ++i) result.m[i / 4][i % 4] = static_cast<float>(matrix[i % 4][i / 4]);
    return result;
}

/// A base, an override layer on the joints below `masked`, and an additive layer against the start of clip 0.
struct Reference {
    const Rig& rig;
    std::uint32_t masked;
    std::vector<Track> tracks;
    double seconds;

    /// Gives the layer's presence.
    double blend(std::uint32_t layer, std::uint32_t joint, Local& out) const {
        double total = 0;
        for (const Track& track : tracks) total += track.layer.index() == layer ? track.weight : 0;
        for (const Track& track : tracks) {
            if (track.layer.index() != layer) continue;
            const double duration = rig.clips[track.clip.index()].duration;
            const double position = track.position + track.speed * seconds;
            const double time = position - std::floor(position / duration) * duration;
            out.add(sampled(rig, track.clip.index(), time, joint), track.weight / total);
        }
        out.rotation = glm::normalize(out.rotation);
        return std::min(total, 1.0);
    }

    Local local(std::uint32_t joint) const {
        Local pose, over, added;
        blend(0, joint, pose);
        std::uint32_t above = joint;
        while (above != no_index && above != masked) above = rig.joints[above].parent;
        if (const double share = blend(1, joint, over); share > 0 && above == masked) {
            pose = mixed(pose, over, share * 0.75);
        }
        if (const double share = blend(2, joint, added); share > 0) {
            const Local zero = sampled(rig, 0, 0, joint);
            const Local turn = mixed(widen({}), {.rotation = glm::conjugate(zero.rotation) * added.rotation}, share);
            pose = {pose.position + (added.position - zero.position) * share, pose.rotation * turn.rotation,
                    pose.scale + (added.scale - zero.scale) * share};
        }
        return pose;
    }

    void check(const World& world, CloneId clone) const {
        std::vector<glm::dmat4> posed, bound;
        const std::span<const Mat3x4> palette = value_of(world.palette(clone));
        for (std::uint32_t joint = 0; joint < rig.joints.size(); ++joint) {
            const std::uint32_t parent = rig.joints[joint].parent;
            posed.push_back((parent == no_index ? glm::dmat4(1) : posed[parent]) * matrix_of(local(joint)));
            bound.push_back((parent == no_index ? glm::dmat4(1) : bound[parent]) *
                            matrix_of(widen(rig.joints[joint].rest)));
            // Rotation keys have 16 bits and times 14 within a frame; chains are up to a dozen joints long.
            ASSERT_TRUE(near(value_of(world.joint(clone, joint)), narrow(posed[joint]), 1e-3f)) << joint;
            ASSERT_TRUE(near(palette[joint], narrow(posed[joint] * glm::inverse(bound[joint])), 1e-3f)) << joint;
        }
    }
};

TEST(Blends, MatchADoublePrecisionReferenceOnRandomRigs) {
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        Random random(seed);
        const Rig rig = random_rig(seed, {.joints = 18, .clips = 4, .scaled = seed % 2 == 0});
        const ModelPtr model = build(rig);
        const std::uint32_t masked = 1 + random.below(5);
        const ControllerPtr controller =
            value_of(make_controller(model, {.layers = {{"base"},
                                                        {.name = "over", .mask = {{rig.joints[masked].name, 0.75f}}},
                                                        {.name = "added", .additive = true, .reference = "clip0"}}}));
        World world({.simd = static_cast<Simd>(seed / 2 % 4)});
        std::vector<std::pair<CloneId, Reference>> clones;
        for (std::uint32_t i = 0; i < 20; ++i) {
            const bool layered = i % 2 == 0;
            const CloneId clone = value_of(world.spawn({.model = model, .controller = layered ? controller : nullptr}));
            Reference reference{rig, masked, {}, 0.4};
            for (std::uint32_t number = 0; number <= i % 8; ++number) {
                reference.tracks.push_back({.clip = random.below(4),
                                            .weight = random.between(0.05f, 1),
                                            .speed = random.between(-3, 3),
                                            .position = random.between(0, 0.5f),
                                            .layer = layered && number > 0 ? random.below(3) : 0});
                ASSERT_TRUE(succeeds(world.set_track(clone, number, reference.tracks.back())));
            }
            clones.emplace_back(clone, reference);
        }
        for (int i = 0; i < 24; ++i) world.step(tick);
        world.pose();
        for (const auto& [clone, reference] : clones) {
            SCOPED_TRACE("seed " + std::to_string(seed) + ", clone " + std::to_string(clone.slot));
            reference.check(world, clone);
        }
    }
}

using Layers = WorldTest;

TEST_F(Layers, AMaskedLayerFadesInWithoutAJumpAndLeavesTheLegsAlone) {
    const CloneId clone =
        spawn_with({.layers = {{"base"}, {.name = "upper", .mask = {{"spine"}}, .weight = 0}}}, "walk");
    const CloneId walker = spawn("walk"), puncher = spawn();
    world.play(clone, "punch", {.speed = 0, .start = 0.25, .layer = "upper"});
    world.play(puncher, "punch", {.speed = 0, .start = 0.25});
    world.set_layer_weight(clone, "upper", 1, {.duration = 0.5});
    const auto reach = [&](CloneId each) { return place(each, "hand") - place(each, "hips"); };
    EXPECT_TRUE(near(reach(clone), reach(walker), 1e-6f));
    for (int i = 0; i < 30; ++i) {
        const Vec3 before = reach(clone);
        run(1);
        EXPECT_EQ(place(clone, "foot_l"), place(walker, "foot_l"));
        EXPECT_LT(length(reach(clone) - before), 0.04f);
    }
    EXPECT_TRUE(near(reach(clone), reach(puncher), 1e-5f));

    world.stop(clone, 0.5, "upper");
    run(15);
    EXPECT_TRUE(near(place(clone, "hand") - place(clone, "arm"), normalize(Vec3{1, 0, 1}) * 0.6f, 1e-4f));
    run(15);
    EXPECT_TRUE(near(reach(clone), reach(walker), 1e-6f));
}

TEST_F(Layers, AreFoundByNameAndReportEachClonesWeight) {
    const ControllerPtr rules =
        value_of(make_controller(figure(), {.layers = {{"legs"}, {"face"}, {.name = "arms", .weight = 0.25f}}}));
    EXPECT_EQ(value_of(rules->find_layer("legs")), 0u);
    const std::uint32_t arms = value_of(rules->find_layer("arms"));
    EXPECT_EQ(arms, 2u);
    EXPECT_TRUE(fails_with(rules->find_layer("arm"), "it has 'arms', 'legs' and 'face'"));

    const CloneId clone = value_of(world.spawn({.controller = rules})), other = value_of(world.clone(clone));
    world.set_layer_weight(clone, "arms", 0.75f, {.duration = 1});
    run(30);
    EXPECT_NEAR(value_of(world.layer_weight(clone, arms)), 0.5f, 1e-6f);
    run(30);
    EXPECT_EQ(value_of(world.layer_weight(clone, "arms")), 0.75f);
    EXPECT_EQ(value_of(world.layer_weight(other, "arms")), 0.25f);
    EXPECT_EQ(value_of(world.layer_weight(clone, "face")), 1);
    EXPECT_EQ(value_of(world.layer_weight(clone, "legs")), 1);
    EXPECT_TRUE(fails_with(world.layer_weight(clone, "tail"), "no layer named 'tail'"));
    EXPECT_FALSE(world.layer_weight(clone, 3));
    EXPECT_FALSE(world.layer_weight({}, 0));
}

TEST_F(Layers, LaterMaskEntriesOverruleEarlierOnesAndMayNameMorphs) {
    const CloneId clone =
        spawn_with({.layers = {{"base"}, {.name = "face", .mask = {{"root"}, {"arm", 0}, {"smile", 0.5f}}}}});
    world.play(clone, "punch", {.start = 0.25, .layer = "face"});
    world.pose();
    EXPECT_TRUE(near(place(clone, "hand"), {0.8f, 1.5f, 0}, 1e-5f));
    EXPECT_FLOAT_EQ(value_of(world.morph_weights(clone))[0], 0.5f);
}

TEST_F(Layers, AnAdditiveLayerAddsItsDifferenceFromTheReference) {
    const auto held = [](const char* name, Vec3 position, Quat rotation) {
        return RigClip{name, 0, {{0, {{position, rotation}}}}};
    };
    const Quat about_x = axis_angle(x_axis, quarter_turn), about_z = axis_angle(z_axis, quarter_turn);
    const ModelPtr model = build(
        {.joints = {{"joint"}, {"tip", 0, {x_axis}}},
         .clips = {held("reference", {1, 0, 0}, about_x), held("base", {0, 2, 0}, axis_angle(y_axis, quarter_turn)),
                   held("delta", {1, 0, 3}, about_x * about_z)}});
    const ControllerDef def{.layers = {{"base"}, {.name = "add", .additive = true, .reference = "reference"}}};
    const CloneId clone = value_of(world.spawn({.controller = value_of(make_controller(model, def)), .clip = "base"}));
    world.play(clone, "delta", {.layer = "add"});
    // The difference, a quarter turn about z, takes the tip from +x to +y, where the base's turn about y leaves it.
    EXPECT_TRUE(near(place(clone, "tip"), {0, 3, 3}, 1e-5f));
    // Half of it takes the tip to (1, 1, 0) / sqrt 2, and the base turns +x to -z.
    world.set_layer_weight(clone, "add", 0.5f);
    EXPECT_TRUE(near(place(clone, "tip"), {0, 2.7071068f, 1.5f - 0.7071068f}, 1e-5f));
}

}  // namespace
}  // namespace bunshin::test
