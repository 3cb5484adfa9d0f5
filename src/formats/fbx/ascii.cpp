// Finds the records of an ASCII file. Lists of values wrap over lines freely, so lines mean nothing: a record's values
// run up to a brace or to the next name, which is the word before a colon.

#include <algorithm>
#include <array>

#include "base/text.h"
#include "formats/fbx/document.h"
#include "formats/fbx/values.h"

namespace bunshin::fbx {
namespace {

constexpr std::array<bool, 256> is_structure = [] {
    std::array<bool, 256> table{};
    for (const char letter : std::string_view("\";:{}")) table[static_cast<unsigned char>(letter)] = true;
    return table;
}();

const char* next_structure(const char* at, const char* end) {
    while (at != end && !is_structure[static_cast<unsigned char>(*at)]) ++at;
    return at;
}

/// The word that ends at `colon`, no further back than `limit`.
std::string_view name_before(const char* colon, const char* limit) {
    const char* end = colon;
    while (end != limit && (end[-1] == ' ' || end[-1] == '\t')) --end;
    const char* start = end;
    while (start != limit && !is_separator(start[-1])) --start;
    return {start, static_cast<std::size_t>(end - start)};
}

}  // namespace

bool looks_ascii(std::string_view bytes) {
    if (bytes.starts_with("; FBX")) return true;
    const char* const end = bytes.data() + bytes.size();
    const char* const first = skip_separators(bytes.data(), end);
    return std::string_view(first, static_cast<std::size_t>(end - first)).starts_with("FBXHeaderExtension");
}

void Document::parse_ascii() {
    const char* const end = bytes_.data() + bytes_.size();
    std::vector<std::uint32_t> open{0};
    std::uint32_t current = 0;            // The record whose values are being passed over; 0 between records.
    const char* between = bytes_.data();  // Where the last record ended.

    const auto end_values = [&](const char* at) {
        if (current != 0) {
            Entry& entry = entries_[current];
            const auto size = static_cast<std::size_t>(at - entry.name) - entry.name_size;
            entry.values_size = static_cast<std::uint32_t>(size);
            if (entry.values_size != size) fail(entry.name, "a record is too large");
        } else if (const char* stray = skip_separators(between, at); stray != at) {
            fail(stray, "expected a name and a colon");
        }
    };

    for (const char* from = bytes_.data();;) {
        const char* at = next_structure(from, end);
        if (at == end) break;
        if (*at == ';') {
            at = end_of_line(at, end) - 1;
        } else if (*at == '"') {
            const char* const closing = closing_quote(at, end);
            if (closing == end) fail(at, "a string is never closed");
            at = closing;
        } else if (*at == ':') {
            const std::string_view name = name_before(at, from);
            if (name.empty()) fail(at, "a colon has no name before it");
            end_values(name.data());
            current = add_entry(name, 0);
        } else {
            end_values(at);
            if (*at == '{') {
                if (current == 0) fail(at, "'{' has no name before it");
                source_.check_nesting(open.size());
                open.push_back(current);
            } else {
                if (open.size() == 1) fail(at, "'}' closes nothing");
                close_entry(open.back());
                open.pop_back();
            }
            current = 0;
            between = at + 1;
        }
        from = at + 1;
    }
    end_values(end);
    if (open.size() > 1) Record(this, &entries_[open.back()]).fail("is never closed: the file is cut short");
    close_entry(0);

    const Record version = root()["FBXHeaderExtension"]["FBXVersion"];
    if (!version)
        fail(bytes_.data(), "there is no FBXHeaderExtension with an FBXVersion; versions before 6100 lack it");
    version_ = version.integer(0);
    check_version();
}

}  // namespace bunshin::fbx
