#pragma once

#include <array>
#include <optional>

#include "fight/session.h"
#include "window/canvas.h"

namespace bunshin::fight {

using app::Align;
using app::Canvas;
using app::Ink;

/// What the player has switched on.
struct Switches {
    bool paused = false;
    bool help = true;
    bool study = false;  ///< Volumes, input history and frame data.
};

/// Health, clock, announcements, controls and the panels of training.
class Hud {
public:
    /// After each tick of the match.
    void tick(const Match& match);
    void draw(Canvas& canvas, const Session& session, const Switches& switches) const;

private:
    struct Side {
        float trail = 1;  ///< The share of health from before the present combo.
        std::optional<Blow> last_blow;
        std::uint32_t combo = 0, ticks_since_blow = 0;
    };

    void draw_side(Canvas& canvas, const Session& session, std::uint32_t player) const;
    void draw_frame_data(Canvas& canvas, const Match& match, std::uint32_t player) const;

    std::array<Side, 2> sides_;
};

}  // namespace bunshin::fight
