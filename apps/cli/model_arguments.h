#pragma once

// The arguments that commands share: MODEL, with all that can be said about loading it, and a moment of a clip.

#include <cstdint>
#include <filesystem>
#include <string>

#include "bunshin/load_options.h"
#include "bunshin/model.h"
#include "cli/command.h"

namespace bunshin::cli {

struct ModelArguments {
    std::filesystem::path file;
    LoadOptions options;
};

/// --anim, --cut, --search, units, error bounds and limits. Add a command's own options first: they lead its help.
void add_load_options(Command& command, LoadOptions& options);
/// --handedness, --up, --front and --unit, for commands that give numbers out; the renderer needs Bunshin's own.
void add_convention_options(Command& command, Convention& convention);
/// FILE and the load options. Returns FILE's option, which is required.
Option& add_model_arguments(Command& command, ModelArguments& arguments);

/// Reports the warnings, and throws Failure if the model cannot be loaded.
ModelPtr load_model(const ModelArguments& arguments);

struct ClipArguments {
    std::string clip;  ///< Empty if none was given.
    double time = 0;
};

/// --clip NAME|INDEX and --time S.
void add_clip_arguments(Command& command, ClipArguments& arguments);

/// The clip with this index or, failing that, this name; `no_index` for empty text.
/// Throws Failure, with the clips that exist, if there is none.
std::uint32_t choose_clip(const Model& model, const std::string& name_or_index);

}  // namespace bunshin::cli
