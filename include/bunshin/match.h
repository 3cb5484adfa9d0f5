#pragma once

// Two fighters, a round arena and the rules of rounds, in `bunshin::play`. See docs/fighters.md.

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "bunshin/fighter.h"

namespace bunshin {

namespace detail {
struct MatchData;
struct SavedMatch;
}  // namespace detail

struct MatchRules {
    std::uint32_t round_ticks = 60 * fight_tick_rate;  ///< 0 for no limit.
    std::uint32_t rounds_to_win = 2;
    float arena_radius = 6;  ///< Metres around the origin.
    float start_distance = 2.8f;
    /// One endless round, in which nobody is knocked out and health comes back after each combo.
    bool training = false;
};

/// After `match_over`, the next match begins.
enum class MatchPhase : std::uint32_t { intro, fight, round_over, match_over };

/// How long the phases last in which nobody has control.
inline constexpr std::uint32_t intro_ticks = 80, round_over_ticks = 200, match_over_ticks = 180;

struct MatchState {
    MatchPhase phase = MatchPhase::intro;
    std::uint32_t phase_tick = 0;  ///< How many ticks of the phase have run.
    std::uint32_t round = 1;
    std::uint32_t clock = 0;  ///< Ticks left in the round.
    std::array<std::uint32_t, 2> wins{};
    std::uint32_t winner = no_index;  ///< Once a round is over: 0 or 1, or `no_index` for a draw.
    /// The screen's right: level, along the line between the fighters. It turns with them and never flips.
    Vec3 right{1, 0, 0};
};

/// An attack that touched.
struct Blow {
    std::uint32_t attacker = 0;  ///< 0 or 1.
    std::uint32_t move = 0;
    BlowOutcome outcome = BlowOutcome::hit;
    std::uint32_t damage = 0;
    /// How many ticks sooner than the victim the attacker can act again.
    std::int32_t advantage = 0;
    Vec3 point{}, direction{};
    bool operator==(const Blow&) const = default;
};

/// A projectile in flight. A fighter has one at a time.
struct Missile {
    std::uint32_t thrower = 0, move = 0;
    Vec3 position{};
    Vec3 velocity{};  ///< Metres a second.
    float radius = 0;
};

/// A copy of a whole Match. Saving into the same one again reuses its memory.
class MatchSnapshot {
public:
    /// Empty until a Match saves into it.
    MatchSnapshot();
    MatchSnapshot(MatchSnapshot&& other) noexcept;
    MatchSnapshot& operator=(MatchSnapshot&& other) noexcept;
    ~MatchSnapshot();

private:
    friend class Match;
    std::unique_ptr<detail::SavedMatch> saved_;
};

/// It owns its World. The same fighters, rules and inputs give the same match, bit for bit, on every platform. Any
/// number of threads may make const calls at once. Spans last until the next `step` or `restore`.
class Match {
public:
    static Result<Match> start(const std::array<FighterKindPtr, 2>& kinds, const MatchRules& rules = {});
    Match(Match&& other) noexcept;
    Match& operator=(Match&& other) noexcept;
    ~Match();

    /// One tick, with what each player holds. If std::bad_alloc ends it, the match is restored to what it was.
    void step(std::array<PadBits, 2> held) {
        // This is inline because only a program that is built with exceptions can undo anything.
        struct Undo {
            Match* match;
            ~Undo() {
                if (match != nullptr) match->undo_step();
            }
        };
        begin_step();
        Undo undo{this};
        run_step(held);
        undo.match = nullptr;
    }

    const MatchRules& rules() const;
    const MatchState& state() const;
    std::span<const Fighter, 2> fighters() const;
    /// Whether "forward" is to the left for player 0 or 1 in the next step.
    bool faces_left(std::uint32_t player) const;
    std::span<const Missile> missiles() const;
    /// Those of the last step.
    std::span<const Blow> blows() const;
    /// Where two missiles destroyed each other in the last step.
    std::span<const Vec3> clashes() const;

    /// Fills the palettes, for drawing `world()`. It changes nothing in the match.
    void pose();
    const World& world() const;
    const Hits& hits() const;

    void save(MatchSnapshot& into) const;
    /// An error if the snapshot is empty, or its fighters had other projectiles.
    Status restore(const MatchSnapshot& snapshot);
    std::uint64_t state_hash() const;

private:
    friend struct detail::PlayAccess;
    explicit Match(std::unique_ptr<detail::MatchData> data);
    void begin_step();
    void run_step(std::array<PadBits, 2> held);
    void undo_step();

    std::unique_ptr<detail::MatchData> data_;
};

}  // namespace bunshin
