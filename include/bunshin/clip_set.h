#pragma once

// Clips that many characters share; see docs/clip-sets.md. A set is a Model that was baked with
// BakeOptions::clips_only, so `read_model` and `write_model` store it.

#include "bunshin/load_options.h"
#include "bunshin/model.h"
#include "bunshin/result.h"

namespace bunshin {

/// A new model that has the set's clips after its own, and shares them with every other model that has the set.
/// Joints pair by name. They turn as in the set and keep their own lengths, and travel scales to the model's legs.
/// A warning names the set's joints that the model lacks, and an error names those that do not fit.
///
/// Joints, meshes, materials, morphs and earlier clips keep their indices; the palette may differ. The result does not
/// need `model` kept. Any number of threads may call this at once.
Result<ModelPtr> with_clips(const ModelPtr& model, const ModelPtr& set, const Limits& limits = {});

}  // namespace bunshin
