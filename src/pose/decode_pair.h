#pragma once

#include <cstddef>
#include <cstdint>

#include "bunshin/executor.h"
#include "clips/binding.h"

namespace bunshin::detail {

/// Writes the moving tracks of a compact clip at a frame and the next, as far as the wanted lanes, with the bits
/// of `unpack_moving`.
using PairDecoder = void (*)(const PackedSet& set, const PackedClip& clip, std::size_t frame, const LaneCounts& wanted,
                             std::int16_t* frames);

/// Null for Simd::scalar, whose poses read compact clips bone by bone.
PairDecoder find_pair_decoder(Simd simd);

}  // namespace bunshin::detail
