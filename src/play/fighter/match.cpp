#include "bunshin/match.h"

#include <algorithm>

#include "base/float_mode.h"
#include "play/fighter/fighter_data.h"
#include "play/fighter/match_data.h"

namespace bunshin {

namespace {

using namespace detail;

constexpr std::uint32_t players[] = {0, 1};
/// Nearer than this, as in a jump over the other's head, the line between the fighters means nothing.
constexpr float least_axis = 0.5f;
/// Within this distance, push-back that the wall stops goes to the other fighter.
constexpr float corner_range = 1.8f;
constexpr std::uint32_t celebration_tick = 90, training_heal_tick = 60;

void enter(MatchState& state, MatchPhase phase) {
    state.phase = phase;
    state.phase_tick = 0;
}

void begin_round(MatchData& match) {
    const Vec3 corner{match.rules.start_distance / 2, 0, 0};
    match.fighters[0].reset(match.world, -corner, corner);
    match.fighters[1].reset(match.world, corner, -corner);
    match.missiles.clear();
    match.state = {.phase = match.rules.training ? MatchPhase::fight : MatchPhase::intro,
                   .round = match.state.round,
                   .clock = match.rules.training ? 0 : match.rules.round_ticks,
                   .wins = match.state.wins};
}

/// The one with the larger share of its health wins.
void end_round(MatchData& match) {
    const auto share = [&](std::uint32_t player) {
        return std::uint64_t{match.fighters[player].state().health} * match.fighters[1 - player].kind()->health();
    };
    enter(match.state, MatchPhase::round_over);
    match.missiles.clear();
    if (share(0) == share(1)) return;
    match.state.winner = share(0) > share(1) ? 0 : 1;
    ++match.state.wins[match.state.winner];
}

void run_rounds(MatchData& match) {
    MatchState& state = match.state;
    ++state.phase_tick;
    if (state.phase == MatchPhase::intro) {
        if (state.phase_tick >= intro_ticks) enter(state, MatchPhase::fight);
    } else if (state.phase == MatchPhase::fight) {
        const bool time_up = state.clock > 0 && --state.clock == 0;
        if (time_up || match.fighters[0].state().health == 0 || match.fighters[1].state().health == 0) end_round(match);
    } else if (state.phase == MatchPhase::round_over) {
        if (state.winner != no_index && state.phase_tick >= celebration_tick)
            match.fighters[state.winner].celebrate(match.world);
        if (state.phase_tick < round_over_ticks) return;
        if (std::max(state.wins[0], state.wins[1]) >= match.rules.rounds_to_win)
            return enter(state, MatchPhase::match_over);
        ++state.round;
        begin_round(match);
    } else if (state.phase_tick >= match_over_ticks) {
        state = {};
        begin_round(match);
    }
}

/// What brings a point back inside the wall.
Vec3 way_back(const MatchRules& rules, Vec3 position) {
    const float distance = length(level(position));
    return distance > rules.arena_radius ? level(position) * (rules.arena_radius / distance - 1) : Vec3{};
}

void keep_in_arena(MatchData& match, bool always_share) {
    for (const std::uint32_t player : players) {
        const Vec3 back = way_back(match.rules, match.position(player));
        if (back == Vec3{}) continue;
        match.fighters[player].character().move(back);
        const Vec3 apart = level(match.position(1 - player) - match.position(player));
        if (always_share || (match.fighters[player].state().slide != Vec3{} && length(apart) < corner_range)) {
            Character& other = match.fighters[1 - player].character();
            other.move(normalize(apart) * std::max(dot(back, normalize(apart)), 0.0f));
            other.move(way_back(match.rules, other.position()));
        }
    }
    for (const Fighter& fighter : match.fighters) fighter.character().commit(match.world);
}

void push_apart(MatchData& match) {
    for (const Push& push : match.hits.pushes()) {
        const Vec3 apart = level(match.position(1) - match.position(0));
        const Vec3 way = length(apart) > 0.01f ? normalize(apart) : match.state.right;
        match.fighters[0].character().move(way * (-push.depth / 2));
        match.fighters[1].character().move(way * (push.depth / 2));
        keep_in_arena(match, true);
    }
}

void throw_missiles(MatchData& match) {
    for (const std::uint32_t player : players) {
        const Fighter& fighter = match.fighters[player];
        if (!fighter.throws()) continue;
        const Projectile projectile = fighter.move()->projectile.value_or(Projectile{});
        const Vec3 hand = position_of(*match.world.joint(fighter.character().id(), projectile.joint));
        match.missiles.launch(player, fighter.state().move, hand, fighter.character().forward() * projectile.speed);
    }
}

/// All of a tick's impacts are gathered before any is dealt, so that blows on the same tick trade.
void deal_blows(MatchData& match) {
    const std::size_t from_missiles = match.impacts.size();
    for (const Hit& hit : match.hits.hits()) {
        const std::uint32_t player = hit.attacker == match.fighters[0].character().id() ? 0 : 1;
        const Fighter& attacker = match.fighters[player];
        match.impacts.push_back({player, attacker.state().move, hit.point, attacker.character().forward()});
    }
    for (std::size_t index = 0; index < match.impacts.size(); ++index) {
        const Impact& impact = match.impacts[index];
        Fighter &attacker = match.fighters[impact.attacker], &victim = match.fighters[1 - impact.attacker];
        const Move& move = attacker.kind()->moves()[impact.move];
        if (match.rules.training && victim.state().health <= 2 * std::max(move.damage, move.chip)) victim.heal();
        const std::uint32_t health = victim.state().health;
        const BlowOutcome outcome = victim.receive(match.world, move, impact.direction);
        if (index >= from_missiles) attacker.connect(victim.state().hitstop);
        const auto advantage = static_cast<std::int32_t>(victim.busy_ticks() - attacker.busy_ticks());
        match.blows.push_back({impact.attacker, impact.move, outcome, health - victim.state().health, advantage,
                               impact.point, impact.direction});
    }
}

void turn_axis(MatchData& match) {
    const Vec3 apart = level(match.position(1) - match.position(0));
    if (length(apart) >= least_axis) match.state.right = normalize(dot(apart, match.state.right) < 0 ? -apart : apart);
}

}  // namespace

Match::Match(std::unique_ptr<MatchData> data) : data_(std::move(data)) {}
Match::Match(Match&& other) noexcept = default;
Match& Match::operator=(Match&& other) noexcept = default;
Match::~Match() = default;

Status detail::check_rules(const MatchRules& rules) {
    if (!(rules.start_distance > 0 && rules.start_distance <= 2 * rules.arena_radius && rules.arena_radius <= 1000)) {
        return Error{ErrorCode::invalid_argument,
                     "the fighters must start apart, in an arena with a radius of up to 1000 m"};
    }
    if (rules.rounds_to_win == 0)
        return Error{ErrorCode::invalid_argument, "it takes at least one round to win a match"};
    return {};
}

Result<Match> Match::start(const std::array<FighterKindPtr, 2>& kinds, const MatchRules& rules) {
    const DefaultFloats default_floats;
    if (const Status status = check_rules(rules); !status) return status.error();
    if (!kinds[0] || !kinds[1]) return Error{ErrorCode::invalid_argument, "a match needs two fighters"};
    Result<Missiles> missiles = Missiles::make(kinds);
    if (!missiles) return missiles.error();
    auto match =
        std::make_unique<MatchData>(MatchData{.missiles = *std::move(missiles), .world = World(), .rules = rules});
    for (const std::uint32_t player : players) {
        Result<Fighter> fighter = Fighter::spawn(match->world, match->hits, kinds[player], team_of(player), player);
        if (!fighter) return fighter.error();
        match->fighters.push_back(*std::move(fighter));
    }
    begin_round(*match);
    Match started(std::move(match));
    // From now on, undoing a step needs no memory.
    started.begin_step();
    started.undo_step();
    return started;
}

void Match::run_step(std::array<PadBits, 2> held) {
    const DefaultFloats default_floats;
    MatchData& match = *data_;
    match.impacts.clear();
    match.blows.clear();
    match.clashes.clear();
    const bool fighting = match.state.phase == MatchPhase::fight;
    for (const std::uint32_t player : players) {
        const bool may_throw =
            std::none_of(missiles().begin(), missiles().end(), [&](auto& each) { return each.thrower == player; });
        match.fighters[player].decide(match.world, match.hits,
                                      {fighting ? held[player] : PadBits{0}, faces_left(player), may_throw});
    }
    match.world.step(tick_seconds);
    const Vec3 before[] = {match.position(0), match.position(1)};
    for (const std::uint32_t player : players) match.fighters[player].advance(match.world, before[1 - player]);
    keep_in_arena(match, false);
    match.hits.detect(match.world);
    if (fighting) {
        throw_missiles(match);
        match.missiles.step(match.world, match.hits, match.impacts, match.clashes);
        deal_blows(match);
    }
    push_apart(match);
    turn_axis(match);
    for (Fighter& fighter : match.fighters) {
        if (match.rules.training && fighter.state().action <= FighterAction::walk_back &&
            fighter.state().tick >= training_heal_tick)
            fighter.heal();
    }
    run_rounds(match);
}

const MatchRules& Match::rules() const { return data_->rules; }
const MatchState& Match::state() const { return data_->state; }
std::span<const Fighter, 2> Match::fighters() const { return std::span(data_->fighters).first<2>(); }
std::span<const Missile> Match::missiles() const { return data_->missiles.flying(); }
std::span<const Blow> Match::blows() const { return data_->blows; }
std::span<const Vec3> Match::clashes() const { return data_->clashes; }
void Match::pose() { data_->world.pose(); }
const World& Match::world() const { return data_->world; }
const Hits& Match::hits() const { return data_->hits; }

bool Match::faces_left(std::uint32_t player) const {
    const DefaultFloats default_floats;
    return (dot(data_->position(1) - data_->position(0), data_->state.right) < 0) == (player == 0);
}

}  // namespace bunshin
