#pragma once

#include <cstdint>
#include <span>

#include "bunshin/result.h"
#include "clips/tracks.h"

namespace bunshin::detail {

/// Whether the kernels can take these: every index in range, every number finite, every rotation of unit length.
Status check_tracks(const Skeleton& skeleton, std::span<const ClipTracks> clips, std::uint32_t morph_count);

}  // namespace bunshin::detail
