#pragma once

#include <SDL_gamecontroller.h>
#include <SDL_scancode.h>

#include <array>
#include <bitset>
#include <filesystem>
#include <vector>

#include "bunshin/math.h"

namespace bunshin::app {

/// Keys or buttons. One that was tapped between two frames counts as held for a frame, so no tap is lost.
template <class Id, std::size_t Count>
struct Buttons {
    std::bitset<Count> down, went_down;

    bool held(Id id) const { return down[id] || went_down[id]; }
    bool pressed(Id id) const { return went_down[id]; }
    void set(std::size_t id, bool is_down) {
        if (id >= Count) return;
        if (is_down && !down[id]) went_down[id] = true;
        down[id] = is_down;
    }
};

struct Gamepad {
    bool connected = false;
    Buttons<SDL_GameControllerButton, SDL_CONTROLLER_BUTTON_MAX> buttons;
    Vec2 stick{};  ///< The left one, from -1 to 1 with y up; 0 inside its dead zone.
};

/// What the player did up to this frame. For the mouse, ask ImGui::GetIO.
struct Input {
    Buttons<SDL_Scancode, SDL_NUM_SCANCODES> keys;  ///< Without those typed into a text field.
    std::array<Gamepad, 2> gamepads;
    std::vector<std::filesystem::path> dropped_files;
    Vec2 drop_position{};  ///< In ImGui's coordinates.
};

}  // namespace bunshin::app
