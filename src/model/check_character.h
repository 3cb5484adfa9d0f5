#pragma once

#include "model/model_data.h"

namespace bunshin::detail {

/// The springs and the face of a model whose joints, morphs and materials have been checked.
Status check_character(const ModelData& model);

}  // namespace bunshin::detail
