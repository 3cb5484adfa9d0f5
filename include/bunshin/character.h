#pragma once

// A clone that walks about, in `bunshin::play`.

#include "bunshin/clone.h"

namespace bunshin {

class World;

namespace detail {
struct PlayAccess;
}

/// An upright clone with a place and a heading; +Y is up. It is plain data, so a copy is a snapshot. Moves and turns
/// reach the World only at `commit`. It does not own its clone: destroy that through the World.
class Character {
public:
    /// Stands at `def.transform.position`, heading along +Z. The transform's rotation and scale stay on the model
    /// from then on: use them for one that faces another way or has another size.
    static Result<Character> spawn(World& world, const CloneDef& def);

    CloneId id() const { return clone_; }
    Vec3 position() const { return position_; }
    /// Level, and of unit length.
    Vec3 forward() const;
    Vec3 left() const;

    void move(Vec3 by);
    /// Turns towards a point by the shorter way, and by at most `max_turn` radians.
    void face(Vec3 target, float max_turn = 4);
    /// Fades to a clip over `fade` seconds. With a `duration` above 0 it plays once, stretched to last that long.
    Status animate(World& world, Ref clip, double fade, double duration = 0, PlayOptions options = {}) const;

    /// Moves the clone. Call it after `World::step`, so that sweeps see the path.
    Status commit(World& world) const;
    /// Puts the clone somewhere else, with no path between.
    Status teleport(World& world, Vec3 position, Vec3 facing);

private:
    friend struct detail::PlayAccess;
    Transform transform() const;

    CloneId clone_{};
    Vec3 position_{};
    float heading_ = 0;
    Quat model_turn_{};
    Vec3 scale_{1, 1, 1};
};

}  // namespace bunshin
