#pragma once

// The files of release 1. Both models have the same joints and clips.
//
//     walker     is rigid, with turned joints, sockets that never move, and keys that are uniform, sparse and held
//     stretcher  also has a tilted and scaled node above its root, a mirrored arm, and uneven scale in its clips

#include <filesystem>
#include <string>

#include "bunshin/snapshot.h"

namespace bunshin::test {

std::filesystem::path frozen_file(const std::string& name);
std::string frozen_text(const std::string& name);
/// From `name`.bunshin.
ModelPtr frozen_model(const std::string& name);

/// A model with the frozen controllers.
struct FrozenAssets {
    explicit FrozenAssets(ModelPtr figure);
    SnapshotAssets all() const { return {{model}, {controller, hips, slope}, {texture}}; }

    ModelPtr model;
    ControllerPtr controller, hips, slope;
    TexturePtr texture;
};

/// Ends the test with the error's message.
void must(const Status& status);

}  // namespace bunshin::test
