#pragma once

// Trigonometry with the same bits on every platform, which the C library does not promise. Good to a float's last
// digit.

namespace bunshin::detail {

inline constexpr float pi = 3.14159265358979323846f;

struct SinCos {
    float sin = 0, cos = 1;
};

SinCos sin_cos(float radians);
/// In [-pi, pi]; 0 at the origin.
float arc_tan2(float y, float x);
/// The cosine is clamped to [-1, 1].
float arc_cos(float cosine);

}  // namespace bunshin::detail
