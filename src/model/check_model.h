#pragma once

#include "model/model_data.h"

namespace bunshin::detail {

/// Whether everything but the animation, which `pack` has checked, is in range and finite.
Status check_model(const ModelData& model);

}  // namespace bunshin::detail
