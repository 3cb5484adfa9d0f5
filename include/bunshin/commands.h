#pragma once

// Fighting-game input, in `bunshin::play`: a history, and a matcher for numpad and MUGEN notation. Times are in ticks.
// See docs/commands.md.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/result.h"

namespace bunshin {

namespace detail {
struct CommandListData;
struct PlayAccess;
}  // namespace detail

/// What a player holds, as bits from `pad`.
using PadBits = std::uint16_t;

namespace pad {
inline constexpr PadBits up = 1, down = 2, left = 4, right = 8;  ///< On the screen.
inline constexpr PadBits a = 1 << 4, b = 1 << 5, c = 1 << 6;     ///< Kicks: numpad's K is any of them.
inline constexpr PadBits x = 1 << 7, y = 1 << 8, z = 1 << 9;     ///< Punches: P.
inline constexpr PadBits s = 1 << 10, d = 1 << 11, w = 1 << 12, m = 1 << 13;
}  // namespace pad

struct TickInput {
    PadBits held = 0;
    bool facing_left = false;
    bool hitstop = false;
};

/// What becomes of opposite directions that are held together.
enum class Socd : std::uint8_t { forward_and_up, last_wins, first_wins, neutral, both };

/// Ticks in a row with the same input.
struct InputRun {
    /// As it was then, after opposite directions were resolved and as if facing right: `pad::right` is forward.
    PadBits held = 0;
    std::uint16_t ticks = 0;  ///< It stops counting at 65,535.

    /// The stick as a numpad digit: 5 is neutral, 6 forward, 2 down.
    int stick() const;
};

/// One player's recent input. Plain data: a copy is a snapshot. It starts after a long neutral.
class InputHistory {
public:
    static constexpr std::size_t max_runs = 32;

    explicit InputHistory(Socd socd = Socd::forward_and_up) : socd_(socd) {}

    void push(const TickInput& input);
    /// The newest first. There is always one.
    std::span<const InputRun> runs() const { return {runs_.data(), run_count_}; }
    std::uint64_t state_hash(std::uint64_t seed = 0) const;

private:
    friend struct detail::PlayAccess;
    std::array<InputRun, max_runs> runs_{InputRun{0, 0xFFFF}};
    std::uint16_t run_count_ = 1;
    PadBits raw_ = 0;    // as last pushed
    PadBits newer_ = 0;  // of each pair of opposites, the one that went down last
    Socd socd_;
};

inline constexpr std::uint32_t max_command_buffer = 30;

struct CommandDef {
    std::string name;           ///< Commands that share a name are alternatives.
    std::string text;           ///< "236P" or "~D, DF, F, x". Empty never matches.
    std::uint32_t time = 15;    ///< The most ticks from the first step to the last.
    std::uint32_t buffer = 1;   ///< How long a match stays active: from 1 to `max_command_buffer`.
    std::uint32_t charge = 30;  ///< How long numpad's [4] must be held.
};

/// Parsed commands. It never changes, so any number of matchers and threads may share it.
class CommandList {
public:
    explicit CommandList(std::unique_ptr<const detail::CommandListData> data);
    ~CommandList();

    /// Each name once, highest priority first. A command is known by its index here.
    std::span<const std::string> names() const;
    Result<std::uint32_t> find_command(std::string_view name) const;

    /// For Bunshin's own libraries.
    const detail::CommandListData& data() const { return *data_; }

private:
    std::unique_ptr<const detail::CommandListData> data_;
};

using CommandListPtr = std::shared_ptr<const CommandList>;

/// Earlier names have priority.
Result<CommandListPtr> make_commands(std::span<const CommandDef> defs);

/// From the text of a MUGEN .cmd file. `name` stands for the file in messages, which give the line. A command that
/// cannot be read is a warning, and never matches. Priority is the order in which `[State -1]` entries use the names.
Result<CommandListPtr> read_commands(std::string_view text, std::string_view name = "commands");

/// Follows one player's input. A copy is a snapshot, and assigning one allocates nothing once the sizes agree.
class CommandMatcher {
public:
    /// With no list, nothing is ever active.
    explicit CommandMatcher(CommandListPtr commands = {}, Socd socd = Socd::forward_and_up);

    /// Once a tick, also in hitstop.
    void update(const TickInput& input);

    bool active(std::uint32_t command) const;
    /// The active command that has the highest priority.
    std::optional<std::uint32_t> first_active() const;
    /// Deactivates all commands, such as after a move has used one. Partly entered commands can still be completed.
    void clear_active();

    const InputHistory& history() const { return history_; }
    std::uint64_t state_hash(std::uint64_t seed = 0) const;

private:
    friend struct detail::PlayAccess;
    std::vector<std::uint32_t> state_;  // first, so that an assignment which runs out of memory changes nothing
    CommandListPtr commands_;
    InputHistory history_;
};

/// One input a tick from tokens such as "2 3 6*4 6x<!": see docs/commands.md. At most a million ticks.
Result<std::vector<TickInput>> read_history(std::string_view tokens);

/// Inputs, one a tick, that go from neutral through a command's steps as fast as they allow, for a computer player who
/// faces right. Empty if it has no steps.
std::vector<PadBits> perform(const CommandList& commands, std::uint32_t command);

struct CommandFailure {
    std::uint32_t step = 0;  ///< The first that was never reached, from 1. 0 for an empty command.
    std::string step_text;   ///< In MUGEN's notation.
    std::string reason;      ///< A sentence. It counts ticks from 1.
};

/// Why these inputs never trigger a command, or nothing if they do. Of alternatives, it takes the one that got
/// furthest.
std::optional<CommandFailure> explain_failure(const CommandList& commands, std::uint32_t command,
                                              std::span<const TickInput> inputs, Socd socd = Socd::forward_and_up);

}  // namespace bunshin
