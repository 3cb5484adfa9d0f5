#pragma once

#include <span>

#include "clips/packed_set.h"

namespace bunshin::detail {

/// Gives the rig's channels their lanes: all of PackedSet but its clips.
void lay_out(PackedSet& set, const Rig& rig, std::span<const ClipTracks> clips);

}  // namespace bunshin::detail
