#pragma once

#include <cstdint>
#include <span>

#include "clips/tracks.h"

namespace bunshin::detail {

/// Saved games name a model by this, so its value for given tracks is fixed for ever. The tracks have been checked.
/// Only the first `morphs` morphs count.
std::uint64_t fingerprint_clips(const Skeleton& skeleton, std::span<const ClipTracks> clips,
                                std::size_t morphs = SIZE_MAX);
/// The same for compact clips, in a time that grows only with their tracks, whose order does not matter.
std::uint64_t fingerprint_tracks(const Skeleton& skeleton, std::span<const ClipTracks> clips,
                                 std::size_t morphs = SIZE_MAX);

}  // namespace bunshin::detail
