#pragma once

#include "formats/x/frames.h"

namespace bunshin::x {

inline constexpr double default_ticks_per_second = 4800;

/// The first value of an AnimationKey. The reference numbers matrix keys 3, and exporters 4.
enum KeyType : std::uint32_t { rotation_keys, scale_keys, position_keys, documented_matrix_keys, matrix_keys };

/// Adds a top-level node for each frame that an animation names. It makes a file of motion alone usable for its clips.
void add_animated_frames(const Document& document, Hierarchy& hierarchy, scene::Scene& scene);

/// Adds a take for each AnimationSet, and one for the Animations that are in no set.
void read_animations(const Document& document, const Hierarchy& hierarchy, scene::Scene& scene);

}  // namespace bunshin::x
