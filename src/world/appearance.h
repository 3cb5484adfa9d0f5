#pragma once

#include "world/clone_view.h"

namespace bunshin::detail {

/// For a clone that still shares its original's list.
void copy_materials(const Clone& clone);
/// One material, or with `no_index` all.
void drop_materials(const Clone& clone, std::uint32_t material = no_index);

}  // namespace bunshin::detail
