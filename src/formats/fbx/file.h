#pragma once

#include "formats/fbx/objects.h"
#include "scene/scene.h"

namespace bunshin::fbx {

/// The file's axes and units.
struct Settings {
    /// From the file's axes to ours: `turn`, and a scale of -1 where the file's are left-handed.
    scene::Quaternion turn{1, 0, 0, 0};
    double mirror = 1;
    double metres = 0.01;  ///< In one unit.
    double ticks_per_second = 46186158000;
    double frame_rate = 30;
    bool from_blender = false;

    double seconds(std::int64_t ticks) const { return static_cast<double>(ticks) / ticks_per_second; }
};

/// What every part of the interpreting layer reads from.
struct File {
    explicit File(scene::Source& from);

    scene::Source& source;
    Document document;
    Objects objects;
    Settings settings;
};

}  // namespace bunshin::fbx
