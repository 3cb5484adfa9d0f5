#pragma once

#include <cstddef>
#include <vector>

#include "bunshin/model.h"

namespace bunshin::library {

std::vector<std::byte> encode_png(const Texture& texture);

}  // namespace bunshin::library
