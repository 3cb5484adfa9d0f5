#include "base/text.h"

#include <utf8/unchecked.h>

#include <algorithm>
#include <charconv>
#include <iterator>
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

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::string from_utf16(std::string_view bytes) {
    const std::size_t high = bytes.starts_with('\xFF') ? 1 : 0;
    std::u16string units;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        units += static_cast<char16_t>(static_cast<std::uint8_t>(bytes[at + high]) << 8 |
                                       static_cast<std::uint8_t>(bytes[at + 1 - high]));
    }
    // utfcpp's converter that checks pairs throws, and the other one trusts them.
    for (std::size_t at = 0; at < units.size(); ++at) {
        if ((units[at] & 0xFC00) == 0xD800 && (units[at + 1] & 0xFC00) == 0xDC00) {
            ++at;
        } else if ((units[at] & 0xF800) == 0xD800) {
            units[at] = u'\uFFFD';
        }
    }
    std::string text;
    utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    return text;
}

std::string plain_line(std::string_view text) {
    std::string valid, out;
    utf8::unchecked::replace_invalid(text.begin(), text.end(), std::back_inserter(valid), '?');
    for (auto next = valid.begin(); next != valid.end();) {
        const std::uint32_t code = utf8::unchecked::next(next);
        utf8::unchecked::append(code < 0x20 || (code >= 0x7F && code < 0xA0) ? '?' : code, std::back_inserter(out));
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
