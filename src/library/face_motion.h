#pragma once

#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::library {

/// Turns a take's expressions and gaze into motion of this character's morphs and eyes.
void play_face_motion(const scene::Scene& character, scene::Take& take, scene::Warnings& warnings);

}  // namespace bunshin::library
