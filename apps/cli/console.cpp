#include "cli/console.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#endif

#ifdef __MINGW32__
extern "C" {
int _dowildcard = -1;  // the C library then expands *.fbx, which Windows's shells do not
}
#endif

namespace bunshin::cli {

#ifdef _WIN32

Console::Console() : earlier_code_page_(GetConsoleOutputCP()) {
    SetConsoleOutputCP(CP_UTF8);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
}

Console::~Console() {
    std::fflush(stdout);
    SetConsoleOutputCP(earlier_code_page_);  // the shell shares the console
}

#else

Console::Console() = default;
Console::~Console() = default;

#endif

}  // namespace bunshin::cli
