#pragma once

// A fighter that is data, in `bunshin::play`. Times are in ticks of 1/60 s. See docs/fighters.md.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/character.h"
#include "bunshin/commands.h"
#include "bunshin/hits.h"

namespace bunshin {

namespace detail {
struct FighterData;
class FighterRules;
}  // namespace detail

inline constexpr std::uint32_t fight_tick_rate = 60;

/// Where a move can start from. `ground` is standing or crouching.
enum class Stance : std::uint8_t { stand, crouch, ground, air };

/// A standing guard stops high and mid blows, and a crouching one high and low blows. Both stop `any`.
enum class BlowHeight : std::uint8_t { high, mid, low, any };

/// How an action carries the fighter between two of its ticks.
struct Travel {
    std::uint32_t from = 0, to = 0;
    float distance = 0;  ///< Metres.
    float height = 0;    ///< Above 0, it is a leap that rises this far.
};

/// What a move throws on its first active tick.
struct Projectile {
    std::uint32_t joint = 0;
    float speed = 6;  ///< Metres a second.
    float radius = 0.2f;
    std::uint32_t lifetime = 120;
};

struct Move {
    std::string name;
    std::string command;  ///< As written. Its index in `FighterKind::commands` is the move's.
    Stance stance = Stance::stand;
    std::uint32_t clip = 0;
    double strike = 0;  ///< The time in the clip, in seconds, that shows on the first active tick.
    /// Counting from 1, tick `startup` is the first active one, and the move ends after the sum of the three.
    std::uint32_t startup = 1, active = 1, recovery = 0;
    std::uint32_t invulnerable = 0;  ///< Ticks from the start.
    Travel travel{};
    std::vector<std::uint32_t> volumes;
    std::optional<Projectile> projectile;
    /// Measured: how far ahead of where the fighter began the attack volumes get while active, in metres.
    float reach = 0;

    BlowHeight height = BlowHeight::mid;
    std::uint32_t damage = 0, chip = 0;  ///< When it hits, and when it is blocked.
    std::uint32_t hit_stun = 0, block_stun = 0, hitstop = 0;
    float push_back = 0;  ///< Metres.
    bool knockdown = false;
    float launch = 0;                    ///< How high a knockdown throws the victim.
    std::vector<std::uint32_t> cancels;  ///< The moves that may cut it short once it has touched.

    std::uint32_t ticks() const { return startup + active + recovery; }
};

/// The commands that follow the moves in `FighterKind::commands`.
enum class Footwork : std::uint8_t { dash, back_dash, sidestep_in, sidestep_out };

/// What all fighters from one file share. It never changes, so any number of threads may read it.
class FighterKind {
public:
    explicit FighterKind(std::unique_ptr<const detail::FighterData> data);
    ~FighterKind();

    const std::string& name() const;
    const ModelPtr& model() const;
    const HitRigPtr& rig() const;
    std::uint32_t health() const;
    /// Highest priority first.
    std::span<const Move> moves() const;
    const CommandListPtr& commands() const;
    std::uint32_t command_of(Footwork footwork) const;
    /// A hash of the file's text and of the model's fingerprint.
    std::uint64_t fingerprint() const;

    /// For Bunshin's own libraries.
    const detail::FighterData& data() const { return *data_; }

private:
    std::unique_ptr<const detail::FighterData> data_;
};

using FighterKindPtr = std::shared_ptr<const FighterKind>;

/// Gives the model that a fighter's file names, with the clips of further files. Paths are as the file spells them.
using FighterModelLoader =
    std::function<Result<ModelPtr>(const std::string& model, std::span<const std::string> clip_files)>;

/// From TOML text. `name` stands for the file in messages, which give the line.
Result<FighterKindPtr> read_fighter(std::string_view toml, const FighterModelLoader& load_model,
                                    std::string_view name = "fighter");

enum class FighterAction : std::uint32_t {
    stand,  ///< Or crouch: see `FighterState::crouch`.
    walk_forward,
    walk_back,
    dash,
    back_dash,
    sidestep,
    jump,
    attack,
    guard,  ///< Block stun.
    hit,    ///< Hit stun.
    knockdown,
    get_up,
    ko,
    victory,
};

struct FighterState {
    FighterAction action = FighterAction::stand;
    std::uint32_t tick = 0;         ///< How many ticks of the action have run.
    std::uint32_t ticks = 0;        ///< Its length, or 0 if it has none.
    std::uint32_t move = no_index;  ///< During an attack.
    std::uint32_t contacts = 0;     ///< How often that move has hit or been blocked.
    std::uint32_t health = 0;
    std::uint32_t hitstop = 0;  ///< Ticks left.
    std::uint32_t combo = 0;    ///< Hits taken since it could last act.
    float crouch = 0;           ///< From standing at 0 to crouching at 1.
    Vec3 velocity{};            ///< In the air, in metres a tick.
    float gravity = 0;          ///< 0 on the ground.
    Vec3 slide{};               ///< The push-back that is still to come.
    float side = 0;             ///< Of a sidestep: 1 is the fighter's left and -1 its right.
};

struct FighterInput {
    PadBits held = 0;
    bool facing_left = false;  ///< Whether the opponent is to its left on the screen.
    bool may_throw = true;     ///< False keeps it from moves that have a projectile.
};

enum class BlowOutcome : std::uint8_t { blocked, hit, counter_hit };

/// A Character that fights on level ground at y = 0. `Match` runs two; to run your own, each tick call `decide`,
/// `World::step`, `advance` and `Hits::detect`, then `receive` and `connect` for each hit. A copy is a snapshot.
class Fighter {
public:
    /// `costume` is an index into the file's costumes, and wraps around.
    static Result<Fighter> spawn(World& world, Hits& hits, FighterKindPtr kind, std::uint32_t team,
                                 std::uint32_t costume = 0);

    const FighterKindPtr& kind() const { return kind_; }
    const FighterState& state() const { return state_; }
    const InputHistory& history() const { return matcher_.history(); }
    const Character& character() const { return character_; }
    Character& character() { return character_; }
    /// The attack that is under way, or null.
    const Move* move() const;
    bool airborne() const { return state_.gravity > 0; }
    /// Ticks until it can act again, hitstop included.
    std::uint32_t busy_ticks() const;
    /// Whether the last `advance` reached the tick on which its move throws a projectile.
    bool throws() const;

    /// Stands it up with full health.
    void reset(World& world, Vec3 position, Vec3 opponent);
    /// Reads the input, and starts and ends actions.
    void decide(World& world, Hits& hits, const FighterInput& input);
    /// Moves and turns it.
    void advance(World& world, Vec3 opponent);
    /// Takes a blow that travels in a level `direction`, or blocks it.
    BlowOutcome receive(World& world, const Move& blow, Vec3 direction);
    /// Call it when the fighter's own attack hits or is blocked. It then freezes for the hitstop too, and may cancel.
    void connect(std::uint32_t hitstop);
    void heal();
    /// Takes the victory pose, unless it is busy.
    void celebrate(World& world);

    std::uint64_t state_hash(std::uint64_t seed = 0) const;

private:
    friend class detail::FighterRules;
    friend struct detail::PlayAccess;
    Fighter(FighterKindPtr kind, const Character& character);

    CommandMatcher matcher_;  // first, so that an assignment which runs out of memory changes nothing
    FighterKindPtr kind_;
    Character character_;
    FighterState state_;
    bool frozen_ = false;  // by hitstop, for this tick
};

}  // namespace bunshin
