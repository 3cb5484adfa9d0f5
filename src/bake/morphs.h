#pragma once

#include <span>
#include <vector>

#include "bake/gauge.h"
#include "bake/samples.h"

namespace bunshin::bake {

/// Gives each take its morph tracks, and returns the weights that each of the scene's morphs then takes.
std::vector<WeightRange> fit_morphs(Job& job, std::span<const Skin> skins, const Gauge& gauge,
                                    std::span<TakeSamples> takes);

}  // namespace bunshin::bake
