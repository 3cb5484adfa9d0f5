#pragma once

// The files that the viewer has open.

#include <filesystem>
#include <string>
#include <vector>

#include "bunshin/controller.h"
#include "bunshin/humanoid.h"
#include "bunshin/load_options.h"

namespace bunshin::app {

struct Files {
    std::filesystem::path model;
    LoadOptions options;
    std::filesystem::path controller;  ///< Optional: it runs live, and its events mark the timeline.
};

struct Document {
    Files files;
    ModelPtr model;
    ControllerPtr controller;
    std::vector<std::string> warnings;
    std::vector<std::vector<std::uint32_t>> children;  ///< Of each joint, and last the joints that have no parent.
    RigMap rig_map;                                    ///< Empty unless files are retargeted.
    std::vector<ModelPtr> motions;                     ///< Those files, each loaded by itself.
    /// Why they could not be retargeted. The model is then without their clips, so that its roles can be put right.
    std::string refusal;
};

/// Always reads the files afresh.
Result<Document> open_document(const Files& files);

struct Marker {
    std::string name;
    double time = 0;
};

/// The controller's events in a clip or, with no controller, the footfalls of joints that are named like feet.
std::vector<Marker> find_markers(const Document& document, std::uint32_t clip);

/// Tells when files have changed and then come to rest, so that one is not read while it is being written.
class FileWatch {
public:
    FileWatch() = default;
    explicit FileWatch(const Files& files);

    /// Call it every frame. It looks a few times a second.
    bool changed(float seconds);

private:
    using Stamps = std::vector<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;
    Stamps stamps() const;

    std::vector<std::filesystem::path> paths_;
    Stamps loaded_, seen_;
    float waited_ = 0;
};

}  // namespace bunshin::app
