#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/model_data.h"

namespace bunshin::detail {

/// Rig::levels for a model whose bounds have been derived. A bone is folded where all that it carries is small.
std::vector<std::uint8_t> choose_levels(const ModelData& model, const Skeleton& skeleton,
                                        std::span<const ClipTracks> clips);

}  // namespace bunshin::detail
