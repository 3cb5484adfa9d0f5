#include "base/read_float.h"

#include <cmath>

// In a namespace of its own, so that it cannot clash with a game's copy.
#define fast_float bunshin_fast_float
#include <fast_float/fast_float.h>

namespace bunshin::detail {

std::optional<float> read_float(std::string_view text) {
    const char* const end = text.data() + text.size();
    float number = 0;
    const auto [stop, error] = fast_float::from_chars(text.data(), end, number);
    if (error != std::errc{} || stop != end) return std::nullopt;
    // Before its version 4, fast_float does not report a number that is out of range.
    const bool written_as_nonzero = text.find_first_of("123456789") < text.find_first_of("eE");
    if (written_as_nonzero && (number == 0 || std::isinf(number))) return std::nullopt;
    return number;
}

}  // namespace bunshin::detail
