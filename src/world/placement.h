#pragma once

#include <cstdint>

#include "world/clone_view.h"

namespace bunshin::detail {

/// The longest chain of clones that ride on each other.
inline constexpr std::uint32_t max_attachment_depth = 8;

/// The clone's link to the one that it rides on, or null.
const Attachment* parent_link(const CloneView& clone);

/// From model space to the world, at a fraction of the last step.
Mat3x4 world_matrix(const CloneView& clone, float fraction = 1);
Transform world_transform(const CloneView& clone);

/// The transform, for changing: its value at the start of this tick has been kept.
Transform& begin_move(const Clone& clone);
/// Sets the transform as if it had been there all along.
void place(const Clone& clone, const Transform& transform);
void move_by(const Clone& clone, const Transform& motion);

/// Leaves the clone where it is.
void detach(const Clone& clone);

}  // namespace bunshin::detail
