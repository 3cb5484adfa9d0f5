#include "bunshin/convention.h"

#include <gtest/gtest.h>

#include "base/trig.h"
#include "support/expect.h"
#include "support/rigs.h"

namespace bunshin {
namespace {

using test::near;
using test::value_of;

/// All 48, in three units.
std::vector<Convention> every_convention() {
    std::vector<Convention> all;
    for (int code = 0; code < 72; ++code) {
        const int up = code % 6;
        const int front = code / 6 % 6;
        const double units[] = {1, 0.01, 0.0254};
        if (up / 2 != front / 2)
            all.push_back(
                {static_cast<Handedness>(code / 36), static_cast<Axis>(up), static_cast<Axis>(front), units[code % 3]});
    }
    return all;
}

TEST(Conversion, KnownConventionsGiveKnownNumbers) {
    EXPECT_EQ(value_of(Conversion::between({}, direct3d_convention)).point({1, 2, 3}), (Vec3{1, 2, -3}));
    EXPECT_EQ(value_of(Conversion::between({}, z_up_convention)).point({1, 2, 3}), (Vec3{1, -3, 2}));
    // X forward, Y right, Z up, in centimetres. Bunshin's +X is a character's left.
    const Convention forward_x{Handedness::left, Axis::plus_z, Axis::plus_x, 0.01};
    EXPECT_EQ(value_of(Conversion::between({}, forward_x)).point({1, 2, 3}), (Vec3{300, -100, 200}));
}

TEST(Conversion, RoundTripsAndCommutesWithEveryOperation) {
    const std::vector<Convention> all = every_convention();
    ASSERT_EQ(all.size(), 48u);
    test::Random random(1);
    for (const Convention& from : all) {
        for (const Convention& to : all) {
            const Conversion there = value_of(Conversion::between(from, to));
            const Conversion back = value_of(Conversion::between(to, from));
            const Transform transform{random.vector(1), random.rotation(), random.vector(2)};
            const Mat3x4 matrix = to_matrix(transform);
            const Vec3 point = random.vector(1);
            const Vec3 other = random.vector(1);

            ASSERT_TRUE(near(back.point(there.point(point)), point, 2e-7f));
            ASSERT_EQ(back.rotation(there.rotation(transform.rotation)), transform.rotation);
            ASSERT_TRUE(near(back.matrix(there.matrix(matrix)), matrix, 2e-7f));
            ASSERT_TRUE(near(back.matrix(to_matrix(there.transform(transform))), matrix, 2e-6f));
            ASSERT_TRUE(near(back.point(transform_point(there.matrix(matrix), there.point(point))),
                             transform_point(matrix, point), 2e-6f));

            std::uint32_t triangle[] = {0, 1, 2};
            there.triangles(triangle);
            const Vec3 corners[] = {{}, there.direction(point), there.direction(other)};
            ASSERT_EQ(cross(corners[triangle[1]], corners[triangle[2]]), there.direction(cross(point, other)));
            const Vec4 tangent = there.tangent({other.x, other.y, other.z, 1});
            ASSERT_EQ(cross(corners[1], {tangent.x, tangent.y, tangent.z}) * tangent.w,
                      there.direction(cross(point, other)));
        }
    }
}

TEST(Conversion, RefusesImpossibleConventions) {
    EXPECT_TRUE(test::fails_with(Conversion::between({}, {.up = Axis::minus_z}), "two different axes"));
    EXPECT_TRUE(test::fails_with(Conversion::between({.metres_per_unit = 0}, {}), "metres_per_unit is 0"));
}

TEST(Euler, TheFirstLetterTurnsFirst) {
    const Quat x = axis_angle({1, 0, 0}, 0.3f);
    const Quat y = axis_angle({0, 1, 0}, -0.7f);
    const Quat z = axis_angle({0, 0, 1}, 1.1f);
    const Quat wanted[] = {z * y * x, y * z * x, x * z * y, z * x * y, y * x * z, x * y * z};
    for (int order = 0; order < 6; ++order) {
        EXPECT_TRUE(near(from_euler({0.3f, -0.7f, 1.1f}, static_cast<EulerOrder>(order)), wanted[order], 1e-6f));
        EXPECT_TRUE(near(to_euler(wanted[order], static_cast<EulerOrder>(order)), {0.3f, -0.7f, 1.1f}, 1e-5f));
    }
}

TEST(Euler, RoundTripsEvenAtGimbalLock) {
    test::Random random(3);
    for (int round = 0; round < 6000; ++round) {
        const auto order = static_cast<EulerOrder>(round % 6);
        Vec3 angles = random.vector(7);
        float* const locked[] = {&angles.x, &angles.y, &angles.z};
        if (round < 3000)
            *locked[random.below(3)] =
                (random.below(2) == 0 ? 1.0f : -1.0f) * detail::pi / 2 + random.between(-1e-4f, 1e-4f);
        const Quat rotation = from_euler(angles, order);
        ASSERT_TRUE(near(from_euler(to_euler(rotation, order), order), rotation, 1e-6f)) << round;
    }
}

}  // namespace
}  // namespace bunshin
