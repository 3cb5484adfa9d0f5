#pragma once

// Reads TOML into your own structs with no error handling along the way: a getter that fails returns its fallback, and
// the document keeps the first error, with its line. A key that no getter asked for is an error too.
//
//     TomlDocument document(text, "ryu.toml");
//     for (TomlTable& move : document.root().tables("moves")) damage[move.text("name")] = move.number("damage", 10);
//     if (Status status = document.finish(); !status) return status.error();

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "bunshin/math.h"
#include "bunshin/result.h"

namespace bunshin::detail {

struct TomlState;

/// A table of a document that is still alive. A getter without a fallback requires its key.
class TomlTable {
public:
    bool has(std::string_view key);
    /// For a key that takes a text or something else.
    bool has_text(std::string_view key);
    /// In the order of the file, for a table whose keys are names. It does not count as asking for them.
    std::vector<std::string> keys() const;

    std::string text(std::string_view key, std::optional<std::string_view> fallback = {});
    /// Finite; an integer will do.
    double number(std::string_view key, std::optional<double> fallback = {});
    std::int64_t integer(std::string_view key, std::optional<std::int64_t> fallback = {});
    bool boolean(std::string_view key, std::optional<bool> fallback = {});
    /// Three numbers.
    Vec3 vec3(std::string_view key, std::optional<Vec3> fallback = {});
    /// The enumerator whose value is the place of the key's text among `names`.
    template <class Enum>
    Enum choice(std::string_view key, std::initializer_list<std::string_view> names, Enum fallback) {
        return static_cast<Enum>(choose(key, names, static_cast<std::size_t>(fallback)));
    }

    /// These are empty if the key is missing. A single value counts as a list of one.
    std::vector<std::string> texts(std::string_view key);
    std::vector<double> numbers(std::string_view key);
    std::vector<TomlTable> tables(std::string_view key);
    std::vector<std::variant<std::string, TomlTable>> texts_or_tables(std::string_view key);
    TomlTable table(std::string_view key);

    /// Reports a mistake at the key's line or, if it is missing, at the table's.
    void fail(std::string_view key, const Error& error);
    void fail(std::string_view key, std::string_view message);

private:
    friend class TomlDocument;
    TomlTable(TomlState* state, std::size_t index) : state_(state), index_(index) {}
    std::size_t choose(std::string_view key, std::initializer_list<std::string_view> names, std::size_t fallback);

    TomlState* state_;
    std::size_t index_;
};

class TomlDocument {
public:
    /// `name` stands for the file in messages. Text that does not parse gives an empty root, and an error in `finish`.
    TomlDocument(std::string_view text, std::string_view name);
    ~TomlDocument();

    TomlTable root();
    /// The first mistake. An unknown key comes before others, since a misspelling also makes a key go missing.
    Status finish() const;
    /// The error behind the file's name and the line of a path such as "layers[1].states[0].clip", or of as much of
    /// the path as exists.
    Error locate(std::string_view path, const Error& error) const;

private:
    std::unique_ptr<TomlState> state_;
};

}  // namespace bunshin::detail
