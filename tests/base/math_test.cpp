#include "bunshin/math.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "base/finite.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/trig.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin {
namespace {

using test::near;

TEST(Trig, AgreesWithTheCLibraryToTheLastDigit) {
    test::Random random(1);
    for (int i = 0; i < 20000; ++i) {
        const float angle = random.between(-100, 100);
        const double exact = angle;
        EXPECT_NEAR(detail::sin_cos(angle).sin, std::sin(exact), 6e-8);
        EXPECT_NEAR(detail::sin_cos(angle).cos, std::cos(exact), 6e-8);
        const Vec3 v = random.vector(1);
        EXPECT_NEAR(detail::arc_tan2(v.y, v.x), std::atan2(double{v.y}, double{v.x}), 2e-7);
        EXPECT_NEAR(detail::arc_cos(v.z), std::acos(double{v.z}), 2e-7);
    }
    EXPECT_EQ(detail::arc_tan2(0, 0), 0);
    EXPECT_EQ(detail::arc_cos(1.5f), 0);
}

TEST(Math, TurnsAreRightHanded) {
    EXPECT_TRUE(near(rotate(axis_angle({0, 2, 0}, detail::pi / 2), {0, 0, 1}), {1, 0, 0}, 1e-6f));
    EXPECT_EQ(cross({1, 0, 0}, {0, 1, 0}), (Vec3{0, 0, 1}));
}

TEST(Math, MatricesAndQuaternionsAgree) {
    test::Random random(2);
    for (int i = 0; i < 500; ++i) {
        const Vec3 scale = Vec3{i % 2 == 0 ? 1.0f : -1.0f, 1, 1} + random.vector(0.5f);
        const Transform transform{random.vector(3), random.rotation(), scale};
        const Mat3x4 matrix = to_matrix(transform);
        const Quat other = random.rotation();
        const Vec3 point = random.vector(1);
        const Vec3 stretched{point.x * scale.x, point.y * scale.y, point.z * scale.z};

        EXPECT_TRUE(
            near(transform_point(matrix, point), transform.position + rotate(transform.rotation, stretched), 1e-5f));
        EXPECT_TRUE(near(to_matrix({.rotation = transform.rotation * other}),
                         to_matrix({.rotation = transform.rotation}) * to_matrix({.rotation = other}), 1e-5f));
        EXPECT_TRUE(near(matrix * inverse(matrix), Mat3x4{}, 1e-5f));
        EXPECT_TRUE(near(to_matrix(to_transform(matrix)), matrix, 1e-5f));
    }
}

TEST(Math, NlerpTakesTheShorterArc) {
    const Quat halfway = nlerp(axis_angle({1, 0, 0}, 3), axis_angle({1, 0, 0}, -3), 0.5f);
    EXPECT_TRUE(near(halfway, axis_angle({1, 0, 0}, detail::pi), 1e-6f));
}

TEST(Math, DegenerateInputStaysFinite) {
    EXPECT_EQ(normalize(Vec3{}), Vec3{});
    EXPECT_EQ(normalize(Quat{0, 0, 0, 0}), Quat{});
    EXPECT_TRUE(detail::is_finite(inverse(to_matrix({.scale = {1, 0, 1}}))));
    EXPECT_TRUE(detail::is_finite(to_transform(to_matrix({.scale = {}}))));
    const Mat3x4 flat = to_matrix({.rotation = axis_angle({1, 2, 3}, 2), .scale = {0, 2, 0}});
    EXPECT_TRUE(near(to_matrix(to_transform(flat)), flat, 1e-6f));
    EXPECT_FALSE(detail::is_finite(Vec3{0, std::numeric_limits<float>::infinity(), 0}));
    EXPECT_FALSE(detail::is_finite(Vec3{0, 0, -std::nanf("")}));
    EXPECT_TRUE(detail::is_finite(-std::numeric_limits<float>::max()));
}

TEST(Text, AnUnknownNameListsTheNearestFirst) {
    const std::string_view names[] = {"idle", "run", "rig:Walking"};
    EXPECT_EQ(detail::unknown_name("clip", "wolk", "'hero'", names).message,
              "no clip named 'wolk' in 'hero'; it has 'rig:Walking', 'idle' and 'run'");
    EXPECT_EQ(detail::unknown_name("clip", "x", "'hero'", {}).message, "no clip named 'x' in 'hero'; it has none");
}

TEST(Text, QuotedNamesStayShortAndOnOneLine) {
    EXPECT_EQ(detail::quote("a\nb\x1b"), "'a?b?'");
    EXPECT_EQ(detail::plain_line("\xC2\x9B|\xFF|\xED\xA0\x80|分😀|\xE5\x88"), "?|?|?|分😀|?");
    EXPECT_EQ(detail::quote(std::string(119, 'a') + "\xC3\xA9z"), "'" + std::string(119, 'a') + "...'");
    EXPECT_EQ(detail::concat("x", 3, ' ', 0.25, std::string("!")), "x3 0.25!");
}

TEST(Simd, NamesRoundTripAndCapsHold) {
    for (const Simd simd : {Simd::scalar, Simd::neon, Simd::avx2, Simd::avx512}) {
        EXPECT_EQ(test::value_of(find_simd(simd_name(simd))), simd);
        EXPECT_LE(best_simd(simd), simd);
    }
    EXPECT_EQ(test::value_of(find_simd("wasm")), Simd::wasm);
    EXPECT_EQ(best_simd(Simd::wasm), best_simd(Simd::neon));
    EXPECT_TRUE(test::fails_with(find_simd("sse"), "'avx2'"));
}

TEST(Parallel, VisitsEachItemOnceEvenIfTasksRunInTurn) {
    const auto backwards = [](void*, std::uint32_t count, Executor::Task task, void* data) {
        while (count > 0) task(data, --count);
    };
    std::vector<int> visits(1000);
    detail::parallel_blocks({backwards, nullptr, 3}, visits.size(), 64,
                            [&](std::uint32_t worker, std::size_t begin, std::size_t end) {
                                EXPECT_LT(worker, 3u);
                                EXPECT_EQ(begin % 64, 0u);
                                while (begin < end) ++visits[begin++];
                            });
    EXPECT_EQ(visits, std::vector<int>(1000, 1));
}

}  // namespace
}  // namespace bunshin
