#include "base/text.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <vector>

namespace bunshin::detail {
namespace {

constexpr std::size_t longest_quote = 120;
constexpr std::size_t longest_list = 24;

char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// The edits that turn `wanted` into some part of `name`, so that "hand" is close to "mixamorig:LeftHand".
std::size_t edits_to_part(std::string_view wanted, std::string_view name) {
    std::vector<std::size_t> edits(wanted.size() + 1);
    std::iota(edits.begin(), edits.end(), std::size_t{0});
    std::size_t fewest = edits.back();
    for (const char letter : name) {
        std::size_t diagonal = 0;
        for (std::size_t i = 1; i < edits.size(); ++i) {
            const std::size_t swapped = diagonal + (lower(wanted[i - 1]) == lower(letter) ? 0 : 1);
            diagonal = edits[i];
            edits[i] = std::min({swapped, edits[i] + 1, edits[i - 1] + 1});
        }
        fewest = std::min(fewest, edits.back());
    }
    return fewest;
}

}  // namespace

void append(std::string& out, double number) {
    char digits[32];
    out.append(digits, std::to_chars(std::begin(digits), std::end(digits), number, std::chars_format::general, 6).ptr);
}

std::size_t utf8_length(std::string_view text) {
    if (text.empty()) return 0;
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return 1;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
    unsigned code = lead & (0x7Fu >> length);
    for (const char tail : text.substr(1, length - 1)) {
        if ((tail & 0xC0) != 0x80) return 0;
        code = code << 6 | (tail & 0x3F);
    }
    constexpr unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    return code < smallest[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0 : length;
}

std::string plain_line(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const std::string_view letter = text.substr(0, utf8_length(text));
        const bool plain = letter >= " " && !(letter >= "\x7F" && letter < "\xC2\xA0");
        out += plain ? letter : "?";
        text.remove_prefix(std::max<std::size_t>(letter.size(), 1));
    }
    return out;
}

std::string quote(std::string_view name) {
    std::size_t size = std::min(name.size(), longest_quote);
    while (size > 0 && size < name.size() && (name[size] & 0xC0) == 0x80) --size;  // whole UTF-8 sequences only
    return concat('\'', plain_line(name.substr(0, size)), size < name.size() ? "...'" : "'");
}

std::string quote_list(std::span<const std::string_view> names) {
    if (names.empty()) return "none";
    const std::size_t shown = std::min(names.size(), longest_list);
    std::string out;
    for (std::size_t i = 0; i < shown; ++i) {
        if (i > 0) out += i + 1 == names.size() ? " and " : ", ";
        out += quote(names[i]);
    }
    return shown < names.size() ? concat(out, " and ", names.size() - shown, " more") : out;
}

Error unknown_name(std::string_view kind, std::string_view name, std::string_view owner,
                   std::span<const std::string_view> names) {
    std::vector<std::string_view> listed(names.begin(), names.end());
    auto nearest = listed.end();
    std::size_t fewest = name.size() / 2;
    for (auto each = listed.begin(); each != listed.end(); ++each) {
        const std::size_t edits = edits_to_part(name.substr(0, longest_quote), each->substr(0, longest_quote));
        if (edits < fewest) {
            fewest = edits;
            nearest = each;
        }
    }
    if (nearest != listed.end()) std::rotate(listed.begin(), nearest, nearest + 1);
    return {ErrorCode::not_found,
            concat("no ", kind, " named ", quote(name), " in ", owner, "; it has ", quote_list(listed))};
}

std::string lower_case(std::string_view text) {
    std::string out(text);
    for (char& letter : out) letter = lower(letter);
    return out;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) { return lower(x) == lower(y); });
}

}  // namespace bunshin::detail
