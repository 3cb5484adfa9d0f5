#pragma once

#include <filesystem>

#include "bunshin/fighter.h"

namespace bunshin::fight {

/// The paths in the file count from its folder. Throws cli::Failure.
FighterKindPtr load_fighter(const std::filesystem::path& file);

}  // namespace bunshin::fight
