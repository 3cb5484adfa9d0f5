#pragma once

// A geometry's data, put into the binary chunk.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "formats/gltf/write/binary.h"
#include "scene/scene.h"
#include "scene/source.h"

namespace bunshin::gltf {

/// One of a glTF mesh's morph targets. An in-between shape becomes one of its own.
struct TargetSlot {
    std::uint32_t morph = 0;             ///< Into Instance::morphs.
    const MorphTarget* shape = nullptr;  ///< Null for a morph that moves nothing.

    double share(double weight) const { return shape != nullptr ? shape->share(static_cast<float>(weight)) : weight; }
};

std::vector<TargetSlot> target_slots(const scene::Scene& scene, const scene::Instance& instance);

/// Accessors by their attribute's name.
using Attributes = std::map<std::string, std::uint32_t>;

struct MeshRecord {
    Attributes attributes;
    std::vector<std::uint32_t> indices;  ///< For each part; `no_index` for an empty one.
    std::vector<Attributes> targets;     ///< For each of `target_slots`.
};

/// For an instance of a reshaped scene.
MeshRecord write_vertices(const scene::Scene& scene, const scene::Instance& instance, Binary& binary,
                          scene::Warnings& warnings);

/// How many sets of texture coordinates the instance's geometry has or its materials need.
std::size_t uv_sets_of(const scene::Scene& scene, const scene::Instance& instance);

}  // namespace bunshin::gltf
