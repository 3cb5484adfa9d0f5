#pragma once

#include <span>
#include <vector>

#include "bake/palette.h"

namespace bunshin::bake {

struct BakedClips {
    std::vector<Clip> clips;  ///< For each take, the stored pose included.
    detail::Skeleton skeleton;
    std::vector<detail::ClipTracks> tracks;
};

/// Fits the takes, of which the last is the stored pose, until they keep the bounds or nothing is left to try.
BakedClips bake_clips(Job& job, std::span<TakeSamples> takes, std::span<const Skin> skins,
                      std::span<const NodeLevers> levers, const Gauge& gauge, const Rig& rig, const Palette& palette,
                      double noise);

}  // namespace bunshin::bake
