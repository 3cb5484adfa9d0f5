#pragma once

// The picture of a Game. It only watches.

#include <vector>

#include "bullets/game.h"
#include "window/dice.h"
#include "window/screen.h"

namespace bunshin::shooter {

/// In milliseconds.
struct Timings {
    float tick = 0, list = 0, draw = 0;
};

class Show {
public:
    explicit Show(bool whole_field);

    /// After each of the game's ticks.
    void watch(const Game& game);
    void toggle_whole_field() { whole_field_ = !whole_field_; }
    /// Fills the list, from a game that has been posed.
    void compose(const Game& game, float aspect, bool slow);
    void draw(Renderer& renderer) const;
    const DrawList& list() const { return list_; }

private:
    struct Spark {
        Vec3 position, velocity;  ///< Metres a tick.
        Color color;
        float radius = 0;
        std::uint32_t life = 0, age = 0;  ///< In ticks.
    };

    void burst(Vec3 point, Color color, int sparks, float force);
    void add_stars(const Game& game);
    void add_sparks();
    Camera camera(const Game& game, float aspect);

    app::Dice dice_{3};
    DrawList list_;
    Stage stage_;
    TexturePtr haze_;
    std::vector<Spark> sparks_;
    std::vector<Sprite> sprites_;
    bool whole_field_;
    float zoom_, shake_ = 0;  // zoom is 0 at the arena and 1 at the whole field
};

void draw_hud(const app::Screen& screen, const Game& game, const DrawList& list, const Timings& timings, bool paused);

}  // namespace bunshin::shooter
