#pragma once

#include <span>
#include <vector>

#include "clips/packed_set.h"

namespace bunshin::detail {

/// For each bone.
std::vector<LaneNeeds> needs_of(const Rig& rig, std::span<const ClipTracks> clips);

/// Gives the channels their lanes: all of PackedSet but its clips.
void lay_out(PackedSet& set, std::vector<LaneNeeds> needs);

}  // namespace bunshin::detail
