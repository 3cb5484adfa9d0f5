#pragma once

#include <string>
#include <vector>

namespace bunshin::test {

struct Outcome {
    int status = -1;  ///< The exit status, or -1 if a signal ended the program.
    std::string out, err;
};

/// Runs the built `bunshin` with an empty standard input and, on Linux, no display.
/// `environment` holds NAME=VALUE entries.
Outcome run_program(const std::vector<std::string>& arguments, const std::vector<std::string>& environment = {});

/// The text of the first value that has this key, at any depth: `3`, `"walk"`, `[1,2]`. Empty if there is none.
std::string json_field(const std::string& json, const std::string& key);

}  // namespace bunshin::test
