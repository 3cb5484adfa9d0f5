#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bunshin::scene {

/// A string that has no file to tell its encoding, such as a name on disk: kept if it is UTF-8, and else guessed.
std::string to_utf8(std::string_view bytes);

/// The same for all spellings of a name that differ only in case or in Unicode form.
std::string fold_name(std::string_view name);

/// Blanks are skipped. Padding may be left out, or stand between pieces that were encoded one by one.
std::optional<std::vector<std::byte>> from_base64(const std::string& text);

/// The whole of `text` as a number, in any locale. A leading plus sign is allowed.
std::optional<double> parse_number(std::string_view text);

}  // namespace bunshin::scene
