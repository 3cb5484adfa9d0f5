#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "formats/gltf/document.h"

namespace draco {
class Mesh;
}

namespace bunshin::gltf {

/// The primitive's KHR_draco_mesh_compression. A build without Draco sees none if the file also has plain vertices.
Value draco_extension(const Value& primitive, const Document& document);

/// A primitive that has KHR_draco_mesh_compression, decoded.
class DracoMesh {
public:
    DracoMesh(const Value& extension, Document& document);

    std::vector<std::uint32_t> indices() const;
    /// `id` is the attribute's value in the extension, and `reference` its accessor, which says what its integers mean.
    ArrayPtr attribute(const Value& id, const Value& reference) const;

private:
    Document& document_;
    std::shared_ptr<const draco::Mesh> mesh_;
};

}  // namespace bunshin::gltf
