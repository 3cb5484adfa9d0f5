#pragma once

// Older formats store colours as a screen shows them, in sRGB. A Color is linear.

#include <cmath>

namespace bunshin::scene {

inline float srgb_to_linear(double value) {
    return static_cast<float>(value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4));
}

inline float linear_to_srgb(double value) {
    return static_cast<float>(value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055);
}

}  // namespace bunshin::scene
