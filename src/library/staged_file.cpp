#include "library/staged_file.h"

#include <cerrno>
#include <cstdio>
#include <random>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#else
#include <unistd.h>
#endif

#include "base/text.h"
#include "library/files.h"
#include "scene/source.h"

namespace bunshin::library {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
/// The C library that MinGW links, msvcrt.dll, has no mode "x".
std::FILE* create_new(const fs::path& path) {
    const int file = _wopen(path.c_str(), _O_CREAT | _O_EXCL | _O_WRONLY | _O_BINARY, _S_IREAD | _S_IWRITE);
    return file < 0 ? nullptr : _fdopen(file, "wb");
}
bool reach_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }
#else
std::FILE* create_new(const fs::path& path) { return std::fopen(path.c_str(), "wbx"); }
bool reach_disk(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }
#endif

/// Closes the file, and gives the first errno, or 0.
int write_and_close(std::FILE* file, std::span<const std::byte> bytes) {
    const bool written =
        std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0 && reach_disk(file);
    const int cause = errno;
    const bool closed = std::fclose(file) == 0;
    return !written ? cause : !closed ? errno : 0;
}

}  // namespace

StagedFile::StagedFile(const fs::path& destination, std::span<const std::byte> bytes) : destination_(destination) {
    std::error_code error;
    const fs::file_status existing = fs::status(destination, error);
    if (fs::exists(existing) && !fs::is_regular_file(existing)) fail("it is not a regular file");

    std::random_device random;
    const fs::path temporary = destination.parent_path() / detail::concat(".bunshin-", random(), random(), ".tmp");
    std::FILE* file = create_new(temporary);
    if (file == nullptr) fail(std::generic_category().message(errno));
    if (const int cause = write_and_close(file, bytes); cause != 0) {
        fs::remove(temporary, error);
        fail(std::generic_category().message(cause));
    }
    if (fs::exists(existing)) fs::permissions(temporary, existing.permissions(), error);
    temporary_ = temporary;
}

StagedFile::~StagedFile() {
    std::error_code ignored;
    if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void StagedFile::commit() {
    std::error_code error;
    fs::rename(temporary_, destination_, error);
    if (error) fail(error.message());
    temporary_.clear();
}

void StagedFile::fail(const std::string& cause) const {
    throw scene::ImportError("cannot write " + path_text(destination_) + ": " + cause, ErrorCode::system);
}

}  // namespace bunshin::library
