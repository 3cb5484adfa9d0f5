// Special moves from a pad: down, down-forward, forward and punch throws a fireball.

#include <bunshin/commands.h>

#include <cstdio>

using namespace bunshin;

int main() {
    const CommandDef defs[] = {{"uppercut", "623P"}, {"fireball", "236P"}, {"dash", "F, F"}, {"punch", "P"}};
    const Result<CommandListPtr> commands = make_commands(defs);
    if (!commands) {
        std::fprintf(stderr, "%s\n", commands.error().message.c_str());
        return 1;
    }

    CommandMatcher matcher(*commands);
    const PadBits ticks[] = {pad::down, pad::down | pad::left, pad::left, pad::left | pad::x};
    for (const PadBits held : ticks) {
        matcher.update({.held = held, .facing_left = true});
        if (const auto command = matcher.first_active()) std::printf("%s\n", (*commands)->names()[*command].c_str());
    }
    return matcher.first_active() == 1u ? 0 : 1;
}
