#include "formats/xsi/mesh_builder.h"

#include <algorithm>

namespace bunshin::xsi {
namespace {

constexpr std::size_t most_uv_sets = 8, most_color_sets = 8;

}  // namespace

Kind kind_named(std::string_view name) {
    if (name == "POSITION") return Kind::position;
    if (name == "NORMAL") return Kind::normal;
    if (name.starts_with("COLOR")) return Kind::color;
    return name.starts_with("TEX_COORD") || name.starts_with("TEXCOORD") ? Kind::uv : Kind::other;
}

std::size_t width_of(Kind kind) { return kind == Kind::uv ? 2 : kind == Kind::color ? 4 : 3; }

Array MeshBuilder::read_array(Values& values, Kind kind, std::uint32_t count, std::size_t width, bool indexed) {
    scene::PolygonMesh& mesh = mesh_.polygons;
    if (kind == Kind::uv && mesh.uv_sets.size() == most_uv_sets) {
        source_.warnings.add("a mesh keeps only its first 8 UV sets");
        kind = Kind::other;
    }
    if (kind == Kind::color && mesh.further_colors.size() == most_color_sets) {
        source_.warnings.add("a mesh keeps only its first 8 colour sets");
        kind = Kind::other;
    }
    std::vector<glm::dvec4> rows(count, {0, 0, 0, 1});
    for (std::uint32_t index = 0; index < count; ++index) {
        glm::dvec4& row = rows[indexed ? values.index("a value's place", count) : index];
        for (std::size_t part = 0; part < width; ++part)
            row[static_cast<int>(part)] = values.number("a number of a shape");
    }
    Array array{kind, 0, count};
    const auto append = [&](auto& to, auto convert) {
        array.first = static_cast<std::uint32_t>(to.values.size());
        for (const glm::dvec4& row : rows) to.values.push_back(convert(glm::vec4(row)));
    };
    const auto unit = static_cast<float>(unit_);
    if (kind == Kind::position)
        append(mesh.points, [unit](glm::vec4 v) { return Vec3{v.x * unit, v.y * unit, v.z * unit}; });
    if (kind == Kind::normal) append(mesh.normals, [](glm::vec4 v) { return Vec3{v.x, v.y, v.z}; });
    if (kind == Kind::color) {
        array.set = static_cast<std::uint32_t>(mesh.further_colors.size());
        append(mesh.further_colors.emplace_back(), [](glm::vec4 v) { return Color{v.x, v.y, v.z, v.w}; });
    }
    if (kind == Kind::uv) {
        array.set = static_cast<std::uint32_t>(mesh.uv_sets.size());
        append(mesh.uv_sets.emplace_back(), [](glm::vec4 v) { return Vec2{v.x, 1 - v.y}; });
    }
    return array;
}

std::size_t MeshBuilder::add_polygon(std::uint32_t size, std::uint32_t surface) {
    source_.expand(size,
                   (2 + mesh_.polygons.uv_sets.size() + mesh_.polygons.further_colors.size()) * sizeof(std::uint32_t));
    const auto [slot, is_new] = slots_.try_emplace(surface, mesh_.surfaces.size());
    if (is_new) mesh_.surfaces.push_back(surface);
    mesh_.polygons.materials.push_back(slot->second);
    mesh_.polygons.sizes.push_back(size);
    const std::size_t first = corners();
    mesh_.polygons.points.indices.resize(first + size);
    return first;
}

void MeshBuilder::read_corner(Values& values, const Array& array, std::size_t corner) {
    if (array.kind != Kind::position && (array.kind == Kind::other || Values(values).number("an index") < 0)) {
        values.number("an index");
        return;
    }
    set_corner(array, corner, values.index(array.kind == Kind::position ? "a vertex's index" : "an index", array.size));
}

void MeshBuilder::set_corner(const Array& array, std::size_t corner, std::uint32_t index) {
    if (array.kind == Kind::other) return;
    scene::PolygonMesh& mesh = mesh_.polygons;
    std::vector<std::uint32_t>& indices = array.kind == Kind::position ? mesh.points.indices
                                          : array.kind == Kind::normal ? mesh.normals.indices
                                          : array.kind == Kind::color  ? mesh.further_colors[array.set].indices
                                                                       : mesh.uv_sets[array.set].indices;
    indices.resize(corners(), no_index);
    indices[corner] = array.first + index;
}

std::vector<std::vector<std::uint32_t>*> MeshBuilder::index_lists() {
    scene::PolygonMesh& mesh = mesh_.polygons;
    std::vector<std::vector<std::uint32_t>*> lists = {&mesh.points.indices, &mesh.normals.indices};
    for (auto& set : mesh.further_colors) lists.push_back(&set.indices);
    for (auto& set : mesh.uv_sets) lists.push_back(&set.indices);
    std::erase_if(lists, [](const auto* list) { return list->empty(); });
    for (std::vector<std::uint32_t>* list : lists) list->resize(corners(), no_index);
    return lists;
}

void MeshBuilder::unzip_strip() {
    scene::PolygonMesh& mesh = mesh_.polygons;
    const std::size_t size = mesh.sizes.back(), first = corners() - size;
    if (size < 3) return;
    for (std::vector<std::uint32_t>* list : index_lists()) {
        const std::vector<std::uint32_t> strip(list->begin() + first, list->end());
        list->resize(first);
        for (std::size_t at = 0; at + 2 < size; ++at) {
            list->insert(list->end(), {strip[at + at % 2], strip[at + 1 - at % 2], strip[at + 2]});
        }
    }
    mesh.sizes.back() = 3;
    mesh.sizes.resize(mesh.sizes.size() + size - 3, 3);
    mesh.materials.resize(mesh.sizes.size(), std::uint32_t{mesh.materials.back()});
}

Mesh MeshBuilder::finish() {
    index_lists();
    std::erase_if(mesh_.polygons.uv_sets, [](const auto& set) { return set.indices.empty(); });
    std::vector<scene::CornerValues<Color>>& colors = mesh_.polygons.further_colors;
    std::erase_if(colors, [](const auto& set) { return set.indices.empty(); });
    if (!colors.empty()) {
        mesh_.polygons.colors = std::move(colors.front());
        colors.erase(colors.begin());
    }
    return std::move(mesh_);
}

}  // namespace bunshin::xsi
