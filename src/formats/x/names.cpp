#include "formats/x/names.h"

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "scene/encoding.h"

namespace bunshin::x {
namespace {

constexpr std::string_view hex_digits = "0123456789ABCDEF";
constexpr std::string_view byte_mark = "_0x", suffix_mark = "_0n";
constexpr std::size_t escape_size = 6;

constexpr std::string_view keywords[] = {"array", "binary", "binary_resource", "char",   "cstring", "double",
                                         "dword", "float",  "sdword",          "string", "sword",   "template",
                                         "uchar", "void",   "ulonglong",       "word",   "unicode"};

bool is_keyword(std::string_view name) {
    return std::find(std::begin(keywords), std::end(keywords), detail::lower_case(name)) != std::end(keywords);
}

bool is_letter(char letter) { return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z'); }

bool needs_escape(std::string_view name, std::size_t at) {
    const char letter = name[at];
    if (at == 0 && is_keyword(name)) return true;
    // The marks must not arise by chance, so a zero that could start one is escaped.
    const std::string_view rest = name.substr(at);
    if (rest.starts_with(byte_mark.substr(1)) || rest.starts_with(suffix_mark.substr(1))) return true;
    return !(is_letter(letter) || letter == '_' || (at > 0 && letter >= '0' && letter <= '9'));
}

std::string_view without_suffix(std::string_view spelling) {
    const std::size_t mark = spelling.rfind(suffix_mark);
    if (mark == std::string_view::npos || !spelling.ends_with('_')) return spelling;
    const std::size_t digits = mark + suffix_mark.size(), stop = spelling.find_first_not_of("0123456789", digits);
    return stop > digits && stop == spelling.size() - 1 ? spelling.substr(0, mark) : spelling;
}

/// The byte whose escape starts `text`, or -1.
int escaped_byte(std::string_view text) {
    if (text.size() < escape_size || !text.starts_with(byte_mark) || text[escape_size - 1] != '_') return -1;
    const std::size_t high = hex_digits.find(text[3]), low = hex_digits.find(text[4]);
    return high < 16 && low < 16 ? static_cast<int>(high * 16 + low) : -1;
}

}  // namespace

std::string read_name(std::string_view spelling) {
    std::string name;
    for (std::string_view rest = without_suffix(spelling); !rest.empty();) {
        const int byte = escaped_byte(rest);
        name += byte < 0 ? rest.front() : static_cast<char>(byte);
        rest.remove_prefix(byte < 0 ? 1 : escape_size);
    }
    return scene::to_utf8(name);
}

std::string NameTable::spell(std::string_view name) {
    std::string spelling;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const auto byte = static_cast<unsigned char>(name[at]);
        if (needs_escape(name, at)) {
            spelling += detail::concat(byte_mark, hex_digits[byte / 16], hex_digits[byte % 16], '_');
        } else {
            spelling += name[at];
        }
    }
    if (spelling.empty() || taken_.contains(detail::lower_case(spelling))) {
        spelling += detail::concat(suffix_mark, taken_.size(), '_');
    }
    taken_.insert(detail::lower_case(spelling));
    return spelling;
}

}  // namespace bunshin::x
