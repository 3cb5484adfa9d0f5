#include "program/run_program.h"

#include "program/run_process.h"
#include "support/files.h"

namespace bunshin::test {

Outcome run_program(const std::vector<std::string>& arguments, const std::vector<std::string>& environment) {
    const TempFolder folder;
    const std::filesystem::path out = folder.path() / "out", err = folder.path() / "err";
    const int status = run_process(program_path(), arguments, environment, out, err);
    return {status, read_file(out), read_file(err)};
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
