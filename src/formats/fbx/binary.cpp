// Finds the records of a binary file.

#include <bit>

#include "base/text.h"
#include "formats/fbx/document.h"
#include "formats/fbx/values.h"

namespace bunshin::fbx {
namespace {

constexpr std::string_view magic = "Kaydara FBX Binary";
constexpr std::size_t byte_order_offset = 22, version_offset = 23, file_header_size = 27;

struct RecordHeader {
    std::uint64_t end = 0, values_size = 0;
    std::size_t name_size = 0;
};

template <class Word>
RecordHeader load_header(const char* at, bool swapped) {
    return {load<Word>(at, swapped), load<Word>(at + 2 * sizeof(Word), swapped),
            static_cast<unsigned char>(at[3 * sizeof(Word)])};
}

/// What a record's array claims to inflate to, or 0 if it has none that is compressed.
std::size_t inflated_size(std::string_view values, bool swapped) {
    if (values.size() < 13 || load<std::uint32_t>(&values[5], swapped) != 1) return 0;
    const std::size_t count = load<std::uint32_t>(&values[1], swapped);
    const char type = values[0];
    const std::size_t size = count * (type == 'd' || type == 'l' ? 8 : type == 'f' || type == 'i' ? 4 : 0);
    return size <= values.size() * best_deflate_ratio ? size : 0;  // reading it says that the claim is false
}

}  // namespace

bool looks_binary(std::string_view bytes) { return bytes.starts_with(magic); }

void Document::parse_binary() {
    const char* const file = bytes_.data();
    if (bytes_.size() < file_header_size) fail(file + bytes_.size(), "the file ends inside its header");
    swapped_ = (file[byte_order_offset] != 0) != (std::endian::native == std::endian::big);
    version_ = load<std::uint32_t>(file + version_offset, swapped_);
    check_version();
    const bool wide = version_ >= 7500;
    const std::size_t header_size = wide ? 25 : 13;

    struct Open {
        std::uint32_t entry;
        std::size_t end;
    };
    std::vector<Open> open{{0, bytes_.size()}};
    std::size_t at = file_header_size, inflated = 0;
    while (!open.empty()) {
        const Open parent = open.back();
        const bool top_level = open.size() == 1;
        RecordHeader header;
        if (parent.end - at >= header_size) {
            header = wide ? load_header<std::uint64_t>(file + at, swapped_)
                          : load_header<std::uint32_t>(file + at, swapped_);
        } else if (top_level) {
            fail(file + at, "the file is cut short");
        }
        if (header.end == 0) {
            if (header.values_size != 0 || header.name_size != 0) fail(file + at, "a record has no end");
            close_entry(parent.entry);
            open.pop_back();
            at = parent.end;
            continue;
        }
        if (header.end > parent.end) {
            fail(file + at, detail::concat("a record ends at byte ", header.end, ", beyond ",
                                           top_level ? "the end of the file" : "the record that holds it"));
        }
        const std::size_t values_at = at + header_size + header.name_size;
        if (values_at > header.end || header.values_size > header.end - values_at) {
            fail(file + at, "a record is too short for its name and values");
        }
        const std::uint32_t entry = add_entry({file + at + header_size, header.name_size}, header.values_size);
        source_.check_expansion(inflated += inflated_size(bytes_.substr(values_at, header.values_size), swapped_));
        at = values_at + header.values_size;
        if (at < header.end) {
            source_.check_nesting(open.size());
            open.push_back({entry, static_cast<std::size_t>(header.end)});
        }
    }
}

}  // namespace bunshin::fbx
