#pragma once

// Clips from other files, and clips cut from longer ones. See docs/clips-from-other-files.md.

#include <span>
#include <string_view>

#include "bind/names.h"
#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::scene {

/// Appends the takes of `clips` to `character`, bound by name, so that each bound node moves through the world as it
/// does in `clips`. It may add helper nodes to the character. `file_stem` names the takes that have no name of their
/// own. Throws ImportError if there is no take, or if nothing that moves can be bound. Returns each node's partner.
Partners bind_clips(Scene& character, const Scene& clips, std::string_view file_stem, const Limits& limits,
                    Warnings& warnings);

/// Appends a take for each cut. Throws ImportError if one names no take, or lies outside it.
void cut_clips(Scene& scene, std::span<const ClipCut> cuts);

/// Those that are worth appending to a character. Throws ImportError if there is none.
std::vector<const Take*> takes_with_keys(const Scene& clips);
/// What each is called once it is appended.
std::vector<std::string> name_takes(const Scene& character, std::span<const Take* const> takes,
                                    std::string_view file_stem);
/// The first take for an empty name. Throws ImportError, led by `purpose`, if there is none.
const Take& find_take(const Scene& scene, std::string_view name, std::string_view purpose);

}  // namespace bunshin::scene
