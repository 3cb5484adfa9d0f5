#pragma once

#include <filesystem>

namespace bunshin::library {

/// With every link followed; empty if there is no such thing.
std::filesystem::path real_path(const std::filesystem::path& path);

}  // namespace bunshin::library
