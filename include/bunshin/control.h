#pragma once

// What a game tells clones that have a Controller, and asks of them, beyond World's own calls. As with those, a call
// that fails changes nothing.

#include <cstdint>
#include <optional>
#include <span>

#include "bunshin/world.h"

namespace bunshin {

/// World::set_parameter for a crowd, with one value for each clone.
Status set_parameters(World& world, std::span<const CloneId> clones, Ref parameter, std::span<const float> values);
/// World::trigger for a crowd.
Status set_triggers(World& world, std::span<const CloneId> clones, Ref trigger);

/// Whether one of the clone's layers is in a WindowDef of that name.
Result<bool> in_window(const World& world, CloneId clone, Ref window);
/// The same for a crowd: 1 or 0 for each clone.
Status in_window(const World& world, std::span<const CloneId> clones, Ref window, std::span<std::uint8_t> inside);

/// A clone's place in the world at the end of a window.
struct WarpTarget {
    Vec3 position{};
    std::optional<Quat> rotation;  ///< Only its heading counts. Left out, the clone turns as the clip does.
};

/// Bends the root motion of a window that has WindowDef::warp, so that it ends on the target. Call it before or within
/// the window, and again if the target moves. The target is spent once the clone has been in the window and left it.
Status warp_to(World& world, CloneId clone, Ref window, const WarpTarget& target);
Status cancel_warp(World& world, CloneId clone, Ref window);

}  // namespace bunshin
