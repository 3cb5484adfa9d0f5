#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/x/document.h"
#include "scene/scene.h"

namespace bunshin::x {

struct Frame {
    std::uint32_t node = 0;
    /// Where the frame's matrix has shear, the helper node above it that holds all of the matrix but a rotation.
    std::uint32_t helper = no_index;
    scene::Trs stored;  ///< Without the shear.
};

struct PlacedMesh {
    const Record* mesh = nullptr;
    std::uint32_t node = 0;
};

struct Hierarchy {
    std::vector<PlacedMesh> meshes;
    /// The first frame of each name and of each GUID, as the file spells them.
    std::unordered_map<std::string_view, Frame> frames;
    bool inferred = false;  ///< The file has no frames; these are the ones that its animations name.

    const Frame* find(std::string_view name_or_guid) const;
};

/// Adds a node to the scene for each frame, and for each top-level mesh that no frame refers to.
Hierarchy read_frames(const Document& document, scene::Scene& scene);

}  // namespace bunshin::x
