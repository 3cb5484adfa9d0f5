// Game: one tick.

#include "bullets/game.h"

#include <algorithm>

#include "bullets/script.h"
#include "cli/report.h"

namespace bunshin::shooter {
namespace {

using cli::check;

constexpr float half_turn = 3.14159265f;
constexpr float fast_speed = 9, slow_speed = 3.8f;
constexpr float boss_damage = 1300, arm_damage = 100;  ///< What it takes to destroy them.
constexpr std::uint32_t entrance_ticks = 100, victory_ticks = 200, shield_ticks = 150;

/// The same on every platform, which std::sin is not.
float sine(float radians) { return rotate(axis_angle({0, 1, 0}, radians), {0, 0, 1}).x; }

}  // namespace

void Game::tick(const Controls& controls) {
    blasts_.clear();
    ++progress_.tick;
    ++progress_.act_ticks;
    check(world_.step(tick_seconds));
    advance_act(controls);
    fly_ship(controls);
    move_boss();
    if (progress_.act != Act::game_over) shoot(controls);
    if (progress_.act == Act::battle) fire_volleys();
    check(bullets_.step(tick_seconds, world_, hits_));
    take_hits();
    keep_count();
}

void Game::begin(Act act) {
    progress_.act = act;
    progress_.act_ticks = 0;
    check(world_.set_mesh_visible(ship_, 0, act != Act::game_over));
    if (act == Act::victory) check(world_.cross_fade(boss_, "die", 0.2, {.playback = Playback::once}));
    if (act != Act::entrance) return;
    progress_.phase = progress_.sway = 0;
    progress_.health = 1;
    progress_.shield = shield_ticks + entrance_ticks;
    for (std::size_t arm = 0; arm < arm_count; ++arm) set_arm(arm, true);
    check(world_.play(boss_, phase_clips[0]));
    check(world_.teleport(boss_, {{0, 0, -17}}));
}

void Game::begin_phase(std::uint32_t phase) {
    progress_.phase = phase;
    progress_.act_ticks = 0;
    cancel_boss_bullets();
    for (std::size_t arm = 0; arm < arm_count; ++arm) set_arm(arm, true);
    check(world_.cross_fade(boss_, phase_clips[phase], 0.6));
    blasts_.push_back({Blast::Of::boss, core()});
}

void Game::advance_act(const Controls& controls) {
    const std::uint32_t ticks = progress_.act_ticks;
    if (progress_.act == Act::entrance && ticks >= entrance_ticks) {
        begin(Act::battle);
    } else if (progress_.act == Act::victory && ticks >= victory_ticks) {
        ++progress_.wave;
        progress_.lives = std::min(progress_.lives + 1, 5u);
        progress_.bombs = Progress{}.bombs;
        begin(Act::entrance);
    } else if (progress_.act == Act::victory && ticks % 12 == 0 && ticks < 150) {
        const auto turn = static_cast<float>(ticks);
        blasts_.push_back({Blast::Of::boss, core() + Vec3{3 * sine(turn), 0, 1.5f * sine(turn * 1.7f)}});
    } else if (progress_.act == Act::game_over && ticks >= 90 && controls.fire) {
        cancel_boss_bullets();
        progress_ = {.hits = progress_.hits, .tick = progress_.tick};
        begin(Act::entrance);
    }
}

void Game::fly_ship(const Controls& controls) {
    Vec3 way{controls.move.x, 0, -controls.move.y};
    if (length(way) > 1) way = normalize(way);
    if (progress_.act == Act::game_over) way = {};
    const Vec3 to =
        progress_.ship + way * ((controls.slow ? slow_speed : fast_speed) * static_cast<float>(tick_seconds));
    progress_.ship = {std::clamp(to.x, arena.min.x, arena.max.x), 0, std::clamp(to.z, arena.min.z, arena.max.z)};
    progress_.bank += (way.x * 0.6f - progress_.bank) * 0.2f;
    const Quat rotation = axis_angle({0, 1, 0}, half_turn) * axis_angle({0, 0, 1}, progress_.bank);
    check(world_.set_transform(ship_, {progress_.ship, rotation, {1.3f, 1.3f, 1.3f}}));
    if (progress_.shield > 0) --progress_.shield;
    check(hits_.set_enabled(ship_, 0, progress_.shield == 0 && progress_.act == Act::battle));

    const std::span<const BulletKind> kinds = bullets_.set()->kinds();
    const Vec3 boss = core();
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
        check(bullets_.set_target(kind, kinds[kind].shot ? boss : progress_.ship));
    }
}

void Game::shoot(const Controls& controls) {
    const auto fire = [&](const char* pattern) {
        check(bullets_.fire({pattern, progress_.ship, {0, 0, -1}, {ship_team, ship_}}));
    };
    if (controls.fire && progress_.tick % 5 == 0) fire(controls.slow ? "narrow" : "wide");
    if (controls.fire && progress_.tick % 24 == 0) fire("seekers");
    if (controls.bomb && progress_.bombs > 0 && progress_.shield == 0 && progress_.act == Act::battle) {
        --progress_.bombs;
        progress_.shield = shield_ticks;
        cancel_boss_bullets();
        fire("nova");
        blasts_.push_back({Blast::Of::bomb, progress_.ship});
    }
}

void Game::move_boss() {
    if (progress_.act == Act::victory) return;
    const bool entering = progress_.act == Act::entrance;
    if (!entering) ++progress_.sway;
    const float away = entering ? 1 - static_cast<float>(progress_.act_ticks) / entrance_ticks : 0;
    const auto seconds = static_cast<float>(progress_.sway * tick_seconds);
    check(world_.set_position(
        boss_, {5 * sine(seconds * 0.4f), 0, -5.2f + 0.6f * sine(seconds * 0.9f) - 11.8f * away * away}));
}

void Game::fire_volleys() {
    for (const Volley& volley : volleys) {
        const std::uint32_t period = volley.period * 6 / (5 + std::min(progress_.wave, 8u));
        const std::uint32_t ticks = progress_.act_ticks;
        if (volley.phase != progress_.phase || ticks < volley.first || (ticks - volley.first) % period != 0) continue;
        for (std::size_t muzzle = 0; muzzle < muzzles_.size(); ++muzzle) {
            if ((volley.muzzles >> muzzle & 1) == 0 || (muzzle < arm_count && progress_.arms[muzzle] == 0)) continue;
            check(bullets_.fire({.pattern = volley.pattern, .source = {boss_team, boss_}, .joint = muzzles_[muzzle]}));
        }
    }
}

void Game::take_hits() {
    progress_.hits += bullets_.hits().size();
    for (const BulletHit& hit : bullets_.hits()) {
        if (progress_.act != Act::battle) break;
        if (hit.victim == boss_) wound_boss(hit);
        if (hit.victim == ship_ && progress_.shield == 0) lose_life();
    }
    for (const BulletEnd& end : bullets_.ends()) progress_.score += end.fate == BulletFate::broken ? 50 : 0;
}

void Game::wound_boss(const BulletHit& hit) {
    progress_.score += 10;
    const std::size_t arm = hit.volume / 2;
    progress_.health -= hit.damage / boss_damage * (arm < arm_count ? 0.5f : 1);
    if (arm < arm_count && progress_.arms[arm] > 0 && (progress_.arms[arm] -= hit.damage / arm_damage) <= 0) {
        set_arm(arm, false);
        progress_.score += 2000;
        blasts_.push_back({Blast::Of::boss, hit.point});
    }
    if (progress_.health <= 0) {
        progress_.health = 0;
        progress_.score += 25000 * std::uint64_t{progress_.wave};
        cancel_boss_bullets();
        begin(Act::victory);
    } else if (progress_.health * 3 < static_cast<float>(2 - progress_.phase)) {
        begin_phase(progress_.phase + 1);
    }
}

void Game::lose_life() {
    blasts_.push_back({Blast::Of::ship, progress_.ship});
    if (--progress_.lives == 0) return begin(Act::game_over);
    progress_.shield = shield_ticks;
    progress_.bombs = std::max(progress_.bombs, 2u);
}

void Game::cancel_boss_bullets() {
    bullets_.cease_fire(boss_);
    for (std::uint32_t kind = 0; kind < bullets_.set()->kinds().size(); ++kind) {
        for (std::size_t index = drifts(kind) ? 0 : bullets_.size(kind); index-- > 0;) {
            const Bullet bullet = bullets_.at(kind, index);
            if (bullet.source.team != boss_team) continue;
            check(bullets_.release(bullet.id));
            progress_.score += 5;
            blasts_.push_back({Blast::Of::cancelled, bullet.position});
        }
    }
}

}  // namespace bunshin::shooter
