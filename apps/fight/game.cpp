#include "fight/game.h"

namespace bunshin::fight {

std::uint32_t Pace::ticks_for(double seconds) {
    owed_ += seconds * fight_tick_rate;
    const auto ticks = static_cast<std::uint32_t>(owed_);
    owed_ -= ticks;
    return ticks;
}

Game::Game(Session& session, app::Screen& screen, ShadowKind shadows, const Switches& switches)
    : session_(session), screen_(screen), switches_(switches), arena_(shadows, screen.aspect()) {}

bool Game::advance(const app::Input& input, double seconds, std::size_t most_ticks) {
    const auto pressed = [&](SDL_Scancode key, SDL_GameControllerButton button = SDL_CONTROLLER_BUTTON_INVALID) {
        return input.keys.pressed(key) ||
               (button != SDL_CONTROLLER_BUTTON_INVALID &&
                (input.gamepads[0].buttons.pressed(button) || input.gamepads[1].buttons.pressed(button)));
    };
    if (pressed(SDL_SCANCODE_SPACE, SDL_CONTROLLER_BUTTON_START)) switches_.paused = !switches_.paused;
    if (pressed(SDL_SCANCODE_H)) switches_.help = !switches_.help;
    if (pressed(SDL_SCANCODE_V)) switches_.study = !switches_.study;
    if (pressed(SDL_SCANCODE_TAB)) {
        session_.dummy = static_cast<Dummy>((static_cast<int>(session_.dummy) + 1) % static_cast<int>(Dummy::count));
    }
    if (pressed(SDL_SCANCODE_R)) {
        session_.restart();
        hud_ = {};
    }
    controls_.read(input, session_.options().people);

    const bool steps = pressed(SDL_SCANCODE_N, SDL_CONTROLLER_BUTTON_BACK);
    switches_.paused = switches_.paused || steps;
    std::uint32_t ticks = steps ? 1 : switches_.paused ? 0 : pace_.ticks_for(seconds);
    const auto may_go_on = [&] { return session_.recording().inputs.size() < most_ticks; };
    for (; ticks > 0 && may_go_on(); --ticks) tick();
    return may_go_on() && !pressed(SDL_SCANCODE_ESCAPE);
}

void Game::tick() {
    if (session_.finished()) return;
    session_.step(controls_.take_tick());
    arena_.tick(session_.match());
    hud_.tick(session_.match());
}

void Game::draw() {
    arena_.draw(session_.match(), screen_.renderer(), screen_.aspect(), switches_.study);
    Canvas canvas(screen_);
    hud_.draw(canvas, session_, switches_);
}

}  // namespace bunshin::fight
