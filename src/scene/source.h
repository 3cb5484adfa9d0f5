#pragma once

// What every reader is given. A format's folder offers, in `bunshin::<format>`:
//     bool recognises(std::span<const std::byte> bytes);   by content alone
//     scene::Scene read(scene::Source& source);            throws ImportError

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/load_options.h"
#include "bunshin/result.h"

namespace bunshin::scene {

/// Ends an import. It never leaves the library, which adds the file's name and returns it as an Error.
class ImportError : public std::runtime_error {
public:
    /// `message` names the place and the cause: "line 12: a face has 2 corners".
    explicit ImportError(const std::string& message, ErrorCode code = ErrorCode::bad_data)
        : std::runtime_error(message), code_(code) {}
    ErrorCode code() const { return code_; }

private:
    ErrorCode code_;
};

/// What an import repaired or left out. Repeats are dropped, and a flood is cut short.
class Warnings {
public:
    void add(std::string message);
    const std::vector<std::string>& list() const { return list_; }

private:
    std::vector<std::string> list_;
};

struct Source {
    std::span<const std::byte> bytes;
    std::string name;  ///< The file's name without folder or extension, for a clip that has none of its own.
    LoadOptions options;
    /// Reads a file that the model needs, such as a buffer, from the allowed folders. May be empty.
    /// Images are not read here: a reader puts their paths in the Scene.
    std::function<std::optional<std::vector<std::byte>>(std::string_view path)> read_side_file;
    Warnings warnings;
    std::size_t expanded_bytes = 0;
    std::string encoding;  ///< What the reader took its text to be in; empty for UTF-8.
    /// Leaves a glTF material's texture transform out of the UVs, for a writer that can hold it.
    bool keeps_uv_transforms = false;

    std::string_view text() const { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
    /// Counts memory that is about to be taken beyond the file's own size; throws once that passes the limit.
    void expand(std::size_t count, std::size_t element_size = 1);
    /// These throw, naming the limit, if it is passed.
    void check_expansion(std::size_t count, std::size_t element_size = 1) const;  ///< As `expand` would.
    void check_nodes(std::size_t count) const;
    void check_nesting(std::size_t depth) const;
};

}  // namespace bunshin::scene
