#include <fmt/format.h>

#include "bunshin/humanoid.h"
#include "cli/files.h"
#include "cli/model_arguments.h"
#include "cli/report.h"

namespace bunshin::cli {
namespace {

struct MapSettings {
    ModelArguments model;
    std::filesystem::path output;
};

int write_map(const MapSettings& settings) {
    std::error_code error;
    if (std::filesystem::exists(settings.output, error))
        throw Failure(settings.output.string() + " exists, and may hold corrections: remove it, or name another file");
    const RigMap map = take(find_rig_map(settings.model.file, settings.model.options));
    if (settings.output.empty()) {
        fmt::print("{}", map.toml);
    } else {
        write_file(settings.output, map.toml);
    }
    return exit_done;
}

}  // namespace

void add_map_command(Program& program) {
    Command& command = program.add_command("map", "Write the roles that --retarget finds, as TOML to correct");
    auto& settings = command.keep<MapSettings>();
    command.option("-o,--output", settings.output, "A new file, in place of standard output").value_name("TOML");
    add_model_arguments(command, settings.model);
    command.example("bunshin map hero.glb --retarget dance.bvh -o hero.map.toml");
    command.run = [&settings] { return write_map(settings); };
}

}  // namespace bunshin::cli
