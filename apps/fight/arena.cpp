#include "fight/arena.h"

#include <algorithm>
#include <cmath>

#include "bunshin/library.h"
#include "cli/environment.h"
#include "cli/report.h"

namespace bunshin::fight {
namespace {

/// By VolumeKind.
constexpr Color volume_colors[] = {{1, 0.05f, 0.05f}, {0.1f, 1, 0.25f}, {1, 0.85f, 0.2f, 0.4f}};

Stage evening(ShadowKind shadows) {
    return {.lights = {.sun = {{0.55f, -0.52f, -0.62f}, {1.25f, 0.95f, 0.68f}},
                       .ambient_above = {0.36f, 0.38f, 0.56f},
                       .ambient_below = {0.3f, 0.22f, 0.2f}},
            .sky = {.zenith = {0.035f, 0.05f, 0.24f}, .horizon = {0.9f, 0.42f, 0.27f}, .haze_distance = 130},
            .ground = {.color = {0.2f, 0.185f, 0.19f}, .tile = 1.25f},
            .shadows = {.kind = shadows, .distance = 22, .cascades = 2}};
}

}  // namespace

Arena::Arena(ShadowKind shadows, float aspect) : stage_(evening(shadows)), aspect_(aspect) {
    cli::check(scenery_.spawn({.model = cli::take(Library().load(cli::find_asset("arena.glb")))}));
    scenery_.pose();
}

/// The camera gets two points on the match's own axis, so that the screen's right is always the one that inputs assume.
void Arena::follow(const Match& match, float seconds) {
    const Vec3 first = match.fighters()[0].character().position(), second = match.fighters()[1].character().position();
    const Vec3 middle{(first.x + second.x) / 2, -0.14f, (first.z + second.z) / 2};  // clear of the help
    const bool lying = std::ranges::any_of(match.fighters(), [](const Fighter& fighter) {
        return fighter.state().action == FighterAction::knockdown || fighter.state().action == FighterAction::ko;
    });
    duel_.reach.x += ((lying ? 1.6f : 0.9f) - duel_.reach.x) * seconds * 3;
    duel_.reach.y = 2.2f + 0.75f * std::max(first.y, second.y);
    const Vec3 half = match.state().right * (std::abs(dot(second - first, match.state().right)) / 2 + 0.05f);
    if (duel_.current && dot(camera_axes(*duel_.current).right, half) <= 0) duel_.current.reset();
    camera_ = duel_.update(middle - half, middle + half, aspect_, seconds);
}

void Arena::tick(const Match& match) {
    if (match.state().phase == MatchPhase::intro && match.state().phase_tick == 0) duel_.current.reset();
    follow(match, 1.0f / fight_tick_rate);
    sparks_.tick(match);
    shake_ *= -0.8f;
    for (const Blow& blow : match.blows()) shake_ = std::min(static_cast<float>(blow.damage) * 0.003f, 0.06f);
}

void Arena::outline_volumes(const Match& match) {
    for (const VolumeKind kind : {VolumeKind::push, VolumeKind::hurt, VolumeKind::attack}) {
        placed_.clear();
        for (const Fighter& fighter : match.fighters()) {
            cli::check(match.hits().place(match.world(), fighter.character().id(), kind, placed_));
        }
        for (const PlacedVolume& each : placed_) {
            lines_.capsule(each.capsule.from, each.capsule.to, each.capsule.radius,
                           volume_colors[static_cast<std::size_t>(kind)]);
        }
    }
    for (const Missile& missile : match.missiles()) lines_.sphere(missile.position, missile.radius, volume_colors[0]);
}

void Arena::draw(Match& match, Renderer& renderer, float aspect, bool with_volumes) {
    aspect_ = aspect;
    follow(match, 0);
    Camera camera = camera_;
    camera.target.y += shake_;
    match.pose();
    // A fill light from the camera keeps the fighters readable when they have circled against the sun.
    const float against_sun =
        std::max(-dot(camera_axes(camera).forward, normalize(stage_.lights.sun.direction)) + 0.4f, 0.0f);
    stage_.lights.points.assign(1,
                                {camera.position, {0.9f * against_sun, 0.75f * against_sun, 0.7f * against_sun}, 22});
    list_.begin(camera, shadow_culling(stage_));
    cli::check(list_.add(scenery_, {.casts_shadow = false}));
    cli::check(list_.add(match.world()));
    sparks_.draw(match, list_, stage_.lights.points);
    list_.finish();
    lines_.clear();
    if (with_volumes) outline_volumes(match);
    cli::check(renderer.draw(list_, stage_, lines_.lines()));
}

}  // namespace bunshin::fight
