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
    return cli::take(read_fighter(cli::read_file(file), load_model, file.string()));
}

}  // namespace bunshin::fight
