// bunshin command

#include <fmt/format.h>

#include <algorithm>

#include "bunshin/commands.h"
#include "cli/command.h"
#include "cli/files.h"
#include "cli/json.h"
#include "cli/report.h"

namespace bunshin::cli {
namespace {

struct MatchSettings {
    CommandDef def;
    std::string history, socd = "forward-and-up";
    std::filesystem::path file;
    bool json = false;
};

/// In the order of Socd.
std::vector<std::string> socd_names() { return {"forward-and-up", "last-wins", "first-wins", "neutral", "both"}; }

/// For each command, the ticks on which it is active.
std::vector<std::vector<std::size_t>> active_ticks(const CommandListPtr& list, std::span<const TickInput> inputs,
                                                   Socd socd) {
    std::vector<std::vector<std::size_t>> ticks(list->names().size());
    CommandMatcher matcher(list, socd);
    for (std::size_t tick = 1; tick <= inputs.size(); ++tick) {
        matcher.update(inputs[tick - 1]);
        for (std::uint32_t command = 0; command < ticks.size(); ++command) {
            if (matcher.active(command)) ticks[command].push_back(tick);
        }
    }
    return ticks;
}

std::string ticks_text(const std::vector<std::size_t>& ticks) {
    std::string text = ticks.size() == 1 ? "active on tick" : "active on ticks";
    for (const std::size_t tick : ticks) text += fmt::format(" {}", tick);
    return text;
}

void print_one(const std::vector<std::size_t>& ticks, const std::optional<CommandFailure>& failure, bool json) {
    if (json) {
        Json out = Json::object({{"active", ticks}});
        if (failure) {
            out["failure"] = {{"step", failure->step}, {"text", failure->step_text}, {"reason", failure->reason}};
        }
        print_json(out);
    } else if (!failure) {
        fmt::print("{}\n", ticks_text(ticks));
    } else if (failure->step == 0) {
        fmt::print("never active: {}\n", failure->reason);
    } else {
        fmt::print("never active: step {} ({}) failed: {}\n", failure->step, failure->step_text, failure->reason);
    }
}

void print_all(const CommandList& list, const std::vector<std::vector<std::size_t>>& ticks, bool json) {
    Json commands = Json::array();
    std::size_t silent = 0;
    for (std::size_t command = 0; command < ticks.size(); ++command) {
        const std::string& name = list.names()[command];
        commands.push_back(Json::object({{"name", name}, {"active", ticks[command]}}));
        silent += ticks[command].empty() ? 1 : 0;
        if (!json && !ticks[command].empty()) fmt::print("{}: {}\n", printable(name), ticks_text(ticks[command]));
    }
    if (json) {
        print_json({{"commands", commands}});
    } else {
        fmt::print("{} of {} commands are never active\n", silent, ticks.size());
    }
}

int match(const MatchSettings& settings, bool has_text) {
    if (!has_text && settings.file.empty()) throw UsageError("give a command, such as '236P', or a --file of them");
    const std::vector<std::string> names = socd_names();
    const auto socd = static_cast<Socd>(std::find(names.begin(), names.end(), settings.socd) - names.begin());
    const CommandListPtr list =
        take(settings.file.empty() ? make_commands({&settings.def, 1})
                                   : read_commands(read_file(settings.file), settings.file.string()));
    const std::vector<TickInput> inputs = take(read_history(settings.history));
    const std::vector<std::vector<std::size_t>> ticks = active_ticks(list, inputs, socd);
    if (has_text) {
        const std::uint32_t command = settings.file.empty() ? 0 : take(list->find_command(settings.def.text));
        print_one(ticks[command], explain_failure(*list, command, inputs, socd), settings.json);
    } else {
        print_all(*list, ticks, settings.json);
    }
    return exit_done;
}

}  // namespace

void add_command_command(Program& program) {
    Command& command = program.add_command("command", "Show when an input history triggers a fighting-game command");
    auto& settings = command.keep<MatchSettings>();
    const Option& text = command.option("text", settings.def.text, "In numpad or MUGEN notation; with --file, a name");
    command
        .option("--history", settings.history,
                "A token a tick: a numpad digit, buttons, < to face left, ! for hitstop, *N to repeat")
        .value_name("TOKENS")
        .required();
    const Option& time = command.option("--time", settings.def.time, "The most ticks from the first step to the last");
    const Option& buffer = command.option("--buffer", settings.def.buffer, "Ticks for which a match stays active")
                               .range(1, max_command_buffer);
    command.option("--charge", settings.def.charge, "Ticks for which numpad's [4] must be held");
    command.option("--socd", settings.socd, "What opposite directions give").choices(socd_names());
    command.option("--file", settings.file, "Take the commands from a MUGEN .cmd file");
    command.flag("--json", settings.json, "Print JSON");
    command.example("bunshin command 236P --history '2 3 6 6x'");
    command.example("bunshin command '~30$B, F, x' --time 10 --history '4*29 6 6x'");
    command.example("bunshin command --file fighter.cmd --history '6 2 3 6 6x'");
    command.run = [&] {
        if (!settings.file.empty() && (time.given || buffer.given)) {
            throw UsageError("--time and --buffer do not apply to a --file, which has its own");
        }
        return match(settings, text.given);
    };
}

}  // namespace bunshin::cli
