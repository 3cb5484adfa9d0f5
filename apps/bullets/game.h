#pragma once

// The rules of `bunshin bullets`: a ship against a boss, in the plane y = 0. It needs no screen.

#include <array>
#include <cstdint>
#include <filesystem>

#include "bunshin/bullets.h"
#include "bunshin/world.h"

namespace bunshin::shooter {

inline constexpr double tick_seconds = 1.0 / 60;
inline constexpr std::size_t arm_count = 6;
/// Where the ship can go.
inline constexpr Bounds arena{{-12, 0, -7}, {12, 0, 8.5f}};
inline constexpr std::uint32_t ship_team = 1, boss_team = 2;

struct GameOptions {
    std::filesystem::path assets;    ///< The folder.
    std::filesystem::path patterns;  ///< Empty for its bullets.toml.
    std::uint32_t count = 0;         ///< If not 0, the number of bullets to keep alive.
    std::uint64_t seed = 1;
    Executor executor{};
    Simd simd = Simd::avx512;
};

struct Controls {
    Vec2 move{};  ///< From -1 to 1, with y up the picture.
    bool fire = false, slow = false, bomb = false;
};

enum class Act : std::uint32_t { entrance, battle, victory, game_over };

/// All of the game's own state. It has no padding.
struct Progress {
    std::uint64_t score = 0, hits = 0;
    std::uint32_t tick = 0;
    Act act = Act::entrance;
    std::uint32_t act_ticks = 0, phase = 0, wave = 1;
    std::uint32_t lives = 3, bombs = 3;
    std::uint32_t shield = 0;  ///< Ticks for which the ship cannot be hit.
    Vec3 ship{0, 0, 6};
    float bank = 0;
    float health = 1;  ///< Of the boss, as a share, like each arm's.
    std::array<float, arm_count> arms{1, 1, 1, 1, 1, 1};
    std::uint32_t sway = 0;  ///< Ticks that the boss has been moving.
};

/// Something for the picture to celebrate.
struct Blast {
    enum class Of : std::uint8_t { ship, bomb, boss, cancelled };
    Of of;
    Vec3 point;
};

struct SavedGame {
    Progress progress;
    Snapshot world;
    HitSnapshot hits;
    BulletSnapshot bullets;
};

/// Throws cli::Failure.
class Game {
public:
    explicit Game(const GameOptions& options);

    void tick(const Controls& controls);
    void save(SavedGame& into) const;
    void restore(const SavedGame& saved);
    /// The same through the bytes of a saved game.
    std::vector<std::byte> to_bytes();
    void restore(std::span<const std::byte> bytes);
    std::uint64_t hash() const;

    const GameOptions& options() const { return options_; }
    const Progress& progress() const { return progress_; }
    const Bullets& bullets() const { return bullets_; }
    const World& world() const { return world_; }
    void pose() { world_.pose(); }
    Vec3 core() const;
    /// Half the side of the square in which bullets live.
    float field_reach() const;
    /// Of the last tick.
    std::span<const Blast> blasts() const { return blasts_; }

private:
    void add_ship(const ModelPtr& model);
    void add_boss(const ModelPtr& model);
    void fly_ship(const Controls& controls);
    void shoot(const Controls& controls);
    void move_boss();
    void fire_volleys();
    void take_hits();
    void wound_boss(const BulletHit& hit);
    void lose_life();
    void set_arm(std::size_t arm, bool whole);
    void begin(Act act);
    void begin_phase(std::uint32_t phase);
    void advance_act(const Controls& controls);
    void cancel_boss_bullets();
    bool drifts(std::uint32_t kind) const { return kind == drifters_[0] || kind == drifters_[1]; }
    void keep_count();

    GameOptions options_;
    Progress progress_;
    World world_;
    Hits hits_;
    Bullets bullets_;
    CloneId ship_, boss_;
    std::array<std::uint32_t, arm_count + 1> muzzles_{};  // joints: the arms', then the body
    std::array<std::uint32_t, 2> drifters_{};             // the kinds that make up `count`
    std::vector<Blast> blasts_;
};

/// A seeded player that dodges, fires and now and then blunders.
Controls pilot(const Game& game);

}  // namespace bunshin::shooter
