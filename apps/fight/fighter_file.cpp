#include "fight/fighter_file.h"

#include "bunshin/library.h"
#include "cli/files.h"
#include "cli/report.h"

namespace bunshin::fight {

FighterKindPtr load_fighter(const std::filesystem::path& file) {
    const auto beside = [&](const std::string& utf8) {
        return file.parent_path() / std::u8string(utf8.begin(), utf8.end());
    };
    const auto load_model = [&](const std::string& model, std::span<const std::string> clip_files) {
        LoadOptions options;
        for (const std::string& each : clip_files) options.clip_files.push_back(beside(each));
        return Library().load(beside(model), options);
    };
    const std::string text = cli::read_file(file);
    if (text.find('\0') != std::string::npos) {
        throw cli::Failure(file.string() +
                           ": a fighter is a TOML file in UTF-8 that names its model; see docs/fighters.md");
    }
    return cli::take(read_fighter(text, load_model, file.string()));
}

}  // namespace bunshin::fight
