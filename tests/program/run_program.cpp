#include "program/run_program.h"

#include <sys/wait.h>

#include <cstdlib>

#include "support/files.h"

namespace bunshin::test {
namespace {

std::string shell_word(const std::string& text) {
    std::string word = " '";
    for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

}  // namespace

Outcome run_program(const std::vector<std::string>& arguments, const std::vector<std::string>& environment) {
    const TempFolder folder;
    std::string line = "exec env -u DISPLAY -u WAYLAND_DISPLAY -u BUNSHIN_SIMD";
    for (const std::string& entry : environment) line += shell_word(entry);
    line += shell_word(program_path());
    for (const std::string& argument : arguments) line += shell_word(argument);
    line += " </dev/null >" + shell_word(folder.path() / "out") + " 2>" + shell_word(folder.path() / "err");
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(folder.path() / "out"),
            read_file(folder.path() / "err")};
}

std::string json_field(const std::string& json, const std::string& key) {
    const std::size_t found = json.find('"' + key + "\":");
    if (found == std::string::npos) return "";
    const std::size_t start = found + key.size() + 3;
    std::size_t end = start;
    int depth = 0;
    for (bool in_string = false; end < json.size(); ++end) {
        const char letter = json[end];
        if (letter == '"') in_string = !in_string;
        if (in_string) {
            end += letter == '\\' ? 1 : 0;
            continue;
        }
        if (letter == '[' || letter == '{') ++depth;
        if ((letter == ']' || letter == '}') && --depth < 0) break;
        if (letter == ',' && depth == 0) break;
    }
    return json.substr(start, end - start);
}

}  // namespace bunshin::test
