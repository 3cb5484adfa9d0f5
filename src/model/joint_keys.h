#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "bunshin/model.h"

namespace bunshin::detail {

/// A name without its namespace, and how many joints had that name before.
using JointKey = std::pair<std::string_view, std::uint32_t>;

/// Renumbers the keys of a set's joints, so that each whose name repeats has the key of the model's joint with the same
/// parents.
void align_keys(std::span<const Joint> set, std::span<JointKey> set_keys, std::span<const Joint> model,
                std::span<const JointKey> model_keys);

}  // namespace bunshin::detail
