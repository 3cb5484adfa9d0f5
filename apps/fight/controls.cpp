#include "fight/controls.h"

namespace bunshin::fight {
namespace {

struct Binding {
    PadBits bit;
    SDL_Scancode keys[2][2];  ///< Two for each player.
    SDL_GameControllerButton button;
};

constexpr SDL_Scancode none = SDL_SCANCODE_UNKNOWN;
constexpr Binding bindings[] = {
    {pad::up, {{SDL_SCANCODE_W, none}, {SDL_SCANCODE_UP, none}}, SDL_CONTROLLER_BUTTON_DPAD_UP},
    {pad::down, {{SDL_SCANCODE_S, none}, {SDL_SCANCODE_DOWN, none}}, SDL_CONTROLLER_BUTTON_DPAD_DOWN},
    {pad::left, {{SDL_SCANCODE_A, none}, {SDL_SCANCODE_LEFT, none}}, SDL_CONTROLLER_BUTTON_DPAD_LEFT},
    {pad::right, {{SDL_SCANCODE_D, none}, {SDL_SCANCODE_RIGHT, none}}, SDL_CONTROLLER_BUTTON_DPAD_RIGHT},
    {pad::x, {{SDL_SCANCODE_J, none}, {SDL_SCANCODE_KP_1, SDL_SCANCODE_PERIOD}}, SDL_CONTROLLER_BUTTON_X},
    {pad::a, {{SDL_SCANCODE_K, none}, {SDL_SCANCODE_KP_2, SDL_SCANCODE_SLASH}}, SDL_CONTROLLER_BUTTON_A},
    {pad::y, {{SDL_SCANCODE_U, none}, {SDL_SCANCODE_KP_4, SDL_SCANCODE_SEMICOLON}}, SDL_CONTROLLER_BUTTON_Y},
    {pad::b, {{SDL_SCANCODE_I, none}, {SDL_SCANCODE_KP_5, SDL_SCANCODE_APOSTROPHE}}, SDL_CONTROLLER_BUTTON_B},
    {pad::d, {{SDL_SCANCODE_Q, none}, {SDL_SCANCODE_KP_6, SDL_SCANCODE_RSHIFT}}, SDL_CONTROLLER_BUTTON_LEFTSHOULDER},
    {pad::w, {{SDL_SCANCODE_E, none}, {SDL_SCANCODE_KP_3, SDL_SCANCODE_RCTRL}}, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER},
};

PadBits directions_of(Vec2 stick) {
    constexpr float edge = 0.4f;  // about a sector of 45 degrees for each direction, with the stick at its rim
    return (stick.y > edge    ? pad::up
            : stick.y < -edge ? pad::down
                              : 0) |
           (stick.x > edge    ? pad::right
            : stick.x < -edge ? pad::left
                              : 0);
}

}  // namespace

void Controls::read(const app::Input& input, std::uint32_t people) {
    down_ = {};
    for (const std::uint32_t side : {0, 1}) {
        const std::uint32_t player = people == 2 ? side : 0;
        const app::Gamepad& gamepad = input.gamepads[side];
        down_[player] |= directions_of(gamepad.stick);
        for (const Binding& binding : bindings) {
            const auto note = [&](const auto& buttons, auto id) {
                if (buttons.down[id]) down_[player] |= binding.bit;
                if (buttons.pressed(id)) tapped_[player] |= binding.bit;
            };
            note(gamepad.buttons, binding.button);
            for (const SDL_Scancode key : binding.keys[side]) {
                if (key != none) note(input.keys, key);
            }
        }
    }
}

Pads Controls::take_tick() {
    const Pads held = {static_cast<PadBits>(down_[0] | tapped_[0]), static_cast<PadBits>(down_[1] | tapped_[1])};
    tapped_ = {};
    return held;
}

}  // namespace bunshin::fight
