// Fits camera, ground and debug lines to a model of any size.

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "bunshin/skin.h"
#include "cli/report.h"
#include "viewer/exhibit.h"

namespace bunshin::app {
namespace {

using cli::check;
using cli::take;

constexpr int clip_samples = 12;

void include(std::optional<Bounds>& bounds, const Bounds& more) { bounds = bounds ? merge(*bounds, more) : more; }
void include(std::optional<Bounds>& bounds, Vec3 point) { include(bounds, Bounds{point, point}); }

}  // namespace

bool Exhibit::shows_a_mesh() const {
    for (std::uint32_t index = 0; index < model_->meshes().size(); ++index) {
        const Mesh& mesh = model_->meshes()[index];
        if (mesh.visible != cast_.toggled.contains(index) && !mesh.indices.empty()) return true;
    }
    return false;
}

void Exhibit::find_joints(std::size_t index) {
    check(hike_ || !model_->springs().chains.empty()
              ? world_.shown_joints({&clones_[index], 1}, joint_indices_, joints_)
              : world_.joints(clones_[index], joint_indices_, joints_));
}

Bounds Exhibit::rough_bounds() { return shows_a_mesh() ? take(world_.bounds(clones_[0])) : bounds_at(time_); }

Bounds Exhibit::bounds_at(double time) {
    const CloneId lead = clones_[0];
    const double now = std::exchange(time_, time);
    play(0);
    check(world_.pose(std::span(&lead, 1)));
    std::optional<Bounds> bounds;
    std::vector<Vec3> positions;
    for (std::uint32_t mesh = 0; mesh < model_->meshes().size(); ++mesh) {
        if (!take(world_.mesh_visible(lead, mesh))) continue;
        positions.resize(model_->meshes()[mesh].positions.size());
        check(skin(*model_, mesh, take(world_.palette(lead)), {.positions = positions}, {morph_weights()}));
        for (const Vec3 position : positions) include(bounds, rotate(upright_, position));
    }
    if (!bounds) {
        find_joints();
        // Bones only: a clip file's cameras and lights are nodes too, and may be far away.
        for (std::size_t joint = 0; joint < joints_.size(); ++joint) {
            const std::uint32_t parent = model_->joints()[joint].parent;
            if (parent == no_index) continue;
            include(bounds, position_of(joints_[joint]));
            include(bounds, position_of(joints_[parent]));
        }
    }
    time_ = now;
    play(0);
    check(world_.pose(std::span(&lead, 1)));
    return bounds.value_or(Bounds{});
}

Bounds Exhibit::clip_bounds(bool travelling) {
    std::optional<Bounds> all;
    for (int sample = 0; sample <= (duration() > 0 ? clip_samples : 0); ++sample) {
        const Bounds bounds = bounds_at(duration() * sample / clip_samples);
        const Vec3 middle = lerp(bounds.min, bounds.max, 0.5f);
        const Vec3 shift = travelling ? Vec3{middle.x, 0, middle.z} : Vec3{};
        include(all, Bounds{bounds.min - shift, bounds.max - shift});
    }
    return *all;
}

void Exhibit::find_ground() {
    // A character that was made to stand on y = 0 keeps that floor when it jumps or its toes dip.
    const float lowest = clip_bounds().min.y;
    const bool stands_on_zero = lowest > -0.05f * size_ && lowest < 0.5f * size_;
    ground_.height = (stands_on_zero ? 0 : lowest) - 0.001f * size_;
}

OrbitCamera Exhibit::frame(const Show& show, const Bounds& bounds, float aspect) const {
    const bool field = cast_.clones > small_crowd;
    OrbitCamera orbit{.yaw = show.yaw.value_or(cast_.clones > 1 ? 0.08f : 0.5f),
                      .pitch = show.pitch.value_or(0.21f),
                      .field_of_view = show.field_of_view};
    if (field) {
        const float height = std::max(bounds.max.y - ground_.height, 0.7f * size_);
        orbit.target = {centre_.x, ground_.height + height, centre_.z - 0.95f * size_};
        orbit.distance = 1.6f * size_ / std::tan(show.field_of_view / 2);
    } else {
        Bounds all = bounds;
        if (all.min == all.max)
            all = {all.min - Vec3{size_, size_, size_} * 0.5f, all.max + Vec3{size_, size_, size_} * 0.5f};
        for (std::uint32_t index = 1; index < cast_.clones; ++index) {
            all = merge(all, transform_bounds(to_matrix(place(index)), bounds));
        }
        orbit.frame(all, aspect);
    }
    orbit.distance /= show.zoom;
    return orbit;
}

Stage Exhibit::fitted(Stage stage, const OrbitCamera& orbit) const {
    stage.ground.height = ground_.height;
    stage.ground.tile = ground_.tile;
    if (stage.sky.haze_distance > 0) stage.sky.haze_distance = std::max(55 * size_, 8 * orbit.distance);
    const bool field = cast_.clones > small_crowd;
    const float reach = orbit.distance + length(orbit.target - centre_) + (cast_.clones > 1 ? 6.0f : 2.5f) * size_;
    // In steps, so that the shadow map's texels keep their size while the camera moves.
    const float stepped = size_ * std::exp2(std::ceil(2 * std::log2(reach / size_)) / 2);
    stage.shadows.distance = field ? std::max(stepped, 54 * size_) : stepped;
    stage.shadows.cascades = field ? 3 : 1;
    return stage;
}

void Exhibit::draw_overlays(const Overlays& overlays) {
    lines_.clear();
    if (overlays.bounds) {
        for (const DrawObject& object : list_.objects()) lines_.box(object.bounds, {0.9f, 0.9f, 0.1f});
    }
    const bool meshless = !shows_a_mesh();
    const std::size_t skeletons = meshless ? std::min<std::size_t>(clones_.size(), 2000) : 1;
    for (std::size_t index = 0; (overlays.skeleton || meshless) && index < skeletons; ++index) {
        find_joints(index);
        lines_.skeleton(*model_, joints_, meshless ? Color{0.7f, 0.04f, 0.01f} : Color{1, 0.6f, 0.05f});
    }
    if (!overlays.axes && overlays.joint == no_index) return;
    find_joints();
    if (overlays.axes) {
        for (const Mat3x4& joint : joints_) lines_.axes(joint, 0.04f * size_);
    }
    if (overlays.joint != no_index) {
        lines_.axes(joints_[overlays.joint], 0.12f * size_);
        lines_.sphere(position_of(joints_[overlays.joint]), 0.02f * size_, {});
    }
}

}  // namespace bunshin::app
