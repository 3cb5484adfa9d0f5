#pragma once

// Clips from other files, and clips cut from longer ones. See docs/clips-from-other-files.md.

#include <span>
#include <string_view>

#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::scene {

/// Appends the takes of `clips` to `character`, bound by name, so that each bound node moves through the world as it
/// does in `clips`. It may add helper nodes to the character. `file_stem` names the takes that have no name of their
/// own. Throws ImportError if there is no take, or if nothing that moves can be bound.
void bind_clips(Scene& character, const Scene& clips, std::string_view file_stem, const Limits& limits,
                Warnings& warnings);

/// Appends a take for each cut. Throws ImportError if one names no take, or lies outside it.
void cut_clips(Scene& scene, std::span<const ClipCut> cuts);

}  // namespace bunshin::scene
