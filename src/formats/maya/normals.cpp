#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "formats/maya/shape.h"

namespace bunshin::maya {
namespace {

using scene::Vector;

/// Sets of corners that share a normal.
class Groups {
public:
    explicit Groups(std::size_t corners) : leaders_(corners) { std::iota(leaders_.begin(), leaders_.end(), 0u); }

    std::uint32_t leader(std::uint32_t corner) {
        while (leaders_[corner] != corner) corner = leaders_[corner] = leaders_[leaders_[corner]];
        return corner;
    }
    void join(std::uint32_t a, std::uint32_t b) { leaders_[leader(a)] = leader(b); }

private:
    std::vector<std::uint32_t> leaders_;
};

Groups group_corners(const Shape& shape) {
    const std::vector<std::uint32_t>& points = shape.mesh.points.indices;
    Groups groups(points.size());
    std::unordered_map<std::uint32_t, std::array<std::uint32_t, 2>> first_seen;
    std::uint32_t start = 0;
    for (const std::uint32_t size : shape.mesh.sizes) {
        for (std::uint32_t index = 0; index < size; ++index) {
            const std::array<std::uint32_t, 2> ends = {start + index, start + (index + 1) % size};
            if (shape.edges[ends[0]] == no_index) continue;
            const auto others = first_seen.try_emplace(shape.edges[ends[0]], ends).first->second;
            for (const std::uint32_t end : ends) {
                for (const std::uint32_t other : others) {
                    if (points[end] == points[other]) groups.join(end, other);
                }
            }
        }
        start += size;
    }
    return groups;
}

}  // namespace

void complete_normals(Shape& shape) {
    scene::PolygonMesh& mesh = shape.mesh;
    const auto position = [&](std::uint32_t corner) {
        return scene::widen(mesh.points.values[mesh.points.indices[corner]]);
    };
    Groups groups = group_corners(shape);
    std::vector<Vector> sums(mesh.points.indices.size(), Vector(0));
    std::uint32_t start = 0;
    for (const std::uint32_t size : mesh.sizes) {
        Vector area(0);
        for (std::uint32_t corner = start + 1; corner + 1 < start + size; ++corner) {
            area += glm::cross(position(corner) - position(start), position(corner + 1) - position(start));
        }
        for (std::uint32_t corner = start; corner < start + size; ++corner) sums[groups.leader(corner)] += area;
        start += size;
    }
    const auto first = static_cast<std::uint32_t>(mesh.normals.values.size());
    for (std::uint32_t corner = 0; corner < sums.size(); ++corner) {
        const double length = glm::length(sums[corner]);
        mesh.normals.values.push_back(length > 0 ? scene::narrow(sums[corner] / length) : Vec3{0, 1, 0});
        if (mesh.normals.indices[corner] == no_index) mesh.normals.indices[corner] = first + groups.leader(corner);
    }
}

void reverse_faces(Shape& shape, const std::vector<bool>& chosen) {
    scene::PolygonMesh& mesh = shape.mesh;
    std::vector<std::vector<std::uint32_t>*> lists = {&mesh.points.indices, &mesh.normals.indices,
                                                      &mesh.colors.indices};
    for (auto& set : mesh.uv_sets) lists.push_back(&set.indices);
    for (auto& set : mesh.further_colors) lists.push_back(&set.indices);
    std::unordered_map<std::uint32_t, std::uint32_t> opposites;
    std::size_t start = 0;
    for (std::size_t face = 0; face < mesh.sizes.size(); start += mesh.sizes[face++]) {
        if (!chosen[face]) continue;
        const std::size_t end = start + mesh.sizes[face];
        for (std::vector<std::uint32_t>* list : lists) {
            if (!list->empty()) std::reverse(list->begin() + start, list->begin() + end);
        }
        for (std::size_t corner = start; corner < end; ++corner) {
            std::uint32_t& normal = mesh.normals.indices[corner];
            const auto [opposite, is_new] = opposites.try_emplace(normal, mesh.normals.values.size());
            if (is_new) mesh.normals.values.push_back(scene::narrow(-scene::widen(mesh.normals.values[normal])));
            normal = opposite->second;
        }
    }
}

}  // namespace bunshin::maya
