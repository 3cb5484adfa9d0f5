#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bunshin/model.h"
#include "formats/gltf/document.h"

namespace bunshin::gltf {

/// A primitive's data as triangles. Every array has one element for each vertex, or is null, and every index is valid.
struct Primitive {
    struct Influences {
        ArrayPtr joints, weights;
    };
    struct Target {
        OffsetsPtr positions, normals, tangents;
    };

    std::vector<std::uint32_t> indices;
    ArrayPtr positions, normals, tangents, colors;
    std::vector<ArrayPtr> uv_sets;
    std::vector<Influences> influences;  ///< In sets of four.
    std::vector<Target> targets;
    std::map<std::string, ArrayPtr> further;  ///< Colours after the first, and the author's own attributes.
    std::uint32_t material = no_index;
};

/// Nothing, and a warning, for one that has no triangles.
std::optional<Primitive> read_primitive(const Value& json, Document& document);

}  // namespace bunshin::gltf
