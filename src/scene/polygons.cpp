#include "scene/polygons.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "scene/ear_clipping.h"
#include "scene/source.h"

namespace bunshin::scene {
namespace {

using detail::concat;

/// A corner is compared with this many of its point's vertices at most, which keeps a huge fan linear.
constexpr int longest_search = 32;

template <class T>
void check(const CornerValues<T>& attribute, std::size_t corners, std::string_view name, bool required = false) {
    if (attribute.indices.size() != corners && (required || !attribute.indices.empty())) {
        throw ImportError(
            concat("a mesh has ", corners, " corners but ", attribute.indices.size(), " ", name, " indices"));
    }
    for (const std::uint32_t index : attribute.indices) {
        if (index >= attribute.values.size() && (required || index != no_index)) {
            throw ImportError(concat("a mesh uses ", name, " ", index, " but has only ", attribute.values.size()));
        }
    }
}

void check_point(const PolygonMesh& mesh, std::uint32_t point, std::string_view user) {
    if (point >= mesh.points.values.size()) {
        throw ImportError(concat(user, " names vertex ", point, " of a mesh that has ", mesh.points.values.size()));
    }
}

void check(const PolygonMesh& mesh) {
    const std::size_t corners = std::accumulate(mesh.sizes.begin(), mesh.sizes.end(), std::size_t{0});
    check(mesh.points, corners, "vertex", true);
    check(mesh.normals, corners, "normal");
    check(mesh.tangents, corners, "tangent");
    check(mesh.colors, corners, "colour");
    for (const CornerValues<Color>& set : mesh.further_colors) check(set, corners, "colour");
    for (const CornerValues<Vec2>& set : mesh.uv_sets) check(set, corners, "texture coordinate");
    if (!mesh.materials.empty() && mesh.materials.size() != mesh.sizes.size()) {
        throw ImportError(
            concat("a mesh has ", mesh.sizes.size(), " faces but ", mesh.materials.size(), " material indices"));
    }
    if (!mesh.dual_quaternion.empty() && mesh.dual_quaternion.size() != mesh.points.values.size()) {
        throw ImportError("a mesh's dual-quaternion weights do not match its vertices");
    }
    for (const PointWeight& weight : mesh.weights) check_point(mesh, weight.point, "a skin");
    for (const MorphTarget& target : mesh.morph_targets) {
        for (const std::uint32_t point : target.vertices) check_point(mesh, point, "a morph target");
        if (target.positions.size() != target.vertices.size()) {
            throw ImportError("a morph target's offsets do not match its vertices");
        }
    }
}

template <class T>
T value_at(const CornerValues<T>& attribute, std::uint32_t corner) {
    const std::uint32_t index = attribute.indices[corner];
    return index == no_index ? T{} : attribute.values[index];
}

template <class T>
bool same_value(const CornerValues<T>& attribute, std::uint32_t a, std::uint32_t b) {
    return attribute.indices.empty() || value_at(attribute, a) == value_at(attribute, b);
}

/// Gives corners that agree in everything one vertex, and chains together the vertices of each point.
class Welder {
public:
    explicit Welder(const PolygonMesh& mesh) : mesh_(mesh), newest_(mesh.points.values.size(), no_index) {}

    std::uint32_t vertex_of(std::uint32_t corner) {
        std::uint32_t& newest = newest_[mesh_.points.indices[corner]];
        std::uint32_t vertex = newest;
        for (int tried = 0; vertex != no_index && tried < longest_search; ++tried, vertex = older_[vertex]) {
            if (agree(corner, corners_[vertex])) return vertex;
        }
        older_.push_back(newest);
        newest = static_cast<std::uint32_t>(corners_.size());
        corners_.push_back(corner);
        return newest;
    }

    template <class T>
    std::vector<T> gather(const CornerValues<T>& attribute) const {
        std::vector<T> values;
        if (attribute.indices.empty()) return values;
        values.reserve(corners_.size());
        for (const std::uint32_t corner : corners_) values.push_back(value_at(attribute, corner));
        return values;
    }

    template <class Visit>
    void for_each_vertex(std::uint32_t point, const Visit& visit) const {
        for (std::uint32_t vertex = newest_[point]; vertex != no_index; vertex = older_[vertex]) visit(vertex);
    }

private:
    bool agree(std::uint32_t a, std::uint32_t b) const {
        const auto same = [&](const auto& set) { return same_value(set, a, b); };
        return same(mesh_.normals) && same(mesh_.tangents) && same(mesh_.colors) &&
               std::ranges::all_of(mesh_.uv_sets, same) && std::ranges::all_of(mesh_.further_colors, same);
    }

    const PolygonMesh& mesh_;
    std::vector<std::uint32_t> newest_;   // for each point
    std::vector<std::uint32_t> older_;    // for each vertex
    std::vector<std::uint32_t> corners_;  // for each vertex, the first corner that used it
};

void add_triangles(const PolygonMesh& mesh, Welder& welder, Geometry& out) {
    std::vector<std::uint32_t> starts(mesh.sizes.size());
    std::exclusive_scan(mesh.sizes.begin(), mesh.sizes.end(), starts.begin(), 0u);
    std::vector<std::uint32_t> order(mesh.sizes.size());
    std::iota(order.begin(), order.end(), 0u);
    if (!std::is_sorted(mesh.materials.begin(), mesh.materials.end())) {
        std::stable_sort(order.begin(), order.end(),
                         [&](auto a, auto b) { return mesh.materials[a] < mesh.materials[b]; });
    }

    EarClipper clipper;
    std::vector<Vec3> outline;
    std::vector<std::uint32_t> vertices;
    for (const std::uint32_t polygon : order) {
        const std::uint32_t size = mesh.sizes[polygon];
        if (size < 3) continue;
        const std::uint32_t material = mesh.materials.empty() ? 0 : mesh.materials[polygon];
        if (out.parts.empty() || out.parts.back().material != material) {
            out.parts.push_back({static_cast<std::uint32_t>(out.indices.size()), 0, material});
        }
        out.parts.back().index_count += (size - 2) * 3;
        outline.clear();
        vertices.clear();
        for (std::uint32_t corner = starts[polygon]; corner < starts[polygon] + size; ++corner) {
            vertices.push_back(welder.vertex_of(corner));
            outline.push_back(value_at(mesh.points, corner));
        }
        if (size == 3) {
            out.indices.insert(out.indices.end(), vertices.begin(), vertices.end());
        } else {
            for (const std::uint32_t corner : clipper.cut(outline)) out.indices.push_back(vertices[corner]);
        }
    }
}

void add_weights(const PolygonMesh& mesh, const Welder& welder, Geometry& out) {
    std::vector<std::uint32_t> counts(mesh.points.values.size());
    for (const PointWeight& each : mesh.weights) {
        if (each.weight != 0) out.influences = std::max(out.influences, ++counts[each.point]);
    }
    out.joints.resize(out.positions.size() * out.influences);
    out.weights.resize(out.joints.size());
    std::fill(counts.begin(), counts.end(), 0);
    for (const PointWeight& each : mesh.weights) {
        if (each.weight == 0) continue;
        const std::uint32_t slot = counts[each.point]++;
        welder.for_each_vertex(each.point, [&](std::size_t vertex) {
            out.joints[vertex * out.influences + slot] = each.joint;
            out.weights[vertex * out.influences + slot] = each.weight;
        });
    }
    if (mesh.dual_quaternion.empty()) return;
    out.dual_quaternion.resize(out.positions.size());
    for (std::uint32_t point = 0; point < mesh.dual_quaternion.size(); ++point) {
        welder.for_each_vertex(point,
                               [&](std::size_t vertex) { out.dual_quaternion[vertex] = mesh.dual_quaternion[point]; });
    }
}

MorphTarget spread(const MorphTarget& target, const Welder& welder) {
    MorphTarget out{.morph = target.morph, .ramp = target.ramp};
    const std::size_t count = target.vertices.size();
    for (std::size_t i = 0; i < count; ++i) {
        welder.for_each_vertex(target.vertices[i], [&](std::uint32_t vertex) {
            out.vertices.push_back(vertex);
            out.positions.push_back(target.positions[i]);
            if (target.normals.size() == count) out.normals.push_back(target.normals[i]);
            if (target.tangents.size() == count) out.tangents.push_back(target.tangents[i]);
        });
    }
    return out;
}

}  // namespace

Geometry triangulate(const PolygonMesh& mesh) {
    check(mesh);
    Geometry out;
    Welder welder(mesh);
    add_triangles(mesh, welder, out);
    out.positions = welder.gather(mesh.points);
    out.normals = welder.gather(mesh.normals);
    out.tangents = welder.gather(mesh.tangents);
    out.colors = welder.gather(mesh.colors);
    for (const CornerValues<Vec2>& set : mesh.uv_sets) {
        if (!set.indices.empty()) out.uv_sets.push_back(welder.gather(set));
    }
    for (const CornerValues<Color>& set : mesh.further_colors) {
        if (set.indices.empty()) continue;
        VertexAttribute attribute{concat("COLOR_", out.attributes.size() + 1), 4};
        for (const Color& color : welder.gather(set))
            attribute.values.insert(attribute.values.end(), {color.r, color.g, color.b, color.a});
        out.attributes.push_back(std::move(attribute));
    }
    add_weights(mesh, welder, out);
    for (const MorphTarget& target : mesh.morph_targets) out.morph_targets.push_back(spread(target, welder));
    return out;
}

}  // namespace bunshin::scene
