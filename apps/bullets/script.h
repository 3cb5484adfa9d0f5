#pragma once

// What the boss fires, and when. The patterns are those of assets/bullets.toml.

#include <cstdint>

namespace bunshin::shooter {

/// Bits 0 to 5 are the arms, from left to right.
inline constexpr std::uint32_t inner_arms = 0b001100, middle_arms = 0b010010, outer_arms = 0b100001, body = 1 << 6;

struct Volley {
    std::uint32_t phase;
    const char* pattern;
    std::uint32_t muzzles;
    std::uint32_t first, period;  ///< In ticks. The period shrinks with each wave.
};

inline constexpr const char* phase_clips[] = {"idle", "sweep", "rage"};

inline constexpr Volley volleys[] = {
    {0, "blossom", body, 20, 150},         {0, "needles", inner_arms, 70, 130}, {0, "moth_fan", middle_arms, 40, 170},
    {0, "spray", outer_arms, 100, 200},

    {1, "spiral_left", body, 30, 300},     {1, "spiral_right", body, 30, 300},  {1, "stream", outer_arms, 40, 200},
    {1, "hunters", middle_arms, 120, 240}, {1, "egg", inner_arms, 90, 260},

    {2, "vortex", body, 30, 280},          {2, "moth_ring", body, 120, 210},    {2, "comet", outer_arms, 60, 220},
    {2, "needles", middle_arms, 150, 140}, {2, "egg", inner_arms, 200, 320},
};

}  // namespace bunshin::shooter
