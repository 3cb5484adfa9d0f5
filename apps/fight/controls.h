#pragma once

#include "fight/replay.h"
#include "window/input.h"

namespace bunshin::fight {

/// Turns frames of keyboard and gamepad input into ticks, of which a frame may have none or several.
class Controls {
public:
    /// A lone player has both halves of the keyboard and both gamepads.
    void read(const app::Input& input, std::uint32_t people);
    /// What is held, with every tap since the last tick.
    Pads take_tick();

private:
    Pads down_{}, tapped_{};
};

}  // namespace bunshin::fight
