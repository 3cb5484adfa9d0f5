#pragma once

// What the program takes from its surroundings.

#include <filesystem>

#include "bunshin/executor.h"

namespace bunshin::cli {

/// The cap that BUNSHIN_SIMD sets, or the widest instruction set. Throws UsageError on a name that is none.
Simd simd_cap();

std::filesystem::path program_folder();

/// A file or folder of `assets/`, which is looked for beside the program, in an installation's share/bunshin and in
/// the checkout that it was built in. Throws Failure if it is in none.
std::filesystem::path find_asset(const std::filesystem::path& name);

}  // namespace bunshin::cli
