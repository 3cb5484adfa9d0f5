#pragma once

// Whole files on disk. Errors are scene::ImportError, with the cause but not the file's name.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bunshin/load_options.h"

namespace bunshin::library {

using Bytes = std::vector<std::byte>;

std::filesystem::path path_from_utf8(std::string_view text);
/// For names and messages: always valid UTF-8.
std::string path_text(const std::filesystem::path& path);

/// Enough of a file that was read to tell later whether it has changed.
struct FileStamp {
    std::filesystem::path path;  ///< Absolute.
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written;
    std::uint64_t hash = 0;
    /// Whether the file was old when it was read. One that was not can be written again within a tick of the file
    /// system's clock, so only its content tells.
    bool settled = false;

    bool still_holds() const;
};

void check_file_size(std::uintmax_t size, const Limits& limits);

/// Reads a regular file, and fills in `stamp` if there is one.
Bytes read_file(const std::filesystem::path& path, const Limits& limits, FileStamp* stamp = nullptr);

}  // namespace bunshin::library
