#pragma once

#include "bunshin/load_options.h"
#include "scene/scene.h"

namespace bunshin::bake {

/// Throws ImportError unless every index and size of the scene fits, and every number that decides a pose is usable.
/// What signals give is checked as they are sampled; what only shades a mesh is repaired as it is copied.
void validate(const scene::Scene& scene, const LoadOptions& options);

/// Finite, and small enough that floats can hold its products.
bool usable(double number);
bool usable(const scene::Vector& vector);
bool usable(const scene::Trs& trs);

}  // namespace bunshin::bake
