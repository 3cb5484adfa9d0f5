#include "scene/document.h"

#include <cmath>
#include <limits>

#include "base/text.h"
#include "scene/encoding.h"

namespace bunshin::scene {

using detail::concat;

Document::Document(const Source& source) : text_(to_utf8(source.text())) {}

void Document::fail(std::string_view place, std::string_view cause, ErrorCode code) const {
    std::size_t line = 1;
    for (const char* letter = text_.data(); letter < place.data(); ++letter) {
        if (*letter == '\n' || (*letter == '\r' && letter[1] != '\n')) ++line;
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

std::string_view opening_text(std::span<const std::byte> bytes) {
    std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    return trim(text.substr(0, 1 << 16));
}

}  // namespace bunshin::scene
