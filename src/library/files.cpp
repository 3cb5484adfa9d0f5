#include "library/files.h"

#include <cerrno>
#include <chrono>
#include <fstream>

#include "base/hash.h"
#include "base/text.h"
#include "scene/encoding.h"
#include "scene/source.h"

namespace bunshin::library {
namespace {

namespace fs = std::filesystem;
using scene::ImportError;

/// Longer than the coarsest file clock, FAT's two seconds.
constexpr std::chrono::seconds settling_time{3};

void require_regular_file(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) throw ImportError("no such file", ErrorCode::not_found);
    if (error) throw ImportError("cannot open the file: " + error.message(), ErrorCode::system);
    if (fs::is_directory(status)) throw ImportError("is a folder, not a file", ErrorCode::invalid_argument);
    if (!fs::is_regular_file(status)) throw ImportError("is not a regular file", ErrorCode::invalid_argument);
}

}  // namespace

fs::path path_from_utf8(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string path_text(const fs::path& path) {
    const std::u8string text = path.u8string();
    return scene::to_utf8({reinterpret_cast<const char*>(text.data()), text.size()});
}

bool FileStamp::still_holds() const {
    std::error_code error;
    if (fs::file_size(path, error) != size || error) return false;
    if (settled && fs::last_write_time(path, error) == written) return true;
    try {
        return detail::hash_bytes(read_file(path, {.file_bytes = static_cast<std::size_t>(size)})) == hash;
    } catch (const ImportError&) {
        return false;
    }
}

void check_file_size(std::uintmax_t size, const Limits& limits) {
    if (size <= limits.file_bytes) return;
    throw ImportError(detail::concat("its ", size, " bytes pass the limit file_bytes (", limits.file_bytes, ")"),
                      ErrorCode::limit_exceeded);
}

Bytes read_file(const fs::path& path, const Limits& limits, FileStamp* stamp) {
    require_regular_file(path);
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(path, error);
    const bool settled = written < fs::file_time_type::clock::now() - settling_time;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) throw ImportError("cannot open the file: " + error.message(), ErrorCode::system);
    check_file_size(size, limits);

    std::ifstream file(path, std::ios::binary);
    if (!file) throw ImportError("cannot open the file: " + std::generic_category().message(errno), ErrorCode::system);
    Bytes bytes(size);
    if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        throw ImportError(detail::concat("reading failed after ", file.gcount(), " bytes"), ErrorCode::system);
    }
    if (stamp != nullptr) *stamp = {fs::absolute(path), size, written, detail::hash_bytes(bytes), settled};
    return bytes;
}

}  // namespace bunshin::library
