#include <cmath>

#include "maya/scenes.h"

namespace bunshin::test {
namespace {

constexpr float exact = 1e-5f;

TEST(MayaTransform, TurnsInAllSixOrders) {
    const Vec3 expected[] = {{3, 2, -1}, {-2, 1, 3}, {1, -3, 2}, {2, 1, -3}, {-1, 3, 2}, {3, -2, 1}};
    for (int order = 0; order < 6; ++order) {
        const TextScene scene = read_ma(R"(createNode transform -n "a"; setAttr ".r" 90 90 90; setAttr ".ro" )" +
                                        std::to_string(order) + ";");
        EXPECT_TRUE(near(scene.point("a", {1, 2, 3}), expected[order], exact)) << order;
    }
}

TEST(MayaTransform, TurnsByAxisThenRotateThenOrient) {
    const TextScene scene = read_ma(
        R"(createNode joint -n "a"; setAttr ".ra" 90 0 0; setAttr ".ry" 90; setAttr ".jo" 0 0 90; setAttr ".ro" 5;)");
    EXPECT_TRUE(near(scene.point("a", {1, 2, 3}), {3, 2, -1}, exact));
}

TEST(MayaTransform, FoldsPivotsIntoOneNode) {
    const TextScene scene =
        read_ma(R"(createNode transform -n "a"; setAttr ".t" 0 0 5; setAttr ".rz" 90; setAttr ".s" 2 1 1;
        setAttr ".sp" 1 0 0; setAttr ".spt" 0 1 0; setAttr ".rp" 0 2 0; setAttr ".rpt" 10 0 0;)");
    EXPECT_TRUE(near(scene.point("a", {2, 0, 0}), {11, 5, 5}, exact));
    EXPECT_EQ(scene.helpers(), 0u);
}

TEST(MayaTransform, ShearsAfterScaling) {
    const TextScene scene =
        read_ma(R"(createNode transform -n "a"; setAttr ".s" 1 2 1; setAttr ".sh" 1 2 3; setAttr ".rz" 90;)");
    EXPECT_TRUE(near(scene.point("a", {0, 1, 1}), {-5, 4, 1}, exact));
    EXPECT_EQ(scene.helpers(), 1u);
}

TEST(MayaTransform, CompensatesScaleWithAHelperOnlyWhereItIsUneven) {
    const std::string limb = R"(createNode joint -n "a"; setAttr ".s" 2 1 1;
        createNode joint -n "b" -p "a"; setAttr ".tx" 1; setAttr ".rz" 90; connectAttr "a.s" "b.is";)";
    EXPECT_TRUE(near(read_ma(limb).point("b", {1, 1, 0}), {1, 1, 0}, exact));
    EXPECT_EQ(read_ma(limb).helpers(), 1u);

    const TextScene even = read_ma(replaced(limb, "2 1 1", "2 2 2"));
    EXPECT_TRUE(near(even.point("b", {1, 1, 0}), {1, 1, 0}, exact));
    EXPECT_EQ(even.helpers(), 0u);
    EXPECT_TRUE(near(read_ma(limb + R"(setAttr ".ssc" no;)").point("b", {1, 1, 0}), {0, 1, 0}, exact));
    EXPECT_TRUE(near(read_ma(replaced(limb, "b.is", "b.other")).point("b", {1, 1, 0}), {0, 1, 0}, exact));

    const TextScene stretched = read_ma(replaced(limb, "2 1 1", "1 1 1") + R"(createNode animCurveTU -n "c";
        setAttr ".ktv[0:1]" 0 1 1 3; connectAttr "c.o" "a.sx";)");
    EXPECT_TRUE(near(stretched.point("b", {1, 1, 0}, 1), {2, 1, 0}, exact));
}

TEST(MayaTransform, HonoursOffsetParentMatrixAndInheritsTransform) {
    const std::string pair =
        R"(createNode transform -n "a"; setAttr ".tz" 7; createNode transform -n "b" -p "a"; setAttr ".tx" 1;)";
    const std::string offset = R"(setAttr ".opm" -type "matrix" 0 2 0 0 -2 0 0 0 0 0 2 0 100 0 0 1;)";
    EXPECT_TRUE(near(read_ma(pair + offset).point("b"), {1, 2, 7}, exact));
    EXPECT_EQ(read_ma(pair + offset).helpers(), 0u);
    EXPECT_TRUE(near(read_ma(pair + replaced(offset, "0 2 0 0 -2", "0 3 0 0 -2")).point("b"), {1, 3, 7}, exact));
    EXPECT_TRUE(near(read_ma(pair + R"(setAttr ".it" no;)").point("b"), {1, 0, 0}, exact));
}

TEST(MayaTransform, FallsBackOnTheBindPoseWhereOnlyMayaKnowsAValue) {
    const std::string constrained =
        R"(createNode joint -n "a"; setAttr ".jo" 0 0 45; createNode parentConstraint -n "tie" -p "a";
        connectAttr "tie.ct" "a.t"; connectAttr "tie.crz" "a.rz";)";
    const std::string by_matrix = R"(setAttr "a.bps" -type "matrix" 0 1 0 0 -1 0 0 0 0 0 1 0 0 300 0 1;)";
    const std::string by_pose =
        R"(createNode dagPose -n "pose"; connectAttr "a.msg" "pose.m[2]"; setAttr ".xm[2]" -type "matrix" "xform"
        1 1 1 0 0 0 0 0 300 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 0 0 0.70710678 0.70710678 1 1 1 yes;)";
    for (const std::string& bind : {by_matrix, by_pose}) {
        const TextScene scene = read_ma(constrained + bind);
        EXPECT_TRUE(near(scene.point("a", {1, 0, 0}), {0, 4, 0}, exact));
        EXPECT_TRUE(scene.warns("'a' get from 'tie', so it is left out: bake it"));
    }
}

TEST(MayaMotion, NamesWhatNeedsBaking) {
    const std::string joint = R"(createNode joint -n "a"; setAttr ".rx" 90;)";
    for (const std::string type :
         {"expression", "pairBlend", "animCurveUA", "multiplyDivide", "animBlendNodeAdditiveDA"}) {
        const TextScene scene =
            read_ma(joint + replaced(R"(createNode TYPE -n "cause"; connectAttr "cause.o" "a.rx";)", "TYPE", type));
        EXPECT_TRUE(scene.warns("'a' get from 'cause'")) << type;
        EXPECT_TRUE(near(scene.point("a", {0, 1, 0}), {0, 0, 1}, exact));
    }
    EXPECT_TRUE(
        read_ma(joint + R"(createNode ikHandle -n "ik"; connectAttr "a.msg" "ik.hsj";)").warns("'a' get from 'ik'"));
    EXPECT_TRUE(
        read_ma(joint + R"(createNode multMatrix -n "m"; connectAttr "m.o" "a.opm";)").warns("'a' get from 'm'"));
}

TEST(MayaMotion, FollowsCharacterSetsAndLinksAndRestsAtTheSavedTime) {
    const TextScene scene = read_ma(R"(createNode joint -n "a"; createNode joint -n "b"; createNode character -n "set";
        createNode animCurveTL -n "c"; setAttr ".ktv[0:1]" 2 0 6 8;
        createNode animCurveTL -n "loose"; setAttr ".ktv[0:1]" -50 0 50 1;
        select -ne :time1; setAttr ".o" 3;
        connectAttr "c.o" "set.lv[4]"; connectAttr "set.lv[4]" "a.ty"; connectAttr "a.t" "b.t";)");
    EXPECT_EQ(scene.takes.at(0).duration, 4);
    EXPECT_TRUE(near(scene.point("b", {}, 3), {0, 6, 0}, exact));
    EXPECT_TRUE(near(scene.point("a"), {0, 2, 0}, exact));
    EXPECT_TRUE(scene.warnings.empty());
}

TEST(MayaMotion, MakesAFullTurnBetweenTwoKeys) {
    const TextScene scene = read_ma(replaced(skinned_square, "0 0 1 90", "0 0 1 360"));
    for (int step = 0; step <= 8; ++step) {
        const float angle = static_cast<float>(step * 45 * scene::radians_per_degree);
        EXPECT_TRUE(
            near(scene.point("elbow", {1, 0, 0}, step / 8.0), {std::cos(angle), 1 + std::sin(angle), 0}, exact));
    }
}

/// The value of a curve on translateX, in a clip that runs from -10 to 10 seconds.
float curve_at(const std::string& settings, double seconds) {
    const TextScene scene =
        read_ma(R"(createNode transform -n "a"; createNode animCurveTL -n "span"; setAttr ".ktv[0:1]" -10 0 10 0;
        createNode animCurveTL -n "c"; connectAttr "span.o" "a.ty"; connectAttr "c.o" "a.tx";)" +
                settings);
    return scene.point("a", {}, seconds + 10).x;
}

TEST(MayaCurve, FindsEachTypesSlope) {
    // Half way along a Hermite segment of one second, the value is the mean plus (out slope - in slope) / 8.
    const auto middle = [](int type, const std::string& keys) {
        return curve_at(
            R"(setAttr ".wgt" no; setAttr ".tan" )" + std::to_string(type) + R"(; setAttr ".ktv[0:2]" )" + keys + ";",
            0.5);
    };
    const std::string rising = "0 0 1 1 2 10";
    EXPECT_NEAR(middle(2, rising), 0.5, exact);                   // linear
    EXPECT_NEAR(middle(3, rising), 0.5, exact);                   // flat
    EXPECT_NEAR(middle(5, rising), 0, exact);                     // step
    EXPECT_NEAR(middle(17, rising), 1, exact);                    // step next
    EXPECT_NEAR(middle(9, rising), 0.5 + (1 - 5) / 8.0, exact);   // spline
    EXPECT_NEAR(middle(10, rising), 0.5 + (1 - 5) / 8.0, exact);  // clamped, far from its neighbours
    EXPECT_NEAR(middle(10, "0 0 1 1 2 1.0004"), 0.5 + 1 / 8.0, exact);
    EXPECT_NEAR(middle(18, rising), 0.5 - 3 / 8.0, exact);  // auto, limited
    EXPECT_NEAR(middle(18, "0 0 1 1 2 3"), 0.5 - 1.5 / 8, exact);
    EXPECT_NEAR(middle(18, "0 0 1 1 2 0.5"), 0.5, exact);
    EXPECT_NEAR(middle(16, rising), 0.5, exact);  // plateau
    EXPECT_NEAR(curve_at(R"(setAttr ".tan" 3; setAttr ".ktv[0:1]" 0 0 1 1;)", 0.25), 0.15625, exact);
}

TEST(MayaCurve, ReadsFixedTangentsInSecondsAndCentimetres) {
    const std::string keys =
        R"(setAttr ".tan" 3; setAttr ".ktv[0:1]" 0 0 1 1; setAttr ".kot[0]" 1; setAttr ".kox[0]" 2; setAttr ".koy[0]" 400;)";
    EXPECT_NEAR(curve_at(keys + R"(setAttr ".wgt" no;)", 0.5), 0.5 + 2 / 8.0, exact);
    // Weighted, the Bezier runs through (0, 0), (2/3, 4/3), (2/3, 1) and (1, 1).
    EXPECT_NEAR(curve_at(keys, 0.625), 1, exact);
}

TEST(MayaCurve, ContinuesToInfinity) {
    const float expected[][3] = {{0, 1, 3}, {1, 0.5, 3.5}, {3, 2.5, 1.5}, {4, 0.5, 3.5}, {5, 1.5, 2.5}};
    for (const auto& [mode, before, after] : expected) {
        const std::string number = std::to_string(static_cast<int>(mode));
        const std::string curve = replaced(
            R"(setAttr ".tan" 2; setAttr ".ktv[0:1]" 0 1 1 3; setAttr ".pre" N; setAttr ".pst" N;)", "N", number);
        EXPECT_NEAR(curve_at(curve, -0.25), before, exact) << mode;
        EXPECT_NEAR(curve_at(curve, 1.25), after, exact) << mode;
    }
}

TEST(MayaUnits, ConvertsLengthsAnglesAndTimes) {
    const std::string body = R"(createNode transform -n "a"; setAttr ".tx" 1; setAttr ".rz" 3.14159265;
        createNode animCurveTU -n "c"; setAttr ".ktv[0:1]" 0 1 120 1; connectAttr "c.o" "a.sx";)";
    for (const auto& [unit, metres] :
         {std::pair{"millimeter", 0.001f}, {"inch", 0.0254f}, {"foot", 0.3048f}, {"yard", 0.9144f}}) {
        const TextScene scene = read_ma(std::string("currentUnit -linear ") + unit + " -angle radian;" + body);
        EXPECT_TRUE(near(scene.point("a", {0, 1, 0}), {metres, -1, 0}, exact)) << unit;
    }
    for (const auto& [unit, seconds] :
         {std::pair{"film", 5.0}, {"ntsc", 4.0}, {"pal", 4.8}, {"game", 8.0}, {"120fps", 1.0}, {"29.97fps", 4.004}}) {
        EXPECT_NEAR(read_ma(std::string("currentUnit -t ") + unit + ";" + body).takes.at(0).duration, seconds, 1e-9)
            << unit;
    }
}

}  // namespace
}  // namespace bunshin::test
