#include <gtest/gtest.h>

#include <cmath>

#include "scene/curve.h"
#include "scene/keys.h"
#include "scene/source.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin::scene {
namespace {

using Kind = Extrapolation::Kind;

/// From 10 at 1 s to 30 at 3 s.
SignalPtr<double> ramp(Extrapolation rule) {
    return make_signal(
        Curve{{{.time = 1, .value = 10, .in_slope = 2}, {.time = 3, .value = 30, .out_slope = 5}}, rule, rule});
}

TEST(Curve, ExtrapolatesBothWays) {
    const struct {
        Extrapolation rule;
        double before, after;
    } cases[] = {{{Kind::hold}, 10, 30},      {{Kind::slope}, 5, 42.5},
                 {{Kind::repeat}, 25, 15},    {{Kind::repeat_with_offset}, -15, 55},
                 {{Kind::mirror}, 25, 15},    {{Kind::repeat, 1}, 10, 30},
                 {{Kind::mirror, 1}, 30, 10}, {{Kind::repeat_with_offset, 1}, -10, 50}};
    for (const auto& each : cases) {
        EXPECT_NEAR(ramp(each.rule)->at(-1.5), each.before, 1e-9) << static_cast<int>(each.rule.kind);
        EXPECT_NEAR(ramp(each.rule)->at(5.5), each.after, 1e-9) << static_cast<int>(each.rule.kind);
    }
    EXPECT_NEAR(ramp({Kind::mirror})->at(3.5), 25, 1e-9);
}

TEST(Curve, ListsRepeatedKeysAndTheJumpAtEachSeam) {
    KeyTimes times;
    ramp({Kind::repeat})->list_keys(2, 6, times);
    EXPECT_EQ(times.jumps, (std::vector<double>{3, 5}));
    times = {};
    EXPECT_THROW(ramp({Kind::repeat})->list_keys(0, 1e9, times), ImportError);
    EXPECT_LT(times.keys.size(), 10u);
}

TEST(Curve, SolvesAWeightedBezierForTime) {
    const auto curve =
        make_signal(Curve{{{0, 0, Segment::bezier, 0, 3, 0, 0.8}, {2, 1, Segment::bezier, -1, 0, 0.1, 0}}});
    for (int step = 1; step < 10; ++step) {
        const double u = step / 10.0;
        const double v = 1 - u;
        const double time = 3 * v * v * u * 1.6 + 3 * v * u * u * 1.8 + u * u * u * 2;
        EXPECT_NEAR(curve->at(time), 3 * v * v * u * 4.8 + 3 * v * u * u * 1.2 + u * u * u, 1e-9);
    }
}

TEST(Curve, HoldsThisKeyOrTheNext) {
    const auto curve = make_signal(Curve{{{0, 1, Segment::hold}, {1, 2, Segment::hold_next}, {2, 3}}});
    EXPECT_EQ(curve->at(0.999), 1);
    EXPECT_EQ(curve->at(1), 2);
    EXPECT_EQ(curve->at(1.001), 3);
}

TEST(Keys, InterpolateEachWay) {
    EXPECT_EQ(make_signal(Keys<double>{Interpolation::step, {0, 1}, {4, 8}})->at(0.9), 4);
    EXPECT_EQ(make_signal(Keys<double>{Interpolation::linear, {0, 1, 1}, {4, 8, 0}})->at(0.25), 5);
    EXPECT_EQ(make_signal(Keys<double>{Interpolation::linear, {0, 1, 1}, {4, 8, 0}})->at(1), 0);
    // t^3 from 0 to 2
    EXPECT_NEAR(make_signal(Keys<double>{Interpolation::hermite, {0, 2}, {0, 8}, {0, 12}, {0, 12}})->at(0.5), 0.125,
                1e-12);
    EXPECT_EQ(make_signal(Keys<double>{}), nullptr);

    const Quaternion far = -from_euler(Vector{0, 3, 0}, EulerOrder::xyz);
    const auto turn = make_signal(Keys<Quaternion>{Interpolation::linear, {0, 1}, {{1, 0, 0, 0}, far}});
    EXPECT_TRUE(test::near(narrow(turn->at(0.25)), axis_angle({0, 1, 0}, 0.75f), 1e-6f));
}

TEST(SceneMaths, EulerAnglesRoundTripInEveryOrderAndAtGimbalLock) {
    test::Random random(1);
    const Quat x_then_z = axis_angle({0, 0, 1}, 0.3f) * axis_angle({1, 0, 0}, 0.1f);
    EXPECT_TRUE(test::near(narrow(from_euler(Vector{0.1, 0, 0.3}, EulerOrder::xyz)), x_then_z, 1e-6f));
    for (int round = 0; round < 600; ++round) {
        const auto order = static_cast<EulerOrder>(round % 6);
        Vector angles = widen(random.vector(3));
        if (round < 60) angles[round / 6 % 3] = (round < 30 ? 90 : -90) * radians_per_degree;
        const Quaternion rotation = from_euler(angles, order);
        EXPECT_TRUE(test::near(narrow(from_euler(to_euler(rotation, order), order)), narrow(rotation), 1e-6f));
    }
}

TEST(SceneMaths, AnyMatrixSplitsIntoTwoTransforms) {
    test::Random random(2);
    for (int round = 0; round < 300; ++round) {
        Matrix matrix(1);
        for (int column = 0; column < 4; ++column) matrix[column] = {widen(random.vector(2)), column == 3 ? 1 : 0};
        if (round % 10 == 0) matrix[round / 10 % 3] *= 0.0;
        const ShearedTrs parts = decompose_exactly(matrix);
        EXPECT_TRUE(test::near(narrow(to_matrix(parts.outer) * to_matrix(Trs{.rotation = parts.inner})), narrow(matrix),
                               1e-5f));
    }
    EXPECT_FALSE(decompose_exactly(to_matrix(Trs{{1, 2, 3}, widen(random.rotation()), {-2, 3, 4}})).sheared);
}

}  // namespace
}  // namespace bunshin::scene
