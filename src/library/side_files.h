#pragma once

// The files that a model refers to. Its paths are not trusted: nothing is read outside the allowed folders.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/library.h"
#include "library/files.h"
#include "scene/source.h"

namespace bunshin::library {

/// Finds files inside some folders, by the rules of docs/loading.md.
class FolderSearch {
public:
    explicit FolderSearch(const std::vector<std::filesystem::path>& folders);

    /// The real path of a regular file inside the folders, or an empty one. `path` has forward slashes.
    /// Names on disk that are not UTF-8 are taken to be in `encoding`, the model's, unless that is empty.
    std::filesystem::path find(const std::string& path, const std::string& encoding);
    /// Whether `path`, as it is spelt, leads to a file outside the folders.
    bool leads_outside(const std::string& path) const;

private:
    using Listing = std::multimap<std::string, std::filesystem::path>;  ///< By folded name.

    bool inside(const std::filesystem::path& real) const;
    std::filesystem::path allowed_file(const std::filesystem::path& path) const;
    const Listing& list(const std::filesystem::path& folder);
    std::string name_of(const std::filesystem::path& path) const;
    /// What the folder has under any spelling of the name, with the same spelling first.
    std::vector<std::filesystem::path> spellings(const std::filesystem::path& folder, const std::string& name);
    std::filesystem::path find_in_any_case(const std::filesystem::path& folder, std::span<const std::string> parts);
    std::filesystem::path find_in_texture_folders(const std::filesystem::path& folder, const std::string& name);

    std::vector<std::filesystem::path> folders_;  // real paths
    std::map<std::filesystem::path, Listing> listings_;
    std::string encoding_;  // of the listings
};

/// What one model file asked for and was given.
struct SideFileLog {
    struct Entry {
        std::optional<std::uint64_t> supplied;  ///< The hash of what the caller's reader gave.
        FileStamp file;                         ///< Otherwise this; its path is empty if nothing was found.
    };
    std::vector<std::filesystem::path> folders;  ///< Absolute.
    std::map<std::string, Entry> entries;
    std::string encoding;

    /// Whether every request would get the same answer again.
    bool still_holds(const SideFileReader& reader) const;
};

/// Asks the caller's reader, if there is one, and then the folders.
class SideFiles {
public:
    SideFiles(const std::vector<std::filesystem::path>& folders, SideFileReader reader, const Limits& limits);

    /// Nothing if there is no such file. Throws scene::ImportError if there is one that cannot be read.
    std::optional<Bytes> read(std::string_view path, const std::string& encoding, scene::Warnings& warnings);
    const SideFileLog& log() const { return log_; }

private:
    FolderSearch search_;
    SideFileReader reader_;
    Limits limits_;
    SideFileLog log_;
};

}  // namespace bunshin::library
