#include "bind/bind.h"
#include "bunshin/library.h"
#include "maya/scenes.h"

namespace bunshin::test {
namespace {

const std::string rig =
    R"(createNode joint -n "hip"; setAttr ".t" 0 1 0; setAttr ".jo" 0 0 90; setAttr ".rx" 90; setAttr ".ro" 5;
createNode joint -n "knee" -p "hip"; setAttr ".t" 1 2 3; connectAttr "hip.s" "knee.is";
)";

const std::string kick = R"(# A comment
animVersion 1.1;
mayaVersion 2016 Extension 2;
timeUnit pal;
linearUnit cm;
angularUnit deg;
anim group 0 1 0;
anim rotate.rotateY rotateY hip 1 1 0;
animData {
  input time;
  output angular;
  weighted 0;
  preInfinity constant;
  postInfinity constant;
  keys {
    25 0 linear linear 1 1 0;
    50 90 linear linear 1 1 0;
  }
}
)";

TextScene play(const std::string& anim, TextScene character = read_ma(rig)) {
    const TextScene clip(maya::read, anim);
    scene::Warnings warnings;
    scene::bind_clips(character, clip, "kick", {}, warnings);
    character.warnings = clip.warnings;
    return character;
}

std::string curve(const std::string& target, const std::string& fields, const std::string& keys) {
    return "anim " + target + " 0 0 0;\nanimData {\n" + fields + "\nkeys {\n" + keys + "\n}\n}\n";
}

const std::string seconds_and_metres = "animVersion 1.1; timeUnit sec; linearUnit m; angularUnit deg;\n";

TEST(MayaAnim, TakesOrientOrderAndUnkeyedChannelsFromTheRig) {
    const TextScene scene = play(kick);
    EXPECT_NEAR(scene.takes.at(0).duration, 1, 1e-9);
    EXPECT_TRUE(near(scene.point("knee", {}, 0), scene.point("knee"), 1e-5f));
    // (1, 2, 3) about y is (3, 2, -1); then about x, (3, 1, 2); then the orient about z, (-1, 3, 2).
    EXPECT_TRUE(near(scene.point("knee", {}, 1), {-1, 4, 2}, 1e-5f));
    EXPECT_TRUE(scene.warnings.empty());
}

TEST(MayaAnim, InfersOrientsAndUnitsOnARigFromAnotherFormat) {
    TextScene foreign = read_ma(R"(createNode transform -n "top"; setAttr ".s" 0.01 0.01 0.01;
        createNode joint -n "hip" -p "top"; setAttr ".ty" 100; setAttr ".jo" 0 0 90;)");
    foreign.rig = nullptr;
    const std::string rise =
        curve("translate.translateY translateY hip", "", "25 100 flat flat 1 1 0; 50 200 flat flat 1 1 0;");
    // (1, 2, 3) about y is (3, 2, -1); then the orient about z, (-2, 3, -1).
    EXPECT_TRUE(near(play(kick + rise, foreign).point("hip", {100, 200, 300}, 1), {-2, 5, -1}, 1e-5f));

    const std::string level = curve("rotate.rotateZ rotateZ hip", "", "0 90 flat flat 1 1 0;");
    EXPECT_TRUE(near(play(seconds_and_metres + level, foreign).point("hip", {100, 0, 0}, 0), {0, 2, 0}, 1e-5f));
}

TEST(MayaAnim, AloneSaysThatItNeedsARig) {
    const Result<ModelPtr> model = Library().load(bytes_of(kick), "kick.anim");
    ASSERT_TRUE(succeeds(model));
    EXPECT_NE(model.warnings().at(0).find("--anim"), std::string::npos);
}

TEST(MayaAnim, LeavesOutTheRigsOwnCurves) {
    const TextScene scene = play(seconds_and_metres + curve("translate.translateX translateX elbow", "",
                                                            "0 3 flat flat 1 1 0; 1 3 flat flat 1 1 0;"),
                                 read_ma(skinned_square));
    EXPECT_TRUE(near(scene.point("elbow", {1, 0, 0}, 1, 1), {4, 1, 0}, 1e-5f));
}

TEST(MayaAnim, CompensatesForAKeyedScale) {
    const std::string grow = curve("scale.scaleX scaleX hip", "", "0 2 flat flat 1 1 0;");
    const TextScene even = play(seconds_and_metres + grow + replaced(grow, "X", "Y") + replaced(grow, "X", "Z"));
    EXPECT_NEAR(glm::length(even.pose(0).worlds[even.index_of("knee")][0]), 1, 1e-9);
    EXPECT_TRUE(even.warnings.empty());
    EXPECT_TRUE(play(seconds_and_metres + grow).warns("scales 'hip' unevenly"));
}

TEST(MayaAnim, ReadsFixedTangentsUnitsAndInfinity) {
    const auto x_at = [](const std::string& header, const std::string& fields, const std::string& keys,
                         double seconds) {
        const std::string span =
            curve("translate.translateY translateY hip", "", "0 0 flat flat 1 1 0; 9 0 flat flat 1 1 0;");
        return play(header + span + curve("translate.translateX translateX hip", fields, keys))
            .point("hip", {}, seconds)
            .x;
    };
    EXPECT_NEAR(x_at(seconds_and_metres, "", "0 0 fixed fixed 1 1 0 0 1 45 1; 1 1 flat flat 1 1 0;", 0.5), 0.625, 1e-5);
    EXPECT_NEAR(
        x_at(replaced(seconds_and_metres, "1.1", "1.0"), "", "0 0 flat fixed 1 1 45 1; 1 1 flat flat 1 1;", 0.5), 0.625,
        1e-5);
    // The handle ends at (0.8, 0.6), so the Bezier's middle is at time 0.675 with the value 0.725.
    EXPECT_NEAR(x_at(seconds_and_metres, "weighted 1; tangentAngleUnit rad;",
                     "0 0 flat fixed 1 1 0 0.6435011 1; 1 1 flat flat 1 1 0;", 0.675),
                0.725, 1e-5);
    EXPECT_NEAR(x_at(seconds_and_metres, "output linear; inputUnit film; outputUnit ft; postInfinity cycleRelative;",
                     "0 0 linear linear 1 1 0; 24 1 linear linear 1 1 0;", 2.5),
                2.5 * 0.3048, 1e-5);
}

TEST(MayaAnim, KeepsBlendShapesAndNamesWhatItLeavesOut) {
    const std::string keys = "0 0 linear linear 1 1 0; 1 1 linear linear 1 1 0;";
    const TextScene clip(maya::read, seconds_and_metres + curve("weight[2] smile face", "", keys) +
                                         curve("radius radius hip", "", keys));
    EXPECT_EQ(clip.morphs.at(0).name, "smile");
    EXPECT_NEAR(clip.pose(0.25).morph_weights.at(0), 0.25, 1e-9);
    EXPECT_TRUE(clip.warns("'hip.radius' are left out"));
}

TEST(MayaAnim, WarnsOfAKeywordThatItDoesNotKnow) {
    EXPECT_TRUE(play(replaced(kick, "timeUnit", "startTime 1; endTime 50; timeUnit")).warnings.empty());
    EXPECT_TRUE(play(replaced(kick, "timeUnit", "timeunit")).warns("unknown keyword 'timeunit'"));
    EXPECT_TRUE(play(replaced(kick, "postInfinity", "postInfinite")).warns("unknown keyword 'postInfinite'"));
    EXPECT_TRUE(play(replaced(kick, "timeUnit ", "timeUnit_")).warns("unknown keyword 'timeUnit"));
}

TEST(MayaAnim, NamesTheLineOfAFault) {
    EXPECT_TRUE(fails_with(status_of(maya::read, replaced(kick, "90 linear", "90 wobbly")),
                           "line 17: expected a tangent type"));
    EXPECT_TRUE(fails_with(status_of(maya::read, replaced(kick, "90 linear", "90 fixed")),
                           "line 17: expected a fixed tangent's angle"));
    EXPECT_TRUE(fails_with(status_of(maya::read, replaced(kick, "1.1", "2.0")), "line 2: animVersion is 2"));
}

TEST(MayaAnim, ReadsTheSameHoweverSpelt) {
    const Vec3 expected = play(kick).point("knee", {}, 0.3);
    for (const std::string& text : respellings(kick)) EXPECT_EQ(play(text).point("knee", {}, 0.3), expected);
    EXPECT_EQ(play(replaced(kick, "hip", "腰"), read_ma(replaced(rig, "hip", "腰"))).point("knee", {}, 0.3), expected);
}

TEST(MayaAnim, SurvivesDamage) { EXPECT_GT(refusals_of_damage(maya::read, kick), kick.size()); }

}  // namespace
}  // namespace bunshin::test
