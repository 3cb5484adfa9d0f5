#include "scene/document.h"

#include <cmath>
#include <limits>

#include "base/text.h"
#include "base/text_file.h"
#include "scene/decoder.h"
#include "scene/encoding.h"

namespace bunshin::scene {

using detail::concat;

Document::Document(Source& source, std::string_view declared)
    : text_(decode_file(source.text(), declared, source, storage_)) {}

void Document::fail(std::string_view place, std::string_view cause, ErrorCode code) const {
    std::size_t line = 1;
    for (const char* letter = text_.data(); letter < place.data(); ++letter) {
        if (*letter == '\n' || (*letter == '\r' && (letter + 1 == place.data() || letter[1] != '\n'))) ++line;
    }
    throw ImportError(concat("line ", line, ": ", cause), code);
}

void Document::expected(std::string_view word, std::string_view what) const {
    fail(word, concat("expected ", what, ", found ", word.empty() ? "nothing" : detail::quote(word)));
}

double Document::number(std::string_view word, std::string_view what) const {
    const std::optional<double> value = parse_number(word);
    if (!value || !(std::abs(*value) <= std::numeric_limits<float>::max())) expected(word, what);
    return *value;
}

std::int32_t Document::integer(std::string_view word, std::string_view what) const {
    const double value = number(word, what);
    if (value != std::floor(value) || std::abs(value) > std::numeric_limits<std::int32_t>::max()) expected(word, what);
    return static_cast<std::int32_t>(value);
}

std::uint32_t Document::count(std::string_view word, std::string_view what) const {
    const std::int32_t value = integer(word, what);
    if (value < 0) expected(word, what);
    return static_cast<std::uint32_t>(value);
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    return text;
}

std::string opening_text(std::span<const std::byte> bytes) {
    const std::string_view start = Source{.bytes = bytes}.text().substr(0, 1 << 16);
    const bool wide = detail::from_wide_text(start.substr(0, 8)).has_value();
    return std::string(trim(detail::plain_text(wide ? start : start.substr(0, start.find('\0')))));
}

}  // namespace bunshin::scene
