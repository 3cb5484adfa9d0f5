#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace bunshin::cli {

/// The whole of a file of up to 64 MiB. Throws Failure, naming the file and the cause.
std::string read_file(const std::filesystem::path& path);
/// Replaces the file only once all of it is written. Throws Failure.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace bunshin::cli
