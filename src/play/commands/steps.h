#pragma once

// A command as a list of steps, and the rules by which input advances through them.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/commands.h"

namespace bunshin::detail {

/// A set of keys: the nine places of the stick in numpad order, the four wide directions, then the buttons.
using Keys = std::uint32_t;

inline constexpr std::string_view button_letters = "abcxyzsdwm";
inline constexpr std::uint32_t first_wide_key = 9, first_button_key = 13;
inline constexpr std::uint32_t key_count = first_button_key + button_letters.size();
inline constexpr Keys direction_keys = (1u << first_button_key) - 1;
/// No button of a chord may have been down for longer.
inline constexpr std::uint32_t chord_ticks = 7;

constexpr Keys stick_key(int digit) { return 1u << (digit - 1); }
/// $D, $B, $F and $U for 2, 4, 6 and 8; any other place stays exact.
constexpr Keys wide_key(int digit) {
    return digit % 2 == 0 ? 1u << (first_wide_key + digit / 2 - 1) : stick_key(digit);
}
/// 0 for a letter that is no button.
constexpr Keys button_key(char letter) {
    const std::size_t index = button_letters.find(letter);
    return index == std::string_view::npos ? 0 : 1u << (first_button_key + index);
}

/// The directions that a numpad digit holds.
constexpr PadBits stick_bits(int digit) {
    return (digit <= 3   ? pad::down
            : digit >= 7 ? pad::up
                         : 0) |
           (digit % 3 == 1   ? pad::left
            : digit % 3 == 0 ? pad::right
                             : 0);
}

enum class Edge : std::uint8_t { press, release, hold };

struct Step {
    std::vector<Keys> parts;  ///< Joined by '+'. Any one key of a part will do.
    Edge edge = Edge::press;
    std::uint32_t charge = 0;
    bool strict = false;       ///< '>'
    bool to_neutral = false;   ///< The release in the middle of a double tap.
    std::uint32_t number = 0;  ///< As written, from 1.

    bool is_direction() const { return (parts[0] & direction_keys) != 0; }
};

struct Sequence {
    std::vector<Step> steps;
    std::uint32_t command = 0;
    std::uint32_t time = 0, buffer = 1;
    std::uint32_t chord_limit = chord_ticks;
};

struct CommandListData {
    std::vector<std::string> names;
    std::vector<Sequence> sequences;
};

/// Either notation. The error has the cause alone.
Result<std::vector<Step>> parse_steps(std::string_view text, std::uint32_t charge);
/// In MUGEN's notation.
std::string keys_text(Keys keys);
std::string step_text(const Step& step);

/// The keys on this tick and the one before.
struct KeyState {
    Keys now = 0, before = 0;
    std::span<const std::uint32_t> ticks;  ///< How long each key has been, or last was, true.

    /// For how long the newest of these keys has been true, or until now was.
    std::uint32_t shortest(Keys keys) const;
    std::uint32_t longest(Keys keys) const;
};

/// Pushes the input, and brings `ticks`, which has `key_count` entries, up to date.
KeyState advance_keys(InputHistory& history, std::span<std::uint32_t> ticks, const TickInput& input);
bool matches(const Step& step, const KeyState& keys, std::uint32_t chord_limit);

/// Each step has two words of progress. Both are 0, or 1 + the age of the youngest attempt that has got that far: the
/// first of any attempt, and the second of those that have seen no press or release since.
inline constexpr std::size_t words_per_step = 2;

struct Reached {
    std::uint32_t steps = 0;  ///< How many an attempt completed on this tick, at most.
    std::uint32_t age = 0;    ///< Ticks since that attempt's first step.
};

Reached advance(const Sequence& sequence, const KeyState& keys, std::span<std::uint32_t> progress);

}  // namespace bunshin::detail
