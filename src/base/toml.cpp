#include "base/toml.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/text.h"

// toml++ is compiled here alone, in a namespace of its own, so that it cannot clash with a game's copy. Some of its
// assertions fail on malformed text that it then reports properly, so they must become neither aborts nor assumptions.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#define TOML_HEADER_ONLY 1
#define toml bunshin_toml
#include <toml++/toml.h>

namespace bunshin::detail {

struct TomlState {
    struct Visit {
        const toml::table* table = nullptr;
        std::string path;
        std::vector<std::string> asked;
    };

    Error at(std::uint32_t line, const Error& error) const {
        return {error.code, plain_line(concat(name, ':', std::max(line, 1u), ": ", error.message))};
    }

    void fail(const toml::node& node, const Error& error) {
        if (!first_error) first_error = at(node.source().begin.line, error);
    }

    void expect(const toml::node& node, std::string_view key, std::string_view what) {
        fail(node, {ErrorCode::bad_data, concat(quote(key), " must be ", what)});
    }

    const toml::node* ask(std::size_t index, std::string_view key) {
        std::vector<std::string>& asked = visits[index].asked;
        if (std::find(asked.begin(), asked.end(), key) == asked.end()) asked.emplace_back(key);
        return visits[index].table->get(key);
    }

    std::size_t visit(const toml::table& table, std::size_t parent, std::string_view key) {
        const auto [place, added] = visit_of.try_emplace(&table, visits.size());
        const std::string& above = visits[parent].path;
        if (added || &table == &nothing) {
            place->second = visits.size();
            visits.push_back({&table, concat(above, above.empty() ? "" : ".", key), {}});
        }
        return place->second;
    }

    std::string owner(std::size_t index) const { return index == 0 ? "the file" : quote(visits[index].path); }

    std::string name;
    toml::table root, nothing;
    std::vector<Visit> visits;
    std::map<const toml::table*, std::size_t> visit_of;
    std::optional<Error> first_error;
};

namespace {

/// toml++ nests a table for each dot of a key, and frees them by recursion.
constexpr std::size_t most_dots = 1024;

std::uint32_t line_with_too_many_dots(std::string_view text) {
    std::uint32_t line = 1;
    std::size_t dots = 0;
    for (const char letter : text) {
        if (letter == '\n') {
            ++line;
            dots = 0;
        }
        if (letter == '.' && ++dots > most_dots) return line;
    }
    return 0;
}

std::optional<std::string> as_text(const toml::node& node) { return node.value_exact<std::string>(); }
std::optional<std::int64_t> as_integer(const toml::node& node) { return node.value_exact<std::int64_t>(); }
std::optional<bool> as_boolean(const toml::node& node) { return node.value_exact<bool>(); }

std::optional<double> as_number(const toml::node& node) {
    if (const std::optional<std::int64_t> whole = as_integer(node)) return static_cast<double>(*whole);
    const std::optional<double> number = node.value_exact<double>();
    return number && std::abs(*number) <= std::numeric_limits<float>::max() ? number : std::nullopt;
}

std::optional<Vec3> as_vec3(const toml::node& node) {
    const toml::array* array = node.as_array();
    if (array == nullptr || array->size() != 3) return {};
    const std::optional<double> x = as_number((*array)[0]), y = as_number((*array)[1]), z = as_number((*array)[2]);
    if (!x || !y || !z) return {};
    return Vec3{static_cast<float>(*x), static_cast<float>(*y), static_cast<float>(*z)};
}

std::optional<const toml::table*> as_table(const toml::node& node) {
    return node.is_table() ? std::optional(node.as_table()) : std::nullopt;
}

template <class T>
using Conversion = std::optional<T> (*)(const toml::node&);

template <class T>
T read_one(TomlState& state, std::size_t index, std::string_view key, Conversion<T> convert, std::string_view what,
           const std::optional<T>& fallback) {
    if (const toml::node* node = state.ask(index, key)) {
        if (std::optional<T> value = convert(*node)) return *std::move(value);
        state.expect(*node, key, what);
    } else if (!fallback) {
        state.fail(*state.visits[index].table,
                   {ErrorCode::bad_data, concat(state.owner(index), " needs ", quote(key), ", ", what)});
    }
    return fallback.value_or(T{});
}

template <class T>
std::vector<T> read_list(TomlState& state, std::size_t index, std::string_view key, Conversion<T> convert,
                         std::string_view what) {
    std::vector<T> values;
    const auto add = [&](const toml::node& node) {
        if (std::optional<T> value = convert(node)) {
            values.push_back(*std::move(value));
        } else {
            state.expect(node, key, what);
        }
    };
    const toml::node* node = state.ask(index, key);
    if (node == nullptr) return values;
    if (const toml::array* array = node->as_array()) {
        std::for_each(array->begin(), array->end(), add);
    } else {
        add(*node);
    }
    return values;
}

}  // namespace

bool TomlTable::has(std::string_view key) { return state_->ask(index_, key) != nullptr; }

std::vector<std::string> TomlTable::keys() const {
    std::map<toml::source_position, std::string> ordered;
    for (const auto& [key, node] : *state_->visits[index_].table) ordered.emplace(key.source().begin, key.str());
    std::vector<std::string> keys;
    keys.reserve(ordered.size());
    for (auto& [place, key] : ordered) keys.push_back(std::move(key));
    return keys;
}

std::string TomlTable::text(std::string_view key, std::optional<std::string_view> fallback) {
    return read_one(*state_, index_, key, as_text, "text in quotes", std::optional<std::string>(fallback));
}

double TomlTable::number(std::string_view key, std::optional<double> fallback) {
    return read_one(*state_, index_, key, as_number, "a finite number", fallback);
}

std::int64_t TomlTable::integer(std::string_view key, std::optional<std::int64_t> fallback) {
    return read_one(*state_, index_, key, as_integer, "a whole number", fallback);
}

bool TomlTable::boolean(std::string_view key, std::optional<bool> fallback) {
    return read_one(*state_, index_, key, as_boolean, "true or false", fallback);
}

Vec3 TomlTable::vec3(std::string_view key, std::optional<Vec3> fallback) {
    return read_one(*state_, index_, key, as_vec3, "three finite numbers, as in [0, 1, 0]", fallback);
}

std::size_t TomlTable::choose(std::string_view key, std::initializer_list<std::string_view> names,
                              std::size_t fallback) {
    if (!has(key)) return fallback;
    const std::string chosen = text(key);
    const auto* found = std::find(names.begin(), names.end(), chosen);
    if (found != names.end()) return found - names.begin();
    fail(key, concat(quote(key), " cannot be ", quote(chosen), "; the choices are ", quote_list(names)));
    return fallback;
}

std::vector<std::string> TomlTable::texts(std::string_view key) {
    return read_list(*state_, index_, key, as_text, "a list of texts in quotes");
}

std::vector<double> TomlTable::numbers(std::string_view key) {
    return read_list(*state_, index_, key, as_number, "a list of finite numbers");
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) {
    std::vector<TomlTable> tables;
    for (const toml::table* table : read_list(*state_, index_, key, as_table, "a list of tables")) {
        tables.push_back({state_, state_->visit(*table, index_, key)});
    }
    return tables;
}

TomlTable TomlTable::table(std::string_view key) {
    const auto* table = read_one<const toml::table*>(*state_, index_, key, as_table, "a table", &state_->nothing);
    return {state_, state_->visit(*table, index_, key)};
}

void TomlTable::fail(std::string_view key, const Error& error) {
    const toml::table& table = *state_->visits[index_].table;
    const toml::node* node = table.get(key);
    state_->fail(node != nullptr ? *node : table, error);
}

void TomlTable::fail(std::string_view key, std::string_view message) {
    fail(key, Error{ErrorCode::bad_data, std::string(message)});
}

TomlDocument::TomlDocument(std::string_view text, std::string_view name) : state_(std::make_unique<TomlState>()) {
    state_->name = name;
    state_->visits.push_back({&state_->root, "", {}});
    if (const std::uint32_t line = line_with_too_many_dots(text)) {
        state_->first_error =
            state_->at(line, {ErrorCode::limit_exceeded, concat("more than ", most_dots, " dots on one line")});
        return;
    }
    toml::parse_result parsed = toml::parse(text);
    if (parsed) {
        state_->root = std::move(parsed).table();
    } else {
        state_->first_error = state_->at(parsed.error().source().begin.line,
                                         {ErrorCode::bad_data, std::string(parsed.error().description())});
    }
}

TomlDocument::~TomlDocument() = default;

TomlTable TomlDocument::root() { return {state_.get(), 0}; }

Status TomlDocument::finish() const {
    for (std::size_t index = 0; index < state_->visits.size(); ++index) {
        const TomlState::Visit& visit = state_->visits[index];
        for (const auto& [key, node] : *visit.table) {
            if (std::find(visit.asked.begin(), visit.asked.end(), key.str()) != visit.asked.end()) continue;
            const std::vector<std::string_view> known(visit.asked.begin(), visit.asked.end());
            return state_->at(key.source().begin.line,
                              {ErrorCode::bad_data, concat("unknown key ", quote(key.str()), " in ",
                                                           state_->owner(index), "; it takes ", quote_list(known))});
        }
    }
    return state_->first_error ? Status(*state_->first_error) : Status();
}

Error TomlDocument::locate(std::string_view path, const Error& error) const {
    const toml::table& root = state_->root;
    while (!path.empty()) {
        if (const toml::node* node = root.at_path(path).node()) return state_->at(node->source().begin.line, error);
        const std::size_t last = path.find_last_of(".[");
        path = path.substr(0, last == std::string_view::npos ? 0 : last);
    }
    return state_->at(1, error);
}

}  // namespace bunshin::detail
