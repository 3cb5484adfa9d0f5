#include "fight/sparks.h"

#include <algorithm>

namespace bunshin::fight {
namespace {

constexpr Color fire_colors[] = {{0.08f, 0.45f, 1}, {1, 0.3f, 0.04f}};
/// By BlowOutcome.
constexpr Color blow_colors[] = {{0.25f, 0.6f, 1}, {1, 0.55f, 0.1f}, {1, 0.12f, 0.08f}};

Color times(Color color, float factor) { return {color.r * factor, color.g * factor, color.b * factor, color.a}; }

}  // namespace

Vec3 Sparks::scatter(float reach) {
    return normalize(Vec3{dice_.between(-1, 1), dice_.between(-1, 1), dice_.between(-1, 1)}) *
           (reach * dice_.between(0.3f, 1));
}

void Sparks::burst(Vec3 point, Vec3 direction, Color color, float force) {
    sparks_.push_back({.position = point, .color = color, .radius = 0.42f * force, .life = 10, .lights = true});
    for (int count = static_cast<int>(30 * force); count > 0; --count) {
        sparks_.push_back({.position = point,
                           .velocity = (scatter(0.15f) + direction * 0.03f) * force,
                           .color = color,
                           .radius = dice_.between(0.015f, 0.035f),
                           .life = 12 + dice_.below(14),
                           .streaks = true});
    }
}

void Sparks::tick(const Match& match) {
    for (Spark& spark : sparks_) {
        spark.position = spark.position + spark.velocity;
        spark.velocity = spark.velocity * 0.88f - Vec3{0, spark.streaks ? 0.0012f : 0, 0};
        ++spark.age;
    }
    std::erase_if(sparks_, [](const Spark& spark) { return spark.age >= spark.life; });

    for (const Blow& blow : match.blows()) {
        const float force =
            blow.outcome == BlowOutcome::blocked ? 0.6f : std::min(0.7f + static_cast<float>(blow.damage) / 25, 1.5f);
        burst(blow.point, blow.direction, blow_colors[static_cast<std::size_t>(blow.outcome)], force);
    }
    for (const Vec3 point : match.clashes()) burst(point, {}, {0.8f, 0.4f, 1}, 1.4f);
    for (const Missile& missile : match.missiles()) {
        for (int count = 0; count < 4; ++count) {
            sparks_.push_back({.position = missile.position + scatter(missile.radius * 0.8f),
                               .velocity = scatter(0.012f) + missile.velocity * (0.3f / fight_tick_rate),
                               .color = times(fire_colors[missile.thrower], 0.55f),
                               .radius = missile.radius * dice_.between(0.3f, 0.9f),
                               .life = 8 + dice_.below(10)});
        }
    }
}

void Sparks::draw(const Match& match, DrawList& list, std::vector<PointLight>& lights) {
    sprites_.clear();
    const auto light = [&](Vec3 position, Color color) {
        if (lights.size() < max_point_lights) lights.push_back({position, color, 3.2f});
    };
    for (const Missile& missile : match.missiles()) {
        sprites_.push_back({missile.position, missile.radius * 2.1f, fire_colors[missile.thrower]});
        sprites_.push_back({missile.position, missile.radius * 1.3f, times(fire_colors[missile.thrower], 0.4f),
                            normalize(missile.velocity) * 0.08f});
        light(missile.position, times(fire_colors[missile.thrower], 3.5f));
    }
    for (const Spark& spark : sparks_) {
        const float left = 1 - static_cast<float>(spark.age) / static_cast<float>(spark.life);
        Color color = spark.color;
        color.a = left;
        sprites_.push_back({spark.position, spark.radius * (0.4f + 0.6f * left), color,
                            spark.streaks ? spark.velocity * 1.6f : Vec3{}});
        if (spark.lights) light(spark.position, times(spark.color, 2.5f * left));
    }
    list.add(sprites_);
}

}  // namespace bunshin::fight
