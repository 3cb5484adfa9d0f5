#pragma once

#include <cstdint>
#include <utility>

#include "base/inline_math.h"
#include "world/clone_view.h"

namespace bunshin::detail {

/// The longest chain of clones that ride on each other.
inline constexpr std::uint32_t max_attachment_depth = 8;

/// The clone's link to the one that it rides on, or null.
inline const Attachment* parent_link(const CloneView& clone) {
    const Link head = clone.details().attachments;
    if (head == 0) return nullptr;
    const State& state = *clone.state;
    const Attachment* const links = state.attachments.nodes.data();
    if (links[head - 1].leads_to_parent()) return &links[head - 1];
    if (links[head - 1].next == 0) return nullptr;
    const std::uint32_t slot = clone.id().slot;
    return slot < state.mounts.size() && state.mounts[slot].own != 0 ? &links[state.mounts[slot].own - 1] : nullptr;
}

inline std::uint32_t present_tick(const CloneView& clone) {
    return static_cast<std::uint32_t>(clone.state->counters.tick);
}

/// The clone's transform at a fraction of the last step: to the world or, if it is attached, to the joint.
BUNSHIN_INLINE Transform own_transform(const CloneView& clone, float fraction) {
    const Transform& now = clone.transform();
    const Details& details = clone.details();
    if (fraction == 1 || details.moved_tick != present_tick(clone)) return now;
    return {inlined::lerp(details.previous_position, now.position, fraction),
            inlined::nlerp(details.previous_rotation, now.rotation, fraction), now.scale};
}

BUNSHIN_INLINE Mat3x4 own_matrix(const CloneView& clone, float fraction) {
    return inlined::to_matrix(own_transform(clone, fraction));
}

/// What an attachment takes of its joint's model-space matrix.
Mat3x4 as_attached(const Attachment& link, const Mat3x4& joint);

/// From model space to the world, at a fraction of the last step.
Mat3x4 world_matrix(const CloneView& clone, float fraction = 1);
Transform world_transform(const CloneView& clone);

/// The transform, for changing: its value at the start of this tick has been kept.
inline Transform& begin_move(const Clone& clone) {
    Details& details = clone.details();
    Transform& transform = clone.transform();
    if (std::exchange(details.moved_tick, present_tick(clone)) != present_tick(clone)) {
        details.previous_position = transform.position;
        details.previous_rotation = transform.rotation;
    }
    return transform;
}
/// Sets the transform as if it had been there all along.
void place(const Clone& clone, const Transform& transform);
/// Seen through a mirror, a turn about an axis in the mirror's plane goes the other way.
inline Quat mirrored(Quat turn, Vec3 scale) {
    const float x = scale.x < 0 ? -1 : 1, y = scale.y < 0 ? -1 : 1, z = scale.z < 0 ? -1 : 1;
    return {turn.x * y * z, turn.y * x * z, turn.z * x * y, turn.w};
}
void move_by(const Clone& clone, const Transform& motion);

void make_room_to_attach(const Clone& clone);
/// For a clone that rides on none. `socket` is as in Attachment.
void attach(const Clone& clone, const Clone& parent, std::uint32_t socket);
/// Leaves the clone where it is.
void detach(const Clone& clone);

}  // namespace bunshin::detail
