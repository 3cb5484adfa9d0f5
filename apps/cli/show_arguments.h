#pragma once

// The options that `render` and `view` share.

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "cli/model_arguments.h"
#include "viewer/exhibit.h"
#include "window/screen.h"

namespace bunshin::cli {

struct ShowArguments {
    ModelArguments model;
    app::ScreenOptions screen;
    app::Show show;  ///< Without what names a part of the model.
    ClipArguments clip;
    std::vector<std::string> mix, tinted, hidden, shown;
    std::vector<std::pair<std::string, float>> blend, morphs, expressions;
    std::vector<std::filesystem::path> sky;
    std::string weights;
};

/// --size and --samples.
void add_screen_options(Command& command, app::ScreenOptions& screen);
void add_shadow_option(Command& command, ShadowKind& kind);

/// Returns FILE's option.
Option& add_show_arguments(Command& command, ShowArguments& arguments);

/// Looks the names up and loads the sky. Throws Failure.
app::Show resolve_show(const ShowArguments& arguments, const Model& model);

}  // namespace bunshin::cli
