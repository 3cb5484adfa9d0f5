#pragma once

// The exact evaluator: a scene's pose in doubles, straight from its signals. Baked models are measured against it.

#include <span>
#include <vector>

#include "scene/scene.h"

namespace bunshin::scene {

struct Pose {
    std::vector<Trs> locals;     ///< For each node.
    std::vector<Matrix> worlds;  ///< Likewise.
    std::vector<double> morph_weights;
};

/// The stored pose.
Pose evaluate(const Scene& scene);
/// `seconds` counts from the take's start, and is clamped to its duration.
Pose evaluate(const Scene& scene, const Take& take, double seconds);

/// The world position of each vertex of an instance's geometry, morphed and skinned.
std::vector<Vector> posed_vertices(const Scene& scene, const Instance& instance, const Pose& pose);

}  // namespace bunshin::scene
