#pragma once

#include <span>
#include <vector>

#include "scene/scene.h"

namespace bunshin::scene {

/// Plays bare channels on a character that has no Rig, taking rotations in xyz order. Its file does not say whether the
/// stored rotations are joint orients or angles, nor whether a scaled root only converts units; for each, the reading
/// wins that puts the pose at `start` nearer to the stored one.
std::vector<NodeMotion> animate_without_rig(const Scene& character, std::span<const NodeChannels> channels,
                                            double start);

}  // namespace bunshin::scene
