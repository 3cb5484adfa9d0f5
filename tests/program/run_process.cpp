#include "program/run_process.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <sys/wait.h>
#endif

#include <cstdlib>

namespace bunshin::test {

namespace fs = std::filesystem;

#ifdef _WIN32

namespace {

/// Backslashes are doubled only before a quote.
std::string command_word(const std::string& text) {
    std::string word = "\"";
    std::size_t backslashes = 0;
    for (const char letter : text) {
        if (letter == '"') word.append(backslashes + 1, '\\');
        backslashes = letter == '\\' ? backslashes + 1 : 0;
        word += letter;
    }
    return word.append(backslashes, '\\') + "\" ";
}

HANDLE inherited_file(const fs::path& path, DWORD access, DWORD creation) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, creation, 0, nullptr);
}

/// Sets NAME=VALUE entries in our own environment, or removes those names.
void set_environment(const std::vector<std::string>& entries, bool present) {
    for (const std::string& entry : entries) {
        const std::size_t equals = entry.find('=');
        SetEnvironmentVariableA(entry.substr(0, equals).c_str(), present ? &entry[equals + 1] : nullptr);
    }
}

}  // namespace

int run_process(const fs::path& program, const std::vector<std::string>& arguments,
                const std::vector<std::string>& environment, const fs::path& out, const fs::path& err) {
    std::string line = command_word(program.string());
    for (const std::string& argument : arguments) line += command_word(argument);
    STARTUPINFOA start{.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    start.hStdInput = inherited_file("NUL", GENERIC_READ, OPEN_EXISTING);
    start.hStdOutput = inherited_file(out, GENERIC_WRITE, CREATE_ALWAYS);
    start.hStdError = inherited_file(err, GENERIC_WRITE, CREATE_ALWAYS);
    set_environment({"BUNSHIN_SIMD="}, false);
    set_environment(environment, true);
    PROCESS_INFORMATION process{};
    DWORD status = ~DWORD{0};
    if (CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &process) != 0) {
        WaitForSingleObject(process.hProcess, INFINITE);
        GetExitCodeProcess(process.hProcess, &status);
        CloseHandle(process.hThread);
        CloseHandle(process.hProcess);
    }
    set_environment(environment, false);
    for (const HANDLE file : {start.hStdInput, start.hStdOutput, start.hStdError}) CloseHandle(file);
    return status < 256 ? static_cast<int>(status) : -1;
}

#else

namespace {

std::string shell_word(const std::string& text) {
    std::string word = " '";
    for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return word + "'";
}

}  // namespace

int run_process(const fs::path& program, const std::vector<std::string>& arguments,
                const std::vector<std::string>& environment, const fs::path& out, const fs::path& err) {
    std::string line = "exec env -u DISPLAY -u WAYLAND_DISPLAY -u BUNSHIN_SIMD";
    for (const std::string& entry : environment) line += shell_word(entry);
    line += shell_word(program);
    for (const std::string& argument : arguments) line += shell_word(argument);
    line += " </dev/null >" + shell_word(out) + " 2>" + shell_word(err);
    const int status = std::system(line.c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

#endif

}  // namespace bunshin::test
