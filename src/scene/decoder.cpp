#include "scene/decoder.h"

#include <iconv.h>
#include <uchardet/uchardet.h>
#include <utf8/unchecked.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <set>
#include <vector>

#include "base/text.h"
#include "base/text_file.h"
#include "scene/encoding.h"

namespace bunshin::scene {
namespace {

using detail::concat;
using detail::is_utf8;
using detail::quote;
using Words = std::vector<std::string_view>;

constexpr std::string_view japanese = "Shift-JIS", western = "Windows-1252";

unsigned byte_at(std::string_view bytes, std::size_t index) {
    return index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : 0;
}

/// A number is a code page of Windows. Shift-JIS means Windows' too, since the standard's has no backslash.
std::string iconv_name(std::string_view encoding) {
    const std::string name = detail::lower_case(encoding);
    if (name == "shift-jis" || name == "shift_jis" || name == "sjis") return "cp932";
    if (name == "utf8" || name == "65001") return "utf-8";
    return name.find_first_not_of("0123456789") == std::string::npos ? "cp" + name : name;
}

bool is_double_byte(std::string_view encoding) {
    const std::string name = iconv_name(encoding);
    constexpr std::string_view starts[] = {"cp932", "cp936", "cp949", "cp950", "gb", "big5", "uhc", "euc"};
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

/// One double-byte character in five is valid UTF-8 by chance, so there it takes one of UTF-8's longer characters.
bool is_surely_utf8(std::string_view text, bool beside_double_bytes) {
    const auto starts_long = [](char letter) { return static_cast<unsigned char>(letter) >= 0xE0; };
    return is_utf8(text) && (!beside_double_bytes || std::ranges::any_of(text, starts_long));
}

class Converter {
public:
    explicit Converter(std::string_view encoding) : handle_(iconv_open("UTF-8", iconv_name(encoding).c_str())) {}
    ~Converter() {
        if (is_open()) iconv_close(handle_);
    }
    Converter(const Converter&) = delete;
    Converter& operator=(const Converter&) = delete;

    /// Whether iconv has the encoding, and ASCII's letters are themselves in it.
    bool usable() {
        std::string out;
        return is_open() && append("Az09+_", out) && out == "Az09+_";
    }

    /// Returns false if some bytes became U+FFFD.
    bool append(std::string_view bytes, std::string& out) {
        std::string input(bytes);
        char* from = input.data();
        bool whole = true;
        for (std::size_t from_left = input.size(); from_left > 0;) {
            char block[256];
            char* to = block;
            std::size_t to_left = sizeof block / 2;
            const std::size_t before = from_left;
            if (is_open()) {
                iconv(handle_, &from, &from_left, &to, &to_left);
                to_left += sizeof block / 2;
                iconv(handle_, nullptr, nullptr, &to, &to_left);  // a letter may be waiting for its accent
            }
            out.append(block, to);
            if (from_left < before) continue;
            out += "\xEF\xBF\xBD";
            whole = false;
            ++from;
            --from_left;
        }
        return whole;
    }

    bool fits(std::string_view bytes) {
        std::string unused;
        return append(bytes, unused);
    }

    std::size_t misfits(const Words& words) {
        return static_cast<std::size_t>(std::ranges::count_if(words, [&](auto word) { return !fits(word); }));
    }

private:
    bool is_open() const { return reinterpret_cast<std::intptr_t>(handle_) != -1; }

    iconv_t handle_;
};

/// Takes the text up to the end of its next word that is not ASCII, and returns that word; an empty one at the end.
/// Words are parted by the bytes below '0', which are never part of a character in the encodings that we take.
std::string_view take_foreign_word(std::string_view& text) {
    std::size_t start = 0;
    while (start < text.size() && byte_at(text, start) < 0x80) ++start;
    std::size_t end = start;
    while (byte_at(text, end) >= '0') ++end;
    while (start > 0 && start < end && byte_at(text, start - 1) >= '0') --start;
    const std::string_view word = text.substr(start, end - start);
    text.remove_prefix(end);
    return word;
}

/// As many as it takes to judge an encoding by.
Words foreign_words(std::string_view text, bool with_utf8) {
    constexpr std::size_t enough_bytes = 1 << 16;
    Words words;
    for (std::size_t bytes = 0; bytes < enough_bytes;) {
        const std::string_view word = take_foreign_word(text);
        if (word.empty()) break;
        if (!with_utf8 && is_utf8(word)) continue;
        words.push_back(word.substr(0, enough_bytes));
        bytes += word.size();
    }
    return words;
}

std::string ask_uchardet(const Words& words) {
    std::string sample;
    for (const std::string_view word : words) sample.append(word).append(" ");
    const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
    if (uchardet_handle_data(detector.get(), sample.data(), sample.size()) != 0) throw std::bad_alloc();
    uchardet_data_end(detector.get());
    return uchardet_get_charset(detector.get());
}

/// Western text is often valid Shift-JIS too, so this asks for what it hardly has: a lead byte below 0xA0 (kana and the
/// common kanji) that is not a lone sign in a Latin word, or a run of half-width kana.
bool looks_japanese(std::string_view word) {
    const auto is_kana = [&](std::size_t at) { return byte_at(word, at) >= 0xA6 && byte_at(word, at) <= 0xDF; };
    const auto is_small = [](unsigned byte) { return byte >= 'a' && byte <= 'z'; };
    for (std::size_t at = 0; at < word.size(); ++at) {
        if (is_kana(at) && is_kana(at + 1) && is_kana(at + 2)) return true;
        const unsigned lead = byte_at(word, at), next = byte_at(word, at + 1), after = byte_at(word, at + 2);
        if (lead < 0x81 || lead > 0x9F) continue;
        const bool follows_letter = at > 0 && is_small(byte_at(word, at - 1) | 0x20) && next < 0x80 && after < 0x80;
        if (lead <= 0x83 || !(follows_letter || (is_small(next) && is_small(after)))) return true;
    }
    return false;
}

/// As in Cyrillic or Greek, and unlike a Latin word with accents.
bool is_other_alphabet(std::string_view word) {
    const auto is_high = [](char letter, unsigned bit) { return (static_cast<unsigned char>(letter) & bit) != 0; };
    return std::search_n(word.begin(), word.end(), 4, 0x80U, is_high) != word.end();
}

/// On a few short names, uchardet finds no Shift-JIS, and takes Windows-1252 for other Latin code pages. So it decides
/// only among the double-byte encodings, which it names when it has seen enough, and among the other alphabets.
std::string guess_encoding(const Words& words) {
    std::string answer = ask_uchardet(words);
    Converter suggested(answer), shift_jis(japanese);
    const bool plausible = suggested.usable() && 2 * suggested.misfits(words) < words.size();
    if (plausible && is_double_byte(answer)) return iconv_name(answer) == "cp932" ? std::string(japanese) : answer;
    const auto is_japanese = [&](std::string_view word) { return looks_japanese(word) && shift_jis.fits(word); };
    if (static_cast<std::size_t>(std::ranges::count_if(words, is_japanese)) > shift_jis.misfits(words))
        return std::string(japanese);
    // A lone word such as "äöüß" is taken for Greek or Hebrew, but seldom for Windows' Cyrillic.
    std::set<std::string_view> others;
    std::ranges::copy_if(words, std::inserter(others, others.end()), is_other_alphabet);
    return plausible && others.size() >= (answer == "WINDOWS-1251" ? 1U : 2U) ? answer : std::string(western);
}

/// Whether the text bears out what it declares. An editor that converts a file leaves that line as it was.
bool holds(std::string_view declared, std::string_view text, Warnings& warnings) {
    const bool is_name = declared.size() < 32 && declared.find_first_of(std::string_view("/\0", 2)) == declared.npos;
    Converter converter(is_name ? declared : "?");
    if (!converter.usable()) {
        warnings.add(concat("the file declares the encoding ", quote(declared), ", which is not known"));
        return false;
    }
    const Words words = foreign_words(text, true);
    if (!is_surely_utf8(text, is_double_byte(declared)) && 2 * converter.misfits(words) <= words.size()) return true;
    warnings.add(concat("the file declares the encoding ", quote(declared), ", but is not in it"));
    return false;
}

Decoder decide(std::string_view text, std::string_view declared, Source& source) {
    const bool says_utf8 = iconv_name(declared) == "utf-8";
    if (!declared.empty() && !says_utf8 && holds(declared, text, source.warnings)) return {std::string(declared)};
    const std::string& chosen = source.options.encoding;
    if (!chosen.empty() && !says_utf8) return {chosen};
    if (is_utf8(text)) return {};
    if (!chosen.empty()) return {chosen, true};
    std::string guess = guess_encoding(foreign_words(text, false));
    source.warnings.add(concat("text that is not UTF-8 is read as ", guess,
                               ", which is a guess; --encoding (LoadOptions::encoding) names the right one"));
    return {std::move(guess), true};
}

}  // namespace

std::string Decoder::decode(std::string_view bytes) const {
    if (detail::is_ascii(bytes)) return std::string(bytes);
    std::string out;
    if (iconv_name(encoding) == "utf-8") {
        utf8::unchecked::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(out));
        return out;
    }
    Converter converter(encoding);
    const bool valid_by_chance = encoding != japanese && is_double_byte(encoding);
    while (!bytes.empty()) {
        const char* start = bytes.data();
        const std::string_view word = take_foreign_word(bytes);
        out.append(start, word.data());
        if (keeps_utf8 && is_surely_utf8(word, valid_by_chance)) {
            out += word;
        } else {
            converter.append(word, out);
        }
    }
    return out;
}

std::string to_utf8(std::string_view bytes) {
    if (is_utf8(bytes)) return std::string(bytes);
    return Decoder{guess_encoding(foreign_words(bytes, false)), true}.decode(bytes);
}

void check_encoding(const std::string& encoding) {
    if (encoding.empty() || Converter(encoding).usable()) return;
    throw ImportError(concat("the option encoding is ", quote(encoding),
                             "; it takes a name that iconv knows, such as Shift-JIS, GBK or Windows-1251, or a code "
                             "page's number. UTF-16 and UTF-32 need no option"),
                      ErrorCode::invalid_argument);
}

Decoder choose_decoder(std::string_view text, std::string_view declared, Source& source) {
    if (detail::is_ascii(text)) return {};
    Decoder decoder = decide(text, declared, source);
    if (iconv_name(decoder.encoding) != "utf-8") source.encoding = decoder.encoding;
    if (Converter(decoder.encoding).misfits(foreign_words(text, !decoder.keeps_utf8)) > 0) {
        source.warnings.add(concat("some bytes of the text mean nothing in the encoding ", quote(decoder.encoding),
                                   ", and are replaced by U+FFFD"));
    }
    return decoder;
}

std::string_view decode_file(std::string_view bytes, std::string_view declared, Source& source, std::string& storage) {
    const std::string_view text = detail::without_marks(bytes);
    if (detail::is_ascii(text)) return text;
    storage = choose_decoder(text, bytes.starts_with(detail::utf8_mark) ? utf8_name : declared, source).decode(text);
    if (std::optional<std::string> spaced = detail::with_plain_spaces(storage)) storage = *std::move(spaced);
    return storage;
}

}  // namespace bunshin::scene
