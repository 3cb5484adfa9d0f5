#pragma once

#include <span>
#include <vector>

#include "formats/fbx/skeleton.h"
#include "formats/fbx/takes.h"

namespace bunshin::fbx {

/// Gives each bone the simplest mount that is exact in the stored pose and throughout every take, and sets the stored
/// scales and the dependants to match. `bone_of` has an entry for each object.
void choose_mounts(std::vector<Bone>& bones, std::span<const std::uint32_t> bone_of, std::span<const StoredTake> takes);

}  // namespace bunshin::fbx
