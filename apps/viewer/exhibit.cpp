// Who stands where, and what each clone plays.

#include "viewer/exhibit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "bunshin/face.h"
#include "cli/report.h"

namespace bunshin::app {
namespace {

using cli::check;
using cli::take;

/// What is left to chance for each clone.
enum class Trait : std::uint8_t { clip, phase, speed, color, across, along, heading };

/// In [0, 1), and always the same for the same clone.
float chance(std::uint32_t clone, Trait trait) {
    std::uint64_t bits = (std::uint64_t{clone} * 8 + static_cast<std::uint64_t>(trait) + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return static_cast<float>(bits >> 40) * 0x1p-24f;
}

template <class List>
auto pick(const List& list, std::uint32_t clone, Trait trait) {
    return list[static_cast<std::size_t>(chance(clone, trait) * static_cast<double>(list.size()))];
}

constexpr std::array<Color, 10> tints = {{{0.05f, 0.16f, 0.62f},
                                          {0.75f, 0.06f, 0.05f},
                                          {0.9f, 0.33f, 0.03f},
                                          {0.03f, 0.38f, 0.36f},
                                          {0.9f, 0.88f, 0.82f},
                                          {0.3f, 0.09f, 0.5f},
                                          {0.9f, 0.62f, 0.06f},
                                          {0.05f, 0.06f, 0.1f},
                                          {0.16f, 0.42f, 0.07f},
                                          {0.12f, 0.45f, 0.85f}}};

}  // namespace

Exhibit::Exhibit(ModelPtr model, const WorldOptions& options, Axis up)
    : model_(std::move(model)),
      world_(options),
      upright_(up == Axis::plus_y ? Quat{} : normalize(Quat{up == Axis::plus_z ? -1.0f : 1.0f, 0, 0, 1})),
      joint_indices_(model_->joints().size()),
      joints_(model_->joints().size()) {
    std::iota(joint_indices_.begin(), joint_indices_.end(), 0);
    for (std::uint32_t clip = 0; clip < model_->clips().size(); ++clip) {
        if (model_->clips()[clip].moves) moving_clips_.push_back(clip);
    }
    set_cast({});
    const Bounds rest = bounds_at(0);
    const Vec3 sides = rest.max - rest.min;
    const float longest = std::max({sides.x, sides.y, sides.z});
    size_ = longest > 0 ? longest : 1;
    spacing_ = 0.6f * size_ + 0.3f * std::min(sides.x, sides.z);
    centre_ = lerp(rest.min, rest.max, 0.5f);
    ground_.tile = std::pow(10.0f, std::round(std::log10(size_ / 2)));
    find_ground();
}

double Exhibit::duration() const { return cast_.clip == no_index ? 0 : model_->clips()[cast_.clip].duration; }

// The field is a square that grows from the corner nearest the camera, so no clone moves when others join.
Transform Exhibit::place(std::uint32_t index) const {
    const Transform stroll = walking() ? hike_->stroll(clip_of(index), walked_) : Transform{};
    if (index == 0 && !hike_) return {};
    const auto shell = static_cast<std::uint32_t>(std::sqrt(static_cast<double>(index)));
    const std::uint32_t within = index - shell * shell;
    const std::uint32_t other = within / 2;
    const auto along = static_cast<float>(shell + other);
    const float sway =
        along > 8 ? std::sin(0.25f * (along - 8)) : 0;  // straight files would leave lanes to the horizon
    const float across = static_cast<float>(shell - other) * (within % 2 == 0 ? 1.0f : -1.0f) + sway;
    // Those who walk keep in formation.
    const Quat heading =
        walking() || index == 0 ? Quat{} : axis_angle({0, 1, 0}, 1.4f * (chance(index, Trait::heading) - 0.5f));
    const Vec3 offset{(across + 0.5f * (chance(index, Trait::across) - 0.5f)) * spacing_, 0,
                      -(along + 0.5f * (chance(index, Trait::along) - 0.5f)) * spacing_};
    Vec3 position = stroll.position + (index > 0 ? offset + centre_ - rotate(heading, centre_) : Vec3{});
    position.y = ground_height(ground_, position.x, position.z) - ground_.height;
    return {position, walking() ? stroll.rotation : heading};
}

Transform Exhibit::upright_place(std::uint32_t index) const {
    const Transform standing = place(index);
    return {standing.position, standing.rotation * upright_};
}

std::uint32_t Exhibit::clip_of(std::uint32_t index) const {
    const std::vector<std::uint32_t>& mix = cast_.mix.empty() ? moving_clips_ : cast_.mix;
    return cast_.clip == no_index && cast_.clones > 1 && !mix.empty() ? pick(mix, index, Trait::clip) : cast_.clip;
}

void Exhibit::play(std::uint32_t index) {
    const std::uint32_t clip = clip_of(index);
    const bool mixed = clip != cast_.clip;
    const double length = clip == no_index ? 0 : model_->clips()[clip].duration;
    Track track;
    if (clip != no_index) track.clip = clip;
    if (index > 0 && !walking()) track.speed = 0.85f + 0.3f * chance(index, Trait::speed);
    track.position = time_ * track.speed + (index > 0 ? chance(index, Trait::phase) * length : 0);
    if (index == 0 && !mixed && time_ >= length) track.playback = Playback::once;

    std::uint32_t number = 1;
    for (const auto& [other, weight] : cast_.blend) {
        const double stretch = length > 0 ? model_->clips()[other].duration / length : 1;
        check(world_.set_track(
            clones_[index], number++,
            {other, weight, static_cast<float>(track.speed * stretch), track.position * stretch, track.playback}));
        track.weight = std::max(track.weight - weight, 0.0f);
    }
    check(world_.set_track(clones_[index], 0, track));
}

void Exhibit::weigh_springs(std::span<const CloneId> clones, float weight) {
    for (const CloneId clone : clones) check(set_springs(world_, {&clone, 1}, {.weights = {&weight, 1}}));
}

void Exhibit::dress(std::uint32_t index) {
    const CloneId clone = clones_[index];
    if (!cast_.springs) weigh_springs({&clone, 1}, 0);
    const Color tint = index < tints.size() ? tints[index] : pick(tints, index, Trait::color);
    for (const std::uint32_t material : cast_.tinted) {
        const float alpha = model_->materials()[material].diffuse.a;
        check(world_.set_material(clone, material, {.diffuse = Color{tint.r, tint.g, tint.b, alpha}}));
    }
    for (const std::uint32_t mesh : cast_.toggled) {
        check(world_.set_mesh_visible(clone, mesh, !model_->meshes()[mesh].visible));
    }
    for (const auto& [morph, weight] : cast_.morphs) check(world_.set_morph(clone, morph, weight));
}

void Exhibit::make_faces() {
    if (cast_.expressions.empty() && !cast_.look_at) return;
    std::vector<float> weights(face_of(*model_).expressions.size());
    for (const auto& [expression, weight] : cast_.expressions) weights[expression] = weight;
    check(set_faces(world_, clones_, {weights, cast_.look_at ? std::span(&*cast_.look_at, 1) : std::span<Vec3>()}));
    for (const CloneId clone : clones_) {
        for (const auto& [morph, weight] : cast_.morphs) check(world_.set_morph(clone, morph, weight));
    }
}

void Exhibit::set_cast(const Cast& cast) {
    if (cast == cast_) return;
    Cast resized = cast_;
    resized.clones = cast.clones;
    const bool only_count_changes = resized == cast && std::min(cast.clones, cast_.clones) > 1;
    const bool was_crowd = std::exchange(cast_, cast).clones > 1;
    if (ground_.hills == 0 || upright_ != Quat{}) {
        hike_.reset();
    } else if (!hike_ || was_crowd != (cast.clones > 1)) {
        hike_ = Hike::of(model_, cast.clones > 1);
    }
    for (; clones_.size() > (only_count_changes ? cast.clones : 0); clones_.pop_back()) {
        check(world_.destroy(clones_.back()));
    }
    if (cast_.clip != no_index) time_ = std::min(time_, duration());
    for (auto index = static_cast<std::uint32_t>(clones_.size()); index < cast.clones; ++index) {
        clones_.push_back(take(world_.spawn({model_, hike_ ? hike_->controller() : nullptr, upright_place(index)})));
        if (walking()) check(world_.set_root_motion(clones_.back(), RootMotion::report));
        dress(index);
        play(index);
    }
}

void Exhibit::seek(double time) {
    time_ = std::max(cast_.clip == no_index ? time : std::min(time, duration()), 0.0);
    walked_ = time_;
    for (std::uint32_t index = 0; index < clones_.size(); ++index) {
        play(index);
        if (hike_) check(world_.teleport(clones_[index], place(index)));
    }
}

void Exhibit::swing_to(double time) {
    if (!cast_.springs || model_->springs().chains.empty()) return seek(time);
    time = std::max(cast_.clip == no_index ? time : std::min(time, duration()), 0.0);
    if (!swung_to_ || time < *swung_to_) {
        // A crowd's mix has no start, and a few seconds of it are enough.
        seek(*(swung_to_ = cast_.clip == no_index ? std::max(time - 4, 0.0) : 0));
        for (const float weight : {0.0f, 1.0f}) weigh_springs(clones_, weight), pose();
    }
    for (double& now = *swung_to_; now < time; pose()) {
        const double next = std::min(now + 1.0 / 60, time);
        check(world_.step(next - now));
        seek(now = next > now ? next : time);
    }
    seek(time);
}

void Exhibit::step(double seconds) {
    if (duration() > 0 && time_ >= duration()) {
        time_ = 0;
        play(0);
    }
    check(world_.step(seconds));
    time_ = cast_.clip == no_index ? time_ + seconds : take(world_.track(clones_[0], 0)).position;
    walked_ += seconds;
    unposed_ += seconds;
    for (std::uint32_t index = 0; walking() && index < clones_.size(); ++index)
        check(world_.set_transform(clones_[index], place(index)));
}

void Exhibit::pose() {
    make_faces();
    if (hike_) hike_->plant(world_, ground_, unposed_);
    unposed_ = 0;
    check(world_.pose_with({}));
}

void Exhibit::set_hills(float hills) {
    const bool were_hills = std::exchange(ground_.hills, hills) != 0;
    if (were_hills != (hills != 0)) {
        const Cast cast = cast_;
        set_cast({.clones = 0});
        set_cast(cast);
    }
    for (std::uint32_t index = 0; index < clones_.size(); ++index)
        check(world_.teleport(clones_[index], upright_place(index)));
    pose();
}

std::span<const float> Exhibit::morph_weights() const {
    const Result<std::span<const float>> weights = world_.morph_weights(clones_[0]);
    return weights ? *weights : std::span<const float>();
}

Transform Exhibit::joint(std::uint32_t index) const { return to_transform(take(world_.joint(clones_[0], index))); }

Status Exhibit::draw_others(Renderer& renderer, const OrbitCamera& orbit, float aspect, const Show& show,
                            const World& world, CloneId lead) {
    Stage stage = fitted(show.stage, orbit);
    stage.ground.hills = 0;
    list_.begin(orbit.camera(aspect), shadow_culling(stage));
    check(list_.add(world, {.borrow_palettes = true}));
    list_.finish();
    lines_.clear();
    if (show.overlays.skeleton || !shows_a_mesh()) {
        check(world.joints(lead, joint_indices_, joints_));
        lines_.skeleton(*model_, joints_, {1, 0.6f, 0.05f});
    }
    return renderer.draw(list_, stage, lines_.lines());
}

Status Exhibit::draw(Renderer& renderer, const OrbitCamera& orbit, float aspect, const Show& show) {
    if (ground_.hills != show.stage.ground.hills) set_hills(show.stage.ground.hills);
    const Stage stage = fitted(show.stage, orbit);
    list_.begin(orbit.camera(aspect), shadow_culling(stage));
    check(list_.add(world_, {.borrow_palettes = true}));
    list_.finish();
    draw_overlays(show.overlays);
    return renderer.draw(list_, stage, lines_.lines());
}

}  // namespace bunshin::app
