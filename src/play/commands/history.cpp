#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "play/commands/steps.h"

namespace bunshin {
namespace {

using namespace detail;

constexpr PadBits horizontal = pad::left | pad::right, vertical = pad::up | pad::down;
constexpr std::size_t max_history_ticks = 1'000'000;

/// What is left of a pair of opposites that are both held.
PadBits winner(Socd socd, PadBits pair, PadBits preferred, PadBits newer) {
    switch (socd) {
        case Socd::forward_and_up:
            return preferred;
        case Socd::last_wins:
            return newer != 0 ? newer : preferred;
        case Socd::first_wins:
            return newer != 0 ? pair ^ newer : preferred;
        case Socd::both:
            return pair;
        default:
            return 0;
    }
}

/// The cause, if the token is not one.
std::optional<std::string> read_token(std::string_view token, TickInput& input, std::size_t& count) {
    if (token[0] < '1' || token[0] > '9') return "it must start with the stick, as a digit from 1 to 9";
    for (std::size_t at = 0; at < token.size(); ++at) {
        const char letter = token[at] == 'P' ? 'x' : token[at] == 'K' ? 'a' : token[at];
        if (letter >= '1' && letter <= '9') {
            input.held |= stick_bits(letter - '0');
        } else if (button_key(letter) != 0) {
            input.held |= (button_key(letter) >> first_button_key) * pad::a;
        } else if (letter == '<') {
            input.facing_left = true;
        } else if (letter == '!') {
            input.hitstop = true;
        } else if (letter == '*') {
            for (count = 0; at + 1 < token.size() && token[at + 1] >= '0' && token[at + 1] <= '9'; ++at) {
                count = std::min(count * 10 + (token[at + 1] - '0'), max_history_ticks + 1);
            }
            if (count == 0) return "'*' needs a count of 1 or more";
        } else {
            return concat(quote(token.substr(at)), " is none of the buttons ", button_letters, ", '<', '!' or '*'");
        }
    }
    return std::nullopt;
}

}  // namespace

int InputRun::stick() const {
    const auto has = [&](PadBits bit) { return (held & bit) != 0 ? 1 : 0; };
    return 5 + has(pad::right) - has(pad::left) + 3 * (has(pad::up) - has(pad::down));
}

void InputHistory::push(const TickInput& input) {
    PadBits held = input.held;
    for (const PadBits pair : {horizontal, vertical}) {
        const PadBits pressed = input.held & ~raw_ & pair;
        if (pressed != 0) newer_ = (newer_ & ~pair) | (pressed == pair ? 0 : pressed);
        const PadBits preferred = pair == vertical ? pad::up : input.facing_left ? pad::left : pad::right;
        if ((held & pair) == pair) held = (held & ~pair) | winner(socd_, pair, preferred, newer_ & pair);
    }
    raw_ = input.held;
    if (input.facing_left && (held & horizontal) != 0 && (held & horizontal) != horizontal) held ^= horizontal;

    if (held != runs_[0].held) {
        std::copy_backward(runs_.begin(), runs_.end() - 1, runs_.end());
        runs_[0] = {held, 0};
        if (run_count_ < max_runs) ++run_count_;
    }
    if (runs_[0].ticks < 0xFFFF) ++runs_[0].ticks;
}

std::uint64_t InputHistory::state_hash(std::uint64_t seed) const {
    const std::array<std::uint16_t, 3> rest = {raw_, newer_, static_cast<std::uint16_t>(socd_)};
    return hash_values(rest, hash_values(runs(), seed));
}

Result<std::vector<TickInput>> read_history(std::string_view tokens) {
    constexpr std::string_view blanks = " \t\r\n";
    std::vector<TickInput> inputs;
    std::size_t number = 1;
    for (std::size_t at = 0; (at = tokens.find_first_not_of(blanks, at)) != std::string_view::npos; ++number) {
        const std::string_view token = tokens.substr(at, tokens.find_first_of(blanks, at) - at);
        at += token.size();
        TickInput input;
        std::size_t count = 1;
        if (const std::optional<std::string> cause = read_token(token, input, count)) {
            return Error{ErrorCode::bad_data,
                         plain_line(concat("history, token ", number, ", ", quote(token), ": ", *cause))};
        }
        if (inputs.size() + count > max_history_ticks) {
            return Error{ErrorCode::limit_exceeded, concat("history: more than ", max_history_ticks, " ticks")};
        }
        inputs.insert(inputs.end(), count, input);
    }
    return inputs;
}

}  // namespace bunshin
