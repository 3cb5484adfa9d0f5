#pragma once

#include "formats/xsi/materials.h"
#include "formats/xsi/mesh_builder.h"

namespace bunshin::xsi {

/// Reads a Mesh (1.x), an SI_Mesh (3.x) or an XSI_Mesh (5 and 6). `surface` is for faces that name no material.
Mesh read_mesh(const Block& block, MeshBuilder builder, Materials& materials, std::uint32_t surface);

/// One array of an SI_Shape, up to its values.
struct ShapeArray {
    std::string_view name;
    std::uint32_t count = 0;
};
ShapeArray read_shape_array_header(Values& values);

}  // namespace bunshin::xsi
