#include "cli/files.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "cli/report.h"

namespace bunshin::cli {
namespace {

constexpr std::size_t max_file_bytes = 64 << 20;

[[noreturn]] void fail(std::string_view action, const std::filesystem::path& path, std::string_view cause) {
    throw Failure(fmt::format("cannot {} {}: {}", action, path.string(), cause));
}

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::string read_file(const std::filesystem::path& path) {
    // Windows would only say that permission is denied.
    if (std::error_code ignored; is_directory(path, ignored)) fail("read", path, "Is a directory");
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    for (char block[1 << 14]; file && bytes.size() <= max_file_bytes;) {
        file.read(block, sizeof block);
        bytes.append(block, static_cast<std::size_t>(file.gcount()));
    }
    if (bytes.size() > max_file_bytes) fail("read", path, "it is larger than " + format_bytes(max_file_bytes));
    if (!file.eof()) fail("read", path, last_error());
    return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    std::error_code error;
    const bool is_device = std::filesystem::is_other(path, error);
    const std::filesystem::path staged = is_device ? path : std::filesystem::path(path) += ".partial";
    std::ofstream file(staged, std::ios::binary);
    file.write(bytes.data(), std::ssize(bytes));
    file.close();
    error = std::error_code(file ? 0 : errno, std::generic_category());
    if (!error && !is_device) std::filesystem::rename(staged, path, error);
    if (!error) return;
    std::error_code ignored;
    if (!is_device) std::filesystem::remove(staged, ignored);
    fail("write", path, error.message());
}

}  // namespace bunshin::cli
