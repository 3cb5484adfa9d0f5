#include "base/text_file.h"

#include <utf8/unchecked.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>

#include "base/text.h"

namespace bunshin::detail {
namespace {

using namespace std::string_view_literals;

bool is_high(char letter) { return static_cast<unsigned char>(letter) >= 0x80; }

/// Whether it starts as `shape` does, in which 'a' stands for a character of ASCII text.
bool starts_like(std::string_view bytes, std::string_view shape) {
    const auto fits = [](char wanted, char letter) {
        return wanted == 'a' ? letter >= '\t' && letter <= '~' : letter == wanted;
    };
    return bytes.size() >= shape.size() && std::equal(shape.begin(), shape.end(), bytes.begin(), fits);
}

std::string from_utf32(std::string_view bytes, bool big_endian) {
    std::string text;
    for (; bytes.size() >= 4; bytes.remove_prefix(4)) {
        std::uint32_t code = 0;
        for (int i = 0; i < 4; ++i) code = code << 8 | static_cast<std::uint8_t>(bytes[big_endian ? i : 3 - i]);
        const bool valid = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
        utf8::unchecked::append(valid ? code : 0xFFFD, std::back_inserter(text));
    }
    return text;
}

/// The bytes of the unusual space that starts at `at`, or 0. `before` is the last byte that was not part of one.
std::size_t odd_space_size(std::string_view line, std::size_t at, char before) {
    const std::string_view rest = line.substr(at);
    for (const std::string_view no_break : {"\xC2\xA0"sv, "\xE2\x80\xAF"sv, "\xE2\x80\x87"sv}) {
        if (rest.starts_with(no_break)) return no_break.size();
    }
    if (is_high(before)) return 0;
    if (rest.starts_with('\xA0')) return 1;  // as Windows-1252 has it
    // Japanese names hold the ideographic space, so these count only away from such letters.
    const std::string_view code = rest.substr(0, 3);
    const bool wide_or_hidden =
        code == "\xE3\x80\x80" || code == utf8_mark || (code >= "\xE2\x80\x80" && code <= "\xE2\x80\x8B");
    if (code.size() < 3 || !wide_or_hidden) return 0;
    return before <= ' ' || rest.size() == 3 || !is_high(rest[3]) ? 3 : 0;
}

/// Returns whether it replaced a space between two words.
bool append_spaced(std::string_view line, bool also_in_quotes, std::string& out) {
    bool quoted = false, escaped = false, started = false, owed = false, between_words = false;
    char before = ' ';
    for (std::size_t at = 0; at < line.size();) {
        const char letter = line[at];
        const bool counts = is_high(letter) && (also_in_quotes || !quoted);
        if (const std::size_t size = counts ? odd_space_size(line, at, before) : 0) {
            between_words = between_words || started;
            owed = before != ' ';
            at += size;
            continue;
        }
        if (owed && letter > '\0' && letter <= ' ') owed = false;
        if (owed) out += ' ';
        out += before = letter;
        owed = false;
        started = started || (letter != ' ' && letter != '\t');
        quoted = quoted != (letter == '"' && !escaped);
        escaped = letter == '\\' && !escaped;
        ++at;
    }
    return between_words;
}

}  // namespace

bool is_ascii(std::string_view text) {
    std::uint64_t bits = 0;
    for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
        std::memcpy(&word, text.data(), sizeof word);
        bits |= word;
    }
    return (bits & 0x8080808080808080) == 0 && std::ranges::none_of(text, is_high);
}

std::optional<std::string> from_wide_text(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv)) return from_utf32(bytes, false);
    if (bytes.starts_with("\0\0\xFE\xFF"sv)) return from_utf32(bytes, true);
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return concat(utf8_mark, from_utf16(bytes));
    if (starts_like(bytes, "a\0\0\0a\0\0\0"sv)) return concat(utf8_mark, from_utf32(bytes, false));
    if (starts_like(bytes, "\0\0\0a\0\0\0a"sv)) return concat(utf8_mark, from_utf32(bytes, true));
    if (starts_like(bytes, "a\0a\0"sv)) return from_wide_text(concat("\xFF\xFE", bytes));
    if (starts_like(bytes, "\0a\0a"sv)) return from_wide_text(concat("\xFE\xFF", bytes));
    return std::nullopt;
}

std::string_view without_marks(std::string_view text) {
    if (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
    const std::size_t tail = text.find_last_not_of("\0\x1A \t\r\n"sv) + 1;
    return text.substr(0, text.find_first_of("\0\x1A"sv, tail));
}

std::optional<std::string> with_plain_spaces(std::string_view text) {
    if (is_ascii(text)) return std::nullopt;
    std::string out;
    out.reserve(text.size());
    for (std::string_view rest = text; !rest.empty();) {
        const auto end = std::ranges::find_if(rest, [](char letter) { return letter == '\n' || letter == '\r'; });
        const std::string_view line = rest.substr(0, static_cast<std::size_t>(end - rest.begin()) + 1);
        rest.remove_prefix(line.size());
        if (const std::size_t start = out.size(); is_ascii(line)) {
            out += line;
        } else if (append_spaced(line, false, out)) {
            out.resize(start);
            append_spaced(line, true, out);
        }
    }
    if (out == text) return std::nullopt;
    return out;
}

std::string plain_text(std::string_view bytes) {
    const std::optional<std::string> narrow = from_wide_text(bytes);
    const std::string_view text = without_marks(narrow ? std::string_view(*narrow) : bytes);
    std::optional<std::string> spaced = with_plain_spaces(text);
    return spaced ? *std::move(spaced) : std::string(text);
}

}  // namespace bunshin::detail
