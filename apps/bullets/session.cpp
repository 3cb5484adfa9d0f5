#include "bullets/session.h"

#include <algorithm>

#include "bullets/show.h"
#include "cli/report.h"
#include "viewer/viewer.h"

namespace bunshin::shooter {
namespace {

constexpr std::size_t rollback_ticks = 8;
/// A slower machine slows the game down.
constexpr double most_ticks_a_frame = 5;

Controls read_controls(const app::Input& input) {
    const app::Gamepad& pad = input.gamepads[0];
    const auto held = [&](SDL_Scancode key, SDL_Scancode other, SDL_GameControllerButton button) {
        return input.keys.held(key) || input.keys.held(other) || pad.buttons.held(button);
    };
    const int x = held(SDL_SCANCODE_RIGHT, SDL_SCANCODE_D, SDL_CONTROLLER_BUTTON_DPAD_RIGHT) -
                  held(SDL_SCANCODE_LEFT, SDL_SCANCODE_A, SDL_CONTROLLER_BUTTON_DPAD_LEFT);
    const int y = held(SDL_SCANCODE_UP, SDL_SCANCODE_W, SDL_CONTROLLER_BUTTON_DPAD_UP) -
                  held(SDL_SCANCODE_DOWN, SDL_SCANCODE_S, SDL_CONTROLLER_BUTTON_DPAD_DOWN);
    return {.move = {static_cast<float>(x) + pad.stick.x, static_cast<float>(y) + pad.stick.y},
            .fire = held(SDL_SCANCODE_Z, SDL_SCANCODE_SPACE, SDL_CONTROLLER_BUTTON_A),
            .slow = held(SDL_SCANCODE_LSHIFT, SDL_SCANCODE_RSHIFT, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER),
            .bomb = held(SDL_SCANCODE_X, SDL_SCANCODE_B, SDL_CONTROLLER_BUTTON_B)};
}

/// Steadies a figure for reading.
void follow(float& shown, float now) { shown = shown == 0 ? now : shown + (now - shown) * 0.1f; }

class Player {
public:
    Player(Session& session, app::Screen& screen, bool whole_field)
        : session_(session), screen_(screen), show_(whole_field) {}

    void tick(const Controls& controls) {
        follow(timings_.tick, session_.tick(controls));
        show_.watch(session_.game());
        slow_ = controls.slow;
    }

    void draw(bool paused) {
        Game& game = session_.game();
        follow(timings_.list, app::milliseconds_of([&] {
                   game.pose();
                   show_.compose(game, screen_.aspect(), slow_);
               }));
        follow(timings_.draw, app::milliseconds_of([&] { show_.draw(screen_.renderer()); }));
        draw_hud(screen_, game, show_.list(), timings_, paused);
        screen_.end_frame();
    }

    Show& show() { return show_; }

private:
    Session& session_;
    app::Screen& screen_;
    Show show_;
    Timings timings_;
    bool slow_ = false;
};

}  // namespace

float Session::tick(const Controls& controls) {
    const bool through_bytes = tally_.rollbacks % 2 == 1;
    if (sync_test_ && since_saved_.empty()) {
        if (through_bytes) {
            saved_bytes_ = game_.to_bytes();
        } else {
            game_.save(saved_);
        }
    }
    const float milliseconds = app::milliseconds_of([&] { game_.tick(controls); });
    ++tally_.ticks;
    tally_.alive += static_cast<double>(game_.bullets().size());
    tally_.milliseconds += milliseconds;
    if (sync_test_) since_saved_.push_back(controls);
    if (since_saved_.size() < rollback_ticks) return milliseconds;

    const std::uint64_t hash = game_.hash();
    through_bytes ? game_.restore(saved_bytes_) : game_.restore(saved_);
    for (const Controls& earlier : since_saved_) game_.tick(earlier);
    if (game_.hash() != hash)
        throw cli::Failure("a replay came out differently at tick " + std::to_string(tally_.ticks));
    since_saved_.clear();
    ++tally_.rollbacks;
    return milliseconds;
}

void play(Session& session, app::Screen& screen, const SessionOptions& options) {
    Player player(session, screen, options.whole_field);
    const auto goes_on = [&] { return session.tally().ticks < options.ticks; };
    double ticks_due = 0;
    bool paused = false, bomb = false;
    for (bool stays = true; stays && screen.begin_frame();) {
        const app::Input& input = screen.input();
        if (input.keys.pressed(SDL_SCANCODE_V)) player.show().toggle_whole_field();
        paused ^= input.keys.pressed(SDL_SCANCODE_P) || input.gamepads[0].buttons.pressed(SDL_CONTROLLER_BUTTON_START);
        Controls controls = read_controls(input);
        // A tap in a frame that has no tick waits for the next.
        controls.bomb = bomb = !paused && (bomb || controls.bomb);
        if (!paused) ticks_due = std::min(ticks_due + screen.frame_seconds() / tick_seconds, most_ticks_a_frame);
        for (; ticks_due >= 0.5 && goes_on(); ticks_due -= 1) {
            player.tick(options.pilot ? pilot(session.game()) : controls);
            bomb = false;
        }
        stays = goes_on() && !input.keys.pressed(SDL_SCANCODE_ESCAPE);
        player.draw(paused);
    }
}

void play_unseen(Session& session, app::Screen& screen, const SessionOptions& options) {
    Player player(session, screen, options.whole_field);
    while (session.tally().ticks < options.ticks) player.tick(pilot(session.game()));
    screen.begin_frame();
    player.draw(false);
}

}  // namespace bunshin::shooter
