#pragma once

#include <array>

#include "window/input.h"

struct SDL_Window;
union SDL_Event;

namespace bunshin::app {

/// Turns SDL's events into Input, and passes them on to ImGui.
class Events {
public:
    /// False once the user has asked to quit.
    bool poll(SDL_Window* window);
    const Input& input() const { return input_; }

private:
    void handle(const SDL_Event& event, SDL_Window* window);
    void handle_gamepad(const SDL_Event& event);

    Input input_;
    std::array<SDL_GameController*, 2> controllers_{};  ///< SDL_Quit closes them.
    bool closed_ = false;
};

}  // namespace bunshin::app
