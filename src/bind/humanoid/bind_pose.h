#pragma once

#include "scene/evaluate.h"

namespace bunshin::bind {

/// The pose that the skins were bound in, standing about where the stored pose does. A stored pose is often a frame of
/// motion; a bind pose hardly ever is. Joints that no skin speaks for keep their stored place on their parents.
scene::Pose bind_pose(const scene::Scene& scene);

}  // namespace bunshin::bind
