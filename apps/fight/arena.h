#pragma once

#include <vector>

#include "bunshin/world.h"
#include "fight/sparks.h"

namespace bunshin::fight {

/// The match in three dimensions: scenery, light, camera and effects. It throws cli::Failure.
class Arena {
public:
    Arena(ShadowKind shadows, float aspect);

    /// After each tick of the match.
    void tick(const Match& match);
    void draw(Match& match, Renderer& renderer, float aspect, bool with_volumes);

private:
    void follow(const Match& match, float seconds);
    void outline_volumes(const Match& match);

    World scenery_;
    Stage stage_;
    DuelCamera duel_{.pitch = 0.085f};
    Camera camera_;
    float aspect_;
    float shake_ = 0;  // metres
    Sparks sparks_;
    DrawList list_;
    DebugDraw lines_;
    std::vector<PlacedVolume> placed_;
};

}  // namespace bunshin::fight
