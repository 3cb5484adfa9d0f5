#pragma once

// Which windows a clone is in, and the root motion of those that warp.

#include <cstdint>

#include "world/clone_view.h"

namespace bunshin::detail {

/// A layer is in the windows of its leading track or, if that is a blend space, of its heaviest clip.
bool is_in_window(const CloneView& clone, std::uint32_t name);

/// The travel of the step that the clone's tracks have just taken, bent towards its targets. It spends those whose
/// windows are over.
Stride warp_travel(const Clone& clone, Stride travel);

}  // namespace bunshin::detail
