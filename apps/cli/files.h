#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace bunshin::cli {

/// For any text that may not be ASCII: with MinGW, a path made straight from a string of char takes it for Latin-1.
inline std::filesystem::path utf8_path(std::string_view text) { return std::u8string(text.begin(), text.end()); }

/// The whole of a file of up to 64 MiB. Throws Failure, naming the file and the cause.
std::string read_file(const std::filesystem::path& path);
/// Replaces the file only once all of it is written. Throws Failure.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace bunshin::cli
