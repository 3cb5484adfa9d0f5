#pragma once

// The parts of a controller's TOML that define springs and ragdolls.

#include "base/toml.h"
#include "bunshin/controller.h"

namespace bunshin::detail {

SpringsDef read_springs(TomlTable table);
std::vector<RagdollDef> read_ragdolls(TomlTable& root);

}  // namespace bunshin::detail
