#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "play/commands/steps.h"

namespace bunshin {

using namespace detail;

CommandList::CommandList(std::unique_ptr<const CommandListData> data) : data_(std::move(data)) {}
CommandList::~CommandList() = default;

std::span<const std::string> CommandList::names() const { return data_->names; }

Result<std::uint32_t> CommandList::find_command(std::string_view name) const {
    const auto found = std::find(data_->names.begin(), data_->names.end(), name);
    if (found != data_->names.end()) return static_cast<std::uint32_t>(found - data_->names.begin());
    const std::vector<std::string_view> known(data_->names.begin(), data_->names.end());
    return unknown_name("command", name, "the command list", known);
}

Result<CommandListPtr> make_commands(std::span<const CommandDef> defs) {
    auto data = std::make_unique<CommandListData>();
    for (const CommandDef& def : defs) {
        const std::string place = concat("command ", quote(def.name.empty() ? def.text : def.name), ": ");
        if (def.buffer < 1 || def.buffer > max_command_buffer) {
            return Error{ErrorCode::invalid_argument,
                         concat(place, "the buffer must be from 1 to ", max_command_buffer)};
        }
        Result<std::vector<Step>> steps = parse_steps(def.text, def.charge);
        if (!steps) return Error{steps.error().code, plain_line(place + steps.error().message)};
        const auto command = std::find(data->names.begin(), data->names.end(), def.name) - data->names.begin();
        if (command == std::ssize(data->names)) data->names.push_back(def.name);
        data->sequences.push_back({*std::move(steps), static_cast<std::uint32_t>(command), def.time, def.buffer});
    }
    return CommandListPtr(std::make_shared<CommandList>(std::move(data)));
}

// The state is each command's ticks left, each key's ticks, then each sequence's progress.
CommandMatcher::CommandMatcher(CommandListPtr commands, Socd socd) : commands_(std::move(commands)), history_(socd) {
    if (!commands_) return;
    std::size_t words = commands_->names().size() + key_count;
    for (const Sequence& sequence : commands_->data().sequences) words += sequence.steps.size() * words_per_step;
    state_.resize(words);
}

void CommandMatcher::update(const TickInput& input) {
    if (!commands_) return history_.push(input);
    const std::span<std::uint32_t> ticks_left = std::span(state_).first(commands_->names().size());
    const KeyState keys = advance_keys(history_, std::span(state_).subspan(ticks_left.size(), key_count), input);
    for (std::uint32_t& left : ticks_left) left -= left > 0 && !input.hitstop ? 1 : 0;

    std::span<std::uint32_t> progress = std::span(state_).subspan(ticks_left.size() + key_count);
    for (const Sequence& sequence : commands_->data().sequences) {
        const std::size_t steps = sequence.steps.size();
        if (steps > 0 && advance(sequence, keys, progress.first(steps * words_per_step)).steps == steps) {
            const bool lone_hold = steps == 1 && sequence.steps[0].edge == Edge::hold;
            const std::uint32_t ticks = (lone_hold ? 1 : sequence.buffer) + (input.hitstop ? 1 : 0);
            ticks_left[sequence.command] = std::max(ticks_left[sequence.command], ticks);
        }
        progress = progress.subspan(steps * words_per_step);
    }
}

bool CommandMatcher::active(std::uint32_t command) const {
    return commands_ && command < commands_->names().size() && state_[command] > 0;
}

std::optional<std::uint32_t> CommandMatcher::first_active() const {
    for (std::uint32_t command = 0; commands_ && command < commands_->names().size(); ++command) {
        if (state_[command] > 0) return command;
    }
    return std::nullopt;
}

void CommandMatcher::clear_active() {
    if (commands_) std::fill_n(state_.begin(), commands_->names().size(), 0);
}

std::uint64_t CommandMatcher::state_hash(std::uint64_t seed) const {
    return hash_values(state_, history_.state_hash(seed));
}

}  // namespace bunshin
