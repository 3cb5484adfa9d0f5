#pragma once

// A primitive's morph targets on the vertices that it gets in a geometry. The work follows the offsets, not the mesh.

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "formats/gltf/primitives.h"

namespace bunshin::gltf {

/// The normal of the triangle that has this corner, with a morph target's offsets if there are any.
Vec3 flat_normal(const Primitive& primitive, std::size_t corner, const Offsets* offsets = nullptr);

class TargetSpreader {
public:
    /// `vertices` has the primitive's vertex for each new one: rising or, for flat normals, one for each corner.
    TargetSpreader(const Primitive& primitive, std::span<const std::uint32_t> vertices, bool with_tangents);

    /// The new vertices that a target may move, rising.
    std::vector<std::uint32_t> moved_by(const Primitive::Target& target) const;
    /// Appends their offsets. The new vertices start at `first`.
    void add(const Primitive::Target& target, std::uint32_t first, MorphTarget& out) const;

private:
    void find_moved(const Offsets& offsets, std::vector<std::uint32_t>& moved) const;

    const Primitive& primitive_;
    std::span<const std::uint32_t> vertices_;
    bool with_tangents_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> places_;  ///< Old and new vertices, sorted.
};

}  // namespace bunshin::gltf
