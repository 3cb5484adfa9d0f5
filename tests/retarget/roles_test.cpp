#include "bunshin/library.h"
#include "bunshin/model_file.h"
#include "retarget/conventions.h"
#include "retarget/rigs.h"
#include "support/gltf_file.h"

namespace bunshin::test {
namespace {

using anatomy::Part;
using Naming = Disguise::Names;

std::uint32_t moved(const Disguised& disguised, std::uint32_t node) {
    return node == no_index ? no_index : disguised.nodes[node];
}

std::size_t role_index(std::string_view name) { return anatomy::find_role(name).value_or(0); }

TEST(Roles, AreFoundInEveryConvention) {
    for (const RigStyle& style : rig_styles) {
        const Sketch rig = sketch(style.lines, style.sides);
        const bind::Figure figure = bind::find_figure(rig.scene);
        ASSERT_EQ(figure.problem, "") << style.name;
        for (anatomy::Role role = 0; role < anatomy::role_count; ++role)
            EXPECT_EQ(figure.roles.joints[role], rig.roles.joints[role])
                << style.name << ' ' << anatomy::role_names()[role];
    }
}

TEST(Roles, ComeFromTheShapeWhereNamesAreMissingOrWrongInAnyAxesAndUnit) {
    const std::array stances = {bind::no_turn, bind::turn_about(bind::x_axis, 90 * bind::degrees),
                                bind::turn_about(bind::y_axis, 180 * bind::degrees),
                                bind::facing(-bind::z_axis, bind::x_axis)};
    std::uint64_t seed = 0;
    for (const RigStyle& style : rig_styles) {
        const Sketch rig = sketch(style.lines, style.sides);
        for (const Naming names : {Naming::none, Naming::shuffled, Naming::crossed}) {
            const scene::Quaternion& stance = stances[++seed % stances.size()];
            const Disguised other = disguise(rig.scene, seed, {names, seed % 2 == 0 ? 100 : 0.0254, stance});
            const bind::Figure figure = bind::find_figure(other.scene);
            SCOPED_TRACE(std::string(style.name) + " with seed " + std::to_string(seed));
            ASSERT_EQ(figure.problem, "");
            EXPECT_GT(glm::dot(figure.up, stance * bind::y_axis), 0.999);
            EXPECT_GT(glm::dot(figure.front, stance * bind::z_axis), 0.999);
            for (anatomy::Role role = anatomy::role_of(Part::collar); role < anatomy::role_count; ++role) {
                if (anatomy::part_of(role) == Part::eye) continue;
                EXPECT_EQ(figure.roles.joints[role], moved(other, rig.roles.joints[role]))
                    << anatomy::role_names()[role];
            }
        }
    }
}

TEST(Roles, OfOurOwnCharactersNeedNoNamesNorARestPose) {
    for (const char* name : {"ninja", "ogre", "stilts", "toadstool"}) {
        const bind::Roles roles = bind::find_figure(asset(name)).roles;
        const Disguised other = disguise(asset(name), 7, {.unrest = 0.7});
        const bind::Figure figure = bind::find_figure(other.scene);
        ASSERT_EQ(figure.problem, "") << name;
        for (anatomy::Role role = 0; role < anatomy::role_count; ++role)
            EXPECT_EQ(figure.roles.joints[role], moved(other, roles.joints[role]))
                << name << ' ' << anatomy::role_names()[role];
    }
    const Scene& stilts = asset("stilts");
    const bind::Roles roles = bind::find_figure(stilts).roles;
    EXPECT_EQ(roles(Part::foot, bind::left), node_named(stilts, "j15_l"));  // which hangs from the root
    EXPECT_EQ(roles(Part::hand, bind::right), node_named(stilts, "j12_r"));
    EXPECT_EQ(roles(Part::head), node_named(stilts, "j8"));
    EXPECT_EQ(bind::find_figure(asset("ninja")).roles(Part::head), node_named(asset("ninja"), "head"));
}

/// The skeleton again before itself, as a control rig has it.
Scene with_twin(Scene scene, const std::string& prefix) {
    const auto count = static_cast<std::uint32_t>(scene.nodes.size());
    for (std::uint32_t node = 0; node < count; ++node) {
        scene::Node real = scene.nodes[node];
        if (real.parent != no_index) real.parent += count;
        scene.nodes[node].name.insert(0, prefix);
        scene.add_node(std::move(real));
    }
    for (scene::Instance& instance : scene.instances) {
        for (scene::SkinJoint& joint : instance.skin) joint.node += count;
    }
    return scene;
}

TEST(Roles, GoToTheSkeletonAndNotToAControlRig) {
    const Sketch bare = sketch(biped_style.lines);
    EXPECT_EQ(bind::find_figure(with_twin(bare.scene, "Ctrl_")).roles(Part::hand),
              bare.roles(Part::hand) + bare.scene.nodes.size());
    // With the very same names, the skin tells.
    const Scene& ninja = asset("ninja");
    EXPECT_EQ(bind::find_figure(with_twin(ninja, "")).roles(Part::hand),
              node_named(ninja, "hand_l") + ninja.nodes.size());
}

/// Gives each "DEF-" joint a few vertices: most to the head, and the collar bones' out towards the shoulders.
void add_skin(Scene& scene) {
    const scene::Pose pose = scene::evaluate(scene);
    scene::Geometry& geometry = scene.geometries.emplace_back(scene::Geometry{.influences = 1});
    scene::Instance& instance = scene.instances.emplace_back();
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        const std::string& name = scene.nodes[node].name;
        if (!name.starts_with("DEF-")) continue;
        const double size = name == "DEF-spine.004" ? 0.09 : 0.02;
        const Vector centre =
            place_of(pose, node) * Vector(name.starts_with("DEF-shoulder") ? 4 : 1, 1, 1) + bind::y_axis * size;
        for (const Vector& way : {bind::x_axis, -bind::x_axis, bind::y_axis, -bind::y_axis}) {
            geometry.positions.push_back(scene::narrow(centre + way * size));
            geometry.joints.push_back(static_cast<std::uint16_t>(instance.skin.size()));
            geometry.weights.push_back(1);
        }
        instance.skin.push_back({node, glm::inverse(pose.worlds[node])});
    }
}

TEST(Roles, FollowTheSkinThroughAControlRigAndTheBodyStaysInOnePiece) {
    Sketch rig = sketch(controlled_lines);
    add_skin(rig.scene);
    EXPECT_EQ(bind::find_figure(rig.scene).roles.joints, rig.roles.joints);
    const Scene got = retargeted(rig.scene, ninja_with({"kick"}));
    const scene::Pose stored = scene::evaluate(got), pose = scene::evaluate(got, got.takes[0], 0.3);
    for (const auto& [a, b] :
         {std::pair("DEF-spine.004", "DEF-nose"), std::pair("DEF-spine", "DEF-thigh.L"),
          std::pair("DEF-spine.002", "DEF-shoulder.R"), std::pair("DEF-shoulder.R", "DEF-upper_arm.R")}) {
        const auto gap = [&, from = node_named(got, a), to = node_named(got, b)](const scene::Pose& of) {
            return glm::distance(place_of(of, from), place_of(of, to));
        };
        EXPECT_NEAR(gap(pose), gap(stored), 1e-3) << b;
    }
}

TEST(Roles, AreRefusedToCreaturesWhateverTheirNames) {
    const Scene dog = sketch(dog_lines, {"Left", "Right"}).scene;
    EXPECT_TRUE(has(bind::find_figure(dog).problem, "left_upper_arm"));
    EXPECT_NE(bind::find_figure(disguise(dog, 1, {.stance = bind::turn_about(bind::x_axis, -90 * bind::degrees)}).scene)
                  .problem,
              "");
    for (const char* name : {"boss", "moth", "ship", "sword"})
        EXPECT_NE(bind::find_figure(asset(name)).problem, "") << name;
    EXPECT_NE(bind::find_figure({}).problem, "");
}

/// A skeleton whose VRM map makes the second joint of each arm its upper arm, as nothing else would.
std::string vrm_file(const std::string& extension, int hips = 0) {
    const auto bone = [&](const std::string& name, int node) {
        const std::string number = std::to_string(node);
        return extension == "VRM" ? R"({"bone":")" + name + R"(","node":)" + number + "}"
                                  : '"' + name + R"(":{"node":)" + number + "}";
    };
    std::string nodes = R"({"translation":[0,1,0],"children":[1,2,6,10,13]},{"translation":[0,0.6,0]})";
    std::string bones = bone("hips", hips) + "," + bone("head", 1);
    int next = 2;
    const auto chain = [&](const std::string& side, std::initializer_list<const char*> names, const std::string& start,
                           const std::string& step) {
        for (const char* const& name : names) {
            nodes += R"(,{"translation":[)" + (&name == names.begin() ? start : step) + "]";
            nodes += &name + 1 == names.end() ? "}" : R"(,"children":[)" + std::to_string(next + 1) + "]}";
            bones += "," + bone(side + name, next++);
        }
    };
    const char* thumb = extension == "VRM" ? "ThumbProximal" : "ThumbMetacarpal";
    chain("left", {"Shoulder", "UpperArm", "LowerArm", "Hand"}, "0.2,0.4,0", "0.25,0,0");
    chain("right", {"UpperArm", "LowerArm", "Hand", thumb}, "-0.2,0.4,0", "-0.25,0,0");
    chain("left", {"UpperLeg", "LowerLeg", "Foot"}, "0.1,0,0", "0,-0.45,0");
    chain("right", {"UpperLeg", "LowerLeg", "Foot"}, "-0.1,0,0", "0,-0.45,0");
    return GltfFile().text(R"("nodes":[)" + nodes + R"(],"extensions":{")" + extension +
                           R"(":{"humanoid":{"humanBones":)" +
                           (extension == "VRM" ? "[" + bones + "]" : "{" + bones + "}") + "}}}");
}

TEST(Roles, AreReadFromEachKindOfVrmFileAndKeptInABakedOne) {
    for (const char* extension : {"VRM", "VRMC_vrm", "VRMC_vrm_animation"}) {
        const ModelPtr model = value_of(Library().load(bytes_of(vrm_file(extension)), "a.vrm"));
        for (const ModelPtr& each : {model, value_of(read_model(value_of(write_model(*model))))}) {
            const Humanoid humanoid = value_of(find_humanoid(each));
            ASSERT_EQ(humanoid.problem, "") << extension;
            EXPECT_EQ(humanoid.joints[role_index("left_upper_arm")], 3u);
            EXPECT_EQ(humanoid.joints[role_index("right_upper_arm")], 6u);
            EXPECT_EQ(humanoid.joints[role_index("right_thumb_1")], 9u);
            EXPECT_EQ(humanoid.joints[role_index("right_collar")], no_index);
        }
    }
}

TEST(Roles, ADamagedVrmMapIsOnlyAWarning) {
    const Result<ModelPtr> model = Library().load(bytes_of(vrm_file("VRMC_vrm", 99)), "a.vrm");
    ASSERT_TRUE(model);
    ASSERT_EQ(model.warnings().size(), 1u);
    EXPECT_TRUE(has(model.warnings()[0], "VRM humanoid is left out"));
}

/// Baked from `vrm_file("VRM")`. It must load for ever, so it is never written again.
TEST(Roles, AStoredFileOfVersion2HasThem) {
    const std::filesystem::path file = project_file("tests/model/version_2.bunshin");
    EXPECT_EQ(read_file(file)[8], 2);
    const Humanoid humanoid = value_of(find_humanoid(value_of(read_model(file))));
    EXPECT_EQ(humanoid.joints[role_index("left_upper_arm")], 3u);
    EXPECT_EQ(humanoid.joints[role_index("right_upper_arm")], 6u);
}

}  // namespace
}  // namespace bunshin::test
