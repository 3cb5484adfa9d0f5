#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bunshin::scene {

/// Text of unknown encoding as UTF-8: kept if it is that already, else read as Shift-JIS where that is plausible, else
/// as Windows-1252, which covers Latin-1.
std::string to_utf8(std::string_view bytes);

/// Blanks are skipped. Padding may be left out, or stand between pieces that were encoded one by one.
std::optional<std::vector<std::byte>> from_base64(const std::string& text);

/// The whole of `text` as a number, in any locale. A leading plus sign is allowed.
std::optional<double> parse_number(std::string_view text);

}  // namespace bunshin::scene
