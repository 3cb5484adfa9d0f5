#include "support/files.h"

#include <fstream>
#include <iterator>
#include <random>

namespace bunshin::test {

std::filesystem::path project_file(std::string_view relative) {
    return std::filesystem::absolute(BUNSHIN_ROOT) / relative;
}

std::filesystem::path program_path() { return std::filesystem::absolute(BUNSHIN_PROGRAM); }

std::string read_file(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

TempFolder::TempFolder() {
    std::random_device random;
    do {
        path_ = std::filesystem::temp_directory_path() / ("bunshin-test-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(path_));
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempFolder::write(const std::filesystem::path& relative, std::string_view content) const {
    std::filesystem::path file = path_ / relative;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

}  // namespace bunshin::test
