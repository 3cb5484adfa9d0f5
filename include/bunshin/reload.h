#pragma once

// Moving clones onto controllers and models that have changed. Ids and places stay, and all else is kept by name.
// Like `World::restore`, these calls drop the events and the poses, and change nothing if they fail.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "bunshin/world.h"

namespace bunshin {

/// Something that could not be kept.
struct Loss {
    std::string what;  ///< As in "state 'bored' of layer 'legs' is gone, so the clone is in 'idle'".
    std::vector<CloneId> clones;
};

struct ReloadReport {
    std::size_t clones = 0;                  ///< How many moved.
    std::vector<ControllerPtr> controllers;  ///< Those that they have now, to spawn more with.
    std::vector<Loss> losses;
};

/// Moves every clone of one controller to another, which may be for another model.
Result<ReloadReport> replace_controller(World& world, const ControllerPtr& old, const ControllerPtr& next);
/// Moves every clone of one model to another. It makes their controllers again, and fails if one does not fit.
Result<ReloadReport> replace_model(World& world, const ModelPtr& old, const ModelPtr& next);

/// As `Snapshot::to_bytes`, with the names of all that the clones refer to. `World::restore` reads it too.
std::vector<std::byte> save_by_name(const World& world);
/// As `World::restore`, but where a model or controller has changed, its clones move to the one at hand that is most
/// like it. Bytes that have no names fit only a controller that has as many parameters, layers and goals as theirs.
Result<ReloadReport> restore_by_name(World& world, std::span<const std::byte> bytes, const SnapshotAssets& assets = {});

}  // namespace bunshin
