#include "viewer/hike.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "bunshin/humanoid.h"
#include "cli/report.h"

namespace bunshin::app {
namespace {

using cli::check;
using cli::take;

/// The speed over the ground that keeps the lower toe still, once the root's travel is out of the pose.
Vec3 pace_of(const ControllerPtr& controller, std::uint32_t clip, const std::array<std::uint32_t, 2>& toes,
             float size) {
    constexpr int samples = 60;
    const double seconds = controller->model()->clips()[clip].duration / samples;
    World world;
    const CloneId clone = take(world.spawn({.controller = controller, .clip = clip}));
    struct Moment {
        float height;
        Vec3 way;
    };
    std::vector<Moment> moments;
    for (int i = 0; i < samples && seconds > 0; ++i) {
        check(world.step(seconds));
        for (const std::uint32_t toe : toes) {
            const Vec3 from = position_of(take(world.joint(clone, toe, {Space::model, 0})));
            const Vec3 to = position_of(take(world.joint(clone, toe, {Space::model})));
            if (std::isfinite(length(from - to))) moments.push_back({std::max(from.y, to.y), from - to});
        }
    }
    if (moments.empty()) return {};
    std::ranges::sort(moments, {}, &Moment::height);
    moments.resize(moments.size() / 6 + 1);
    const auto median = [&](float Vec3::*axis) {
        std::ranges::sort(moments, {}, [&](const Moment& each) { return each.way.*axis; });
        return static_cast<float>(moments[moments.size() / 2].way.*axis / seconds);
    };
    const Vec3 pace{median(&Vec3::x), 0, median(&Vec3::z)};
    return length(pace) > 0.1f * size ? pace : Vec3{};
}

}  // namespace

std::optional<Hike> Hike::of(const ModelPtr& model, bool walking) {
    const Result<Humanoid> humanoid = find_humanoid(model);
    if (!humanoid || !humanoid->problem.empty() || humanoid->up.y < 0.9f) return std::nullopt;
    const auto joint = [&](const std::string& role) {
        const std::span<const std::string_view> roles = humanoid_roles();
        return humanoid->joints[std::ranges::find(roles, role) - roles.begin()];
    };
    const auto name = [&](const std::string& role) {
        return joint(role) != no_index ? model->joints()[joint(role)].name : "";
    };
    ControllerDef def{.feet = FeetDef{.hold = walking}};
    std::array<std::uint32_t, 2> toes{};
    for (const std::string side : {"left_", "right_"}) {
        toes[def.feet->legs.size()] = joint(side + "toes") != no_index ? joint(side + "toes") : joint(side + "foot");
        def.feet->legs.push_back(
            {name(side + "foot"), name(side + "toes"), name(side + "lower_leg"), name(side + "upper_leg")});
    }
    Hike hike;
    // The root may be one that never moves.
    for (const char* root : {"root", "hips"}) {
        if (walking) def.root_motion = RootMotionDef{.joint = name(root), .turn = false};
        if (const Result<ControllerPtr> made = make_controller(model, def); made && !hike.controller_)
            hike.controller_ = *made;
    }
    if (!hike.controller_) return std::nullopt;
    hike.size_ = model->bounds().max.y - model->bounds().min.y;
    for (std::uint32_t clip = 0; walking && clip < model->clips().size(); ++clip) {
        hike.velocities_.push_back(pace_of(hike.controller_, clip, toes, hike.size_));
    }
    return hike;
}

Transform Hike::stroll(std::uint32_t clip, double seconds) const {
    if (clip >= velocities_.size() || velocities_[clip] == Vec3{}) return {};
    const Vec3 velocity = velocities_[clip];
    const float radius = 1.2f * std::max(size_, length(velocity));
    const Quat turn =
        axis_angle({0, 1, 0}, static_cast<float>(std::fmod(seconds * length(velocity) / radius, 6.283185307)));
    const Vec3 centre = normalize(cross({0, 1, 0}, velocity)) * radius;
    return {centre - rotate(turn, centre), turn};
}

void Hike::plant(World& world, const Ground& ground, double seconds) {
    const float near = 0.02f * ground.tile;
    samples_.clear();
    for (const Vec3 p : take(planter_.probe(world, seconds))) {
        const float height = ground_height(ground, p.x, p.z);
        samples_.push_back(
            {height - ground.height,
             {height - ground_height(ground, p.x + near, p.z), near, height - ground_height(ground, p.x, p.z + near)}});
    }
    check(planter_.plant(world, samples_));
}

}  // namespace bunshin::app
