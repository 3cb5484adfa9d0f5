#include "fight/fighter_file.h"

#include "bunshin/library.h"
#include "cli/files.h"
#include "cli/report.h"

namespace bunshin::fight {

FighterKindPtr load_fighter(const std::filesystem::path& file) {
    const auto beside = [&](const std::string& utf8) { return file.parent_path() / cli::utf8_path(utf8); };
    const auto load_model = [&](const std::string& model, std::span<const std::string> clip_files) {
        LoadOptions options{.bake = {.springs = true}};
        for (const std::string& each : clip_files) options.clip_files.push_back(beside(each));
        return Library().load(beside(model), options);
    };
    const std::string text = cli::read_file(file);
    const Result<FighterKindPtr> fighter = read_fighter(text, load_model, file.string());
    // Every binary model has four NULs in a row somewhere, and text has them only at its end, even in UTF-16.
    if (!fighter && text.find(std::string(4, '\0')) < text.find_last_not_of('\0')) {
        throw cli::Failure(file.string() + ": a fighter is a TOML file that names its model; see docs/fighters.md");
    }
    return cli::take(fighter);
}

}  // namespace bunshin::fight
