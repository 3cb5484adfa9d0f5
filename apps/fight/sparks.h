#pragma once

#include <vector>

#include "bunshin/match.h"
#include "bunshin/render.h"
#include "window/dice.h"

namespace bunshin::fight {

/// Flashes, sparks and the fire of missiles. They only watch the match.
class Sparks {
public:
    /// After each of its ticks.
    void tick(const Match& match);
    void draw(const Match& match, DrawList& list, std::vector<PointLight>& lights);

private:
    struct Spark {
        Vec3 position{}, velocity{};  ///< Metres a tick.
        Color color{};
        float radius = 0;
        std::uint32_t life = 0;  ///< In ticks, like the age.
        bool streaks = false, lights = false;
        std::uint32_t age = 0;
    };

    Vec3 scatter(float reach);
    void burst(Vec3 point, Vec3 direction, Color color, float force);

    app::Dice dice_{7};
    std::vector<Spark> sparks_;
    std::vector<Sprite> sprites_;
};

}  // namespace bunshin::fight
