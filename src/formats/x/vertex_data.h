#pragma once

// DeclData and FVFData: a Direct3D vertex buffer, written out as DWORDs.

#include <cstddef>
#include <map>
#include <vector>

#include "formats/x/document.h"
#include "scene/doubles.h"

namespace bunshin::x {

/// Attributes with a value for each vertex, or none, in our axes.
struct VertexData {
    std::vector<Vec3> normals, tangents, binormals;
    std::vector<Color> colors;
    std::map<std::uint32_t, std::vector<Vec2>> uv_sets;          ///< By Direct3D's number for the set.
    std::map<std::uint32_t, std::vector<Color>> further_colors;  ///< Likewise.
};

void read_decl_data(const Document& document, const Record& record, std::size_t vertices, VertexData& out);
void read_fvf_data(const Document& document, const Record& record, std::size_t vertices, VertexData& out);

}  // namespace bunshin::x
