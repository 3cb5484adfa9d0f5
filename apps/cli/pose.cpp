#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bunshin/skin.h"
#include "bunshin/world.h"
#include "cli/environment.h"
#include "cli/json.h"
#include "cli/model_arguments.h"
#include "cli/report.h"

namespace bunshin::cli {
namespace {

struct PoseSettings {
    ModelArguments model;
    ClipArguments moment;
    bool json = false;
};

struct Posed {
    std::vector<Mat3x4> joints;
    std::vector<std::vector<Vec3>> meshes;
};

std::vector<Vec3> used_by_faces(const Mesh& mesh, const std::vector<Vec3>& positions) {
    std::vector<bool> used(positions.size());
    for (const std::uint32_t index : mesh.indices) used[index] = true;
    std::vector<Vec3> kept;
    for (std::size_t index = 0; index < positions.size(); ++index) {
        if (used[index]) kept.push_back(positions[index]);
    }
    return kept;
}

Posed pose_model(const ModelPtr& model, std::uint32_t clip, double time) {
    World world({.simd = simd_cap()});
    const CloneId clone = take(world.spawn({.model = model}));
    if (clip != no_index)
        check(world.set_track(clone, 0, {.clip = clip, .position = time, .playback = Playback::once}));
    const float none = 0;  // for the springs that a .bunshin file holds
    check(set_springs(world, {&clone, 1}, {.weights = {&none, 1}}));
    world.pose();

    Posed posed;
    std::vector<std::uint32_t> joints(model->joints().size());
    std::iota(joints.begin(), joints.end(), 0u);
    posed.joints.resize(joints.size());
    check(world.joints(clone, joints, posed.joints));

    const std::span<const Mat3x4> palette = take(world.palette(clone));
    const SkinOptions options{.morph_weights = take(world.morph_weights(clone)), .simd = simd_cap()};
    for (std::uint32_t mesh = 0; mesh < model->meshes().size(); ++mesh) {
        std::vector<Vec3> positions(model->meshes()[mesh].positions.size());
        check(skin(*model, mesh, palette, {.positions = positions}, options));
        posed.meshes.push_back(used_by_faces(model->meshes()[mesh], positions));
    }
    return posed;
}

void print_pose_json(const Model& model, const Posed& posed, std::uint32_t clip, double time) {
    Json joints = Json::array(), meshes = Json::array();
    for (std::size_t joint = 0; joint < posed.joints.size(); ++joint) {
        joints.push_back(
            Json::object({{"name", model.joints()[joint].name}, {"position", position_of(posed.joints[joint])}}));
    }
    for (std::size_t mesh = 0; mesh < posed.meshes.size(); ++mesh) {
        meshes.push_back(Json::object({{"name", model.meshes()[mesh].name}, {"positions", posed.meshes[mesh]}}));
    }
    const Json clip_name = clip == no_index ? Json() : Json(model.clips()[clip].name);
    print_json({{"clip", clip_name}, {"time", time}, {"joints", std::move(joints)}, {"meshes", std::move(meshes)}});
}

std::string columns(Vec3 point) { return fmt::format("{:>11.5f} {:>11.5f} {:>11.5f}", point.x, point.y, point.z); }

void print_text(const Model& model, const Posed& posed) {
    fmt::print("{:>11} {:>11} {:>11}  joint\n", "x", "y", "z");
    for (std::size_t joint = 0; joint < posed.joints.size(); ++joint) {
        fmt::print("{}  {}\n", columns(position_of(posed.joints[joint])), printable(model.joints()[joint].name));
    }
    if (!posed.meshes.empty()) fmt::print("\n{:>35} {:>35}  mesh\n", "lowest x, y, z", "highest x, y, z");
    for (std::size_t mesh = 0; mesh < posed.meshes.size(); ++mesh) {
        if (posed.meshes[mesh].empty()) continue;
        Bounds box{posed.meshes[mesh][0], posed.meshes[mesh][0]};
        for (const Vec3 position : posed.meshes[mesh]) box = merge(box, {position, position});
        fmt::print("{} {}  {}\n", columns(box.min), columns(box.max), printable(model.meshes()[mesh].name));
    }
}

int pose(const PoseSettings& settings) {
    const ModelPtr model = load_model(settings.model);
    const std::uint32_t clip = choose_clip(*model, settings.moment.clip);
    const double time =
        clip == no_index ? 0 : std::clamp<double>(settings.moment.time, 0, model->clips()[clip].duration);
    const Posed posed = pose_model(model, clip, time);
    if (settings.json) {
        print_pose_json(*model, posed, clip, time);
    } else {
        print_text(*model, posed);
    }
    return exit_done;
}

}  // namespace

void add_pose_command(Program& program) {
    Command& command = program.add_command("pose", "Print where the joints and vertices are at one moment of a clip");
    auto& settings = command.keep<PoseSettings>();
    add_clip_arguments(command, settings.moment);
    command.flag("--json", settings.json, "Print one JSON object, with every vertex");
    add_model_arguments(command, settings.model);
    settings.model.options.bake.springs = false;  // it gives the pose of the clips
    add_convention_options(command, settings.model.options.convention);
    command.example("bunshin pose assets/ninja.glb");
    command.example("bunshin pose assets/ninja.glb --clip walk --time 0.25 --json");
    command.run = [&settings] { return pose(settings); };
}

}  // namespace bunshin::cli
