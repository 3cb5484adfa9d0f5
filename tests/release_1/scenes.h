#pragma once

// What was run on release 1. Changing a scene orphans its stored values, so add another one.

#include <functional>
#include <string>
#include <vector>

#include "bunshin/world.h"
#include "release_1/frozen.h"
#include "release_1/pins.h"

namespace bunshin::test {

struct Cast {
    struct Role {
        std::string name;
        CloneId clone;
    };
    std::vector<Role> roles;      ///< Each shows one feature.
    std::vector<CloneId> crowd;   ///< Blended and layered, with new goals for feet and head on every tick.
    std::vector<CloneId> extras;  ///< Given calls at random.
};

/// Fills an empty world, and plays it up to the moment of the stored snapshot.
Cast set_stage(World& world, const FrozenAssets& assets);
/// Plays on from there. `after_step` may do anything that must leave the simulation as it is.
Pins play_on(World& world, Cast cast, const std::function<void(World&)>& after_step = {});

/// Fingerprints of the model, also in another convention, and of its controllers; and its footfalls.
Pins identify(const FrozenAssets& assets);
Pins run_melee(const FrozenAssets& assets, const WorldOptions& options = {});
Pins run_barrage(const FrozenAssets& assets, const WorldOptions& options = {});
Pins run_match(const ModelPtr& model);

}  // namespace bunshin::test
