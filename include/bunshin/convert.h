#pragma once

#include <filesystem>

#include "bunshin/load_options.h"
#include "bunshin/model.h"
#include "bunshin/result.h"

namespace bunshin {

// Writing models to files, in `bunshin::import`.

/// Reads a model as Library::load does, and writes it in the format of the destination's extension: .bunshin, .glb or
/// .x. A .x file's images are written beside it. What the format cannot hold is a warning.
///
/// The file is written under another name and then renamed, so a failure leaves an existing one as it was. The
/// destination cannot be one of the files that are read. Any number of threads may call this at once.
[[nodiscard]] Status convert(const std::filesystem::path& source, const std::filesystem::path& destination,
                             const LoadOptions& options = {});

/// The same for a model that you already have, such as one from `make_model`.
[[nodiscard]] Status convert(const Model& model, const std::filesystem::path& destination);

}  // namespace bunshin
