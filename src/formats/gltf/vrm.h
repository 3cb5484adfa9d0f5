#pragma once

// What VRM adds to glTF: the humanoid, springs and the face.

#include <span>
#include <string_view>

#include "formats/gltf/nodes.h"

namespace bunshin::gltf {

bool is_vrm_extension(std::string_view name);

/// Fills `Scene::roles`. A map that is damaged is left out with a warning, since the model is whole without it.
void read_vrm_roles(const Document& document, std::span<const NodeLink> links, scene::Scene& scene);

/// Fills `Scene::springs`, if the options ask for them. Damaged ones are left out likewise.
void read_vrm_springs(const Document& document, std::span<const NodeLink> links, scene::Scene& scene);

/// Fills `Scene::face`, and each take's. It needs the roles and the takes.
void read_vrm_face(const Document& document, std::span<const NodeLink> links, scene::Scene& scene);

/// VRM 1 has an array. VRM 0 has x, y and z in Unity's axes, whose z is the opposite of the file's.
Vec3 vrm_vector(const Value& json, Vec3 fallback);

}  // namespace bunshin::gltf
