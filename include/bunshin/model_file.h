#pragma once

// The .bunshin file: a baked model with its textures, which bunshin::runtime loads with no importer.
// Any number of threads may call these at once.

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "bunshin/load_options.h"
#include "bunshin/model.h"
#include "bunshin/result.h"

namespace bunshin {

/// Whether the bytes start as a .bunshin file of any version does.
bool is_model_file(std::span<const std::byte> bytes);

/// Verifies and loads a .bunshin file. One that is damaged, or of a newer version, is an error.
Result<ModelPtr> read_model(const std::filesystem::path& path, const Limits& limits = {});
/// Likewise from memory of any alignment, which the model does not keep.
Result<ModelPtr> read_model(std::span<const std::byte> bytes, const Limits& limits = {});

/// The bytes of a .bunshin file; the same model always gives the same bytes. Fails if they would pass 2 GiB.
Result<std::vector<std::byte>> write_model(const Model& model);

}  // namespace bunshin
