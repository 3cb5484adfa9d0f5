#pragma once

#include "scene/scene.h"

namespace bunshin::gltf {

/// Adds the nodes that glTF's rules call for, and changes no pose. Afterwards:
///  - there is a node, and every instance has triangles, a node of its own and no offset
///  - an instance lists all its visibility morphs, and if it can be hidden its node has no children
///  - in a skinned instance every vertex has a weight, no node is in the skin twice, and its joints have one root
/// An instance that has no skin may still share a geometry that has weights.
void reshape(scene::Scene& scene);

}  // namespace bunshin::gltf
