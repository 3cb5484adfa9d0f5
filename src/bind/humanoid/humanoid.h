#pragma once

// Finds the humanoid in a skeleton. See docs/retargeting.md.

#include <array>
#include <string>

#include "bind/humanoid/limbs.h"
#include "scene/roles.h"

namespace bunshin::bind {

using anatomy::left;
using anatomy::right;
using anatomy::Role;
using anatomy::sides;

/// The joint of each role, or `no_index`.
struct Roles {
    std::array<std::uint32_t, anatomy::role_count> joints;

    Roles() { joints.fill(no_index); }
    std::uint32_t& operator()(Part part, int side = left) { return joints[anatomy::role_of(part, side)]; }
    std::uint32_t operator()(Part part, int side = left) const { return joints[anatomy::role_of(part, side)]; }
};

struct Figure {
    scene::Pose pose;  ///< The one that it was recognised in: the bind pose, where there is one.
    Survey survey;     ///< Of that pose.
    Roles roles;
    Vector up = y_axis, front = z_axis;  ///< Of that pose.
    bool symmetric = false;              ///< It is a rest pose, and no frame of motion.
    /// Empty for a humanoid. Otherwise why it is none and which roles it lacks, and `roles` has only the stated ones.
    std::string problem;
};

/// The scene must have been validated. Heeds `Scene::roles`, and throws ImportError if they contradict the skeleton.
Figure find_figure(const scene::Scene& scene);

// The steps that follow `find_limbs`, for which `figure` has its limbs, up and front. They keep the roles that are set.

/// The root, the hips, the spine, the neck, the head and its parts, and the collar bones.
void find_trunk(Figure& figure);
void find_fingers(Figure& figure, int side);
void find_toes(Figure& figure, int side);

}  // namespace bunshin::bind
