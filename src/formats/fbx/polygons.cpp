#include "formats/fbx/polygons.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "formats/fbx/arrays.h"
#include "scene/colors.h"

namespace bunshin::fbx {
namespace {

using scene::CornerValues;
using scene::PolygonMesh;

template <class Make>
auto read_tuples(Record array, std::size_t width, const Make& make) {
    const std::vector<double> numbers = read_array<double>(array);
    if (numbers.size() % width != 0)
        array.fail(detail::concat("has ", numbers.size(), " numbers, not a multiple of ", width));
    std::vector<decltype(make(numbers.data()))> tuples(numbers.size() / width);
    for (std::size_t i = 0; i < tuples.size(); ++i) tuples[i] = make(&numbers[i * width]);
    return tuples;
}

void read_faces(Record record, PolygonMesh& mesh) {
    const std::vector<std::int32_t> corners = read_array<std::int32_t>(record);
    mesh.points.indices.reserve(corners.size());
    std::uint32_t size = 0;
    for (const std::int32_t corner : corners) {
        const auto point = static_cast<std::uint32_t>(corner < 0 ? ~corner : corner);
        if (point >= mesh.points.values.size()) {
            record.fail(detail::concat("uses vertex ", point, " of a mesh that has ", mesh.points.values.size()));
        }
        mesh.points.indices.push_back(point);
        ++size;
        if (corner < 0) mesh.sizes.push_back(std::exchange(size, 0));
    }
    if (size == 0) return;
    record.warn("does not end its last polygon");
    mesh.sizes.push_back(size);
}

/// For each corner, which of an element's entries it takes. Empty if the mapping is not one that we know.
std::vector<std::uint32_t> map_corners(std::string_view mapping, const PolygonMesh& mesh) {
    if (mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint") return mesh.points.indices;
    std::vector<std::uint32_t> entries(mesh.points.indices.size());
    if (mapping == "ByPolygonVertex") {
        std::iota(entries.begin(), entries.end(), 0u);
    } else if (mapping == "ByPolygon") {
        auto corner = entries.begin();
        for (std::uint32_t i = 0; i < mesh.sizes.size(); ++i) corner = std::fill_n(corner, mesh.sizes[i], i);
    } else if (mapping != "AllSame") {
        entries.clear();
    }
    return entries;
}

template <class T>
CornerValues<T> read_element(Record element, std::vector<T> values, std::string_view index_array,
                             const PolygonMesh& mesh) {
    const std::string_view mapping = element["MappingInformationType"].text();
    if (values.empty() || mesh.sizes.empty() || mapping == "NoMappingInformation") return {};
    element.document().source().expand(mesh.points.indices.size(), sizeof(T) + sizeof(std::uint32_t));
    std::vector<std::uint32_t> entries = map_corners(mapping, mesh);
    if (entries.empty()) {
        element.warn("is left out: its MappingInformationType is not known");
        return {};
    }
    const bool indexed = element["ReferenceInformationType"].text().starts_with("Index") && element[index_array];
    const std::vector<std::int32_t> indices = read_array<std::int32_t>(indexed ? element[index_array] : Record());
    bool lacking = false;
    for (std::uint32_t& entry : entries) {
        // A negative index is how a file says that a corner has no value.
        const bool none = indexed && entry < indices.size() && indices[entry] < 0;
        if (indexed) entry = entry < indices.size() ? static_cast<std::uint32_t>(indices[entry]) : no_index;
        if (entry < values.size()) continue;
        lacking = lacking || !none;
        entry = no_index;
    }
    if (lacking) element.warn("has too few values for its mesh; the other corners get none");
    return {std::move(values), std::move(entries)};
}

CornerValues<Vec3> read_directions(Record element, const std::string& array, const PolygonMesh& mesh) {
    CornerValues<Vec3> directions = read_element(element, read_vectors(element[array], 1), array + "Index", mesh);
    const bool complete =
        std::find(directions.indices.begin(), directions.indices.end(), no_index) == directions.indices.end();
    return complete ? std::move(directions) : CornerValues<Vec3>();
}

void read_tangents(Record record, PolygonMesh& mesh) {
    if (mesh.normals.indices.empty()) return;
    const CornerValues<Vec3> tangents = read_directions(record["LayerElementTangent"], "Tangents", mesh);
    if (tangents.indices.empty()) return;
    const CornerValues<Vec3> binormals = read_directions(record["LayerElementBinormal"], "Binormals", mesh);
    for (std::uint32_t corner = 0; corner < tangents.indices.size(); ++corner) {
        const Vec3 tangent = tangents.values[tangents.indices[corner]];
        const Vec3 normal = mesh.normals.values[mesh.normals.indices[corner]];
        const bool mirrored =
            !binormals.indices.empty() && dot(cross(normal, tangent), binormals.values[binormals.indices[corner]]) < 0;
        mesh.tangents.values.push_back({tangent.x, tangent.y, tangent.z, mirrored ? -1.0f : 1.0f});
        mesh.tangents.indices.push_back(corner);
    }
}

Color linear_color(const double* srgb) {
    const auto linear = [](double value) { return scene::srgb_to_linear(std::clamp(value, 0.0, 1.0)); };
    return {linear(srgb[0]), linear(srgb[1]), linear(srgb[2]), static_cast<float>(std::clamp(srgb[3], 0.0, 1.0))};
}

Vec2 top_down_uv(const double* uv) { return {static_cast<float>(uv[0]), static_cast<float>(1 - uv[1])}; }

}  // namespace

std::vector<Vec3> read_vectors(Record array, double factor) {
    return read_tuples(array, 3, [factor](const double* xyz) {
        return Vec3{static_cast<float>(xyz[0] * factor), static_cast<float>(xyz[1] * factor),
                    static_cast<float>(xyz[2] * factor)};
    });
}

PolygonMesh read_polygons(Record record, const Settings& settings, std::vector<std::string_view>& uv_names) {
    PolygonMesh mesh;
    mesh.points.values = read_vectors(record["Vertices"], settings.metres);
    read_faces(record["PolygonVertexIndex"], mesh);
    mesh.normals = read_directions(record["LayerElementNormal"], "Normals", mesh);
    read_tangents(record, mesh);
    bool first_colors = true;
    for (const Record element : record) {
        if (element.name() == "LayerElementColor") {
            (std::exchange(first_colors, false) ? mesh.colors : mesh.further_colors.emplace_back()) =
                read_element(element, read_tuples(element["Colors"], 4, linear_color), "ColorIndex", mesh);
        }
        if (element.name() != "LayerElementUV") continue;
        CornerValues<Vec2> set = read_element(element, read_tuples(element["UV"], 2, top_down_uv), "UVIndex", mesh);
        if (set.indices.empty()) continue;
        mesh.uv_sets.push_back(std::move(set));
        uv_names.push_back(element["Name"].text());
    }
    return mesh;
}

std::vector<std::int32_t> read_per_polygon(Record element, std::string_view array, std::size_t polygons) {
    std::vector<std::int32_t> numbers = read_array<std::int32_t>(element[array]);
    if (numbers.empty()) return numbers;
    if (element["MappingInformationType"].text() != "ByPolygon") numbers.resize(1);
    const std::int32_t last = numbers.back();
    numbers.resize(polygons, last);
    return numbers;
}

}  // namespace bunshin::fbx
