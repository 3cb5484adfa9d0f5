#pragma once

// FBX has no physically based material, so each tool writes its own as further properties.

#include <optional>

#include "formats/fbx/properties.h"
#include "scene/scene.h"

namespace bunshin::fbx {

/// Adds what such properties say to a surface that has its images and its plain colours.
void read_physical(const Properties& material, bool from_blender, scene::Surface& surface);

/// Stingray's material places all its textures at once.
std::optional<UvTransform> placing_of_all(const Properties& material);

}  // namespace bunshin::fbx
