#pragma once

#include <optional>
#include <string>

#include "world/state.h"

namespace bunshin::detail {

/// The first field whose bits differ, by the clone that it belongs to. It changes neither state.
std::optional<std::string> first_difference(const State& a, const State& b);

}  // namespace bunshin::detail
