#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace bunshin::test {

/// A file of the checkout, such as "assets/ninja.glb".
std::filesystem::path project_file(std::string_view relative);
std::filesystem::path program_path();

inline std::span<const std::byte> bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
std::string read_file(const std::filesystem::path& path);

/// A new folder that goes, with all that is in it, when this does.
class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    /// Makes the folders on the way, and returns the file's full path.
    std::filesystem::path write(const std::filesystem::path& relative, std::string_view content) const;

private:
    std::filesystem::path path_;
};

}  // namespace bunshin::test
