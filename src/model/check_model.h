#pragma once

#include "model/model_data.h"

namespace bunshin::detail {

/// Whether everything but the skeleton and clips, which `check_tracks` has seen, is in range and finite.
Status check_model(const ModelData& model, const Skeleton& skeleton, std::size_t clip_count);

}  // namespace bunshin::detail
