#include "viewer/comparison.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

#include "cli/report.h"

namespace bunshin::app {
namespace {

constexpr float shown_height = 1.6f;

/// The turn that takes `up` to +Y and `front` to +Z.
Quat standing_turn(Vec3 up, Vec3 front) {
    const Vec3 left = cross(up, front);
    Mat3x4 matrix;
    int row = 0;
    for (const Vec3 axis : {left, up, front})
        std::ranges::copy(std::array{axis.x, axis.y, axis.z, 0.0f}, matrix.m[row++]);
    return to_transform(matrix).rotation;
}

/// Around the joints that have roles or, if too few do, all. The root is left out, since it may stay behind.
Bounds bounds_of_roles(const Humanoid& humanoid, std::span<const Mat3x4> joints) {
    std::vector<Vec3> places;
    for (std::size_t role = 1; humanoid.problem.empty() && role < humanoid.joints.size(); ++role) {
        if (humanoid.joints[role] != no_index) places.push_back(position_of(joints[humanoid.joints[role]]));
    }
    for (std::size_t joint = 0; !humanoid.problem.empty() && joint < joints.size(); ++joint)
        places.push_back(position_of(joints[joint]));
    Bounds bounds = places.empty() ? Bounds{} : Bounds{places[0], places[0]};
    for (const Vec3 place : places) bounds = merge(bounds, {place, place});
    return bounds;
}

}  // namespace

Color role_color(std::size_t role) {
    const std::string_view name = humanoid_roles()[role];
    if (name.starts_with("left")) return {0.1f, 0.45f, 1};
    return name.starts_with("right") ? Color{1, 0.12f, 0.1f} : Color{1, 0.8f, 0.05f};
}

Comparison::Comparison(const Document& document, std::size_t motion, std::uint32_t clip, const WorldOptions& options)
    : world_(options) {
    const MotionMap& map = document.rig_map.motions[motion];
    const auto source = std::ranges::find(map.clips, clip);
    const bool plays = clip != no_index && source != map.clips.end();
    performers_[0] = {document.model, document.rig_map.character, plays ? clip : no_index};
    performers_[1] = {document.motions[motion], map.humanoid,
                      plays ? static_cast<std::uint32_t>(source - map.clips.begin()) : no_index};
    for (Performer& performer : performers_) {
        performer.clone = cli::take(world_.spawn({.model = performer.model}));
        performer.joints.resize(performer.model->joints().size());
        performer.all_joints.resize(performer.joints.size());
        std::iota(performer.all_joints.begin(), performer.all_joints.end(), 0);
        fit(performer);
    }
    seek(0);
}

void Comparison::place(Performer& performer, double time, const Transform& transform) {
    if (performer.clip != no_index)
        cli::check(world_.set_track(performer.clone, 0,
                                    {.clip = performer.clip, .position = time, .playback = Playback::once}));
    cli::check(world_.teleport(performer.clone, transform));
    cli::check(world_.joints(performer.clone, performer.all_joints, performer.joints));
}

void Comparison::fit(Performer& performer) {
    constexpr int samples = 8;
    const Quat turn = standing_turn(performer.humanoid.up, performer.humanoid.front);
    const double duration = performer.clip == no_index ? 0 : performer.model->clips()[performer.clip].duration;
    float lowest = HUGE_VALF, size = 0;
    for (int sample = 0; sample <= samples; ++sample) {
        place(performer, duration * sample / samples, {.rotation = turn});
        const Bounds bounds = bounds_of_roles(performer.humanoid, performer.joints);
        const Vec3 sides = bounds.max - bounds.min;
        lowest = std::min(lowest, bounds.min.y);
        size = std::max({size, sides.x, sides.y, sides.z});
    }
    // A large head stands well above its joint.
    const Bounds stored = performer.model->bounds();
    if (!performer.model->meshes().empty())
        size = std::clamp(0.87f * std::abs(dot(stored.max - stored.min, performer.humanoid.up)), size, 2 * size);
    const float scale = size > 0 ? shown_height / size : 1;
    performer.stance = {{0, std::abs(lowest) < 0.1f * size ? 0 : -lowest * scale, 0}, turn, {scale, scale, scale}};
}

void Comparison::seek(double time) {
    marks_.clear();
    for (std::size_t index = 0; index < performer_count; ++index) {
        Performer& performer = performers_[index];
        const std::vector<std::uint32_t>& roles = performer.humanoid.joints;
        Transform transform = performer.stance;
        place(performer, time, transform);
        const Bounds bounds = bounds_of_roles(performer.humanoid, performer.joints);
        const Vec3 middle =
            roles[1] != no_index ? position_of(performer.joints[roles[1]]) : lerp(bounds.min, bounds.max, 0.5f);
        transform.position = transform.position + Vec3{(index == 0 ? spacing : -spacing) - middle.x, 0, -middle.z};
        place(performer, time, transform);
        for (std::size_t role = 1; role < roles.size(); ++role) {
            if (roles[role] != no_index) marks_.push_back({index, role, position_of(performer.joints[roles[role]])});
        }
    }
    world_.pose();
}

Status Comparison::draw(Renderer& renderer, const Camera& camera, Stage stage, const Highlight& highlight) {
    lines_.clear();
    for (const Performer& performer : performers_)
        lines_.skeleton(*performer.model, performer.joints, {0.25f, 0.25f, 0.25f});
    for (const RoleMark& mark : marks_) {
        const bool finger = std::isdigit(static_cast<unsigned char>(humanoid_roles()[mark.role].back())) != 0;
        lines_.sphere(mark.place,
                      mark.role == highlight.role ? 0.06f
                      : finger                    ? 0.008f
                                                  : 0.025f,
                      role_color(mark.role));
    }
    if (const std::vector<Mat3x4>& joints = performers_[highlight.performer].joints; highlight.joint < joints.size())
        lines_.sphere(position_of(joints[highlight.joint]), 0.05f, {0.1f, 1, 0.2f});
    stage.ground = {.color = stage.ground.color};
    stage.heat_map_joint = no_index;
    stage.shadows.distance = 12;
    stage.shadows.cascades = 1;
    list_.begin(camera, shadow_culling(stage));
    cli::check(list_.add(world_));
    list_.finish();
    return renderer.draw(list_, stage, lines_.lines());
}

}  // namespace bunshin::app
