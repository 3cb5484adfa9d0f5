#include "formats/fbx/document.h"

#include <libdeflate.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "base/text_file.h"
#include "formats/fbx/values.h"

namespace bunshin::fbx {

using detail::concat;

Record Record::operator[](std::string_view child_name) const {
    for (const Record child : *this) {
        if (child.name() == child_name) return child;
    }
    return {};
}

Values Record::values() const { return Values(*this); }

double Record::number(double fallback) const {
    Values all = values();
    return all.empty() ? fallback : all.number();
}

std::int64_t Record::integer(std::int64_t fallback) const {
    Values all = values();
    return all.empty() ? fallback : all.integer();
}

std::string_view Record::text() const { return values().text(); }

void Record::fail(std::string_view cause) const {
    document_->fail(entry_->name, concat(detail::quote(name()), ' ', cause));
}

void Record::warn(std::string_view cause) const {
    if (!document_->may_warn()) return;
    document_->source().warnings.add(concat(document_->place(entry_->name), ": ", detail::quote(name()), ' ', cause));
}

Document::Document(scene::Source& source)
    : source_(source), bytes_(source.text()), inflater_(nullptr, libdeflate_free_decompressor) {
    binary_ = looks_binary(bytes_);
    if (!binary_) {
        bytes_ = detail::without_marks(bytes_);
        if (std::optional<std::string> spaced = detail::with_plain_spaces(bytes_))
            bytes_ = spaced_ = *std::move(spaced);
    }
    constexpr std::size_t usual_bytes_per_record = 40;
    entries_.reserve(bytes_.size() / usual_bytes_per_record + 1);
    add_entry(bytes_.substr(0, 0), 0);
    if (binary_) {
        parse_binary();
    } else {
        parse_ascii();
    }
}

std::string Document::foreign_strings() {
    if (!binary_) return std::string(bytes_);
    std::string all;
    for (const Entry& entry : entries_) {
        const Record record(this, &entry);
        if (record.name() == "Content") continue;
        try {
            for (Values values = record.values(); !values.empty();) {
                const Value value = values.next();
                if (value.kind == Value::Kind::string && !detail::is_ascii(value.text)) all.append(value.text) += '\n';
            }
        } catch (const scene::ImportError&) {
            all += '\n';  // Damage counts only in the records that are used.
        }
    }
    return all;
}

// The format says UTF-8, but some tools write paths or comments in their system's code page. Most are never read, so
// the encoding is chosen only when one is.
std::string Document::decode(std::string_view stored) {
    if (detail::is_utf8(stored)) return std::string(stored);
    if (!decoder_) decoder_ = scene::choose_decoder(foreign_strings(), scene::utf8_name, source_);
    return decoder_->decode(stored);
}

void Document::check_version() const {
    constexpr std::int64_t oldest = 6100, newest = 7700;
    if (version_ < oldest) {
        throw scene::ImportError(concat("FBX version ", version_, " is too old: versions ", oldest, " to ", newest,
                                        " are read; export the file again as FBX 2006 or later"),
                                 ErrorCode::unsupported);
    }
    if (version_ > newest) source_.warnings.add(concat("FBX version ", version_, " is read as version ", newest));
}

std::uint32_t Document::add_entry(std::string_view name, std::size_t values_size) {
    constexpr std::size_t most = std::numeric_limits<std::uint32_t>::max(), batch = 256;
    if (name.size() > most || values_size > most || entries_.size() >= most) fail(name.data(), "a record is too large");
    if (entries_.size() % batch == batch - 1) source_.expand(batch, sizeof(Entry));
    entries_.push_back({name.data(), static_cast<std::uint32_t>(name.size()), static_cast<std::uint32_t>(values_size)});
    return static_cast<std::uint32_t>(entries_.size() - 1);
}

void Document::close_entry(std::uint32_t index) {
    entries_[index].descendants = static_cast<std::uint32_t>(entries_.size() - 1 - index);
}

std::string Document::place(const char* position) const {
    if (binary_) return concat("byte ", position - bytes_.data());
    return concat("line ", 1 + std::count(bytes_.data(), position, '\n'));
}

void Document::fail(const char* position, std::string_view cause) const {
    throw scene::ImportError(concat(place(position), ": ", cause));
}

bool Document::inflate(std::string_view stream, void* out, std::size_t size) {
    if (!inflater_) inflater_.reset(libdeflate_alloc_decompressor());
    if (!inflater_) throw std::bad_alloc();
    return libdeflate_zlib_decompress(inflater_.get(), stream.data(), stream.size(), out, size, nullptr) ==
           LIBDEFLATE_SUCCESS;
}

}  // namespace bunshin::fbx
