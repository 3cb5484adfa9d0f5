#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bake/rig.h"

namespace bunshin::bake {

/// How an instance's vertices reach the palette.
struct MeshBinding {
    Matrix to_mesh{1};                   ///< From the geometry's space; it is baked into the vertices.
    std::vector<std::uint32_t> entries;  ///< For each slot; `no_index` for one that moves no vertex.
};

struct Palette {
    std::vector<detail::PaletteEntry> entries;
    std::vector<MeshBinding> bindings;  ///< For each skin.
    /// For each node, the farthest that sharing and rounding entries moved one of its vertices, in its bone's space.
    std::vector<double> slack;
    bool rigid = false;  ///< Whether it depends on no scale, and its inverse binds are translations.
};

/// Gives the skins as few entries as their binds allow, and finishes the rig: where the rigid kernel can be reached,
/// its bones are turned. `noise` is Noise::shape.
Palette make_palette(Rig& rig, std::span<const Skin> skins, std::span<const NodeLevers> levers, const Gauge& gauge,
                     double noise);

}  // namespace bunshin::bake
