#pragma once

// What moves a mesh's points: envelopes and shape animation.

#include <span>

#include "formats/xsi/clips.h"
#include "scene/polygons.h"

namespace bunshin::xsi {

/// The SI_Envelope blocks of the file, by the model whose mesh they deform.
std::map<std::uint32_t, std::vector<const Block*>> find_envelopes(const Block& file, const Models& models,
                                                                  scene::Warnings& warnings);

/// Puts the envelopes' weights into the owner's mesh, and returns the joints that they refer to.
std::vector<scene::SkinJoint> read_envelopes(std::span<const Block* const> envelopes, const Model& owner,
                                             const Models& models, scene::PolygonMesh& mesh, scene::Warnings& warnings);

/// Makes a morph of each shape of an SI_ShapeAnimation, for the instance and its mesh, and adds their motion to the
/// clip.
void read_shape_animation(const Block& animation, const Units& units, scene::PolygonMesh& mesh,
                          scene::Instance& instance, std::vector<Morph>& morphs, Clip& clip);

}  // namespace bunshin::xsi
