#include "render/topology.h"

#include <meshoptimizer.h>

#include <algorithm>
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
    auto operator<=>(const Edge&) const = default;
};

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
    std::ranges::sort(edges);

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
    std::vector<std::uint32_t> fewer(indices.size());
    if (indices.empty()) return fewer;
    fewer.resize(meshopt_simplify(fewer.data(), indices.data(), indices.size(), &mesh.positions[0].x,
                                  mesh.positions.size(), sizeof(Vec3), 0, error, 0, nullptr));
    return fewer;
}

Bounds bind_bounds(const Mesh& mesh) {
    if (mesh.positions.empty()) return {};
    Bounds bounds{mesh.positions[0], mesh.positions[0]};
    for (const Vec3 position : mesh.positions) bounds = merge(bounds, {position, position});
    return bounds;
}

}  // namespace bunshin::gl
