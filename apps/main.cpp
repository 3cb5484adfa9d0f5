#include "cli/command.h"

// Each command lives in a file of its own, named after it.
namespace bunshin::cli {
}  // namespace bunshin::cli

int main(int argc, char** argv) {
    using namespace bunshin::cli;
    Program program;
    return program.run(argc, argv);
}
