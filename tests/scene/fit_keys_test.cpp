#include "scene/fit_keys.h"

#include <gtest/gtest.h>

#include <cmath>

#include "scene/curve.h"
#include "scene/source.h"

namespace bunshin::scene {
namespace {

SignalPtr<double> ramp(double seconds) {
    return make_signal(Keys<double>{.times = {0, seconds}, .values = {0, seconds}});
}

TEST(FitKeys, ALineNeedsTwoKeysAndAConstantOne) {
    const auto line = make_signal(Keys<double>{.times = {0, 1, 2, 3, 4}, .values = {0, 2, 4, 6, 8}});
    const Keys<double> keys = fit_keys(*line, 0.5, 3, 1e-6);
    EXPECT_EQ(keys.times, (std::vector<double>{0, 3}));
    EXPECT_EQ(keys.values, (std::vector<double>{1, 7}));
    EXPECT_EQ(fit_keys(*line, 5, 1e9, 1e-6).values, std::vector<double>{8});
    EXPECT_EQ(fit_keys(*line, 1, 0, 1e-6).values, std::vector<double>{2});
}

TEST(FitKeys, ACurveStaysWithinTheTolerance) {
    const auto wave = map_signal(ramp(2), [](double t) { return Vector(std::sin(7 * t), t * t, 0); });
    const Keys<Vector> keys = fit_keys(*wave, 0, 2, 1e-3);
    EXPECT_LT(keys.times.size(), 300u);
    const auto fitted = make_signal(keys);
    for (double t = 0; t <= 2; t += 0.0013) EXPECT_LE(glm::length(fitted->at(t) - wave->at(t)), 1e-3) << t;
}

TEST(FitKeys, WholeTurnsBetweenTwoKeysAreFollowed) {
    const auto spin = map_signal(ramp(1), [](double t) {
        return from_euler(Vector{0, 0, t * 1440 * radians_per_degree}, EulerOrder::xyz);
    });
    const Keys<Quaternion> keys = fit_keys(*spin, 0, 1, 1e-3);
    for (std::size_t i = 1; i < keys.values.size(); ++i) {
        EXPECT_GT(glm::dot(keys.values[i - 1], keys.values[i]), 0);
        const Quaternion lerped = glm::normalize(keys.values[i - 1] * 0.8 + keys.values[i] * 0.2);
        const Quaternion exact = spin->at(keys.times[i - 1] * 0.8 + keys.times[i] * 0.2);
        EXPECT_LE(2 * std::acos(std::min(1.0, std::abs(glm::dot(lerped, exact)))), 1e-3);
    }
    EXPECT_GT(keys.times.size(), 8u);
}

TEST(FitKeys, StepsBecomeTwoKeysAtOneTime) {
    const auto steps = make_signal(Keys<double>{Interpolation::step, {10, 10.25, 11}, {1, 2, 3}});
    const Keys<double> keys = fit_keys(*steps, 10, 1, 1e-4);
    EXPECT_EQ(keys.times, (std::vector<double>{0, 0.25, 0.25, 1, 1}));
    EXPECT_EQ(keys.values, (std::vector<double>{1, 1, 2, 2, 3}));
}

TEST(FitKeys, AJumpJustAfterAKeyLeavesTheKeyItsValue) {
    const auto curve = make_signal(Curve{{{0, 1, Segment::hold}, {1, 1, Segment::hold_next}, {2, 5}}});
    const auto fitted = make_signal(fit_keys(*curve, 0, 2, 1e-4));
    EXPECT_EQ(fitted->at(1), 1);
    EXPECT_EQ(fitted->at(1.00001), 5);
}

TEST(FitKeys, WithARateOnlyFramesCount) {
    const auto ripple = map_signal(ramp(1), [](double t) { return t + std::sin(t * 3600 * radians_per_degree); });
    EXPECT_EQ(fit_keys(*ripple, 0, 1, 1e-6, 10).times, (std::vector<double>{0, 1}));
    EXPECT_THROW(fit_keys(*ripple, 0, 1e9, 1e-6, 10), ImportError);
}

TEST(FitKeys, EachPartOfAMotionHasItsOwnKeys) {
    const auto motion = combine(Trs{}, map_signal(ramp(1), [](double t) { return Vector(t); }), nullptr, nullptr);
    const TrsKeys keys = fit_keys(*motion, 0, 1, TrsTolerance{});
    EXPECT_EQ(keys.translation.times.size(), 2u);
    EXPECT_EQ(keys.rotation.times.size(), 1u);
    EXPECT_EQ(keys.scale.values, std::vector{Vector(1)});
}

}  // namespace
}  // namespace bunshin::scene
