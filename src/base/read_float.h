#pragma once

#include <optional>
#include <string_view>

namespace bunshin::detail {

/// The float nearest to all of `text`, by the rules of std::from_chars, which libc++ has for integers only. Nothing if
/// the text is no number, or one that would round to infinity or to zero.
std::optional<float> read_float(std::string_view text);

}  // namespace bunshin::detail
