// MUGEN's .cmd files: INI text, of which the game script is read only for the order in which it uses commands.

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>

#include "base/text.h"
#include "base/text_file.h"
#include "play/commands/steps.h"

namespace bunshin {
namespace {

using namespace detail;

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\f\v\x1A";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string_view without_comment(std::string_view line) { return trimmed(line.substr(0, line.find(';'))); }

std::string_view unquoted(std::string_view text) {
    if (!text.starts_with('"')) return text;
    return text.substr(1, text.find('"', 1) - 1);
}

struct Entry {
    std::size_t line = 0, text_line = 0;
    std::optional<std::string_view> name, text;
    std::optional<std::uint32_t> time, buffer;
};

class CmdReader {
public:
    explicit CmdReader(std::string_view file) : file_(file) {
        for (std::size_t i = 0; i < remap_.size(); ++i) remap_[i] = button_key(button_letters[i]);
    }

    Result<CommandListPtr> read(std::string_view text) {
        while (!text.empty()) {
            ++line_;
            const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
            read_line(without_comment(text.substr(0, end)));
            text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
        }
        if (entries_.empty()) return Error{ErrorCode::bad_data, concat(file_, ": it has no [Command] section")};
        CommandListPtr list = std::make_shared<CommandList>(build());
        return {std::move(list), std::move(warnings_)};
    }

private:
    void warn(std::size_t line, std::string_view message) {
        warnings_.push_back(plain_line(concat(file_, ":", line, ": ", message)));
    }

    void read_line(std::string_view line) {
        if (line.starts_with('[')) {
            section_ = lower_case(trimmed(line.substr(1, line.find_first_of(",]") - 1)));
            std::erase_if(section_, [](char letter) { return letter == ' ' || letter == '\t'; });
            if (section_ == "command") {
                entries_.push_back({.line = line_});
                keys_given_[section_].clear();
            }
            if (section_.starts_with("statedef")) in_script_ = section_ == "statedef-1";
            return;
        }
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos) {
            if (section_ == "command" && !line.empty())
                warn(line_, concat(quote(line), " has no '=', and is left out"));
            return;
        }
        const std::string key = lower_case(trimmed(line.substr(0, equals)));
        const std::string_view stated = trimmed(line.substr(equals + 1)), value = unquoted(stated);
        const bool has_settings = section_ == "command" || section_ == "defaults" || section_ == "remap";
        if (has_settings && !keys_given_[section_].insert(key).second) {
            warn(line_, concat("the key ", quote(key), " is repeated; its first value counts"));
        } else if (section_ == "command") {
            read_command_key(entries_.back(), key, value);
        } else if (section_ == "defaults") {
            if (key == "command.time") time_ = std::max(number(value).value_or(time_), 1u);
            if (key == "command.buffer.time") buffer_ = buffer(value).value_or(buffer_);
        } else if (section_ == "remap") {
            read_remap(key, lower_case(value));
        } else if ((section_ == "state-1" || (in_script_ && section_.starts_with("state"))) &&
                   key.starts_with("trigger")) {
            read_trigger(stated);
        }
    }

    void read_command_key(Entry& entry, const std::string& key, std::string_view value) {
        if (key == "name") {
            entry.name = value;
        } else if (key == "command") {
            entry.text = value;
            entry.text_line = line_;
        } else if (key == "time") {
            entry.time = number(value);
        } else if (key == "buffer.time") {
            entry.buffer = buffer(value);
        } else {
            warn(line_, concat("the key ", quote(key), " is left out"));
        }
    }

    std::optional<std::uint32_t> number(std::string_view text) {
        std::uint32_t value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc{}) {
            warn(line_, concat(quote(text), " is not a count of ticks; the default applies"));
            return std::nullopt;
        }
        if (end != text.data() + text.size()) warn(line_, concat(quote(text), " is read as ", value));
        return value;
    }

    std::optional<std::uint32_t> buffer(std::string_view text) {
        const std::optional<std::uint32_t> value = number(text);
        if (!value) return value;
        const std::uint32_t allowed = std::clamp(*value, 1u, max_command_buffer);
        if (allowed != *value) warn(line_, concat("a buffer time of ", *value, " becomes ", allowed));
        return allowed;
    }

    void read_remap(std::string_view from, std::string_view to) {
        const auto is_button = [](std::string_view word) { return word.size() == 1 && button_key(word[0]) != 0; };
        if (!is_button(from) || (!to.empty() && !is_button(to))) return warn(line_, "[Remap] takes 'button = button'");
        remap_[button_letters.find(from[0])] = to.empty() ? 0 : button_key(to[0]);
    }

    /// Notes each `command = "name"`.
    void read_trigger(std::string_view text) {
        const std::string lower = lower_case(text);
        constexpr std::string_view word = "command";
        for (std::size_t at = 0; (at = lower.find(word, at)) != std::string::npos;) {
            const std::string_view rest = trimmed(text.substr(at += word.size()));
            if (rest.starts_with('=')) used_.push_back(unquoted(trimmed(rest.substr(1))));
        }
    }

    Keys remapped(Keys keys) const {
        Keys out = keys & direction_keys;
        for (std::size_t i = 0; i < remap_.size(); ++i)
            out |= (keys & button_key(button_letters[i])) != 0 ? remap_[i] : 0;
        return out;
    }

    std::vector<Step> steps_of(const Entry& entry) {
        if (!entry.text)
            warn(entry.line, concat("command ", quote(*entry.name), " has no 'command', and never matches"));
        Result<std::vector<Step>> steps = parse_steps(entry.text.value_or(""), CommandDef{}.charge);
        if (!steps) {
            warn(entry.text_line, concat("command ", quote(*entry.name), " never matches: ", steps.error().message));
            return {};
        }
        for (Step& step : *steps) {
            for (Keys& part : step.parts) part = remapped(part);
        }
        return *std::move(steps);
    }

    std::unique_ptr<CommandListData> build() {
        auto data = std::make_unique<CommandListData>();
        std::map<std::string_view, std::optional<std::uint32_t>> indices;
        for (const Entry& entry : entries_) {
            if (!entry.name) {
                warn(entry.line, "a [Command] with no name is left out");
                continue;
            }
            indices[*entry.name];
            used_.push_back(*entry.name);
        }
        for (const std::string_view name : used_) {
            const auto found = indices.find(name);
            if (found == indices.end() || found->second) continue;
            found->second = static_cast<std::uint32_t>(data->names.size());
            data->names.emplace_back(name);
        }
        for (const Entry& entry : entries_) {
            if (!entry.name) continue;
            data->sequences.push_back(
                {steps_of(entry), *indices[*entry.name], entry.time.value_or(time_), entry.buffer.value_or(buffer_)});
        }
        return data;
    }

    std::string_view file_;
    std::size_t line_ = 0;
    std::string section_;
    std::map<std::string, std::set<std::string>> keys_given_;  ///< By section.
    bool in_script_ = false;
    std::uint32_t time_ = CommandDef{}.time, buffer_ = CommandDef{}.buffer;
    std::array<Keys, button_letters.size()> remap_{};
    std::vector<Entry> entries_;
    std::vector<std::string_view> used_;
    std::vector<std::string> warnings_;
};

}  // namespace

Result<CommandListPtr> read_commands(std::string_view text, std::string_view name) {
    return CmdReader(name).read(plain_text(text));
}

}  // namespace bunshin
