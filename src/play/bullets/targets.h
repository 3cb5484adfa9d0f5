#pragma once

// What bullets can touch in one step, and the exact tests against it.

#include <cstdint>
#include <span>
#include <vector>

#include "play/bullets/flight.h"

namespace bunshin::detail {

struct BulletPlace {
    std::uint32_t kind = 0, index = 0;
};

/// A bullet's path through the step.
struct BulletPath {
    BulletPath(Vec3 new_position, Vec3 velocity, float seconds, float bullet_radius);

    Capsule at(float fraction) const;

    Vec3 start, end;
    float radius;
    Bounds box;
};

/// A touch that becomes a hit, unless one of the two has ended by then.
struct BulletTouch {
    BulletHit hit;
    BulletPlace bullet, victim;
};

class BulletTargets {
public:
    void clear();
    void add_clones(const World& world, const Hits& hits);
    /// After the clones, and before the flock has moved.
    void add_shots(const Flock& flock, std::uint32_t kind, float radius, const Steering& steering, float seconds);
    void finish();

    /// Around each hurt volume through the step and, for a breakable kind, each shot.
    std::span<const Bounds> boxes(bool breakable) const {
        return std::span(boxes_).first(breakable ? boxes_.size() : volumes_.size());
    }

    /// A path's first touch of a clone, with nothing about the bullet filled in. `nearby` is scratch memory.
    std::optional<BulletHit> touch_clone(const BulletPath& path, const BulletSource& source,
                                         std::vector<std::uint32_t>& nearby) const;
    /// Appends a bullet's first touch of a clone and, if it is breakable, each shot's touch of it.
    void sweep(const BulletState& state, BulletPlace place, const BulletKind& kind, const BulletPath& path,
               std::vector<std::uint32_t>& nearby, std::vector<BulletTouch>& out) const;

private:
    struct Body {
        BulletSource source;
        std::uint32_t first_volume = 0, end_volume = 0;
    };
    struct Volume {
        Capsule start, end;
        std::uint32_t index = 0;
    };
    struct Shot {
        BulletPath path;
        BulletPlace place;
    };

    std::vector<Body> bodies_;
    std::vector<Volume> volumes_;
    std::vector<Shot> shots_;
    std::vector<Bounds> body_boxes_;
    std::vector<Bounds> boxes_;  // the volumes', then the shots'
    CellLists body_grid_, shot_grid_;
    std::vector<PlacedVolume> starts_, ends_;
};

}  // namespace bunshin::detail
