#include "formats/bvh/reader.h"

#include "bunshin/library.h"
#include "support/text_scenes.h"

namespace bunshin::test {
namespace {

const std::string arm = R"(HIERARCHY
ROOT hips
{
  OFFSET 0 10 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT rig:left arm
  {
    OFFSET 2 0 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 3
Frame Time: .5
0 10 0 0 0 0 0 0 0
1 1e1 0 90 0 0 0 0 90
2 10 0 0 90 90 90 90 0
)";

TextScene read(const std::string& text, const LoadOptions& options = {}) { return {bvh::read, text, options}; }

TEST(Bvh, GivesABakedClipAtTheFrameTime) {
    const TextScene scene = read(arm);
    ASSERT_EQ(scene.takes.size(), 1u);
    EXPECT_EQ(scene.takes[0].duration, 1);
    EXPECT_EQ(scene.takes[0].frame_rate, 2);
    EXPECT_TRUE(scene.takes[0].baked);
    EXPECT_TRUE(scene.warnings.empty());
}

TEST(Bvh, RestsAtItsOffsetsWhichPositionsReplace) {
    const TextScene scene = read(arm);
    EXPECT_TRUE(near(scene.point("rig:left arm_End"), {3, 10, 0}, 1e-5f));
    EXPECT_TRUE(near(scene.point("hips", {}, 0.5), {1, 10, 0}, 1e-5f));
    EXPECT_TRUE(near(scene.point("rig:left arm_End", {}, 0.5), {0, 12, 0}, 1e-5f));
}

TEST(Bvh, HonoursADifferentOrderOnEachJoint) {
    // Where three quarter turns, the last listed first, take the point (1, 2, 3).
    const std::pair<std::string, Vec3> orders[] = {{"XYZ", {3, -2, 1}}, {"XZY", {-2, 1, 3}}, {"YXZ", {1, -3, 2}},
                                                   {"YZX", {2, 1, -3}}, {"ZXY", {-1, 3, 2}}, {"ZYX", {3, 2, -1}}};
    std::string text = "HIERARCHY\nROOT root\n{\nOFFSET 0 0 0\nCHANNELS 0\n", row;
    for (const auto& [order, point] : orders) {
        text += "JOINT " + order + "\n{\nOFFSET 0 0 0\nCHANNELS 3";
        for (const char axis : order) text += std::string(" ") + axis + "rotation";
        text += "\n}\n";
        row += " 90 90 90";
    }
    const TextScene scene = read(text + "}\nMOTION\nFrames: 1\nFrame Time: 0.1\n" + row);
    for (const auto& [order, point] : orders)
        EXPECT_TRUE(near(scene.point(order, {1, 2, 3}, 0), point, 1e-5f)) << order;
}

TEST(Bvh, TranslatesAfterRotatingWhateverTheListing) {
    const TextScene scene = read(
        "HIERARCHY\nROOT a {\nOFFSET 5 6 7\nCHANNELS 3 Zrotation Xposition Xscale\n}\nROOT b {\nOFFSET 1 0 0\n}\n"
        "MOTION\nFrames: 1\nFrame Time: 1\n90 2 3\n");
    EXPECT_TRUE(near(scene.point("a", {1, 0, 0}, 0), {2, 9, 7}, 1e-5f));
    EXPECT_TRUE(near(scene.point("b", {}, 0), {1, 0, 0}, 1e-5f));
}

TEST(Bvh, TakesTheShortWayWhereAnAngleWraps) {
    const TextScene scene =
        read("HIERARCHY\nROOT a\n{\nCHANNELS 1 Zrotation\n}\nMOTION\nFrames: 2\nFrame Time: 1\n170\n-170\n");
    EXPECT_TRUE(near(scene.point("a", {1, 0, 0}, 0.5), {-1, 0, 0}, 1e-5f));
}

TEST(Bvh, ScalesOffsetsAndPositions) {
    EXPECT_TRUE(near(read(arm, {.scale = 0.01}).point("rig:left arm_End", {}, 0.5), {0, 0.12f, 0}, 1e-6f));
}

TEST(Bvh, WarnsOfMissingAndSpareFrames) {
    const TextScene cut = read(replaced(arm, "Frames: 3", "Frames: 2000000000"));
    EXPECT_TRUE(cut.warns("ends after 3 of its 2000000000 frames"));
    EXPECT_EQ(cut.takes[0].duration, 1);
    EXPECT_TRUE(read(replaced(arm, "Frames: 3", "Frames: 2")).warns("left out"));
    EXPECT_TRUE(read(arm.substr(0, arm.find("MOTION"))).warns("no motion"));
}

TEST(Bvh, NamesTheLineOfAFault) {
    const auto status = [](std::string_view from, std::string_view to) {
        return status_of(bvh::read, replaced(arm, from, to));
    };
    EXPECT_TRUE(
        fails_with(status("OFFSET 2 0", "OFFSET 2,5 0"), "line 8: expected a number of an OFFSET, found '2,5'"));
    EXPECT_TRUE(fails_with(status("3 Xrotation", "3 Wrotation"), "line 9: expected a channel"));
    EXPECT_TRUE(fails_with(status("1 1e1 0", "1 0"), "line 20: frame 1 does not have the 9 values"));
    EXPECT_TRUE(fails_with(status("1e1", "nan"), "line 20"));
    EXPECT_TRUE(fails_with(status(".5", "0"), "line 18"));
}

TEST(Bvh, KeepsToTheLimits) {
    EXPECT_EQ(status_of(bvh::read, arm, {.limits = {.nodes = 2}}).error().code, ErrorCode::limit_exceeded);
    EXPECT_EQ(status_of(bvh::read, arm, {.limits = {.nesting = 2}}).error().code, ErrorCode::limit_exceeded);
}

TEST(Bvh, ReadsTheSameHoweverSpelt) { expect_same_however_spelt(bvh::read, arm, "hips"); }

TEST(Bvh, SurvivesDamage) { EXPECT_GT(refusals_of_damage(bvh::read, arm), arm.size()); }

TEST(Bvh, IsRecognisedByTheLibrary) {
    for (const std::string& text : respellings(arm)) EXPECT_TRUE(succeeds(Library().load(bytes_of(text), "arm")));
}

}  // namespace
}  // namespace bunshin::test
