#pragma once

// Reading what a clone shows.

#include "world/placement.h"
#include "world/world_data.h"

namespace bunshin::detail {

/// The model-space matrix of the joint that an attachment rides on, as it was last posed. Null if it was not.
BUNSHIN_INLINE const Mat3x4* shown_socket(const WorldData& world, const Attachment& link) {
    const Slot& slot = world.state.slots[link.other_slot];
    const Shown& shown = world.shown[slot.group];
    if (!shown.has(slot.row, Shown::has_sockets)) return nullptr;
    std::size_t socket = 0;
    while (shown.socket_joints[socket] != link.joint()) ++socket;
    return &shown.sockets[slot.row * shown.socket_joints.size() + socket];
}

Mat3x4 shown_attached_matrix(const WorldData& world, const CloneView& clone, const Attachment& link);

/// See Crowd::matrix.
BUNSHIN_INLINE Mat3x4 shown_matrix(const WorldData& world, const CloneView& clone) {
    const Attachment* link = parent_link(clone);
    if (link == nullptr) return own_matrix(clone, world.shown_fraction);
    return shown_attached_matrix(world, clone, *link);
}

/// Where the clone is or, if it is attached, the one that carries it all. Nothing is evaluated.
inline Vec3 rough_position(CloneView clone) {
    while (const Attachment* link = parent_link(clone)) clone = CloneView::at(*clone.state, link->other_slot);
    return clone.transform().position;
}

/// Whether the row has a previous pose in that kind of memory: Shown::inside or Shown::outside.
inline bool shows_previous(const WorldData& world, const Shown& shown, std::size_t row, Shown::Flag memory) {
    return world.keeps_previous && shown.has(row, Shown::has_previous) && shown.has(row, memory);
}

inline bool shows_previous_matrix(const WorldData& world, const Shown& shown, std::size_t row) {
    return world.keeps_previous && shown.has(row, Shown::has_matrix);
}

}  // namespace bunshin::detail
