#include "render/topology.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>
#include <unordered_map>

#include "base/hash.h"

namespace bunshin::gl {
namespace {

template <class T>
void mix_in(std::uint64_t& hash, const T& value) {
    hash = detail::hash_bytes(std::as_bytes(std::span(&value, 1)), hash);
}

/// Adding zero turns -0 into 0, which has other bits.
Vec3 canonical(Vec3 v) { return v + Vec3{}; }

struct Edge {
    std::uint32_t low = 0, high = 0;
    bool rising = false;
    std::uint32_t slot = 0;  ///< Of its start, in the list of corners.
};

/// Of the vertices at each of three places, those that suit one triangle best: close in the texture, and facing its
/// way.
std::array<std::uint32_t, 3> choose_corners(const Mesh& mesh,
                                            const std::array<std::span<const std::uint32_t>, 3>& places) {
    const auto position = [&](int corner) { return mesh.positions[places[corner][0]]; };
    const Vec3 facing = normalize(cross(position(1) - position(0), position(2) - position(0)));
    const auto cost = [&](std::uint32_t vertex, std::uint32_t first) {
        const float turned = 0.01f * (1 - dot(mesh.normals[vertex], facing));
        if (mesh.uv_sets.empty()) return turned;
        const Vec2 a = mesh.uv_sets[0][vertex], b = mesh.uv_sets[0][first];
        return turned + std::abs(a.x - b.x) + std::abs(a.y - b.y);
    };
    std::array<std::uint32_t, 3> best{places[0][0], places[1][0], places[2][0]};
    float least = std::numeric_limits<float>::infinity();
    for (const std::uint32_t first : places[0]) {
        const auto cost_with_first = [&](std::uint32_t vertex) { return cost(vertex, first); };
        const std::array corners{first, std::ranges::min(places[1], {}, cost_with_first),
                                 std::ranges::min(places[2], {}, cost_with_first)};
        const float total = cost(first, first) + cost(corners[1], first) + cost(corners[2], first);
        if (total < least) std::tie(least, best) = std::pair(total, corners);
    }
    return best;
}

float area_of(std::span<const Vec3> positions, std::span<const std::uint32_t> indices) {
    float doubled = 0;
    for (std::size_t i = 0; i + 2 < indices.size(); i += 3) {
        const Vec3 first = positions[indices[i]];
        doubled += length(cross(positions[indices[i + 1]] - first, positions[indices[i + 2]] - first));
    }
    return doubled / 2;
}

/// A limb that is thinner than the error would vanish, and a crowd would look sparse. So the error is lowered until
/// most of the surface is left, and a mesh with nothing to spare stays whole.
std::vector<std::uint32_t> collapse_edges(std::span<const Vec3> positions, std::span<const std::uint32_t> indices,
                                          float error) {
    constexpr int most_tries = 8;
    const float least_area = 0.8f * area_of(positions, indices);
    std::vector<std::uint32_t> fewer;
    for (int tries = 0; tries < most_tries && area_of(positions, fewer) < least_area; ++tries, error *= 0.7f) {
        fewer.resize(indices.size());
        fewer.resize(meshopt_simplify(fewer.data(), indices.data(), indices.size(), &positions[0].x, positions.size(),
                                      sizeof(Vec3), 0, error, 0, nullptr));
    }
    if (area_of(positions, fewer) < least_area) fewer.assign(indices.begin(), indices.end());
    return fewer;
}

}  // namespace

std::vector<std::uint32_t> weld(const Mesh& mesh) {
    std::vector<std::uint64_t> hashes(mesh.positions.size());
    for (std::size_t vertex = 0; vertex < hashes.size(); ++vertex) {
        mix_in(hashes[vertex], canonical(mesh.positions[vertex]));
        if (!mesh.dual_quaternion.empty()) mix_in(hashes[vertex], mesh.dual_quaternion[vertex]);
        for (std::size_t i = vertex * mesh.influences; i < (vertex + 1) * mesh.influences; ++i) {
            if (mesh.weights[i] == 0) continue;
            mix_in(hashes[vertex], mesh.entries[i]);
            mix_in(hashes[vertex], mesh.weights[i]);
        }
    }
    for (std::size_t index = 0; index < mesh.morph_targets.size(); ++index) {
        const MorphTarget& target = mesh.morph_targets[index];
        for (std::size_t i = 0; i < target.vertices.size(); ++i) {
            if (target.positions[i] == Vec3{}) continue;
            mix_in(hashes[target.vertices[i]], index);
            mix_in(hashes[target.vertices[i]], canonical(target.positions[i]));
        }
    }
    std::unordered_map<std::uint64_t, std::uint32_t> firsts;
    std::vector<std::uint32_t> welded(hashes.size());
    for (std::uint32_t vertex = 0; vertex < welded.size(); ++vertex) {
        welded[vertex] = firsts.try_emplace(hashes[vertex], vertex).first->second;
    }
    return welded;
}

std::vector<std::uint32_t> adjacency(std::span<const std::uint32_t> indices, std::span<const std::uint32_t> welded) {
    std::vector<std::uint32_t> corners;
    std::vector<Edge> edges;
    for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
        const std::uint32_t v[] = {welded[indices[first]], welded[indices[first + 1]], welded[indices[first + 2]]};
        if (v[0] == v[1] || v[1] == v[2] || v[2] == v[0]) continue;
        for (int i = 0; i < 3; ++i) {
            const std::uint32_t from = v[i], to = v[(i + 1) % 3];
            edges.push_back(
                {std::min(from, to), std::max(from, to), from < to, static_cast<std::uint32_t>(corners.size())});
            corners.insert(corners.end(), {from, from});
        }
    }
    std::ranges::sort(edges, {},
                      [](const Edge& edge) { return std::tuple(edge.low, edge.high, edge.rising, edge.slot); });

    const auto far_corner = [&](const Edge& edge) { return corners[edge.slot / 6 * 6 + (edge.slot + 4) % 6]; };
    for (std::size_t begin = 0, end = 0; begin < edges.size(); begin = end) {
        while (end < edges.size() && edges[end].low == edges[begin].low && edges[end].high == edges[begin].high) ++end;
        // The falling edges of the run come first, so pairs are taken from its two ends.
        for (std::size_t a = begin, b = end - 1; !edges[a].rising && edges[b].rising; ++a, --b) {
            corners[edges[a].slot + 1] = far_corner(edges[b]);
            corners[edges[b].slot + 1] = far_corner(edges[a]);
        }
    }
    return corners;
}

std::vector<std::uint32_t> simplify(const Mesh& mesh, std::span<const std::uint32_t> indices, float error) {
    return collapse_edges(mesh.positions, indices, error);
}

std::vector<std::uint32_t> simplify_across_seams(const Mesh& mesh, std::span<const std::uint32_t> indices,
                                                 std::span<const std::uint32_t> welded, float error) {
    constexpr std::size_t most_candidates = 12;
    std::vector<std::uint32_t> place_of(welded.size(), no_index), place_indices;
    std::vector<Vec3> places;
    std::vector<std::vector<std::uint32_t>> vertices_at;
    for (const std::uint32_t vertex : indices) {
        std::uint32_t& place = place_of[welded[vertex]];
        if (place == no_index) {
            place = static_cast<std::uint32_t>(places.size());
            places.push_back(mesh.positions[vertex]);
            vertices_at.emplace_back();
        }
        place_indices.push_back(place);
        std::vector<std::uint32_t>& known = vertices_at[place];
        if (known.size() < most_candidates && std::ranges::find(known, vertex) == known.end()) known.push_back(vertex);
    }
    // meshoptimizer measures the error against the box around all the points, which should be the whole mesh's.
    const Bounds bounds = bind_bounds(mesh);
    places.insert(places.end(), {bounds.min, bounds.max});
    std::vector<std::uint32_t> fewer = collapse_edges(places, place_indices, error);
    for (auto corner = fewer.begin(); corner != fewer.end(); corner += 3) {
        std::ranges::copy(
            choose_corners(mesh, {vertices_at[corner[0]], vertices_at[corner[1]], vertices_at[corner[2]]}), corner);
    }
    return fewer;
}

Bounds bind_bounds(const Mesh& mesh) {
    if (mesh.positions.empty()) return {};
    Bounds bounds{mesh.positions[0], mesh.positions[0]};
    for (const Vec3 position : mesh.positions) bounds = merge(bounds, {position, position});
    return bounds;
}

}  // namespace bunshin::gl
