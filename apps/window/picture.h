#pragma once

#include <filesystem>

#include "bunshin/model.h"

namespace bunshin::app {

/// Writes a PNG, or a JPEG where the name ends in .jpg or .jpeg. Alpha is left out.
Status write_picture(const std::filesystem::path& path, const Texture& picture);

}  // namespace bunshin::app
