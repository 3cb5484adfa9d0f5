#include "bunshin/library.h"
#include "bunshin/skin.h"
#include "bunshin/world.h"
#include "retarget/conventions.h"
#include "retarget/rigs.h"
#include "scene/keys.h"

namespace bunshin::test {
namespace {

using anatomy::Part;

constexpr std::array<const char*, 3> folk = {"ogre", "stilts", "toadstool"};

double leg_length(const Scene& scene) {
    return bind::Body(scene, bind::find_figure(scene), bind::BodyPlan::humanoid, {}).size;
}

/// The corners of every triangle, since the baker may order vertices as it likes.
std::vector<Vec3> skin_of(const ModelPtr& model, std::string_view clip, double time) {
    World world;
    const CloneId clone = value_of(world.spawn({.model = model, .clip = clip, .start = time}));
    world.pose();
    std::vector<Vec3> positions(model->meshes()[0].positions.size());
    EXPECT_TRUE(succeeds(skin(*model, 0, value_of(world.palette(clone)), {.positions = positions})));
    std::vector<Vec3> corners;
    corners.reserve(model->meshes()[0].indices.size());
    for (const std::uint32_t vertex : model->meshes()[0].indices) corners.push_back(positions[vertex]);
    return corners;
}

TEST(Retarget, TheNinjaWithOtherAxesUnitNamesAndRestPoseKeepsItsSkinWithinAMillimetre) {
    const Scene& ninja = asset("ninja");
    const Scene got = retargeted(disguise(ninja, 1, {.names = Disguise::Names::shuffled, .unrest = 0.6}).scene, ninja);
    ASSERT_EQ(got.takes.size(), ninja.takes.size());
    double worst = 0;
    for (std::size_t take = 0; take < got.takes.size(); ++take) {
        EXPECT_EQ(got.takes[take].name, ninja.takes[take].name);
        EXPECT_EQ(got.takes[take].duration, ninja.takes[take].duration);
        const double gap = skin_gap(ninja, ninja.takes[take], got, got.takes[take], 100);
        EXPECT_LT(gap, 0.001) << got.takes[take].name;
        worst = std::max(worst, gap);
    }
    RecordProperty("worst_micrometres", static_cast<int>(worst * 1e6));
}

TEST(Retarget, SoItDoesThroughFilesAndTheBaker) {
    const TempFolder folder;
    const Scene ninja = ninja_with({"run_forward_root", "kick"});
    const std::filesystem::path motion = folder.write("motion.glb", file_of(ninja));
    const std::filesystem::path other = folder.write("other.glb", file_of(disguise(ninja, 2, {.unrest = 0.6}).scene));
    const ModelPtr want = value_of(Library().load(motion)),
                   got = value_of(Library().load(other, {.retarget = {{motion}}}));
    float worst = 0;
    for (const Clip& clip : want->clips()) {
        const std::vector<Vec3> a = skin_of(want, clip.name, 0.3), b = skin_of(got, clip.name, 0.3);
        ASSERT_EQ(a.size(), b.size());
        for (std::size_t vertex = 0; vertex < a.size(); ++vertex)
            worst = std::max(worst, length(a[vertex] - b[vertex] * 0.01f));
    }
    EXPECT_LT(worst, 0.001f);
    RecordProperty("worst_micrometres", static_cast<int>(worst * 1e6f));
}

/// Bound again in a T with bent elbows and knees.
TEST(Retarget, ABindPoseOfAnotherShapeGivesTheSameJoints) {
    const Scene ninja = ninja_with({"punch", "walk"});
    Scene other = ninja;
    for (const auto& [side, sign] : {std::pair("_l", 1), std::pair("_r", -1)}) {
        const auto bend = [&, end = side](const std::string& name, const Vector& axis, double angle) {
            other.nodes[node_named(other, name + end)].local.rotation *= bind::turn_about(axis, angle * bind::degrees);
        };
        bend("upper_arm", bind::z_axis, 40 * sign);
        bend("upper_arm", bind::y_axis, 35 * sign);
        bend("forearm", bind::x_axis, -50);
        bend("thigh", bind::x_axis, -20);
        bend("shin", bind::x_axis, 40);
        bend("foot", bind::x_axis, -20);
    }
    other.nodes[node_named(other, "hips")].local.translation.y -= 0.83 * (1 - std::cos(20 * bind::degrees));
    const scene::Pose rest = scene::evaluate(other);
    other.takes.clear();
    const std::vector<Vector> vertices = scene::posed_vertices(other, other.instances[0], rest);
    std::ranges::transform(vertices, other.geometries[0].positions.begin(),
                           [](const Vector& v) { return scene::narrow(v); });
    for (scene::SkinJoint& joint : other.instances[0].skin) joint.inverse_bind = glm::inverse(rest.worlds[joint.node]);

    const Scene got = retargeted(other, ninja);
    for (std::size_t take = 0; take < got.takes.size(); ++take) {
        const scene::Pose want = scene::evaluate(ninja, ninja.takes[take], 0.2),
                          pose = scene::evaluate(got, got.takes[take], 0.2);
        for (const char* name : {"upper_arm_l", "forearm_r", "hand_l", "grip_r", "shin_l", "foot_r", "head"}) {
            const std::uint32_t node = node_named(ninja, name);
            EXPECT_LT(glm::distance(place_of(want, node), place_of(pose, node)), 0.003) << name;
            EXPECT_GT(std::abs(glm::dot(bind::rotation_of(want.worlds[node]), bind::rotation_of(pose.worlds[node]))),
                      0.9999)
                << name;
        }
    }
}

/// The ninja's clips with no skin, saved in the middle of a kick.
Scene bare_and_posed(const Scene& scene) {
    Scene bare = scene;
    bare.instances.clear();
    const scene::Pose frame = scene::evaluate(scene, take_named(scene, "kick"), 0.2);
    for (scene::Take& take : bare.takes) {
        for (std::uint32_t node = 0; node < bare.nodes.size(); ++node) {
            if (std::ranges::find(take.nodes, node, &scene::NodeMotion::node) == take.nodes.end())
                take.nodes.push_back({node, scene::combine(scene.nodes[node].local, {}, {}, {})});
        }
    }
    for (std::uint32_t node = 0; node < bare.nodes.size(); ++node) {
        if (bare.nodes[node].name != "hips") bare.nodes[node].local = frame.locals[node];
    }
    return bare;
}

TEST(Retarget, AFileOfClipsThatIsSavedInMidMotionGoesByTheRestPoseOfACharacterOfItsKind) {
    const Scene ninja = ninja_with({"walk", "punch"});
    Scene motion = bare_and_posed(ninja_with({"walk", "punch", "kick"}));
    const Scene got = retargeted(ninja_with({}), motion);
    for (const std::size_t take : {0, 1}) EXPECT_LT(skin_gap(ninja, ninja.takes[take], got, got.takes[take]), 0.005);
    // Under other names the rest pose has to be estimated.
    for (scene::Node& node : motion.nodes) node.name.clear();
    const Scene estimated = retargeted(ninja_with({}), motion);
    const scene::Pose want = scene::evaluate(ninja, ninja.takes[0], 0.3),
                      pose = scene::evaluate(estimated, estimated.takes[0], 0.3);
    for (const char* name : {"head", "hand_l", "grip_r", "toe_l", "toe_r"})
        EXPECT_LT(glm::distance(place_of(want, node_named(ninja, name)), place_of(pose, node_named(ninja, name))), 0.05)
            << name;
}

TEST(Retarget, AMirroredAndScaledRootChangesNothing) {
    const Scene ninja = ninja_with({"kick"});
    Scene other = disguise(ninja, 3, {.unit = 1}).scene;
    // The top joint turns its axes inside out and doubles them, and its children undo that.
    const scene::Matrix flip = scene::to_matrix({.scale = {-2, 2, 2}});
    const std::uint32_t root = bind::find_figure(other).roles(Part::root);
    other.nodes[root].local.scale = {-2, 2, 2};
    for (scene::Node& node : other.nodes) {
        if (node.parent == root) node.local = scene::decompose(glm::inverse(flip) * scene::to_matrix(node.local));
    }
    for (scene::SkinJoint& joint : other.instances[0].skin) {
        if (joint.node == root) joint.inverse_bind = glm::inverse(flip) * joint.inverse_bind;
    }
    const Scene got = retargeted(other, ninja);
    EXPECT_LT(skin_gap(ninja, ninja.takes[0], got, got.takes[0]), 0.001);
}

std::vector<Scene> all_characters() {
    std::vector<Scene> characters;
    characters.reserve(folk.size() + rig_styles.size());
    for (const char* name : folk) characters.push_back(asset(name));
    for (const RigStyle& style : rig_styles) characters.push_back(sketch(style.lines, style.sides).scene);
    return characters;
}

TEST(Retarget, EveryBuildKeepsItsBonesAndPointsThemAsTheMotionDoes) {
    const Scene ninja = ninja_with({"kick"});
    const bind::Roles theirs = bind::find_figure(ninja).roles;
    for (const Scene& character : all_characters()) {
        const bind::Roles ours = bind::find_figure(character).roles;
        const Scene got = retargeted(character, ninja, {.plant_feet = false});
        const scene::Pose stored = scene::evaluate(got), pose = scene::evaluate(got, got.takes[0], 0.3);
        const scene::Pose want = scene::evaluate(ninja, ninja.takes[0], 0.3);
        for (const int side : bind::sides) {
            for (const Part part : {Part::upper_arm, Part::lower_arm, Part::upper_leg, Part::lower_leg}) {
                const auto bone = [&](const scene::Pose& of, const bind::Roles& roles) {
                    return place_of(of, roles(part + 1, side)) - place_of(of, roles(part, side));
                };
                SCOPED_TRACE(character.nodes[ours(part, side)].name);
                EXPECT_LT(bind::angle_between(bone(pose, ours), bone(want, theirs)), 1 * bind::degrees);
                EXPECT_NEAR(glm::length(bone(pose, ours)) / glm::length(bone(stored, ours)), 1, 1e-3);
            }
        }
    }
}

TEST(Retarget, ALimbOfOneBonePointsAtTheMotionsWristOrAnkle) {
    // Each limb is a box whose vertices crowd at its joint, off to one side.
    Scene doll = sketch("body - 0 1 0 -  head body 0 1.7 0 -  arm.* body 0.2 1.5 0 -  leg.* body 0.1 1 0 -").scene;
    for (std::uint32_t node = 0; node < doll.nodes.size(); ++node) {
        const Vec3 along = node < 2   ? Vec3{0, 0.3f, 0}
                           : node < 4 ? Vec3{node == 2 ? 0.6f : -0.6f, 0, 0}
                                      : Vec3{0, -1, 0};
        std::vector<Vec3> points(4, along * 0.2f + Vec3{0, 0.05f, 0});
        for (const float z : {-0.05f, 0.05f}) points.insert(points.end(), 2, along + Vec3{0, 0, z});
        doll.instances.push_back({.node = node, .geometry = node});
        doll.geometries.push_back({.positions = points});
    }
    const Scene ninja = ninja_with({"kick"}), got = retargeted(doll, ninja, {.plant_feet = false});
    const scene::Pose want = scene::evaluate(ninja, ninja.takes[0], 0.3),
                      pose = scene::evaluate(got, got.takes[0], 0.3);
    const auto off = [&](const char* limb, const Vector& along, const char* from, const char* to) {
        return bind::angle_between(bind::rotation_of(pose.worlds[node_named(got, limb)]) * along,
                                   place_of(want, node_named(ninja, to)) - place_of(want, node_named(ninja, from)));
    };
    EXPECT_LT(off("arm.L", bind::x_axis, "upper_arm_l", "hand_l"), 1 * bind::degrees);
    EXPECT_LT(off("leg.R", -bind::y_axis, "thigh_r", "foot_r"), 1 * bind::degrees);
}

TEST(Retarget, AMotionMayStandAlongZAndFaceBackwardsInAnyUnit) {
    const Scene ninja = ninja_with({"walk_forward_root"});
    const Disguise how{.unit = 39.37, .stance = bind::facing(bind::z_axis, bind::y_axis)};
    const Scene motion = retargeted(disguise(ninja, 4, how).scene, ninja);
    const Scene direct = retargeted(asset("ogre"), ninja), roundabout = retargeted(asset("ogre"), motion);
    EXPECT_LT(skin_gap(direct, direct.takes[0], roundabout, roundabout.takes[0]), 0.001);
}

/// For each contact of the ninja's toes: how much farther the character's travel, once it is as large as the ninja.
struct Footprints {
    double slide = 0, hover = 0;
    int contacts = 0;
};

Footprints measure_footprints(const Scene& ninja, const Scene& got, const scene::Take& source, const scene::Take& take,
                              double rate = 60) {
    const bind::Body body(got, bind::find_figure(got), bind::BodyPlan::humanoid, {});
    const scene::Pose stored = scene::evaluate(got);
    const double scale = leg_length(ninja) / body.size;
    const auto over_ground = [](const Vector& move) { return std::hypot(move.x, move.z); };
    Footprints prints;
    std::array<Vector, 2> before{}, ours_before{};
    std::array<double, 2> slide{};
    std::array<bool, 2> planted{};
    for (int frame = 0; frame <= std::lround(take.duration * rate); ++frame) {
        const scene::Pose want = scene::evaluate(ninja, source, frame / rate),
                          pose = scene::evaluate(got, take, frame / rate);
        for (const int side : bind::sides) {
            const bind::BodyLimb& leg = body.leg(side);
            const Vector ball = place_of(stored, leg.end) + leg.pad;
            const Vector ours =
                scene::transform_point(pose.worlds[leg.end] * glm::inverse(stored.worlds[leg.end]), ball);
            const Vector toe = place_of(want, node_named(ninja, side == 0 ? "toe_l" : "toe_r"));
            const bool still = frame > 0 && glm::distance(toe, before[side]) * rate < 0.15 && toe.y < 0.025;
            prints.contacts += still && !planted[side] ? 1 : 0;
            const double extra = over_ground(ours - ours_before[side]) * scale - over_ground(toe - before[side]);
            slide[side] = still ? slide[side] + extra : 0;
            prints.slide = std::max(prints.slide, slide[side]);
            if (still) prints.hover = std::max(prints.hover, std::abs(ours.y - ball.y) * scale);
            planted[side] = still;
            before[side] = toe;
            ours_before[side] = ours;
        }
    }
    return prints;
}

TEST(Retarget, PlantedFeetSlideLessThanACentimetreMoreAndStayOnTheGround) {
    const Scene ninja = ninja_with({"walk_forward_root", "run_forward_root", "punch", "victory"});
    double worst = 0, unheld = 0;
    for (const char* name : folk) {
        const Scene got = retargeted(asset(name), ninja),
                    copied = retargeted(asset(name), ninja, {.plant_feet = false});
        for (std::size_t take = 0; take < got.takes.size(); ++take) {
            // Between its keys, the running ninja's own toes are never still.
            const double rate = got.takes[take].name == "run_forward_root" ? 30 : 60;
            const Footprints prints = measure_footprints(ninja, got, ninja.takes[take], got.takes[take], rate);
            SCOPED_TRACE(name + (" " + got.takes[take].name));
            EXPECT_GE(prints.contacts, 2);
            EXPECT_LT(prints.slide, 0.01);
            EXPECT_LT(prints.hover, 0.01);
            worst = std::max(worst, prints.slide);
        }
        unheld = std::max(unheld, measure_footprints(ninja, copied, ninja.takes[0], copied.takes[0]).slide);
    }
    EXPECT_GT(unheld, 0.02);
    RecordProperty("worst_micrometres", static_cast<int>(worst * 1e6));
    RecordProperty("unheld_micrometres", static_cast<int>(unheld * 1e6));
}

TEST(Retarget, ALoopStillLoops) {
    const Scene got = retargeted(asset("toadstool"), ninja_with({"walk", "run", "stance"}));
    for (const scene::Take& take : got.takes) {
        const scene::Pose first = scene::evaluate(got, take, 0), last = scene::evaluate(got, take, take.duration);
        for (std::uint32_t node = 0; node < got.nodes.size(); ++node)
            EXPECT_LT(glm::distance(place_of(first, node), place_of(last, node)), 1e-4)
                << take.name << ' ' << got.nodes[node].name;
    }
}

TEST(Retarget, TravelScalesWithTheLegsAndReachesTheRootWhereverTheMotionHasIt) {
    const Scene ninja = ninja_with({"walk_forward_root"});
    const Scene on_the_hips = retargeted(sketch(mixamo_style.lines, mixamo_style.sides).scene, ninja);
    const TempFolder folder;
    for (const Scene* motion : {&ninja, &on_the_hips}) {
        const LoadOptions options{.retarget = {{folder.write("walk.glb", file_of(*motion))}}};
        const ModelPtr model = value_of(Library().load(folder.write("it.glb", file_of(asset("toadstool"))), options));
        const ControllerPtr controller = value_of(read_controller(model, "[root_motion]\njoint = 'ground'"));
        World world;
        const CloneId clone = value_of(world.spawn({.controller = controller, .clip = "walk_forward_root"}));
        ASSERT_TRUE(succeeds(world.step(3)));
        const auto metres = static_cast<float>(3 * 1.3 * leg_length(asset("toadstool")) / leg_length(ninja));
        EXPECT_TRUE(near(position_of(value_of(world.matrix(clone))), {0, 0, metres}, 0.005f));
    }
}

TEST(Retarget, HandsThatMeetCanBeKeptTogether) {
    const Scene ninja = ninja_with({"fireball"});
    const auto gap = [](const Scene& scene) {
        const bind::Body body(scene, bind::find_figure(scene), bind::BodyPlan::humanoid, {});
        const scene::Pose stored = scene::evaluate(scene), pose = scene::evaluate(scene, scene.takes[0], 15 / 60.0);
        std::array<Vector, 2> palms{};
        for (const int side : bind::sides) {
            const std::uint32_t hand = body.limbs[side].end;
            const Vector palm =
                place_of(stored, hand) + bind::undo(body.joints[hand].straighten) * body.limbs[side].pad;
            palms[side] = scene::transform_point(pose.worlds[hand] * glm::inverse(stored.worlds[hand]), palm);
        }
        return glm::distance(palms[0], palms[1]) / body.limbs[0].length();
    };
    ASSERT_LT(gap(ninja), 0.45);
    EXPECT_GT(std::abs(gap(retargeted(asset("toadstool"), ninja)) - gap(ninja)), 0.2);
    for (const char* name : folk)
        EXPECT_NEAR(gap(retargeted(asset(name), ninja, {.keep_hands_together = true})), gap(ninja), 0.01) << name;
}

TEST(Retarget, ATwistJointTakesItsShareOfTheWristsTurn) {
    Scene motion = ninja_with({});
    const std::uint32_t hand = node_named(motion, "hand_l");
    const scene::Trs turned{motion.nodes[hand].local.translation, bind::turn_about(bind::y_axis, 80 * bind::degrees)};
    motion.takes = {{.name = "turn", .duration = 0.1, .nodes = {{hand, scene::combine(turned, {}, {}, {})}}}};
    const Scene got = retargeted(asset("ogre"), motion);
    const scene::Pose pose = scene::evaluate(got, got.takes[0], 0);
    const auto degrees_at = [&](const char* name) {
        return 2 * std::acos(std::abs(pose.locals[node_named(got, name)].rotation.w)) / bind::degrees;
    };
    EXPECT_NEAR(degrees_at("wrist_l"), 80, 1);
    EXPECT_NEAR(degrees_at("elbow_twist_l"), 40, 1);
    EXPECT_NEAR(degrees_at("elbow_twist_r"), 0, 1);
}

TEST(Retarget, AClipTooLongForTheLimitsIsRefusedAtOnce) {
    Scene motion = ninja_with({"walk"});
    motion.takes[0].duration = 1e12;
    EXPECT_THROW(retargeted(asset("ogre"), motion), scene::ImportError);
}

}  // namespace
}  // namespace bunshin::test
