#include "fight/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "bunshin/saved_game.h"
#include "cli/report.h"

namespace bunshin::fight {
namespace {

Match start_match(const SessionOptions& options) {
    return cli::take(Match::start(options.fighters, options.playback ? options.playback->rules : options.rules));
}

/// Whether the first player can touch the second in the next tick.
bool threatens(const Match& match) {
    const Move* move = match.fighters()[0].move();
    const std::uint32_t next = match.fighters()[0].state().tick + 1;
    if (move != nullptr && next >= move->startup && next < move->startup + move->active) return true;
    return std::ranges::any_of(match.missiles(), [&](const Missile& missile) {
        return length(missile.position - match.fighters()[1].character().position()) < 2;
    });
}

}  // namespace

Session::Session(SessionOptions options) : options_(std::move(options)), match_(start_match(options_)) {
    restart();
    for (const std::uint32_t player : players) {
        if (!options_.playback || options_.playback->fingerprints[player] == recording_.fingerprints[player]) continue;
        cli::report_warning(
            fmt::format("player {} was recorded as '{}' ({:016x}) and is now '{}' ({:016x}): its file or its model "
                        "differs, so the hash may too",
                        player + 1, options_.playback->names[player], options_.playback->fingerprints[player],
                        recording_.names[player], recording_.fingerprints[player]));
    }
}

void Session::restart() {
    match_ = start_match(options_);
    computers_.clear();
    recording_ = {.rules = match_.rules()};
    tally_ = {};
    for (const std::uint32_t player : players) {
        const FighterKind& kind = *options_.fighters[player];
        computers_.emplace_back(player, options_.seed, options_.level);
        recording_.names[player] = kind.name();
        recording_.fingerprints[player] = kind.fingerprint();
        tally_.landed[player].resize(kind.moves().size());
    }
}

PadBits Session::input_of(std::uint32_t player, Pads people) {
    if (options_.playback) return options_.playback->inputs[recording_.inputs.size()][player];
    if (player < options_.people) return people[player];
    if (!has_dummy() || dummy == Dummy::fight) return computers_[player].next(match_);

    const PadBits guard = threatens(match_) ? pad::left : 0;  // held for longer, it would walk away
    const int poses[] = {0, pad::down, guard, pad::down | pad::left, pad::up};
    return on_screen(static_cast<PadBits>(poses[static_cast<std::size_t>(dummy)]), match_.faces_left(player));
}

void Session::step(Pads people) {
    if (finished()) return;
    const Pads held = {input_of(0, people), input_of(1, people)};
    Past& past = past_[recording_.inputs.size() % rollback_ticks];
    if (options_.sync_test && recording_.inputs.size() % rollbacks_between_bytes == 0) {
        past.bytes = cli::take(save_game({.matches = {&match_, 1}}));
    } else if (options_.sync_test) {
        match_.save(past.before);
    }
    match_.step(held);
    recording_.record(held, match_);
    count();
    if (!options_.sync_test) return;
    past.hash = match_.state_hash();
    past.blows.assign(match_.blows().begin(), match_.blows().end());
    roll_back();
}

void Session::count() {
    for (const Blow& blow : match_.blows()) {
        ++(blow.outcome == BlowOutcome::blocked ? tally_.blocks : tally_.hits);
        if (blow.outcome != BlowOutcome::blocked) ++tally_.landed[blow.attacker][blow.move];
    }
    if (match_.state().phase == MatchPhase::round_over && match_.state().phase_tick == 0) ++tally_.rounds;
}

void Session::roll_back() {
    const std::size_t now = recording_.inputs.size();
    const std::size_t first = now - std::min(now, rollback_ticks);
    const Past& start = past_[first % rollback_ticks];
    cli::check(first % rollbacks_between_bytes == 0 ? restore_game({.matches = {&match_, 1}}, start.bytes)
                                                    : match_.restore(start.before));
    for (std::size_t tick = first; tick < now; ++tick) {
        match_.step(recording_.inputs[tick]);
        const Past& past = past_[tick % rollback_ticks];
        if (match_.state_hash() != past.hash || !std::ranges::equal(match_.blows(), past.blows)) {
            throw cli::Failure(
                fmt::format("out of sync: tick {} ran differently after a rollback from tick {}", tick + 1, now));
        }
    }
    ++tally_.rollbacks;
}

void Session::check_playback() const {
    if (!options_.playback || !finished() || recording_.course == options_.playback->course) return;
    throw cli::Failure(
        recording_.fingerprints == options_.playback->fingerprints
            ? "the replay took another course than when it was recorded: it is damaged, or the rules have changed"
            : "the replay took another course, since the fighters differ: give the recorded ones with --fighter");
}

}  // namespace bunshin::fight
