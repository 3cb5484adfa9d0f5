#include "bunshin/convert.h"
#include "bunshin/library.h"
#include "retarget/conventions.h"
#include "retarget/rigs.h"
#include "scene/keys.h"

namespace bunshin::test {
namespace {

class Maps : public testing::Test {
protected:
    LoadOptions with_map(std::string_view text) const {
        return {.retarget = {{thrust}, folder.write("map.toml", text)}};
    }
    static std::string joint_of(const ModelPtr& model, std::string_view role) {
        const std::uint32_t joint = value_of(find_humanoid(model)).joints[anatomy::find_role(role).value_or(0)];
        return joint == no_index ? "none" : model->joints()[joint].name;
    }

    TempFolder folder;
    const std::filesystem::path thrust = project_file("assets/ninja_thrust.glb");
    const std::filesystem::path character =
        folder.write("hero.glb", file_of(sketch(unreal_style.lines, unreal_style.sides).scene));
    const std::filesystem::path dog = folder.write("dog.glb", file_of(sketch(dog_lines).scene));
};

TEST_F(Maps, TheOneThatIsWrittenChangesNothingEvenForJointsWithoutNames) {
    const std::filesystem::path unnamed =
        folder.write("unnamed.glb", file_of(disguise(sketch(daz_style.lines).scene, 1).scene));
    for (const std::filesystem::path& file : {character, unnamed}) {
        const LoadOptions plain{.retarget = {{thrust}}};
        const RigMap map = value_of(find_rig_map(file, plain));
        EXPECT_TRUE(has(map.toml, file == unnamed ? "left_hand = \"#" : "left_hand = \"hand_l\""));
        EXPECT_EQ(map.motions.at(0).clips, std::vector<std::uint32_t>{0});
        EXPECT_EQ(value_of(Library().load(file, with_map(map.toml)))->fingerprint(),
                  value_of(Library().load(file, plain))->fingerprint());
    }
}

TEST_F(Maps, CorrectOneRoleAndLeaveTheRestToBeFound) {
    LoadOptions options = with_map("[character]\nhead = 'neck_02'\nleft_toes = ''\n");
    options.retarget.roles = {{"right_toes", ""}};
    const ModelPtr model = value_of(Library().load(character, options));
    EXPECT_EQ(joint_of(model, "head"), "neck_02");
    EXPECT_EQ(joint_of(model, "left_toes"), "none");
    EXPECT_EQ(joint_of(model, "right_toes"), "none");
    EXPECT_EQ(joint_of(model, "left_hand"), "hand_l");
    // One limb's side settles the others'.
    EXPECT_EQ(joint_of(value_of(Library().load(character, with_map("[character]\nleft_upper_arm = 'upperarm_r'"))),
                       "left_foot"),
              "foot_r");
}

TEST_F(Maps, AMotionsRolesHoldForItsFileAlone) {
    const auto fingerprint = [&](std::string_view map) {
        return value_of(Library().load(character, with_map(map)))->fingerprint();
    };
    const std::uint64_t plain = fingerprint("");
    EXPECT_NE(fingerprint("[[motions]]\nfile = 'Ninja_Thrust.glb'\nright_hand = ''"), plain);
    EXPECT_EQ(fingerprint("[[motions]]\nfile = 'other.glb'\nright_hand = 'absent'"), plain);
}

TEST_F(Maps, AChangedOneIsReadAgain) {
    Library library;
    const ModelPtr first = value_of(library.load(character, with_map("[character]\nhead = 'neck_02'")));
    EXPECT_EQ(joint_of(value_of(library.load(character, with_map("[character]\nhead = 'head'"))), "head"), "head");
}

TEST_F(Maps, MistakesNameTheirLineAndCause) {
    const std::pair<const char*, const char*> mistakes[] = {
        {"[character]\nleft_hand = 'hnad_l'", "map.toml:2: no joint named 'hnad_l' in the character; it has 'hand_l'"},
        {"[character]\nleft_hnad = 'hand_l'", "map.toml:2: unknown key 'left_hnad'"},
        {"[character]\nhead = '#999'", "map.toml:2: no joint #999"},
        {"[character]\nneck = 'head'\nhead = 'head'", "map.toml:3: 'head' is already neck"},
        {"[character]\nleft_hand = 'clavicle_l'", "left_hand cannot be 'clavicle_l'"},
        {"[character]\nup = '+y'\nfront = '-y'", "map.toml:3: 'up' and 'front'"},
        {"\n[[motions]]\nhips = 'pelvis'", "map.toml:3: no joint named 'pelvis' in the motion"},
        {"[[chains]]\ncharacter = ['head', 'pelvis']\nmotion = 'hips'",
         "map.toml:2: 'pelvis' does not hang from 'head'"},
        {"[[chains]]\ncharacter = 'head'", "a chain's 'motion' needs"},
    };
    for (const auto& [text, message] : mistakes)
        EXPECT_TRUE(fails_with(Library().load(character, with_map(text)), message));
    EXPECT_TRUE(fails_with(Library().load(character, {.retarget = {.map = "absent.toml"}}), "map absent.toml"));
    EXPECT_TRUE(
        fails_with(Library().load(character, {.retarget = {.roles = {{"tail", "head"}}}}), "no role named 'tail'"));
}

TEST_F(Maps, ACreatureIsRefusedWithTheRolesThatItLacksAndTheCure) {
    for (const char* part :
         {"the character is not a humanoid", "hips, left_upper_arm, right_upper_arm, left_upper_leg", "--map"})
        EXPECT_TRUE(fails_with(Library().load(dog, {.retarget = {{thrust}}}), part));
    EXPECT_TRUE(fails_with(Library().load(character, {.retarget = {{project_file("assets/moth.glb")}}}),
                           "moth.glb: it is not a humanoid"));
    EXPECT_TRUE(has(value_of(find_rig_map(dog)).toml, "# left_upper_arm = \"\""));
    const char* roles =
        "[character]\nleft_upper_arm = 'LArm'\nright_upper_arm = 'RArm'\nleft_upper_leg = 'LUpLeg'\nright_upper_leg = "
        "'RUpLeg'";
    EXPECT_EQ(joint_of(value_of(Library().load(dog, with_map(roles))), "right_hand"), "RHand");
}

TEST_F(Maps, ChainsOfAnyCountCarryACreaturesMotion) {
    Scene motion = sketch(dog_lines).scene;
    const auto hold = [&](const char* name, const scene::Trs& by) {
        const std::uint32_t node = node_named(motion, name);
        return scene::NodeMotion{
            node, scene::combine({motion.nodes[node].local.translation + by.translation, by.rotation}, {}, {}, {})};
    };
    const scene::Trs wag{.rotation = bind::turn_about(bind::y_axis, 30 * bind::degrees)};
    motion.takes = {{.name = "wag",
                     .duration = 0.1,
                     .nodes = {hold("Hips", {{0, 0, 1}}), hold("Tail1", wag), hold("Tail2", wag), hold("Tail3", wag)}}};
    const Scene lizard = sketch(
                             "body - 0 0.92 0 -  paw body 0 0 0 -  a body 0 0.92 -1 -  b a 0 0.92 -2 -  c b 0 0.92 -3 "
                             "-  d c 0 0.92 -4 -  e d 0 0.92 -5 -")
                             .scene;
    const Scene got = retargeted(disguise(lizard, 1, {.names = Disguise::Names::kept, .unit = 1}).scene, motion, {},
                                 "[character]\nhips = 'body'\n[[motions]]\nhips = 'Hips'\n"
                                 "[[chains]]\ncharacter = ['a', 'e']\nmotion = ['Tail1', 'Tail3']");
    const scene::Pose pose = scene::evaluate(got, got.takes[0], 0);
    const auto heading = [&](const char* from, const char* to) {
        return bind::angle_about(bind::y_axis, -bind::z_axis,
                                 place_of(pose, node_named(got, to)) - place_of(pose, node_named(got, from))) /
               bind::degrees;
    };
    EXPECT_NEAR(heading("a", "b"), 30, 0.01);
    EXPECT_NEAR(heading("c", "d"), 60, 0.01);
    EXPECT_NEAR(heading("d", "e"), 78, 0.01);
    EXPECT_NEAR(place_of(pose, node_named(got, "body")).z, 0.92 / 0.46,
                1e-6);  // the hips are twice as far over the feet
}

TEST_F(Maps, ConvertWritesTheClipsAndNeverReplacesAMotion) {
    const std::filesystem::path motion = folder.write("thrust.glb", read_file(thrust));
    const LoadOptions options{
        .cuts = {{"start", "thrust", 0, 0.2}}, .retarget = {{motion}}, .mirrors = {{"", "start"}}};
    for (const char* name : {"out.glb", "out.bunshin"}) {
        ASSERT_TRUE(succeeds(convert(character, folder.path() / name, options)));
        const ModelPtr model = value_of(Library().load(folder.path() / name));
        ASSERT_EQ(model->clips().size(), 3u);
        EXPECT_EQ(model->clips()[2].name, "start_mirrored");
        EXPECT_TRUE(model->clips()[2].moves);
    }
    EXPECT_TRUE(fails_with(convert(character, motion, options), "one of the files being read"));
}

TEST_F(Maps, BindingByNameWarnsWhereItBreaksAHumanoid) {
    const auto advice = [&](const Scene& scene) {
        const Result<ModelPtr> model = Library().load(folder.write("it.glb", file_of(scene)), {.clip_files = {thrust}});
        if (!model) return model.error().message;
        for (const std::string& warning : model.warnings()) {
            if (has(warning, "--retarget")) return warning;
        }
        return std::string();
    };
    Scene ninja = ninja_with({});
    ninja.instances.clear();
    EXPECT_EQ(advice(ninja), "");
    Scene tall = ninja;
    for (const char* name : {"shin_l", "shin_r"}) tall.nodes[node_named(tall, name)].local.translation *= 1.25;
    EXPECT_TRUE(has(advice(tall), "make 'thigh_l' 20% shorter"));
    ninja.nodes[node_named(ninja, "forearm_r")].name = "elbow";
    EXPECT_TRUE(has(advice(ninja), "limbs at 'elbow' unbound"));
    EXPECT_TRUE(has(advice(disguise(ninja, 1).scene), "--retarget"));
}

}  // namespace
}  // namespace bunshin::test
