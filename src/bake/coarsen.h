#pragma once

#include <span>

#include "clips/tracks.h"

namespace bunshin::bake {

/// Moves keys onto grids that the compact encoding stores in few bits. A track's grid is as wide as a change that moves
/// the skin by `reach`, a share of the model's size. `levers` are Subject::levers.
detail::ClipTracks coarsen(detail::ClipTracks clip, std::span<const double> levers, double reach);

}  // namespace bunshin::bake
