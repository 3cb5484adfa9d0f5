#include "formats/xsi/faces.h"

#include <algorithm>

#include "base/text.h"

namespace bunshin::xsi {
namespace {

using detail::concat;

class FaceReader {
public:
    FaceReader(MeshBuilder builder, Materials& materials, std::uint32_t surface)
        : builder_(std::move(builder)), materials_(materials), surface_(surface) {}

    Mesh read(const Block& mesh) {
        if (mesh.type == "Mesh") read_version_1(mesh);
        if (mesh.type == "SI_Mesh") read_version_3(mesh);
        if (mesh.type == "XSI_Mesh") read_version_5(mesh);
        return builder_.finish();
    }

private:
    std::uint32_t surface_named(std::string_view name) { return name.empty() ? surface_ : materials_.named(name); }

    const Array& array_named(const Values& place, std::string_view name) const {
        auto found = arrays_.find(name);
        // "TEX_COORD_UV" and "TEX_COORD_UV0" are one array.
        if (found == arrays_.end())
            found =
                arrays_.find(name.ends_with('0') ? std::string(name.substr(0, name.size() - 1)) : concat(name, '0'));
        if (found == arrays_.end()) place.fail(concat("the mesh's shape has no array ", detail::quote(name)));
        return found->second;
    }

    // Version 1: the faces follow the points, and each further array repeats them with indices of its own.

    void read_version_1(const Block& mesh) {
        Values values(mesh);
        const Array points = builder_.read_array(values, Kind::position, values.count("the count of vertices", 3), 3);
        const std::uint32_t faces = values.count("the count of faces", 1);
        const std::vector<std::uint32_t> surfaces = read_material_list(mesh.child("MeshMaterialList"), faces);
        std::vector<std::size_t> starts;
        for (std::uint32_t face = 0; face < faces; ++face) {
            starts.push_back(builder_.add_polygon(values.count("the count of corners", 1), surfaces[face]));
            read_run(values, points, starts.back(), builder_.corners());
        }
        starts.push_back(builder_.corners());
        for (const Block* child : mesh.children) {
            if (child->type == "SI_MeshNormals") read_face_values(*child, Kind::normal, starts);
            if (child->type == "SI_MeshTextureCoords") read_face_values(*child, Kind::uv, starts);
            if (child->type == "SI_MeshVertexColors") read_face_values(*child, Kind::color, starts);
        }
    }

    /// Faces beyond the list take its last material.
    std::vector<std::uint32_t> read_material_list(const Block* list, std::uint32_t faces) {
        std::vector<std::uint32_t> materials, surfaces;
        if (list != nullptr) {
            for (const Block* child : list->children) {
                if (is_material(*child)) materials.push_back(materials_.of(*child));
                if (child->type.empty()) materials.push_back(materials_.named(child->name));
            }
            Values values(*list);
            const std::uint32_t stated = values.whole("the count of materials");
            for (std::uint32_t left = values.count("the count of faces", 1); left > 0; --left) {
                const std::uint32_t index = values.index("a face's material", std::max(stated, 1u));
                surfaces.push_back(index < materials.size() ? materials[index] : surface_);
            }
        }
        surfaces.resize(faces, surfaces.empty() ? surface_ : std::uint32_t{surfaces.back()});
        return surfaces;
    }

    void read_face_values(const Block& block, Kind kind, const std::vector<std::size_t>& starts) {
        Values values(block);
        const Array array =
            builder_.read_array(values, kind, values.count("the count of values", width_of(kind)), width_of(kind));
        for (std::uint32_t left = values.count("the count of faces", 2); left > 0; --left) {
            const std::uint32_t face = values.index("a face's index", starts.size() - 1);
            const std::size_t size = starts[face + 1] - starts[face];
            if (values.whole("the count of corners") != size)
                values.fail(concat("face ", face, " has ", size, " corners in its mesh"));
            read_run(values, array, starts[face], starts[face + 1]);
        }
    }

    void read_run(Values& values, const Array& array, std::size_t first, std::size_t end) {
        for (std::size_t corner = first; corner < end; ++corner) builder_.read_corner(values, array, corner);
    }

    // Version 3: a face list has one whole run of indices for each array.

    void read_version_3(const Block& mesh) {
        const Block* shape = mesh.child("SI_Shape");
        if (shape == nullptr) mesh.fail("an SI_Mesh has no SI_Shape");
        Values values(*shape);
        std::uint32_t left = values.whole("the count of arrays");
        for (const bool indexed = values.text("ORDERED or INDEXED") == "INDEXED"; left > 0; --left) {
            const ShapeArray header = read_shape_array_header(values);
            const Kind kind = kind_named(header.name);
            arrays_.emplace(header.name, builder_.read_array(values, kind, header.count, width_of(kind), indexed));
        }
        for (const Block* list : mesh.children) {
            const bool strips = list->type == "SI_TriStripList" || list->type == "SI_TriangleStripList";
            if (strips || list->type == "SI_TriangleList" || list->type == "SI_PolygonList")
                read_run_list(*list, strips);
        }
    }

    void read_run_list(const Block& list, bool strips) {
        Values values(list);
        const std::uint32_t count =
            strips ? values.whole("the count of strips") : values.count("the count of faces", 1);
        std::vector<Array> arrays = {array_named(values, "POSITION")};
        std::string_view names = values.at_text() ? values.text("a list of arrays") : "";
        std::string_view material = values.at_text() ? values.text("a material's name") : "";
        // A list with positions alone may name only its material.
        if (material.empty() && kind_named(names.substr(0, names.find('|'))) == Kind::other) std::swap(names, material);
        while (!names.empty()) {
            const std::string_view name = names.substr(0, names.find('|'));
            names.remove_prefix(std::min(name.size() + 1, names.size()));
            if (!name.empty() && name != "POSITION") arrays.push_back(array_named(values, name));
        }
        const std::uint32_t surface = surface_named(material);
        const auto read_runs = [&](Values& from, std::size_t first) {
            for (const Array& array : arrays) read_run(from, array, first, builder_.corners());
        };
        if (strips) {
            for (const Block* child : list.children) {
                if (child->type != "SI_TriStrip" && child->type != "SI_TriangleStrip") continue;
                Values strip(*child);
                read_runs(strip, builder_.add_polygon(strip.count("the count of corners", 1), surface));
                builder_.unzip_strip();
            }
            return;
        }
        const bool polygons = list.type == "SI_PolygonList";
        const std::size_t first = builder_.corners();
        const std::size_t corners = polygons ? values.count("the count of corners", 1) : std::size_t{count} * 3;
        for (std::uint32_t face = 0; face < count; ++face) {
            const std::size_t room = corners - (builder_.corners() - first);
            builder_.add_polygon(polygons ? values.index("a polygon's count of corners", room + 1) : 3, surface);
        }
        read_runs(values, first);
    }

    // Versions 5 and 6: each corner has a vertex, then an index for each array that the list names.

    void read_version_5(const Block& mesh) {
        const Block* shape = mesh.child("XSI_Shape");
        if (shape == nullptr) mesh.fail("an XSI_Mesh has no XSI_Shape");
        for (const Block* child : shape->children) {
            if (child->type != "XSI_SubComponentAttributeList") continue;
            Values values(*child);
            Kind kind = kind_named(values.text("an array's meaning"));
            const std::string_view type = values.text("an array's type");
            const std::size_t width = type == "FLOAT4" ? 4 : type == "FLOAT3" ? 3 : type == "FLOAT2" ? 2 : 0;
            if (width == 0) kind = Kind::other;
            const std::uint32_t count = kind == Kind::other ? 0 : values.count("the count of values", width);
            const Array array = builder_.read_array(values, kind, count, width);
            arrays_.emplace(child->name, array);
            if (kind == Kind::position && vertex_arrays_.empty()) vertex_arrays_ = {array};
        }
        if (const Block* list = mesh.child("XSI_VertexList")) read_vertex_list(*list);
        if (std::none_of(vertex_arrays_.begin(), vertex_arrays_.end(),
                         [](const Array& a) { return a.kind == Kind::position; })) {
            mesh.fail("an XSI_Mesh has no positions");
        }
        for (const Block* list : mesh.children) {
            if (list->type == "XSI_PolygonList" || list->type == "XSI_TriangleList" ||
                list->type == "XSI_TriangleStripList") {
                read_interleaved_list(*list);
            }
        }
    }

    std::vector<Array> read_array_names(Values& values) const {
        std::vector<Array> arrays(values.count("the count of arrays", 1));
        for (Array& array : arrays) array = array_named(values, values.text("an array's name"));
        return arrays;
    }

    void read_vertex_list(const Block& list) {
        Values values(list);
        vertex_arrays_ = read_array_names(values);
        if (vertex_arrays_.empty() || vertex_arrays_.size() > 64)
            values.fail("a vertex list must name from 1 to 64 arrays");
        for (std::uint32_t left = values.count("the count of vertices", vertex_arrays_.size()); left > 0; --left) {
            for (const Array& array : vertex_arrays_) {
                vertices_.push_back(array.kind == Kind::other ? values.whole("an index")
                                                              : values.index("an index", array.size));
            }
        }
    }

    void read_vertex(Values& values, std::size_t corner) {
        if (vertices_.empty()) return builder_.read_corner(values, vertex_arrays_[0], corner);
        const std::size_t width = vertex_arrays_.size(),
                          vertex = values.index("a vertex's index", vertices_.size() / width);
        for (std::size_t at = 0; at < width; ++at)
            builder_.set_corner(vertex_arrays_[at], corner, vertices_[vertex * width + at]);
    }

    void read_interleaved_list(const Block& list) {
        Values values(list);
        const std::vector<Array> arrays = read_array_names(values);
        const std::uint32_t surface = surface_named(values.at_text() ? values.text("a material's name") : "");
        const bool triangles = list.type == "XSI_TriangleList";
        if (!triangles) values.whole("the count of corners");
        for (std::uint32_t left = values.count("the count of faces", 1); left > 0; --left) {
            const std::size_t first =
                builder_.add_polygon(triangles ? 3 : values.count("the count of corners", 1), surface);
            for (std::size_t corner = first; corner < builder_.corners(); ++corner) {
                read_vertex(values, corner);
                for (const Array& array : arrays) builder_.read_corner(values, array, corner);
            }
            if (list.type == "XSI_TriangleStripList") builder_.unzip_strip();
        }
    }

    MeshBuilder builder_;
    Materials& materials_;
    std::uint32_t surface_;
    std::map<std::string_view, Array> arrays_;
    std::vector<Array> vertex_arrays_;
    std::vector<std::uint32_t> vertices_;  ///< For each vertex, an index into each of `vertex_arrays_`.
};

}  // namespace

ShapeArray read_shape_array_header(Values& values) {
    const std::uint32_t count = values.count("the count of values", 2);
    const std::string_view name = values.text("an array's kind");
    if (kind_named(name) == Kind::other)
        values.fail(concat(detail::quote(name), " is not a kind of array that a shape has"));
    if (values.at_text()) values.text("a projection's name");
    return {name, count};
}

Mesh read_mesh(const Block& block, MeshBuilder builder, Materials& materials, std::uint32_t surface) {
    return FaceReader(std::move(builder), materials, surface).read(block);
}

}  // namespace bunshin::xsi
