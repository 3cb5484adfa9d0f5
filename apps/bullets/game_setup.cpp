// Game: its assets and volumes, snapshots, and the bullets that make up a count.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "bullets/game.h"
#include "bullets/script.h"
#include "bunshin/library.h"
#include "bunshin/saved_game.h"
#include "cli/files.h"
#include "cli/report.h"
#include "synctest/random_play.h"
#include "window/dice.h"

namespace bunshin::shooter {
namespace {

using cli::check;
using cli::take;

/// The field grows with the count, so that there stays room to fly.
constexpr float bullets_a_square_metre = 1.2f;

std::string arm_joint(std::size_t arm, int segment) {
    const char* const names[] = {"outer", "middle", "inner", "inner", "middle", "outer"};
    return names[arm] + ("_arm_" + std::to_string(segment)) + (arm < arm_count / 2 ? "_r" : "_l");
}

/// Models and textures are looked for beside the file, then among the assets.
BulletSetPtr load_patterns(const GameOptions& options) {
    const std::filesystem::path file = options.patterns.empty() ? options.assets / "bullets.toml" : options.patterns;
    const auto find = [&](std::string_view name) {
        const std::filesystem::path leaf = cli::utf8_path(name).filename();
        const std::filesystem::path stock = options.assets / leaf;
        std::error_code ignored;
        const bool beside = std::filesystem::exists(file.parent_path() / leaf, ignored);
        return !beside && std::filesystem::exists(stock, ignored) ? stock : file.parent_path() / leaf;
    };
    Library library;
    BulletSetPtr set = take(read_bullet_set(cli::read_file(file),
                                            {[&](std::string_view name) { return library.load(find(name)); },
                                             [&](std::string_view name) { return library.load_texture(find(name)); }},
                                            file.string()));
    const auto require = [&](const Status& found) {
        if (!found) throw cli::Failure(file.string() + ": " + found.error().message);
    };
    for (const Volley& volley : volleys) require(set->find_pattern(volley.pattern));
    for (const char* name : {"wide", "narrow", "seekers", "nova"}) require(set->find_pattern(name));
    for (const char* name : {"drifter", "stray_moth"}) require(set->find_kind(name));
    return set;
}

}  // namespace

float Game::field_reach() const {
    return std::max(19.0f, std::sqrt(static_cast<float>(options_.count) / bullets_a_square_metre) / 2);
}

Game::Game(const GameOptions& options)
    : options_(options),
      world_({.simd = options.simd}),
      bullets_(load_patterns(options),
               {.executor = options.executor,
                .simd = options.simd,
                .limit = options.count + 1'000'000,
                .field = {{-field_reach(), -5, -field_reach()}, {field_reach(), 5, field_reach()}},
                .seed = options.seed}),
      drifters_{take(bullets_.set()->find_kind("drifter")), take(bullets_.set()->find_kind("stray_moth"))} {
    Library library;
    add_ship(take(library.load(options.assets / "ship.glb")));
    add_boss(take(library.load(options.assets / "boss.glb")));
    begin(Act::entrance);
    fly_ship({});
    move_boss();
    keep_count();
}

void Game::add_ship(const ModelPtr& model) {
    ship_ = take(world_.spawn({.model = model, .transform = {progress_.ship}, .clip = "fly"}));
    check(hits_.add(world_, {ship_, take(make_hit_rig(model, {{{.name = "cockpit", .radius = 0.08f}}})), ship_team}));
}

/// Volumes 2 * arm and the next are that arm's. The rest are the body's.
void Game::add_boss(const ModelPtr& model) {
    HitRigDef rig;
    for (std::size_t arm = 0; arm < arm_count; ++arm) {
        const std::string elbow = arm_joint(arm, 2), wrist = arm_joint(arm, 3), tip = "muzzle_" + std::to_string(arm);
        rig.volumes.push_back({.name = elbow, .joint = elbow, .end_joint = wrist, .radius = 0.22f});
        rig.volumes.push_back({.name = wrist, .joint = wrist, .end_joint = tip, .radius = 0.26f});
        muzzles_[arm] = take(model->find_joint(tip));
    }
    rig.volumes.push_back({.name = "core", .joint = "core", .radius = 1.05f});
    rig.volumes.push_back({.name = "head", .joint = "head", .offset = {0, 0, 0.25f}, .radius = 0.5f});
    muzzles_[arm_count] = take(model->find_joint("root"));
    boss_ = take(world_.spawn({.model = model, .clip = "idle"}));
    check(hits_.add(world_, {boss_, take(make_hit_rig(model, rig)), boss_team}));
}

void Game::set_arm(std::size_t arm, bool whole) {
    progress_.arms[arm] = whole ? 1 : 0;
    const std::string elbow = arm_joint(arm, 2);
    check(world_.set_joint(boss_, elbow, {.scale = Vec3{1, 1, 1} * (whole ? 1 : 0.01f)}));
    for (const std::size_t volume : {2 * arm, 2 * arm + 1}) check(hits_.set_enabled(boss_, volume, whole));
}

/// Drifters fill the field at the start, and come in from its edges after that.
void Game::keep_count() {
    if (options_.count == 0) return;
    while (bullets_.size() > options_.count) {
        std::uint32_t fullest = 0;
        for (std::uint32_t kind = 0; kind < bullets_.set()->kinds().size(); ++kind) {
            if (bullets_.size(kind) > bullets_.size(fullest)) fullest = kind;
        }
        check(bullets_.release(bullets_.at(fullest, bullets_.size(fullest) - 1).id));
    }
    app::Dice dice(options_.seed << 32 ^ progress_.tick);
    const float reach = field_reach();
    while (bullets_.size() < options_.count) {
        Vec3 position{dice.between(-reach, reach), 0, dice.between(-reach, reach)};
        Vec3 heading = rotate(axis_angle({0, 1, 0}, dice.between(0, 6.2832f)), {0, 0, 1});
        if (progress_.tick > 0 && dice.chance(50)) {
            position.x = std::copysign(reach, -heading.x);
        } else if (progress_.tick > 0) {
            position.z = std::copysign(reach, -heading.z);
        }
        check(bullets_.spawn(
            {drifters_[dice.chance(25) ? 1 : 0], position, heading * dice.between(0.8f, 2.2f), {boss_team}}));
    }
}

Vec3 Game::core() const {
    const Vec3 point = position_of(take(world_.joint(boss_, "core")));
    return {point.x, 0, point.z};
}

void Game::save(SavedGame& into) const {
    into.progress = progress_;
    world_.save(into.world);
    hits_.save(into.hits);
    bullets_.save(into.bullets);
}

void Game::restore(const SavedGame& saved) {
    progress_ = saved.progress;
    check(world_.restore(saved.world));
    hits_.restore(saved.hits);
    check(bullets_.restore(saved.bullets));
    blasts_.clear();
}

std::vector<std::byte> Game::to_bytes() {
    const std::span<const std::byte> progress = std::as_bytes(std::span(&progress_, 1));
    std::vector<std::byte> own(progress.begin(), progress.end());
    return take(save_game({.world = &world_, .hits = &hits_, .bullets = {&bullets_, 1}, .own = &own}));
}

void Game::restore(std::span<const std::byte> bytes) {
    std::vector<std::byte> own;
    check(restore_game({.world = &world_, .hits = &hits_, .bullets = {&bullets_, 1}, .own = &own}, bytes));
    if (own.size() != sizeof progress_) throw cli::Failure("the saved game is not one of this game's");
    std::memcpy(&progress_, own.data(), own.size());
    blasts_.clear();
}

std::uint64_t Game::hash() const {
    std::uint64_t hash = world_.state_hash();
    for (const std::uint64_t part : {hits_.state_hash(), bullets_.state_hash()}) hash = synctest::mix(hash, part);
    for (const std::uint64_t part : std::bit_cast<std::array<std::uint64_t, sizeof(Progress) / 8>>(progress_)) {
        hash = synctest::mix(hash, part);
    }
    return hash;
}

}  // namespace bunshin::shooter
