#pragma once

#include <string>

#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::x {

/// The scene as a text .x file, in metres. What the format cannot hold is a warning.
/// A .x file cannot contain images: each is named by its `Image::path`, and the caller puts a file there.
std::string write(const scene::Scene& scene, scene::Warnings& warnings);

}  // namespace bunshin::x
