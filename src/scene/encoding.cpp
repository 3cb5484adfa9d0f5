#include "scene/encoding.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <fast_float/fast_float.h>
#include <iconv.h>
#include <utf8/unchecked.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <span>

#include "base/text.h"

namespace bunshin::scene {
namespace {

unsigned byte_at(std::string_view bytes, std::size_t index) {
    return index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : 0;
}

/// Western text is often valid Shift-JIS too, so this asks for something that Western text hardly has: a lead byte
/// below 0xA0 (kana and the common kanji) that is not a lone sign inside a Latin word, or a run of half-width kana.
bool looks_japanese(std::string_view bytes) {
    const auto is_kana = [](unsigned byte) { return byte >= 0xA6 && byte <= 0xDF; };
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const unsigned lead = byte_at(bytes, i);
        if (is_kana(lead) && is_kana(byte_at(bytes, i + 1)) && is_kana(byte_at(bytes, i + 2))) return true;
        if (lead < 0x81 || lead > 0x9F) continue;
        const unsigned before = i > 0 ? byte_at(bytes, i - 1) | 0x20 : 0;
        const bool inside_word =
            before >= 'a' && before <= 'z' && byte_at(bytes, i + 1) < 0x80 && byte_at(bytes, i + 2) < 0x80;
        if (!inside_word || lead <= 0x83) return true;
    }
    return false;
}

std::optional<std::string> convert(std::string_view bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    std::string input(bytes);
    std::string output(bytes.size() * 3, '\0');
    char* from = input.data();
    char* to = output.data();
    std::size_t from_left = input.size();
    std::size_t to_left = output.size();
    iconv(converter, &from, &from_left, &to, &to_left);
    iconv_close(converter);
    if (from_left != 0) return std::nullopt;
    output.resize(output.size() - to_left);
    return output;
}

std::string from_latin1(std::string_view bytes) {
    std::string out;
    for (const char letter : bytes)
        utf8::unchecked::append(static_cast<unsigned char>(letter), std::back_inserter(out));
    return out;
}

}  // namespace

std::string to_utf8(std::string_view bytes) {
    if (detail::is_utf8(bytes)) return std::string(bytes);
    std::optional<std::string> text = looks_japanese(bytes) ? convert(bytes, "CP932") : std::nullopt;
    if (!text) text = convert(bytes, "CP1252");
    return text ? *text : from_latin1(bytes);
}

std::optional<std::vector<std::byte>> from_base64(const std::string& text) {
    std::vector<std::byte> bytes;
    std::string decoded;
    for (const absl::string_view piece : absl::StrSplit(text, '=')) {
        if (!absl::Base64Unescape(piece, &decoded)) return std::nullopt;
        const std::span<const std::byte> more = std::as_bytes(std::span(decoded));
        bytes.insert(bytes.end(), more.begin(), more.end());
    }
    return bytes;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double number = 0;
    const char* end = text.data() + text.size();
    const fast_float::from_chars_result result = fast_float::from_chars(text.data(), end, number);
    if (result.ec != std::errc{} || result.ptr != end) return std::nullopt;
    return number;
}

}  // namespace bunshin::scene
