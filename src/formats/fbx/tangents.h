#pragma once

// From keys as the file stores them to a signal: flags, automatic and TCB slopes, clamps and weights.

#include <array>
#include <cstdint>
#include <vector>

#include "scene/curve.h"

namespace bunshin::fbx {

namespace key_flag {
inline constexpr std::uint32_t constant = 0x2, linear = 0x4, cubic = 0x8;
inline constexpr std::uint32_t hold_next = 0x100;  ///< With `constant`.
inline constexpr std::uint32_t automatic = 0x100, tcb = 0x200, user = 0x400;
inline constexpr std::uint32_t clamp = 0x1000, time_independent = 0x2000, clamp_progressive = 0x4000;
inline constexpr std::uint32_t right_weight = 0x1000000, next_left_weight = 0x2000000;
}  // namespace key_flag

/// How a run of keys leaves each of them and arrives at the next.
struct KeyRun {
    std::size_t count = 1;
    std::uint32_t flags = key_flag::linear;
    /// The right slope and the next key's left slope; for TCB keys, tension, continuity and bias.
    std::array<double, 3> data{};
    double right_weight = 1.0 / 3, next_left_weight = 1.0 / 3;
};

struct StoredCurve {
    std::vector<double> times, values;  ///< As many of one as of the other, and at least one. Times never fall.
    std::vector<KeyRun> runs;           ///< At least one. The last goes on to the end.
    scene::Extrapolation before, after;

    /// Whether the value never changes. It does not need the times.
    bool is_constant() const;
    bool holds_outside() const;
};

scene::SignalPtr<double> make_signal(const StoredCurve& stored);

}  // namespace bunshin::fbx
