#include "cli/command.h"
#include "cli/console.h"

// Each command lives in a file of its own, named after it.
namespace bunshin::cli {
void add_info_command(Program& program);
void add_map_command(Program& program);
void add_pose_command(Program& program);
void add_convert_command(Program& program);
void add_render_command(Program& program);
void add_view_command(Program& program);
void add_bench_command(Program& program);
void add_synctest_command(Program& program);
void add_command_command(Program& program);
void add_fight_command(Program& program);
void add_bullets_command(Program& program);
}  // namespace bunshin::cli

int main(int argc, char** argv) {
    using namespace bunshin::cli;
    const Console console;
    Program program;
    add_info_command(program);
    add_map_command(program);
    add_pose_command(program);
    add_convert_command(program);
    add_render_command(program);
    add_view_command(program);
    add_bench_command(program);
    add_synctest_command(program);
    add_command_command(program);
    add_fight_command(program);
    add_bullets_command(program);
    return program.run(argc, argv);
}
