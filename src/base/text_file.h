#pragma once

// What editors and web pages do to a text file, undone.

#include <optional>
#include <string>
#include <string_view>

namespace bunshin::detail {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

bool is_ascii(std::string_view text);

/// UTF-16 or UTF-32 as UTF-8 that starts with `utf8_mark`; nothing for other bytes. Without a byte-order mark, the
/// first two characters must be ASCII, as they are in every format that we read.
std::optional<std::string> from_wide_text(std::string_view bytes);

/// Less a UTF-8 byte-order mark, and less the Ctrl-Z or NULs that old tools end a file with.
std::string_view without_marks(std::string_view text);

/// With plain spaces for no-break spaces and their like; nothing if no change is needed. Between double quotes they
/// are part of a name and stay, unless the same line also has one between its words.
std::optional<std::string> with_plain_spaces(std::string_view text);

/// All three, in that order.
std::string plain_text(std::string_view bytes);

}  // namespace bunshin::detail
