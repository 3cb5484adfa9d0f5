#pragma once

#include "scene/document.h"
#include "scene/scene.h"

namespace bunshin::maya {

/// A .anim file: a node for each name in it, and one take of bare channels for a character's rig to play.
scene::Scene read_anim(const scene::Document& document, scene::Source& source);

}  // namespace bunshin::maya
