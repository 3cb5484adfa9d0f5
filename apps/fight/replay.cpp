#include "fight/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "cli/report.h"

namespace bunshin::fight {
namespace {

constexpr std::uint32_t version = 1;

class LineReader {
public:
    LineReader(std::string_view text, std::string_view name) : text_(text), name_(name) {}

    [[noreturn]] void fail(std::string_view cause) const {
        const bool no_break = whole_line_.find("\xC2\xA0") != std::string_view::npos;
        throw cli::Failure(fmt::format("{}:{}: {}{}", name_, number_, cause,
                                       no_break ? "; the line has a no-break space (U+00A0)" : ""));
    }

    /// Moves to the next line that is not blank, which must begin with `start`.
    void next(std::string_view start, std::string_view otherwise = "") {
        if (!line_.empty()) fail("there is too much on this line");
        while (line_.empty()) {
            ++number_;
            whole_line_ = text_.substr(0, text_.find_first_of("\r\n"));
            if (text_.empty()) fail("the replay is cut short");
            text_.remove_prefix(whole_line_.size());
            text_.remove_prefix(text_.starts_with("\r\n") ? 2 : std::min<std::size_t>(text_.size(), 1));
            line_ = whole_line_;
            skip_blanks();
        }
        if (!line_.starts_with(start)) fail(otherwise.empty() ? fmt::format("expected '{}'", start) : otherwise);
        line_.remove_prefix(start.size());
    }

    template <class Number, class... Base>
    void read(Number& value, Base... base) {
        skip_blanks();
        const auto [end, error] = std::from_chars(line_.data(), line_.data() + line_.size(), value, base...);
        if (error != std::errc{}) fail("a number is missing or too large");
        line_.remove_prefix(end - line_.data());
        skip_blanks();
    }

    std::string rest() {
        std::string text(line_);
        line_ = {};
        return text;
    }

private:
    void skip_blanks() { line_.remove_prefix(std::min(line_.find_first_not_of(" \t"), line_.size())); }

    std::string_view text_, name_, whole_line_, line_;
    std::size_t number_ = 0;
};

}  // namespace

void Replay::record(Pads held, const Match& match) {
    inputs.push_back(held);
    const auto mix = [&](std::uint32_t word) { course = (std::rotl(course, 29) ^ word) * 0x9E3779B97F4A7C15; };
    for (const Fighter& fighter : match.fighters()) {
        const FighterState& state = fighter.state();
        for (const std::uint32_t word :
             {static_cast<std::uint32_t>(state.action), state.tick, state.move, state.health})
            mix(word);
        for (const std::uint32_t word : std::bit_cast<std::array<std::uint32_t, 3>>(fighter.character().position()))
            mix(word);
    }
}

std::string write_replay(const Replay& replay) {
    std::string text = fmt::format("bunshin replay {}\n", version);
    for (const int player : {0, 1}) {
        text += fmt::format("fighter {:016x} {}\n", replay.fingerprints[player], cli::printable(replay.names[player]));
    }
    const MatchRules& rules = replay.rules;
    text += fmt::format("rules {} {} {} {} {:d}\ncourse {:016x}\nticks {}\n", rules.round_ticks, rules.rounds_to_win,
                        rules.arena_radius, rules.start_distance, rules.training, replay.course, replay.inputs.size());
    for (auto run = replay.inputs.begin(); run != replay.inputs.end();) {
        const auto end = std::find_if(run, replay.inputs.end(), [&](const Pads& held) { return held != *run; });
        text += fmt::format("{} {:x} {:x}\n", end - run, (*run)[0], (*run)[1]);
        run = end;
    }
    return text;
}

Replay read_replay(std::string_view text, std::string_view name) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || text.substr(0, 2).find('\0') != text.npos)
        throw cli::Failure(fmt::format("{}:1: this is not UTF-8; if it is a replay in UTF-16, save it as UTF-8", name));
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    text = text.substr(0, text.find_last_not_of(std::string_view("\0\x1A", 2)) + 1);
    LineReader lines(text, name);
    Replay replay;
    std::uint32_t found = 0, training = 0;
    lines.next("bunshin replay", "this is not a replay");
    lines.read(found);
    if (found != version)
        lines.fail(fmt::format("this is a replay of version {}, and Bunshin reads version {}", found, version));
    for (const int player : {0, 1}) {
        lines.next("fighter");
        lines.read(replay.fingerprints[player], 16);
        replay.names[player] = lines.rest();
    }
    lines.next("rules");
    lines.read(replay.rules.round_ticks);
    lines.read(replay.rules.rounds_to_win);
    lines.read(replay.rules.arena_radius);
    lines.read(replay.rules.start_distance);
    lines.read(training);
    replay.rules.training = training != 0;
    lines.next("course");
    lines.read(replay.course, 16);
    std::size_t ticks = 0;
    lines.next("ticks");
    lines.read(ticks);
    if (ticks > max_replay_ticks) lines.fail(fmt::format("a replay has at most {} ticks", max_replay_ticks));
    while (replay.inputs.size() < ticks) {
        std::size_t count = 0;
        Pads held{};
        lines.next("");
        lines.read(count);
        for (PadBits& each : held) lines.read(each, 16);
        if (count > ticks - replay.inputs.size()) lines.fail(fmt::format("the inputs run past tick {}", ticks));
        replay.inputs.insert(replay.inputs.end(), count, held);
    }
    return replay;
}

}  // namespace bunshin::fight
