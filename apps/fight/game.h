#pragma once

#include "fight/arena.h"
#include "fight/controls.h"
#include "fight/hud.h"

namespace bunshin::fight {

/// Turns frames of any length into ticks.
class Pace {
public:
    std::uint32_t ticks_for(double seconds);

private:
    /// Starting at half a tick keeps a 60 Hz display's jitter from giving frames of none and two.
    double owed_ = 0.5;
};

/// A Session on a Screen. It throws cli::Failure.
class Game {
public:
    Game(Session& session, app::Screen& screen, ShadowKind shadows, const Switches& switches);

    /// Takes a frame's input, and runs the ticks that its time is worth, up to `most_ticks` in all. False to quit.
    bool advance(const app::Input& input, double seconds, std::size_t most_ticks);
    void tick();
    /// Between the screen's `begin_frame` and `end_frame`.
    void draw();

private:
    Session& session_;
    app::Screen& screen_;
    Switches switches_;
    Controls controls_;
    Arena arena_;
    Hud hud_;
    Pace pace_;
};

}  // namespace bunshin::fight
