#include "window/events.h"

#include <SDL.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "cli/files.h"
#include "window/imgui_backends.h"

namespace bunshin::app {
namespace {

constexpr float dead_zone = 0.25f;

Vec2 read_stick(SDL_GameController* controller) {
    const auto axis = [&](SDL_GameControllerAxis which) {
        return std::max(static_cast<float>(SDL_GameControllerGetAxis(controller, which)) / SDL_JOYSTICK_AXIS_MAX,
                        -1.0f);
    };
    const Vec2 stick{axis(SDL_CONTROLLER_AXIS_LEFTX), -axis(SDL_CONTROLLER_AXIS_LEFTY)};
    return std::hypot(stick.x, stick.y) > dead_zone ? stick : Vec2{};
}

/// A window gets no mouse events while something is dragged over it.
Vec2 pointer_in(SDL_Window* window) {
    int x = 0, y = 0, left = 0, top = 0;
    SDL_GetGlobalMouseState(&x, &y);
    SDL_GetWindowPosition(window, &left, &top);
    return {static_cast<float>(x - left), static_cast<float>(y - top)};
}

/// ImGui looks at Enter, Backspace and the like once a frame, so the rest of the events must wait or it misses a tap.
bool edits_text(const SDL_Event& event) {
    if (event.type != SDL_KEYDOWN || !ImGui::GetIO().WantTextInput) return false;
    const SDL_Keysym& key = event.key.keysym;
    return key.sym < ' ' || key.sym > '~' || (key.mod & KMOD_CTRL) != 0;
}

}  // namespace

bool Events::poll(SDL_Window* window) {
    input_.keys.went_down.reset();
    input_.dropped_files.clear();
    for (Gamepad& gamepad : input_.gamepads) gamepad.buttons.went_down.reset();
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        ImGui_ImplSDL2_ProcessEvent(&event);
        handle(event, window);
        if (edits_text(event)) break;
    }
    for (std::size_t i = 0; i < controllers_.size(); ++i) {
        if (controllers_[i] != nullptr) input_.gamepads[i].stick = read_stick(controllers_[i]);
    }
    return !closed_;
}

void Events::handle(const SDL_Event& event, SDL_Window* window) {
    switch (event.type) {
        case SDL_QUIT:
            closed_ = true;
            break;
        case SDL_KEYDOWN:
            if (!ImGui::GetIO().WantTextInput) input_.keys.set(event.key.keysym.scancode, true);
            break;
        case SDL_KEYUP:
            input_.keys.set(event.key.keysym.scancode, false);
            break;
        case SDL_DROPFILE:
            input_.dropped_files.push_back(cli::utf8_path(event.drop.file));
            input_.drop_position = pointer_in(window);
            SDL_free(event.drop.file);
            break;
        case SDL_DROPTEXT:
            SDL_free(event.drop.file);
            break;
        default:
            handle_gamepad(event);
    }
}

void Events::handle_gamepad(const SDL_Event& event) {
    if (event.type == SDL_CONTROLLERDEVICEADDED) {
        const auto vacant = std::ranges::find(controllers_, nullptr);
        if (vacant == controllers_.end()) return;
        *vacant = SDL_GameControllerOpen(event.cdevice.which);
        input_.gamepads[vacant - controllers_.begin()].connected = *vacant != nullptr;
        return;
    }
    for (std::size_t i = 0; i < controllers_.size(); ++i) {
        if (controllers_[i] == nullptr) continue;
        const SDL_JoystickID id = SDL_JoystickInstanceID(SDL_GameControllerGetJoystick(controllers_[i]));
        const bool button = event.type == SDL_CONTROLLERBUTTONDOWN || event.type == SDL_CONTROLLERBUTTONUP;
        if (button && event.cbutton.which == id) {
            input_.gamepads[i].buttons.set(event.cbutton.button, event.cbutton.state == SDL_PRESSED);
        } else if (event.type == SDL_CONTROLLERDEVICEREMOVED && event.cdevice.which == id) {
            SDL_GameControllerClose(controllers_[i]);
            controllers_[i] = nullptr;
            input_.gamepads[i] = {};
        }
    }
}

}  // namespace bunshin::app
