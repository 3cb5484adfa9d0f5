#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "bunshin/result.h"

namespace bunshin::detail {

inline void append(std::string& out, std::string_view text) { out += text; }
inline void append(std::string& out, char letter) { out += letter; }
/// Six significant digits, whatever the locale.
void append(std::string& out, double number);
template <std::integral T>
void append(std::string& out, T number) {
    out += std::to_string(number);
}

/// Joins strings and numbers into a message.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string out;
    (append(out, parts), ...);
    return out;
}

bool is_utf8(std::string_view text);

/// UTF-16 that starts with its byte-order mark, as UTF-8. Half a surrogate pair becomes U+FFFD.
std::string from_utf16(std::string_view bytes);

/// With '?' for each control character and for whatever is not UTF-8. Messages that hold a file's text end here.
std::string plain_line(std::string_view text);

/// A name from a file, fit for a message: in single quotes, on one line, and cut short if it is very long.
std::string quote(std::string_view name);

/// "'a', 'b' and 'c'", with a count in place of the tail of a long list, or "none".
std::string quote_list(std::span<const std::string_view> names);

/// "no clip named 'x' in <owner>; it has 'a' and 'b'", the nearest spelling first.
Error unknown_name(std::string_view kind, std::string_view name, std::string_view owner,
                   std::span<const std::string_view> names);

/// ASCII letters only.
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

}  // namespace bunshin::detail
