#include "bunshin/hits.h"

#include <algorithm>
#include <cmath>

#include "bunshin/clip_set.h"
#include "bunshin/world.h"
#include "play/ninja.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/rigs.h"

namespace bunshin::test {
namespace {

constexpr float half_turn = 3.14159265f;

TEST(Capsule, ContactAgreesWithSampling) {
    Random random(1);
    for (int round = 0; round < 200; ++round) {
        const Capsule a{random.vector(1), random.vector(1), 0.1f};
        Capsule b{random.vector(1), random.vector(1), 0.2f};
        if (round % 4 == 1) b.to = b.from + (a.to - a.from) * 0.7f;
        if (round % 4 == 2) b.to = b.from;
        float least = 9;
        for (float s = 0; s <= 1; s += 1.0f / 32) {
            for (float t = 0; t <= 1; t += 1.0f / 32) {
                least = std::min(least, length(lerp(a.from, a.to, s) - lerp(b.from, b.to, t)) - 0.3f);
            }
        }
        EXPECT_LE(contact(a, b).gap, least + 1e-5f);
        EXPECT_GE(contact(a, b).gap, least - 0.07f);
    }
    const Contact crossed = contact({{-1, 0, 0}, {1, 0, 0}, 0.1f}, {{0, -1, 0}, {0, 1, 0}, 0.1f});
    EXPECT_FLOAT_EQ(crossed.gap, -0.2f);
    EXPECT_FLOAT_EQ(std::abs(crossed.normal.z), 1);
}

TEST(Capsule, NothingPassesThrough) {
    const Capsule pole{{0, -1, 0}, {0, 1, 0}, 0.01f};
    const auto shot = [&](float x) {
        return first_touch(pole, pole, {{x, 0, -500}, {x, 0, -500}, 0.01f}, {{x, 0, 500}, {x, 0, 500}, 0.01f});
    };
    EXPECT_NEAR(shot(0).value_or(9), 0.49998f, 1e-6f);
    EXPECT_TRUE(shot(0.0199f));
    EXPECT_FALSE(shot(0.0203f));
}

/// An arm of 1 m along +Z from (0, 1, 0). "spin" turns it once about +Y in a second.
ModelPtr windmill() {
    JointFrames turn{1, {}};
    for (int frame = 0; frame <= 32; ++frame) {
        turn.frames.push_back({{0, 1, 0}, axis_angle({0, 1, 0}, half_turn * static_cast<float>(frame) / 16)});
    }
    return build(
        {.joints = {{"root"}, {"arm", 0, {{0, 1, 0}}}, {"tip", 1, {{0, 0, 1}}}}, .clips = {{"spin", 1, {turn}}}});
}

struct Mill : testing::Test {
    ModelPtr model = windmill();
    World world;
    Hits hits;

    CloneId add(Vec3 position, const std::vector<VolumeDef>& volumes, std::uint32_t team = no_team) {
        const CloneId clone = value_of(world.spawn({.model = model, .transform = {position}, .clip = "spin"}));
        EXPECT_TRUE(succeeds(hits.add(world, {clone, value_of(make_hit_rig(model, {volumes})), team})));
        return clone;
    }
    CloneId attacker(std::vector<ActiveRange> active = {}, std::uint32_t team = no_team) {
        return add({},
                   {{.name = "fist",
                     .kind = VolumeKind::attack,
                     .joint = "tip",
                     .radius = 0.05f,
                     .active = std::move(active)}},
                   team);
    }
    CloneId post(Vec3 position, std::uint32_t team = no_team) {
        return add(position, {{.name = "post", .end_offset = Vec3{0, 2, 0}, .radius = 0.05f}}, team);
    }
    std::vector<Hit> step(double seconds, HitTest test = HitTest::swept) {
        EXPECT_TRUE(succeeds(world.step(seconds)));
        EXPECT_TRUE(succeeds(hits.detect(world, {test})));
        return {hits.hits().begin(), hits.hits().end()};
    }
};

TEST_F(Mill, SweepsFollowTheArcAndNotTheChord) {
    const CloneId fist = attacker();
    post({0, 0, 0});  // on the chord
    const CloneId later = post({0.7071f, 0, -0.7071f});
    const CloneId sooner = post({1, 0, 0});
    const std::vector<Hit> found = step(0.5);
    ASSERT_EQ(found.size(), 2u);
    EXPECT_EQ(found[0].attacker, fist);
    EXPECT_EQ(found[0].victim, sooner);
    EXPECT_EQ(found[1].victim, later);
    EXPECT_NEAR(found[0].fraction, 0.5f - 0.1f / half_turn, 0.002f);
    EXPECT_TRUE(near(found[0].point, {1, 1, 0.05f}, 0.005f));
    EXPECT_TRUE(near(found[0].normal, {0, 0, -1}, 0.06f));
}

TEST_F(Mill, AClipSetHitsWithTheModelsOwnReachAndUnpacksNothing) {
    const ModelPtr long_armed = build({.joints = {{"root"}, {"arm", 0, {{0, 1, 0}}}, {"tip", 1, {{0, 0, 2}}}}});
    model = value_of(with_clips(long_armed, compacted(windmill())));
    attacker();
    post({1, 0, 0});  // where the set's own arm passes
    const CloneId reached = post({2, 0, 0});
    const std::vector<Hit> found = step(0.5);
    ASSERT_EQ(found.size(), 1u);
    EXPECT_EQ(found[0].victim, reached);
    EXPECT_NEAR(found[0].fraction, 0.5f - 0.05f / half_turn, 0.002f);
    EXPECT_TRUE(near(found[0].point, {2, 1, 0.05f}, 0.005f));
    EXPECT_EQ(model->memory().working, 0u);
}

TEST_F(Mill, WholeTurnsInOneStepStillHit) {
    attacker();
    post({1, 0, 0});
    EXPECT_EQ(step(2).size(), 1u);
}

TEST_F(Mill, OverlapSeesOnlyTheEndOfTheStep) {
    attacker();
    post({1, 0, 0});
    const CloneId behind = post({0, 0, -1});
    const std::vector<Hit> found = step(0.5, HitTest::overlap);
    ASSERT_EQ(found.size(), 1u);
    EXPECT_EQ(found[0].victim, behind);
    EXPECT_EQ(found[0].fraction, 1);
}

TEST_F(Mill, OnceASwingAndOnlyInsideTheRange) {
    attacker({{"spin", 0.2, 0.3}});
    post({1, 0, 0});
    post({-1, 0, 0});
    std::size_t count = 0;
    for (int tick = 0; tick < 600; ++tick) count += step(1.0 / 200).size();
    EXPECT_EQ(count, 3u);
    for (int tick = 0; tick < 4; ++tick) count += step(0.75).size();
    EXPECT_EQ(count, 6u);
}

TEST_F(Mill, EachLapOfALoopIsASwing) {
    for (const double seconds : {0.1, 0.07}) {
        world = World();
        hits = Hits();
        attacker({{"spin", 0, 1}});
        add({0, 1, 0}, {{.radius = 2}});
        std::size_t count = 0;
        while (world.time() < 3.5) count += step(seconds).size();
        EXPECT_EQ(count, 4u);
    }
}

TEST_F(Mill, SwingsRestartByHandAndSurviveARollback) {
    const CloneId fist = attacker();
    post({0, 0, 1});
    EXPECT_EQ(step(0).size(), 1u);
    HitSnapshot saved;
    hits.save(saved);
    const std::uint64_t hash = hits.state_hash();
    EXPECT_TRUE(succeeds(hits.restart_swing(fist)));
    EXPECT_EQ(step(0).size(), 1u);
    EXPECT_TRUE(succeeds(hits.set_enabled(fist, "fist", false)));
    EXPECT_EQ(step(0).size(), 0u);
    EXPECT_NE(hits.state_hash(), hash);
    hits.restore(saved);
    EXPECT_EQ(hits.state_hash(), hash);
    EXPECT_EQ(step(0).size(), 0u);
}

TEST_F(Mill, TeamsAndDestroyedClones) {
    attacker({}, 1);
    post({1, 0, 0}, 1);
    const CloneId gone = post({1, 0, 0}, 2);
    const CloneId foe = post({1, 0, 0}, 2);
    ASSERT_TRUE(world.destroy(gone));
    const std::vector<Hit> found = step(0.5);
    ASSERT_EQ(found.size(), 1u);
    EXPECT_EQ(found[0].victim, foe);
    EXPECT_EQ(hits.bodies().size(), 3u);
    EXPECT_TRUE(fails_with(hits.remove(gone), "no hit volumes"));
}

TEST_F(Mill, AChangeOfTeamCountsFromTheNextStepAndIsRolledBack) {
    const CloneId fist = attacker({}, 1);
    const CloneId turncoat = post({0, 0, 1}, 1), ally = post({0, 0, 1}, 2);
    HitSnapshot saved;
    hits.save(saved);
    const std::uint64_t hash = hits.state_hash();
    EXPECT_TRUE(succeeds(hits.set_team(turncoat, 2)));
    EXPECT_TRUE(succeeds(hits.set_team(ally, 1)));
    EXPECT_EQ(hits.bodies()[1].team, 2u);
    EXPECT_NE(hits.state_hash(), hash);
    std::vector<Hit> found = step(0);
    ASSERT_EQ(found.size(), 1u);
    EXPECT_EQ(found[0].victim, turncoat);

    hits.restore(saved);
    found = step(0);
    ASSERT_EQ(found.size(), 1u);
    EXPECT_EQ(found[0].victim, ally);
    EXPECT_TRUE(succeeds(hits.set_team(fist, no_team)));
    found = step(0);
    ASSERT_EQ(found.size(), 1u);
    EXPECT_EQ(found[0].victim, turncoat);
    EXPECT_TRUE(fails_with(hits.set_team(value_of(world.spawn({.model = model})), 1), "no hit volumes"));
}

TEST_F(Mill, AnAttachedSwordSweepsWithItsHand) {
    const CloneId hand = value_of(world.spawn({.model = model, .clip = "spin"}));
    const CloneId sword = add({}, {{.kind = VolumeKind::attack, .end_offset = Vec3{0, 0, 2}, .radius = 0.01f}});
    ASSERT_TRUE(world.attach(sword, hand, "tip"));
    post({2.9f, 0, 0});
    post({3.2f, 0, 0});
    EXPECT_EQ(step(0.5).size(), 1u);
}

TEST_F(Mill, PushesRaysAndSpheres) {
    const std::vector<VolumeDef> body = {{.kind = VolumeKind::push, .radius = 0.5f},
                                         {.kind = VolumeKind::push, .radius = 0.45f},
                                         {.joint = "arm", .end_joint = "tip", .radius = 0.1f}};
    const CloneId left = add({}, body, 1), right = add({0.8f, 0, 0}, body, 2);
    step(0);
    ASSERT_EQ(hits.pushes().size(), 1u);
    EXPECT_EQ(hits.pushes()[0].second, right);
    EXPECT_TRUE(near(hits.pushes()[0].normal * hits.pushes()[0].depth, {0.2f, 0, 0}, 1e-6f));

    const Vec3 from{4, 1, 0.5f}, to{-4, 1, 0.5f};
    const Touch touch = hits.cast(world, from, to).value_or(Touch{});
    EXPECT_EQ(touch.clone, right);
    EXPECT_EQ(touch.volume, 2u);
    EXPECT_TRUE(near(touch.point, {0.9f, 1, 0.5f}, 1e-3f));
    EXPECT_EQ(hits.cast(world, from, to, 0, {.ignore_team = 2}).value_or(Touch{}).clone, left);
    EXPECT_FALSE(hits.cast(world, {4, 1.3f, 0}, {-4, 1.3f, 0}));
    EXPECT_TRUE(hits.cast(world, {4, 1.3f, 0}, {-4, 1.3f, 0}, 0.25f));
    std::vector<Touch> touches;
    hits.overlap(world, {{0.4f, 1, 1}, {0.4f, 1, 1}, 0.31f}, touches);
    EXPECT_EQ(touches.size(), 2u);
}

TEST_F(Mill, MistakesAreErrors) {
    EXPECT_TRUE(
        fails_with(make_hit_rig(model, {{{.name = "fist", .joint = "top"}}}), "volume 'fist': no joint named 'top'"));
    EXPECT_TRUE(fails_with(make_hit_rig(model, {{{.radius = NAN}}}), "radius"));
    EXPECT_TRUE(fails_with(make_hit_rig(model, {{{.active = {{"spin", 2, 1}}}}}), "range"));
    const CloneId clone = post({});
    EXPECT_TRUE(fails_with(hits.add(world, {clone, value_of(make_hit_rig(windmill(), {}))}), "model"));
    EXPECT_TRUE(fails_with(hits.set_enabled(clone, 1, true), "no volume 1"));
}

/// Random rigs that blend, fade, travel and turn.
class Brawl {
public:
    static constexpr std::uint32_t joints = 10;

    Brawl(std::uint64_t seed, std::uint32_t clones, float spread)
        : random_(seed), model_(build(random_rig(seed, {.joints = joints, .scaled = seed % 3 == 0}))) {
        for (const VolumeKind kind : {VolumeKind::attack, VolumeKind::hurt, VolumeKind::hurt}) {
            const auto joint = [&] { return "joint" + std::to_string(random_.below(joints)); };
            volumes_.push_back(
                {.kind = kind, .joint = joint(), .end_joint = joint(), .radius = random_.between(0.02f, 0.15f)});
        }
        const HitRigPtr rig = value_of(make_hit_rig(model_, {volumes_}));
        for (std::uint32_t i = 0; i < clones; ++i) {
            const Transform place{random_.vector(spread), random_.rotation()};
            ids.push_back(
                value_of(world.spawn({model_, {}, place, random_.below(3), random_.unit(), random_.between(-3, 6)})));
            if (i % 2 == 1) {
                EXPECT_TRUE(world.set_track(ids[i], 1, {random_.below(3), 0.1f, 2, random_.unit()}));
            }
            EXPECT_TRUE(hits.add(world, {ids[i], rig}));
        }
        EXPECT_TRUE(world.step(1.0 / 30));
        for (const CloneId id : ids) EXPECT_TRUE(world.move(id, {random_.vector(0.5f), random_.rotation(1)}));
    }

    /// From World's own joint queries.
    Capsule capsule(CloneId id, std::size_t volume, float fraction) const {
        const auto at = [&](const std::string& joint) {
            return position_of(value_of(world.joint(id, joint, {.fraction = fraction})));
        };
        return {at(volumes_[volume].joint), at(volumes_[volume].end_joint), volumes_[volume].radius};
    }

    float gap(CloneId attacker, CloneId victim, float fraction) const {
        const Capsule blow = capsule(attacker, 0, fraction);
        return std::min(contact(blow, capsule(victim, 1, fraction)).gap,
                        contact(blow, capsule(victim, 2, fraction)).gap);
    }

    std::optional<Hit> hit(CloneId attacker, CloneId victim) const {
        for (const Hit& each : hits.hits()) {
            if (each.attacker == attacker && each.victim == victim) return each;
        }
        return std::nullopt;
    }

    World world;
    Hits hits;
    std::vector<CloneId> ids;

private:
    Random random_;
    ModelPtr model_;
    std::vector<VolumeDef> volumes_;
};

TEST(Sweeps, AgreeWithAThousandSubSteps) {
    constexpr float tolerance = 2 * DetectOptions{}.tolerance;  // each of the two paths has its own
    int in_mid_step = 0, misses = 0;
    for (std::uint64_t seed = 1; seed <= 300; ++seed) {
        SCOPED_TRACE(seed);
        Brawl brawl(seed, 2, 0.4f);
        ASSERT_TRUE(brawl.hits.detect(brawl.world));
        const CloneId attacker = brawl.ids[seed % 2], victim = brawl.ids[1 - seed % 2];
        const std::optional<Hit> hit = brawl.hit(attacker, victim);
        for (int sub = 0; sub <= 1000; ++sub) {
            const float fraction = static_cast<float>(sub) / 1000;
            // A pose can jump, where a blend changes sides. The finest sub-step then limits the time.
            if (hit && fraction + 1.0f / 256 >= hit->fraction) break;
            ASSERT_GT(brawl.gap(attacker, victim, fraction), -tolerance) << "missed at " << fraction;
        }
        if (hit) {
            const auto gap = [&](float later) {
                return brawl.gap(attacker, victim, std::min(hit->fraction + later, 1.0f));
            };
            EXPECT_LT(std::min(gap(0), gap(1.0f / 256)), tolerance);
        }
        in_mid_step += hit && hit->fraction > 0 ? 1 : 0;
        misses += hit ? 0 : 1;
    }
    EXPECT_GE(in_mid_step, 20);
    EXPECT_GE(misses, 20);
}

TEST(BroadPhase, LosesNothingInACrowd) {
    std::size_t count = 0;
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        Brawl brawl(seed, 90, 3);
        ASSERT_TRUE(brawl.hits.detect(brawl.world, {HitTest::overlap}));
        count += brawl.hits.hits().size();
        for (const CloneId attacker : brawl.ids) {
            for (const CloneId victim : brawl.ids) {
                if (attacker != victim) {
                    EXPECT_EQ(brawl.hit(attacker, victim).has_value(), brawl.gap(attacker, victim, 1) < touching_gap);
                }
            }
        }
    }
    EXPECT_GE(count, 10u);
}

TEST(BroadPhase, BoundsHoldUnderLayersRootMotionIkAndScale) {
    const ModelPtr& ninja = ninja_model();
    const ControllerPtr controller = value_of(
        make_controller(ninja, {.parameters = {{"speed", 0.4f}},
                                .blend_spaces = {{.name = "gait",
                                                  .x = "speed",
                                                  .points = {{"walk_forward_root", 0}, {"run_forward_root", 1}}}},
                                .layers = {{"base"}, {"upper", {{"hips"}}}},
                                .root_motion = RootMotionDef{"root"}}));
    HitRigDef def;
    for (const char* joint : {"head", "hand_l", "hand_r", "toe_l", "toe_r"}) def.volumes.push_back({.joint = joint});
    const HitRigPtr rig = value_of(make_hit_rig(ninja, def));
    Random random(1);
    World world;
    Hits hits;
    for (std::uint32_t clip = 0; clip < ninja->clips().size(); ++clip) {
        const float scale = random.between(0.5f, 3);
        const CloneId id = value_of(
            world.spawn({ninja, controller, {random.vector(5), random.rotation(), {scale, scale, scale}}, "gait"}));
        ASSERT_TRUE(world.play(id, clip, {.layer = 1}) && hits.add(world, {id, rig}));
        ASSERT_TRUE(world.set_root_motion(id, clip % 2 == 0 ? RootMotion::apply : RootMotion::in_pose));
        ASSERT_TRUE(clip % 3 != 0 ||
                    (world.reach(id, "hand_l", {random.vector(9)}) && world.aim(id, "root", {random.vector(9)})));
    }
    for (int step = 0; step < 20; ++step) {
        ASSERT_TRUE(world.step(0.07));
        for (const HitBody& body : hits.bodies()) {
            const Bounds bounds = value_of(hits.bounds(world, body.clone));
            std::vector<PlacedVolume> placed;
            ASSERT_TRUE(hits.place(world, body.clone, VolumeKind::hurt, placed, 0.25f));
            EXPECT_TRUE(near(placed.at(1).capsule.from,
                             position_of(value_of(world.joint(body.clone, "hand_l", {.fraction = 0.25f}))), 1e-4f));
            for (const PlacedVolume& each : placed) EXPECT_EQ(merge(bounds, bounds_of(each.capsule)), bounds);
        }
    }
}

TEST(BroadPhase, BoundsHoldEveryPose) {
    for (std::uint64_t seed = 1; seed <= 30; ++seed) {
        const Brawl brawl(seed, 6, 3);
        for (const CloneId id : brawl.ids) {
            const Bounds bounds = value_of(brawl.hits.bounds(brawl.world, id));
            for (const float fraction : {0.0f, 0.3f, 0.7f, 1.0f}) {
                std::vector<PlacedVolume> placed;
                ASSERT_TRUE(brawl.hits.place(brawl.world, id, VolumeKind::hurt, placed, fraction));
                ASSERT_EQ(placed.size(), 2u);
                EXPECT_TRUE(near(placed[1].capsule.to, brawl.capsule(id, 2, fraction).to, 1e-4f));
                for (const PlacedVolume& each : placed) EXPECT_EQ(merge(bounds, bounds_of(each.capsule)), bounds);
            }
        }
    }
}

}  // namespace
}  // namespace bunshin::test
