#pragma once

// What the readers' materials have in common.

#include "bunshin/model.h"

namespace bunshin::scene {

/// The Blinn-Phong highlight nearest to a microfacet one. It fades out as the surface gets rough.
void set_highlight(Material& material, Color reflectance, double roughness);
/// The same for a share of metal, whose colour is the material's diffuse.
void set_metal_highlight(Material& material, double metallic, double roughness);

/// Gives a slot its own sampling, unless the material's shared one says the same.
void set_sampling(Material& material, TextureSlot slot, const TextureSampling& sampling);

/// A texture's placing in a tool whose v runs upward: it scales, turns counter-clockwise about `pivot`, then moves.
struct UpwardPlacing {
    double scale_u = 1, scale_v = 1, radians = 0, pivot = 0, move_u = 0, move_v = 0;
};
/// The same where v runs downward.
UvTransform to_uv_transform(const UpwardPlacing& placing);

}  // namespace bunshin::scene
