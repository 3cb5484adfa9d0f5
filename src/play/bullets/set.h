#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "bunshin/bullet_set.h"

namespace bunshin::detail {

inline constexpr std::uint32_t max_bullet_phases = 256;

/// What a kind's names and clip come to.
struct KindLinks {
    std::uint32_t on_expiry = no_index, on_break = no_index, trail = no_index;
    std::uint32_t phases = 1;
    float laps_a_second = 0;
    float reach = 0;               ///< From the model's origin to the farthest that any phase takes it.
    std::vector<Mat3x4> palettes;  ///< One for each phase.
};

struct BulletSetData {
    std::vector<BulletKind> kinds;  ///< Axes have unit length, in patterns too.
    std::vector<BulletPattern> patterns;
    std::vector<KindLinks> links;
    std::vector<std::uint32_t> pattern_kinds;
    std::uint64_t fingerprint = 0;  ///< Of all that the simulation reads.
};

/// Says where a mistake is, from a path such as "kinds[2].radius".
using LocateMistake = std::function<Error(std::string_view path, const Error& error)>;

Result<BulletSetPtr> compile_bullet_set(const BulletSetDef& def, const LocateMistake& locate);

}  // namespace bunshin::detail
