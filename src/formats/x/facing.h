#pragma once

// Direct3D judges a face's winding after all transforms, so a .x file holds reversed faces under a mirroring frame,
// such as the root that Blender's exporter writes. A Scene's faces keep their front under a mirror.

#include "scene/evaluate.h"

namespace bunshin::x {

/// Whether this pose mirrors the instance, judged by its first vertex.
bool is_mirrored(const scene::Scene& scene, const scene::Instance& instance, const scene::Pose& pose);

/// Reverses the faces of the meshes that the stored pose mirrors.
void turn_mirrored_faces(scene::Scene& scene);

}  // namespace bunshin::x
