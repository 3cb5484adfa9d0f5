#pragma once

// Which node or morph of a clip file stands for which of a character.

#include <cstdint>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace bunshin::scene {

/// For each of the character's, the index of the clip file's, or `no_index`.
using Partners = std::vector<std::uint32_t>;

/// One to one. Exact names pair first, then ever looser spellings of those that are left. Nodes of equal name are
/// told apart by their parents.
Partners match_nodes(const Scene& character, const Scene& clips);
/// Likewise, but one morph of the clip file drives all that share its name, as those of a face and its lashes do.
Partners match_morphs(const Scene& character, const Scene& clips);

/// Whether it is a name that tools give to any take, such as "Take 001" or "mixamo.com".
bool is_generic_take_name(std::string_view name);

}  // namespace bunshin::scene
