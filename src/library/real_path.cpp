#include "library/real_path.h"

#ifdef __MINGW32__
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <string>
#endif

namespace bunshin::library {

#ifdef __MINGW32__

// libstdc++'s canonical() sees neither links nor junctions on Windows, and so would let a model out of its folder.
std::filesystem::path real_path(const std::filesystem::path& path) {
    const HANDLE file = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (file == INVALID_HANDLE_VALUE) return {};
    std::wstring name(GetFinalPathNameByHandleW(file, nullptr, 0, 0), L'\0');
    const DWORD length = GetFinalPathNameByHandleW(file, name.data(), static_cast<DWORD>(name.size()), 0);
    CloseHandle(file);
    if (length == 0 || length >= name.size()) return {};
    name.resize(length);
    // It comes as \\?\C:\folder, or as \\?\UNC\host\share.
    return name.starts_with(LR"(\\?\UNC\)") ? L'\\' + name.substr(7) : name.substr(4);
}

#else

std::filesystem::path real_path(const std::filesystem::path& path) {
    std::error_code error;
    return std::filesystem::canonical(path, error);
}

#endif

}  // namespace bunshin::library
