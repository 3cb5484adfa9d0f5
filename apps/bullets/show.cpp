#include "bullets/show.h"

#include <algorithm>
#include <cmath>

#include "cli/report.h"

namespace bunshin::shooter {
namespace {

constexpr std::size_t max_sparks = 4000;

/// A white spot that fades to nothing, for clouds and flashes.
TexturePtr make_haze() {
    constexpr std::uint32_t side = 64;
    Texture haze{"haze", side, side, std::vector<std::uint8_t>(side * side * 4, 255)};
    for (std::uint32_t y = 0; y < side; ++y) {
        for (std::uint32_t x = 0; x < side; ++x) {
            const float across = 2.0f * x / (side - 1) - 1, down = 2.0f * y / (side - 1) - 1;
            const float glow = std::max(1 - across * across - down * down, 0.0f);
            haze.pixels[(y * side + x) * 4 + 3] = static_cast<std::uint8_t>(255 * glow * glow * glow);
        }
    }
    return std::make_shared<Texture>(std::move(haze));
}

}  // namespace

Show::Show(bool whole_field) : haze_(make_haze()), whole_field_(whole_field), zoom_(whole_field ? 1 : 0) {
    stage_.sky = {.zenith = {0.002f, 0.002f, 0.01f}, .horizon = {0.003f, 0.003f, 0.014f}, .haze_distance = 0};
    stage_.ground.visible = false;
    stage_.shadows.kind = ShadowKind::none;
    stage_.lights.sun = {{0.35f, -0.85f, -0.4f}, {1.0f, 0.95f, 0.9f}};
}

void Show::burst(Vec3 point, Color color, int sparks, float force) {
    if (sparks_.size() > max_sparks) return;
    sparks_.push_back({point + Vec3{0, 0.5f, 0}, {}, color, force * 9, 8 + static_cast<std::uint32_t>(force * 50)});
    for (int i = 0; i < sparks; ++i) {
        const Vec3 way = normalize(Vec3{dice_.between(-1, 1), dice_.between(0, 0.5f), dice_.between(-1, 1)});
        sparks_.push_back({point, way * (force * dice_.between(0.3f, 1.2f)), color, 0.05f + force / 4,
                           10 + dice_.below(12 + static_cast<std::size_t>(force * 90))});
    }
}

void Show::watch(const Game& game) {
    for (Spark& spark : sparks_) {
        spark.position = spark.position + spark.velocity;
        spark.velocity = spark.velocity * 0.94f;
        ++spark.age;
    }
    std::erase_if(sparks_, [](const Spark& spark) { return spark.age >= spark.life; });
    shake_ *= 0.9f;
    zoom_ = std::clamp(zoom_ + (whole_field_ ? 0.02f : -0.02f), 0.0f, 1.0f);

    for (const BulletHit& hit : game.bullets().hits()) burst(hit.point, {1, 0.7f, 0.25f}, 2, 0.07f);
    for (const BulletEnd& end : game.bullets().ends()) {
        const Color color = game.bullets().set()->kinds()[end.bullet.kind].look.color;
        if (end.fate == BulletFate::broken) burst(end.bullet.position, color, 8, 0.11f);
    }
    for (const Blast& blast : game.blasts()) {
        if (blast.of == Blast::Of::cancelled) {
            burst(blast.point, {1, 0.8f, 0.2f}, 1, 0.04f);
            continue;
        }
        const Color colors[] = {{1, 0.15f, 0.1f}, {0.2f, 0.7f, 1}, {1, 0.45f, 0.1f}};
        burst(blast.point, colors[static_cast<int>(blast.of)], 70, blast.of == Blast::Of::bomb ? 0.7f : 0.33f);
        shake_ = 0.3f;
    }
}

Camera Show::camera(const Game& game, float aspect) {
    constexpr float usual = 31;
    // A narrow window backs away, to keep the arena's sides in the picture.
    const float fit = std::max(1.0f, 1.6f / aspect);
    const float distance = fit * usual * std::pow(game.field_reach() * 3.6f / usual, zoom_ * zoom_ * (3 - 2 * zoom_));
    const Vec3 target{dice_.between(-shake_, shake_), 0, 0.3f + dice_.between(-shake_, shake_)};
    return {.position = target + Vec3{0, 0.92f, 0.39f} * distance,
            .target = target,
            .aspect = aspect,
            .near_distance = distance / 10};
}

/// Clouds and stars that scroll by, far below.
void Show::add_stars(const Game& game) {
    app::Dice sky(11);
    const auto seconds = static_cast<float>(std::fmod(game.progress().tick * tick_seconds, 3600));
    const auto place = [&](float depth, float speed) {
        const float x = sky.between(-42, 42);
        return Vec3{x, -depth, std::fmod(sky.between(0, 130) + seconds * speed, 130.0f) - 84};
    };
    sprites_.clear();
    const Color tints[] = {{0.2f, 0.03f, 0.5f, 0.14f}, {0.02f, 0.14f, 0.5f, 0.17f}, {0.02f, 0.3f, 0.35f, 0.1f}};
    for (int i = 0; i < 15; ++i) sprites_.push_back({place(30, 2.5f), sky.between(15, 26), tints[i % 3]});
    for (int i = 0; i < 900; ++i) {
        const float depth = sky.between(8, 28), speed = 14 - depth / 2.5f;
        sprites_.push_back({place(depth, speed),
                            sky.between(0.05f, 0.11f),
                            {0.6f, 0.7f, 1, sky.between(0.2f, 0.7f)},
                            {0, 0, speed / 70}});
    }
    list_.add(sprites_, {haze_});
}

void Show::add_sparks() {
    for (const Spark& spark : sparks_) {
        const float left = 1 - static_cast<float>(spark.age) / static_cast<float>(spark.life);
        const Color color{spark.color.r, spark.color.g, spark.color.b, left};
        sprites_.push_back({spark.position, spark.radius, color, spark.velocity});
        if (spark.radius > 2 && stage_.lights.points.size() < max_point_lights) {
            stage_.lights.points.push_back(
                {spark.position + Vec3{0, 1, 0}, {4 * left * color.r, 4 * left * color.g, 4 * left * color.b}, 7});
        }
    }
}

void Show::compose(const Game& game, float aspect, bool slow) {
    const Progress& progress = game.progress();
    list_.begin(camera(game, aspect));
    stage_.detail_error = zoom_;  // up close, a moth has no triangle to spare
    cli::check(list_.add(game.world()));
    if (zoom_ < 0.5f) add_stars(game);
    cli::check(game.bullets().draw(list_));

    sprites_.clear();
    stage_.lights.points.clear();
    add_sparks();
    // Above the hull, and on the camera's line to the point that can be hit.
    const Vec3 cockpit = progress.ship + normalize(list_.camera().position - progress.ship) * 0.6f;
    if (progress.act != Act::game_over) {
        const float shield = std::min(static_cast<float>(progress.shield) / 60, 1.0f);
        sprites_.push_back({cockpit, 1.5f, {0.1f, 0.5f, 1, 0.5f * shield}});
        sprites_.push_back(
            {progress.ship + Vec3{0, 0, 0.9f}, 0.3f, {0.2f, 0.6f, 1, dice_.between(0.6f, 1)}, {0, 0, 0.4f}});
    }
    list_.add(sprites_, {haze_});
    const Sprite heart{cockpit, 0.24f, {1, 0.05f, 0.1f}};
    if (slow && progress.act != Act::game_over) list_.add({&heart, 1}, {.blend = SpriteBlend::alpha});
    list_.finish();
}

void Show::draw(Renderer& renderer) const { cli::check(renderer.draw(list_, stage_)); }

}  // namespace bunshin::shooter
