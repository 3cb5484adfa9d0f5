#pragma once

// What the three generations of meshes have in common: arrays of values, and polygons whose corners index them.

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "formats/xsi/syntax.h"
#include "scene/polygons.h"

namespace bunshin::xsi {

enum class Kind : std::uint8_t { position, normal, color, uv, other };

/// From a name such as "NORMAL", "TEX_COORD_UV0" or "TEXCOORD".
Kind kind_named(std::string_view name);
/// How many numbers each value has.
std::size_t width_of(Kind kind);

/// An array of values that has been added to a mesh.
struct Array {
    Kind kind = Kind::other;
    std::uint32_t first = 0, size = 0;  ///< Among the mesh's values of that kind.
    std::uint32_t set = 0;              ///< Of UVs or colours.
};

struct Mesh {
    scene::PolygonMesh polygons;
    std::vector<std::uint32_t> surfaces;  ///< For each of its materials.
};

class MeshBuilder {
public:
    MeshBuilder(double metres_per_unit, scene::Source& source) : unit_(metres_per_unit), source_(source) {}

    /// Reads `count` values of `width` numbers. An indexed array has each value's place before it.
    Array read_array(Values& values, Kind kind, std::uint32_t count, std::size_t width, bool indexed = false);

    /// Appends a polygon whose corners have no values yet, and returns the first one's number.
    std::size_t add_polygon(std::uint32_t size, std::uint32_t surface);
    /// Reads the index of a corner's value in the array. A negative one leaves the corner without.
    void read_corner(Values& values, const Array& array, std::size_t corner);
    void set_corner(const Array& array, std::size_t corner, std::uint32_t index);
    /// Replaces the last polygon, which was read as a strip, with its triangles.
    void unzip_strip();

    std::size_t corners() const { return mesh_.polygons.points.indices.size(); }
    Mesh finish();

private:
    std::vector<std::vector<std::uint32_t>*> index_lists();

    double unit_;
    scene::Source& source_;
    Mesh mesh_;
    std::map<std::uint32_t, std::uint32_t> slots_;
};

}  // namespace bunshin::xsi
