#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bunshin::test {

/// The part of `run_program` that each system does its own way. Gives the exit status, or -1.
int run_process(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                const std::vector<std::string>& environment, const std::filesystem::path& out,
                const std::filesystem::path& err);

}  // namespace bunshin::test
