#include "viewer/document.h"

#include <algorithm>
#include <array>
#include <utility>

#include "bunshin/library.h"
#include "bunshin/world.h"
#include "cli/files.h"
#include "cli/report.h"

namespace bunshin::app {
namespace {

constexpr float seconds_between_looks = 0.25f;

Result<ControllerPtr> load_controller(const ModelPtr& model, const std::filesystem::path& path) {
    try {
        return read_controller(model, cli::read_file(path), path.string());
    } catch (const cli::Failure& failure) {
        return Error{ErrorCode::not_found, failure.what()};
    }
}

bool named_like_a_foot(std::string_view name) {
    const auto has = [&](const char* word) { return name.find(word) != std::string_view::npos; };
    return std::ranges::any_of(std::array{"foot", "Foot", "FOOT"}, has) &&
           std::ranges::none_of(std::array{"IK", "ik", "end", "End", "roll", "Roll"}, has);
}

/// Plays the clip through once, and notes what happens.
std::vector<Marker> controller_markers(const Document& document, std::uint32_t clip) {
    World world;
    const double duration = document.model->clips()[clip].duration;
    const Result<CloneId> clone = world.spawn({.controller = document.controller});
    std::vector<Marker> markers;
    if (!clone || !world.play(*clone, clip, {.playback = Playback::once, .start = 0.0}) || !world.step(duration)) {
        return markers;
    }
    for (const Event& event : world.events()) {
        if (event.kind == EventKind::clip && event.clip == clip) {
            markers.push_back({std::string(event.name), event.fraction * duration});
        }
    }
    return markers;
}

Status load_motions(Document& document) {
    const LoadOptions& options = document.files.options;
    if (options.retarget.files.empty()) return {};
    Result<RigMap> map = find_rig_map(document.files.model, options);
    if (!map) return map.error();
    document.rig_map = *std::move(map);
    const LoadOptions alone{.search_folders = options.search_folders,
                            .ticks_per_second = options.ticks_per_second,
                            .scale = options.scale,
                            .limits = options.limits};
    for (const std::filesystem::path& file : options.retarget.files) {
        const Result<ModelPtr> motion = Library().load(file, alone);
        if (!motion) return motion.error();
        document.motions.push_back(*motion);
    }
    return {};
}

bool lacks_roles(const RigMap& map) {
    return !map.character.problem.empty() ||
           std::ranges::any_of(map.motions, [](const MotionMap& motion) { return !motion.humanoid.problem.empty(); });
}

}  // namespace

Result<Document> open_document(const Files& files) {
    Document document{.files = files};
    if (const Status loaded = load_motions(document); !loaded) return loaded.error();
    Result<ModelPtr> model = Library().load(files.model, files.options);
    if (!model && lacks_roles(document.rig_map)) {
        document.refusal = model.error().message;
        for (MotionMap& motion : document.rig_map.motions) motion.clips.clear();
        LoadOptions without = files.options;
        without.retarget.files.clear();
        without.cuts.clear();
        without.mirrors.clear();
        model = Library().load(files.model, without);
    }
    if (!model) return model.error();
    document.model = *model;
    document.warnings = model.warnings();
    if (!document.refusal.empty()) document.warnings.push_back(document.refusal);
    if (!files.controller.empty()) {
        const Result<ControllerPtr> controller = load_controller(*model, files.controller);
        if (!controller) return controller.error();
        document.controller = *controller;
    }
    const std::span<const Joint> joints = document.model->joints();
    document.children.resize(joints.size() + 1);
    for (std::uint32_t joint = 0; joint < joints.size(); ++joint) {
        document.children[std::min<std::size_t>(joints[joint].parent, joints.size())].push_back(joint);
    }
    return document;
}

std::vector<Marker> find_markers(const Document& document, std::uint32_t clip) {
    if (clip == no_index) return {};
    if (document.controller) return controller_markers(document, clip);
    const Model& model = *document.model;
    std::vector<Marker> markers;
    for (const Joint& joint : model.joints()) {
        if (!named_like_a_foot(joint.name)) continue;
        const Result<std::vector<double>> times = find_footfalls(model, model.clips()[clip].name, joint.name);
        if (!times) continue;
        for (const double time : *times) markers.push_back({joint.name, time});
    }
    return markers;
}

FileWatch::FileWatch(const Files& files) : paths_(files.options.clip_files) {
    paths_.insert(paths_.end(), {files.model, files.controller, files.options.retarget.map});
    paths_.insert(paths_.end(), files.options.retarget.files.begin(), files.options.retarget.files.end());
    loaded_ = seen_ = stamps();
}

FileWatch::Stamps FileWatch::stamps() const {
    Stamps stamps;
    std::error_code ignored;  // a missing file has a stamp of its own
    for (const std::filesystem::path& path : paths_) {
        stamps.emplace_back(last_write_time(path, ignored), file_size(path, ignored));
    }
    return stamps;
}

bool FileWatch::changed(float seconds) {
    waited_ += seconds;
    if (waited_ < seconds_between_looks) return false;
    waited_ = 0;
    const Stamps before = std::exchange(seen_, stamps());
    return seen_ == before && std::exchange(loaded_, seen_) != seen_;
}

}  // namespace bunshin::app
