#pragma once

// A record's values, decoded one at a time from either encoding.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "formats/fbx/document.h"

namespace bunshin::fbx {

inline constexpr std::uint64_t best_deflate_ratio = 1032;

struct Value {
    /// A word is a bare one in ASCII, and a single byte in binary, which may be a letter or a boolean.
    enum class Kind : std::uint8_t { integer, real, word, string, bytes, array };
    Kind kind = Kind::integer;
    std::int64_t integer = 0;
    double real = 0;        ///< Set for integers too.
    std::string_view text;  ///< As it lies in the file. For an array, from its type letter to the end of its data.
};

class Values {
public:
    Values() = default;
    explicit Values(Record record) : Values(record, record) {}
    /// Messages name `owner`.
    Values(Record record, Record owner);

    bool empty() const { return at_ == end_; }
    /// These three throw if no value is left; the last two also if it is not a number. One that is not finite is 0.
    Value next();
    double number() { return to_number(next()); }
    std::int64_t integer() { return to_integer(next()); }
    /// Empty if no value is left, or if it is not text.
    std::string_view text();

    double to_number(const Value& value) const;
    std::int64_t to_integer(const Value& value) const;

private:
    Value next_binary();
    Value next_ascii();
    const char* take(std::size_t size);
    template <class T>
    T take();

    Record record_;
    const char* at_ = nullptr;
    const char* end_ = nullptr;
};

template <class T>
T load(const char* at, bool swapped) {
    char bytes[sizeof(T)];
    std::memcpy(bytes, at, sizeof(T));
    if (swapped) std::reverse(bytes, bytes + sizeof(T));
    T value;
    std::memcpy(&value, bytes, sizeof(T));
    return value;
}

/// The number, or 0 and a warning if a float cannot hold it.
double finite_or_zero(double number, Record record);

inline bool is_separator(char letter) { return static_cast<unsigned char>(letter) <= ' ' || letter == ','; }
/// `end` if the string that opens at `at` is never closed.
const char* closing_quote(const char* at, const char* end);
const char* end_of_line(const char* at, const char* end);
/// Passes over blanks, commas and comments.
const char* skip_separators(const char* at, const char* end);

}  // namespace bunshin::fbx
