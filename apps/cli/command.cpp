#include "cli/command.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <type_traits>

#include "cli/files.h"
#include "cli/report.h"

namespace bunshin::cli {
namespace {

constexpr double smallest_positive = std::numeric_limits<double>::min();

template <class T>
bool parse_whole(const std::string& text, T& value) {
    const char *start = text.data() + (text.starts_with('+') ? 1 : 0), *end = text.data() + text.size();
    const auto whole = [&](auto read) { return read.ec == std::errc{} && read.ptr == end; };
    if constexpr (std::is_floating_point_v<T>) {
        return whole(fast_float::from_chars(start, end, value));  // libc++ reads only integers
    } else {
        return whole(std::from_chars(start, end, value));
    }
}

void check_range(const Option& option, double value) {
    if (value >= option.lowest && value <= option.highest) return;
    if (option.lowest == smallest_positive) throw UsageError(fmt::format("{} is not above 0", value));
    if (std::isinf(option.highest)) throw UsageError(fmt::format("{} is below {}", value, option.lowest));
    throw UsageError(fmt::format("{} is not between {} and {}", value, option.lowest, option.highest));
}

}  // namespace

double parse_real(const std::string& text) {
    double value = 0;
    if (!parse_whole(text, value) || !std::isfinite(value)) throw UsageError("'" + text + "' is not a finite number");
    return value;
}

std::uint64_t parse_count(const std::string& text, std::uint64_t highest) {
    std::uint64_t value = 0;
    if (!parse_whole(text, value) || value > highest) {
        throw UsageError(fmt::format("'{}' is not a whole number between 0 and {}", text, highest));
    }
    return value;
}

Option& Option::required(bool value) {
    is_required = value;
    return *this;
}

Option& Option::repeated() {
    kind = Kind::repeated;
    return *this;
}

Option& Option::range(double low, double high) {
    lowest = low;
    highest = high;
    return *this;
}

Option& Option::positive() { return range(smallest_positive); }

Option& Option::choices(std::vector<std::string> values) {
    allowed = std::move(values);
    placeholder.clear();
    for (const std::string& value : allowed) placeholder += (placeholder.empty() ? "" : "|") + value;
    return *this;
}

Option& Option::value_name(std::string name) {
    placeholder = std::move(name);
    return *this;
}

Option& Option::needs(const Option& other) {
    needed.push_back(&other);
    return *this;
}

Option& Command::custom(std::string names, std::function<void(const std::string&)> store, std::string help) {
    Option& added = options.emplace_back();
    added.names = std::move(names);
    added.help = std::move(help);
    added.placeholder = "TEXT";
    added.store = std::move(store);
    return added;
}

Option& Command::flag(std::string names, bool& value, std::string help) {
    const auto store = [&value](const std::string&) { value = true; };
    Option& added = custom(std::move(names), store, std::move(help));
    added.kind = Option::Kind::flag;
    return added;
}

Option& Command::option(std::string names, std::string& value, std::string help) {
    const auto store = [&value](const std::string& text) { value = text; };
    Option& added = custom(std::move(names), store, std::move(help));
    added.default_text = value;
    return added;
}

Option& Command::option(std::string names, std::filesystem::path& value, std::string help) {
    const auto store = [&value](const std::string& text) { value = utf8_path(text); };
    Option& added = custom(std::move(names), store, std::move(help)).value_name("FILE");
    added.default_text = value.string();
    return added;
}

Option& Command::option(std::string names, std::vector<std::string>& values, std::string help) {
    const auto store = [&values](const std::string& text) { values.push_back(text); };
    return custom(std::move(names), store, std::move(help)).repeated();
}

Option& Command::option(std::string names, std::vector<std::filesystem::path>& values, std::string help) {
    const auto store = [&values](const std::string& text) { values.push_back(utf8_path(text)); };
    return custom(std::move(names), store, std::move(help)).repeated().value_name("FILE");
}

Option& Command::option(std::string names, double& value, std::string help) {
    return real_option(std::move(names), value, std::numeric_limits<double>::max(), std::move(help),
                       [&value](double number) { value = number; });
}

Option& Command::option(std::string names, float& value, std::string help) {
    return real_option(std::move(names), value, std::numeric_limits<float>::max(), std::move(help),
                       [&value](double number) { value = static_cast<float>(number); });
}

Option& Command::count_option(std::string names, std::uint64_t first, std::uint64_t highest, std::string help,
                              std::function<void(std::uint64_t)> store) {
    Option& added = custom(std::move(names), {}, std::move(help)).value_name("N");
    added.default_text = std::to_string(first);
    added.store = [&added, highest, store = std::move(store)](const std::string& text) {
        const std::uint64_t count = parse_count(text, highest);
        check_range(added, static_cast<double>(count));
        store(count);
    };
    return added;
}

Option& Command::real_option(std::string names, double first, double highest, std::string help,
                             std::function<void(double)> store) {
    Option& added = custom(std::move(names), {}, std::move(help)).value_name("NUMBER");
    added.default_text = fmt::format("{:g}", first);
    added.store = [&added, highest, store = std::move(store)](const std::string& text) {
        const double number = parse_real(text);
        if (std::abs(number) > highest) throw UsageError(text + " is too large");
        check_range(added, number);
        store(number);
    };
    return added;
}

Command& Program::add_command(std::string name, std::string summary) {
    Command& command = commands_.emplace_back();
    command.name = std::move(name);
    command.summary = std::move(summary);
    return command;
}

}  // namespace bunshin::cli
