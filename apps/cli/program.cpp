// Hands the commands to CLI11, whose header is slow to compile and so is included here alone.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>
#include <map>
#include <new>

#include "cli/command.h"
#include "cli/environment.h"
#include "cli/report.h"

namespace bunshin::cli {
namespace {

using Declared = std::map<const Option*, CLI::Option*>;

CLI::Option* declare(CLI::App& app, const Option& option) {
    if (option.kind == Option::Kind::flag) {
        return app.add_flag(option.names, option.help)->disable_flag_override()->group(option.section);
    }
    const bool positional = !option.names.starts_with('-');
    CLI::Option* declared = app.add_option(option.names, CLI::callback_t{}, option.help);
    declared->type_name(positional ? "" : option.placeholder)->required(option.is_required)->group(option.section);
    if (!option.is_required) declared->default_str(option.default_text);
    if (option.kind == Option::Kind::repeated) {
        declared->expected(1, -1)->allow_extra_args(positional)->take_all();
    }
    return declared;
}

void declare(CLI::App& parent, const Command& command, Declared& declared) {
    CLI::App& app = *parent.add_subcommand(command.name, command.summary);
    for (const Option& option : command.options) declared[&option] = declare(app, option);
    for (const Option& option : command.options) {
        for (const Option* other : option.needed) declared[&option]->needs(declared.at(other));
    }
    std::string footer = command.examples.empty() ? "" : "Examples:";
    for (const std::string& example : command.examples) footer += "\n  " + example;
    app.footer(footer);
}

void store(Option& option, const CLI::Option& parsed) {
    option.given = parsed.count() > 0;
    for (const std::string& text : parsed.results()) {
        try {
            if (!option.allowed.empty() && std::ranges::find(option.allowed, text) == option.allowed.end()) {
                throw UsageError("'" + text + "' is not one of " + option.placeholder);
            }
            option.store(text);
        } catch (const UsageError& error) {
            throw UsageError(parsed.get_name() + ": " + error.what());
        }
    }
}

}  // namespace

int Program::parse_and_run(int argc, const char* const* argv) {
    CLI::App app("Bunshin: open a rigged character, clone it, pose it and draw it.", "bunshin");
    app.set_version_flag("--version", "bunshin " BUNSHIN_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(36);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.group("Commands");
    Declared declared;
    for (const Command& command : commands_) declare(app, command, declared);
    app.footer(
        "'bunshin COMMAND --help' describes a command. BUNSHIN_SIMD=scalar|avx2|avx512|neon caps the instruction set.\n"
        "Exit status: 0 done, 1 input that cannot be used or a failed check, 2 wrong usage.");
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    simd_cap();  // a wrong value is refused before any work is done
    for (Command& command : commands_) {
        if (!app.got_subcommand(command.name)) continue;
        for (Option& option : command.options) store(option, *declared[&option]);
        return command.run();
    }
    if (run_without_arguments) return run_without_arguments();
    std::fputs(app.help().c_str(), stdout);
    return exit_done;
}

int Program::run(int argc, const char* const* argv) {
    try {
        const int status = parse_and_run(argc, argv);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw Failure("cannot write to standard output");
        return status;
    } catch (const UsageError& error) {
        const auto named = [&](const Command& command) { return argc > 1 && command.name == argv[1]; };
        const std::string command = std::ranges::any_of(commands_, named) ? std::string(argv[1]) + " " : "";
        report_error(std::string(error.what()) + " (see 'bunshin " + command + "--help')");
        return exit_usage;
    } catch (const std::bad_alloc&) {
        report_error("out of memory");
    } catch (const std::exception& error) {
        report_error(error.what());
    }
    return exit_failed;
}

}  // namespace bunshin::cli
