#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

namespace bunshin::library {

/// A file that is on disk in full, under a temporary name, before it takes its place. One that is never committed is
/// removed. Errors are scene::ImportError.
class StagedFile {
public:
    StagedFile(const std::filesystem::path& destination, std::span<const std::byte> bytes);
    ~StagedFile();
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;

    void commit();

private:
    [[noreturn]] void fail(const std::string& cause) const;

    std::filesystem::path destination_, temporary_;
};

}  // namespace bunshin::library
