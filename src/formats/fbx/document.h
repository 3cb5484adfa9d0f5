#pragma once

// The container layer: a binary or ASCII file as one tree of records. Parsing finds only where each record lies.
// Its values stay in the file's bytes, and are decoded or inflated when somebody asks for them.

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/decoder.h"
#include "scene/source.h"

struct libdeflate_decompressor;

namespace bunshin::fbx {

class Document;
class Values;

/// Records are stored in the file's order, so a record's descendants follow it.
struct Entry {
    const char* name = nullptr;  ///< The values follow the name.
    std::uint32_t name_size = 0;
    std::uint32_t values_size = 0;
    std::uint32_t descendants = 0;
};

/// A name, values and children. One that is missing is false, and has no values and no children.
class Record {
public:
    class Iterator;

    Record() = default;
    Record(Document* document, const Entry* entry) : document_(document), entry_(entry) {}

    explicit operator bool() const { return entry_ != nullptr; }
    std::string_view name() const { return entry_ ? std::string_view(entry_->name, entry_->name_size) : ""; }
    /// The values, still encoded.
    std::string_view payload() const {
        return entry_ ? std::string_view(entry_->name + entry_->name_size, entry_->values_size) : "";
    }
    Document& document() const { return *document_; }

    Iterator begin() const;
    Iterator end() const;
    /// The first child of that name. It takes a literal's length from its type, so that no comparison is a call.
    template <std::size_t Size>
    Record operator[](const char (&child_name)[Size]) const;
    Record operator[](std::string_view child_name) const;

    Values values() const;
    /// The first value, or the fallback if there is none.
    double number(double fallback) const;
    std::int64_t integer(std::int64_t fallback) const;
    std::string_view text() const;

    /// These add the record's name and its line or byte offset.
    [[noreturn]] void fail(std::string_view cause) const;
    void warn(std::string_view cause) const;

private:
    Document* document_ = nullptr;
    const Entry* entry_ = nullptr;
};

class Record::Iterator {
public:
    explicit Iterator(Record record) : record_(record) {}
    Record operator*() const { return record_; }
    Iterator& operator++() {
        record_.entry_ += 1 + record_.entry_->descendants;
        return *this;
    }
    bool operator==(const Iterator& other) const { return record_.entry_ == other.record_.entry_; }

private:
    Record record_;
};

inline Record::Iterator Record::begin() const { return Iterator({document_, entry_ ? entry_ + 1 : nullptr}); }
inline Record::Iterator Record::end() const {
    return Iterator({document_, entry_ ? entry_ + 1 + entry_->descendants : nullptr});
}

template <std::size_t Size>
Record Record::operator[](const char (&child_name)[Size]) const {
    for (const Record child : *this) {
        if (child.entry_->name_size == Size - 1 && std::memcmp(child.entry_->name, child_name, Size - 1) == 0)
            return child;
    }
    return {};
}

class Document {
public:
    /// Throws if the structure is damaged or the version is not one that we read.
    explicit Document(scene::Source& source);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    /// Its children are the top-level records.
    Record root() { return {this, entries_.data()}; }
    scene::Source& source() const { return source_; }
    bool binary() const { return binary_; }
    /// Whether numbers are stored in the opposite byte order to this machine's.
    bool swapped() const { return swapped_; }
    std::int64_t version() const { return version_; }

    /// "line 12" or "byte 3456".
    std::string place(const char* position) const;
    [[noreturn]] void fail(const char* position, std::string_view cause) const;
    /// False once so many have been given that finding their lines would take longer than reading the file.
    bool may_warn() { return ++warnings_ <= 64; }

    /// A name or a path as UTF-8.
    std::string decode(std::string_view stored);

    /// False unless the zlib stream holds exactly `size` bytes.
    bool inflate(std::string_view stream, void* out, std::size_t size);

private:
    void parse_binary();
    void parse_ascii();
    void check_version() const;
    std::string foreign_strings();
    std::uint32_t add_entry(std::string_view name, std::size_t values_size);
    void close_entry(std::uint32_t index);

    scene::Source& source_;
    std::string spaced_;  ///< An ASCII file that had no-break spaces, without them.
    std::string_view bytes_;
    std::optional<scene::Decoder> decoder_;
    std::vector<Entry> entries_;
    std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_;
    std::int64_t version_ = 0;
    std::size_t warnings_ = 0;
    bool binary_ = false, swapped_ = false;
};

bool looks_binary(std::string_view bytes);
bool looks_ascii(std::string_view bytes);

}  // namespace bunshin::fbx
