#include "fight/hud.h"

#include <fmt/format.h>

#include <algorithm>

namespace bunshin::fight {
namespace {

constexpr Ink white = 0xFFFFFFFF, pale = 0xD8D4E4FF, gold = 0xFFCB3DFF, red = 0xF0402CFF, green = 0x70E080FF;
constexpr Ink panel = 0x120C1EB4;
constexpr Ink player_inks[] = {0x7DB4FFFF, 0xFF8A70FF};

constexpr std::string_view action_names[] = {"stand",     "walk",   "walk back", "dash",       "back dash",
                                             "sidestep",  "jump",   "attack",    "block stun", "hit stun",
                                             "knockdown", "get up", "K.O.",      "victory"};
constexpr std::string_view dummy_names[] = {"stands", "crouches", "guards", "guards low", "jumps", "fights"};
constexpr std::string_view height_names[] = {"high", "mid", "low", "any guard"};
constexpr std::string_view outcome_names[] = {"block", "hit", "counter hit"};

float health_share(const Fighter& fighter) {
    return static_cast<float>(fighter.state().health) / static_cast<float>(fighter.kind()->health());
}

std::string spaced(std::string name) {
    std::replace(name.begin(), name.end(), '_', ' ');
    return name;
}

std::string title_of(const Session& session, std::uint32_t player) {
    const bool person = player < session.options().people || session.options().playback;
    return fmt::format("{}{} {}", person ? "P" : "CPU", player + 1, session.match().fighters()[player].kind()->name());
}

/// Places things from the screen's edge on a player's side.
struct Edge {
    const Canvas& canvas;
    std::uint32_t player;

    Vec2 at(float inset, float y) const { return {player == 0 ? inset : canvas.width() - inset, y}; }
    Align align() const { return player == 0 ? Align::left : Align::right; }
};

void draw_bar(Canvas& canvas, const Edge& edge, float outer, float inner, float top, float bottom, Ink ink) {
    if (inner <= outer) return;
    const auto corner = [&](float inset, float y) { return edge.at(inset + (y - 30) * 0.4f, y); };
    if (edge.player == 1) std::swap(outer, inner);
    canvas.polygon({corner(outer, top), corner(inner, top), corner(inner, bottom), corner(outer, bottom)}, ink);
}

void draw_clock(Canvas& canvas, const Match& match) {
    const float middle = canvas.width() / 2;
    canvas.polygon({{middle - 58, 16}, {middle + 58, 16}, {middle + 34, 76}, {middle - 34, 76}}, panel);
    const std::uint32_t seconds = (match.state().clock + fight_tick_rate - 1) / fight_tick_rate;
    const bool endless = match.rules().training || match.rules().round_ticks == 0;
    canvas.text({middle, 45}, 48, !endless && seconds <= 10 ? red : white, endless ? "--" : std::to_string(seconds),
                Align::centre);
}

void draw_banner(Canvas& canvas, std::string_view words, Ink ink, std::uint32_t age) {
    const float arriving = std::max(1 - static_cast<float>(age) / 8, 0.0f);
    const float y = canvas.height() * 0.24f;
    canvas.box({0, y - 48 * (1 - arriving)}, {canvas.width(), y + 48 * (1 - arriving)}, 0x120C1E70);
    canvas.text({canvas.width() / 2, y}, 76 + 70 * arriving * arriving, ink, words, Align::centre);
}

void announce(Canvas& canvas, const Session& session) {
    constexpr std::uint32_t verdict_tick = 100;
    const Match& match = session.match();
    const MatchState& state = match.state();
    const std::uint32_t tick = state.phase_tick;
    if (state.phase == MatchPhase::intro) {
        const bool last = std::min(state.wins[0], state.wins[1]) + 1 == match.rules().rounds_to_win;
        draw_banner(canvas, last ? "FINAL ROUND" : fmt::format("ROUND {}", state.round), white, tick);
    } else if (state.phase == MatchPhase::fight) {
        if (tick < 30 && !match.rules().training) draw_banner(canvas, "FIGHT!", gold, tick);
    } else if (state.phase == MatchPhase::round_over && tick < verdict_tick) {
        const bool out = match.fighters()[0].state().health == 0 || match.fighters()[1].state().health == 0;
        draw_banner(canvas, out ? "K.O." : "TIME", out ? red : white, tick);
    } else if (state.winner == no_index) {
        draw_banner(canvas, "DRAW", white, tick - verdict_tick);
    } else if (state.phase == MatchPhase::round_over) {
        const bool perfect = health_share(match.fighters()[state.winner]) == 1;
        draw_banner(canvas, perfect ? "PERFECT" : title_of(session, state.winner) + " wins", player_inks[state.winner],
                    tick - verdict_tick);
    } else {
        draw_banner(canvas, title_of(session, state.winner) + " takes the match", gold, tick);
    }
}

/// Numpad's digits become arrows. Gives the x at which it ends.
float draw_command(Canvas& canvas, Vec2 at, const Move& move) {
    std::string_view text = move.command;
    const auto arrow = [&](int digit) {
        canvas.stick({at.x + 8, at.y}, 7.5f, digit, gold);
        at.x += 17;
    };
    if (move.stance == Stance::crouch || move.stance == Stance::air) arrow(move.stance == Stance::air ? 8 : 2);
    for (; !text.empty() && text[0] >= '1' && text[0] <= '9'; text.remove_prefix(1)) arrow(text[0] - '0');
    return at.x + canvas.text(at, 15, gold, text);
}

void draw_help(Canvas& canvas, const Session& session) {
    const bool two = session.options().people == 2;
    const float top = canvas.height() - (two ? 88 : 68);
    canvas.box({0, top}, {canvas.width(), canvas.height()}, panel);
    Vec2 at{24, top + 14};
    const auto entry = [&](std::string_view keys, std::string_view meaning) {
        at.x += canvas.text(at, 15, gold, keys) + 7;
        at.x += canvas.text(at, 15, pale, meaning) + 24;
    };
    const auto new_line = [&] { at = {24, at.y + 20}; };
    for (const Move& move : session.match().fighters()[0].kind()->moves()) {
        at.x = draw_command(canvas, at, move);
        entry("", spaced(move.name));
    }
    new_line();
    entry(two ? "Player 1:  W A S D" : "W A S D", "move, hold back to guard, tap twice to dash");
    entry("J", "punch (P)");
    entry("K", "kick (K)");
    entry("Q E", "sidestep");
    entry("Gamepad", "X punch, A kick, LB RB sidestep");
    if (two) {
        new_line();
        entry("Player 2:  arrows", "move");
        entry(". or keypad 1", "punch");
        entry("/ or keypad 2", "kick");
        entry("right Shift, Ctrl or keypad 6, 3", "sidestep");
    }
    new_line();
    entry("Space", "pause");
    entry("N", "next frame");
    entry("V", "volumes and frame data");
    entry("R", "restart");
    entry("H", "hide this");
    entry("Esc", "quit");
    if (session.has_dummy())
        entry("Tab", fmt::format("the dummy {}", dummy_names[static_cast<std::size_t>(session.dummy)]));
}

void draw_history(Canvas& canvas, const Match& match, std::uint32_t player) {
    struct Label {
        PadBits bits;
        std::string_view text;
    };
    constexpr Label labels[] = {
        {pad::x | pad::y | pad::z, "P "}, {pad::a | pad::b | pad::c, "K "}, {pad::d, "in "}, {pad::w, "out"}};
    constexpr std::size_t rows = 14;
    const std::span<const InputRun> runs = match.fighters()[player].history().runs();
    const float left = player == 0 ? 24 : canvas.width() - 134;
    float y = 290;
    canvas.box({left, y - 16}, {left + 110, y + 22 * rows - 6}, panel, 6);
    for (InputRun run : runs.first(std::min(runs.size(), rows))) {
        run.held = on_screen(run.held, match.faces_left(player));
        std::string buttons;
        for (const Label& label : labels) buttons += (run.held & label.bits) != 0 ? label.text : "";
        canvas.text({left + 28, y}, 15, pale, std::to_string(std::min<int>(run.ticks, 99)), Align::right);
        canvas.stick({left + 46, y}, 8, run.stick(), white);
        canvas.text({left + 62, y}, 15, gold, buttons);
        y += 22;
    }
}

}  // namespace

void Hud::tick(const Match& match) {
    for (const std::uint32_t player : players) {
        Side& side = sides_[player];
        const Fighter& fighter = match.fighters()[player];
        side.trail =
            std::max(side.trail - (fighter.state().combo == 0 || match.state().phase != MatchPhase::fight ? 0.008f : 0),
                     health_share(fighter));
        ++side.ticks_since_blow;
    }
    for (const Blow& blow : match.blows()) {
        Side& side = sides_[blow.attacker];
        side = {side.trail, blow, match.fighters()[1 - blow.attacker].state().combo};
    }
}

void Hud::draw_side(Canvas& canvas, const Session& session, std::uint32_t player) const {
    const Match& match = session.match();
    const Side& side = sides_[player];
    const Edge edge{canvas, player};
    const float outer = 36, inner = canvas.width() / 2 - 72, share = health_share(match.fighters()[player]);
    const auto end_of = [&](float part) { return inner - (inner - outer) * part; };
    draw_bar(canvas, edge, outer - 4, inner + 4, 26, 62, panel);
    draw_bar(canvas, edge, end_of(side.trail), inner, 30, 58, red);
    draw_bar(canvas, edge, end_of(share), inner, 30, 58, share < 0.25f ? 0xFF8A20FF : gold);
    draw_bar(canvas, edge, end_of(share), inner, 30, 40, 0xFFFFFF58);
    canvas.text(edge.at(outer + 14, 82), 24, player_inks[player], title_of(session, player), edge.align());
    for (std::uint32_t round = 0; round < std::min(match.rules().rounds_to_win, 9u) && !match.rules().training;
         ++round) {
        const Vec2 centre = edge.at(inner - 2 - 26 * static_cast<float>(round), 80);
        canvas.disc(centre, 10, panel);
        if (round < match.state().wins[player]) canvas.disc(centre, 7, gold);
    }
    if (!side.last_blow || side.ticks_since_blow > 70 || side.last_blow->outcome == BlowOutcome::blocked) return;
    const float pop = std::max(1 - static_cast<float>(side.ticks_since_blow) / 6, 0.0f);
    const bool counter = side.last_blow->outcome == BlowOutcome::counter_hit;
    if (side.combo > 1 || counter) {
        canvas.text(edge.at(outer + 14, 130), 40 + 14 * pop, counter ? red : gold,
                    counter ? "COUNTER" : fmt::format("{} HITS", side.combo), edge.align());
    }
}

void Hud::draw_frame_data(Canvas& canvas, const Match& match, std::uint32_t player) const {
    const Fighter& fighter = match.fighters()[player];
    const FighterState& state = fighter.state();
    const float left = player == 0 ? 24 : canvas.width() - 284;
    canvas.box({left, 164}, {left + 260, 264}, panel, 6);
    std::string doing(state.crouch > 0.5f && state.action == FighterAction::stand
                          ? "crouch"
                          : action_names[static_cast<std::size_t>(state.action)]);
    if (const Move* move = fighter.move()) {
        doing = spaced(move->name) + (state.tick < move->startup                  ? ": start-up"
                                      : state.tick < move->startup + move->active ? ": active"
                                                                                  : ": recovery");
    }
    if (state.ticks > 0) doing += fmt::format("  {}/{}", state.tick, state.ticks);
    canvas.text({left + 10, 180}, 15, white, doing);

    const std::optional<Blow>& blow = sides_[player].last_blow;
    if (!blow) return;
    const Move& move = fighter.kind()->moves()[blow->move];
    canvas.text({left + 10, 202}, 15, pale,
                fmt::format("{}: {}, {} damage", spaced(move.name), height_names[static_cast<std::size_t>(move.height)],
                            blow->damage));
    canvas.text({left + 10, 222}, 15, pale,
                fmt::format("start-up {}, active {}, recovery {}", move.startup, move.active, move.recovery));
    canvas.text({left + 10, 246}, 22, blow->advantage < 0 ? red : green,
                fmt::format("{:+} on {}", blow->advantage, outcome_names[static_cast<std::size_t>(blow->outcome)]));
}

void Hud::draw(Canvas& canvas, const Session& session, const Switches& switches) const {
    draw_clock(canvas, session.match());
    for (const std::uint32_t player : players) {
        draw_side(canvas, session, player);
        if (!switches.study) continue;
        draw_frame_data(canvas, session.match(), player);
        draw_history(canvas, session.match(), player);
    }
    announce(canvas, session);
    if (switches.help) draw_help(canvas, session);
    const char* note = session.finished()           ? "END OF REPLAY"
                       : switches.paused            ? "PAUSED"
                       : session.options().playback ? "REPLAY"
                                                    : "";
    canvas.text({canvas.width() / 2, 104}, 26, white, note, Align::centre);
}

}  // namespace bunshin::fight
