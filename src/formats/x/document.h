#pragma once

// The container: a .x file of any encoding as a tree of records. Templates are skipped and separators dropped, since
// exporters get both wrong; what a record's values mean is decided by its type and by the counts among them.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scene/source.h"

namespace bunshin::x {

/// The templates that the reader acts on.
enum class Kind : std::uint8_t {
    unknown,
    redundant,  ///< Standard, but says nothing that the other records do not.
    reference,
    frame,
    frame_matrix,
    mesh,
    normals,
    texture_coords,
    vertex_colors,
    material_list,
    material,
    texture_file,
    normal_map_file,
    effect,
    effect_string,
    decl_data,
    fvf_data,
    skin_weights,
    ticks_per_second,
    animation_set,
    animation,
    animation_key,
};

/// An object, or a reference to one. Names and strings are UTF-8.
struct Record {
    Kind kind = Kind::unknown;
    std::string_view type, name, guid;
    std::size_t place = 0;  ///< A line of text, or a byte offset.
    std::vector<double> numbers;
    std::vector<std::string_view> strings;
    std::vector<const Record*> children;
    std::string_view stray;  ///< The first word that is neither a value nor the start of a child.
    std::size_t stray_place = 0;
    std::size_t first = 0, last = 0;  ///< Its own rank in the file, and that of its last descendant.
};

class Document {
public:
    /// Throws ImportError. The source must outlive the document.
    explicit Document(scene::Source& source);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    /// Its children are the file's top-level objects.
    const Record& root() const { return records_.front(); }
    const std::deque<Record>& records() const { return records_; }
    scene::Source& source() const { return source_; }

    /// `record` if it is of that kind, or the object of that kind that it refers to, or null. Of several with one name,
    /// the last before the reference is meant.
    const Record* resolve(const Record& record, Kind kind) const;

    /// "line 12: Mesh 'body'"
    std::string describe(const Record& record) const;
    [[noreturn]] void fail(const Record& record, std::string_view cause) const;
    void warn(const Record& record, std::string_view message) const;
    /// Warns that a record is not used, unless nothing is lost by that.
    void leave_out(const Record& record) const;
    /// Throws if the record holds a word that could not be read.
    void check_readable(const Record& record) const;

private:
    friend class TreeBuilder;

    std::string describe(std::size_t place) const;
    void decode_strings();

    scene::Source& source_;
    bool binary_ = false, compressed_ = false;
    std::string inflated_, decoded_;
    std::deque<std::string> strings_;  ///< Those of a binary file that were not UTF-8.
    std::deque<Record> records_;
    std::map<std::pair<Kind, std::string_view>, std::vector<const Record*>> by_name_or_guid_;
};

/// Whether the bytes start as a .x file does.
bool has_signature(std::string_view file);

}  // namespace bunshin::x
