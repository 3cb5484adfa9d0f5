#pragma once

#include <span>

#include "bake/palette.h"

namespace bunshin::bake {

/// Fills in the model's meshes and materials.
void make_meshes(Job& job, std::span<const Skin> skins, const Palette& palette, detail::ModelData& model);

}  // namespace bunshin::bake
