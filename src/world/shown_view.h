#pragma once

// Reading what a clone shows.

#include "world/placement.h"
#include "world/world_data.h"

namespace bunshin::detail {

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
