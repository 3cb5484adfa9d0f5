#include "base/trig.h"

#include <algorithm>
#include <cmath>

// Taylor series in doubles on a reduced range. They use only operations that IEEE 754 rounds exactly.

namespace bunshin::detail {
namespace {

constexpr double half_pi = 1.57079632679489661923;

/// For 0 <= x <= 1.
double arc_tan_unit(double x) {
    const bool upper = x > 0.41421356237309503;  // tan(pi / 8)
    const double t = upper ? (x - 1) / (x + 1) : x;
    constexpr double terms[] = {1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11,
                                1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1.0};
    double sum = 0;
    for (const double term : terms) sum = term - t * t * sum;
    return t * sum + (upper ? half_pi / 2 : 0);
}

double angle_of(double y, double x) {
    const double across = std::abs(x);
    const double up = std::abs(y);
    if (across == 0 && up == 0) return 0;
    double angle = up <= across ? arc_tan_unit(up / across) : half_pi - arc_tan_unit(across / up);
    if (x < 0) angle = 2 * half_pi - angle;
    return y < 0 ? -angle : angle;
}

}  // namespace

SinCos sin_cos(float radians) {
    if (!(std::abs(radians) < 1e12f)) return {};
    const double quarters = std::floor(radians * (1 / half_pi) + 0.5);
    const double x = radians - quarters * half_pi;
    const double q = x * x;
    const auto sin = static_cast<float>(
        x * (1 - q * (1.0 / 6 - q * (1.0 / 120 - q * (1.0 / 5040 - q * (1.0 / 362880 - q * (1.0 / 39916800)))))));
    const auto cos = static_cast<float>(
        1 - q * (1.0 / 2 - q * (1.0 / 24 - q * (1.0 / 720 - q * (1.0 / 40320 - q * (1.0 / 3628800))))));
    switch (static_cast<long long>(quarters) & 3) {
        case 0:
            return {sin, cos};
        case 1:
            return {cos, -sin};
        case 2:
            return {-sin, -cos};
        default:
            return {-cos, sin};
    }
}

float arc_tan2(float y, float x) { return static_cast<float>(angle_of(y, x)); }

float arc_cos(float cosine) {
    const double x = std::clamp(cosine, -1.0f, 1.0f);
    return static_cast<float>(angle_of(std::sqrt(1 - x * x), x));
}

}  // namespace bunshin::detail
