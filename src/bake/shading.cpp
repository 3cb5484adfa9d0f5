#include "bake/shading.h"

#include <meshoptimizer.h>

#include "bake/geometry.h"

namespace bunshin::bake {
namespace {

using scene::narrow;
using scene::widen;

Vector unit_or(const Vector& vector, const Vector& fallback) {
    const double length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? vector / length : fallback;
}

/// For each vertex, a number that those at the same position share.
std::vector<unsigned> weld(std::vector<Vec3> positions) {
    for (Vec3& p : positions) p = {p.x + 0.0f, p.y + 0.0f, p.z + 0.0f};  // -0 has other bits than 0
    std::vector<unsigned> points(positions.size());
    meshopt_generateVertexRemap(points.data(), nullptr, points.size(), positions.data(), points.size(), sizeof(Vec3));
    return points;
}

struct Triangle {
    const std::uint32_t* corners;
    Vector first_edge, second_edge;

    Triangle(const Mesh& mesh, std::size_t first_index)
        : corners(&mesh.indices[first_index]),
          first_edge(widen(mesh.positions[corners[1]]) - widen(mesh.positions[corners[0]])),
          second_edge(widen(mesh.positions[corners[2]]) - widen(mesh.positions[corners[0]])) {}
};

}  // namespace

std::vector<Vec3> smooth_normals(const Mesh& mesh) {
    if (mesh.positions.empty()) return {};
    const std::vector<unsigned> points = weld(mesh.positions);
    std::vector<Vector> sums(points.size(), Vector(0));
    for (std::size_t index = 0; index < mesh.indices.size(); index += 3) {
        const Triangle triangle(mesh, index);
        const Vector area = glm::cross(triangle.first_edge, triangle.second_edge);
        for (int corner = 0; corner < 3; ++corner) sums[points[triangle.corners[corner]]] += area;
    }
    std::vector<Vec3> normals;
    normals.reserve(points.size());
    for (const unsigned point : points) normals.push_back(narrow(unit_or(sums[point], {0, 1, 0})));
    return normals;
}

std::vector<Vec4> make_tangents(const Mesh& mesh, const std::vector<Vec2>& uvs) {
    std::vector<Vector> rights(uvs.size(), Vector(0));
    std::vector<Vector> ups(uvs.size(), Vector(0));
    for (std::size_t index = 0; index < mesh.indices.size(); index += 3) {
        const Triangle triangle(mesh, index);
        const Vec2 origin = uvs[triangle.corners[0]];
        const Vec2 first = uvs[triangle.corners[1]];
        const Vec2 second = uvs[triangle.corners[2]];
        const double u1 = first.x - origin.x;
        const double v1 = first.y - origin.y;
        const double u2 = second.x - origin.x;
        const double v2 = second.y - origin.y;
        const double area = glm::length(glm::cross(triangle.first_edge, triangle.second_edge));
        const double weight = u1 * v2 < u2 * v1 ? -area : area;
        const Vector right = unit_or(triangle.first_edge * v2 - triangle.second_edge * v1, Vector(0)) * weight;
        const Vector up = unit_or(triangle.first_edge * u2 - triangle.second_edge * u1, Vector(0)) * weight;
        for (int corner = 0; corner < 3; ++corner) {
            rights[triangle.corners[corner]] += right;
            ups[triangle.corners[corner]] += up;
        }
    }
    std::vector<Vec4> tangents;
    tangents.reserve(uvs.size());
    for (std::size_t vertex = 0; vertex < uvs.size(); ++vertex) {
        const Vector normal = widen(mesh.normals[vertex]);
        const Vector any = glm::cross(normal, std::abs(normal.y) < 0.7 ? Vector(0, 1, 0) : Vector(1, 0, 0));
        const Vector right = unit_or(rights[vertex] - normal * glm::dot(normal, rights[vertex]), glm::normalize(any));
        const Vec3 tangent = narrow(right);
        const float side = glm::dot(glm::cross(normal, right), ups[vertex]) < 0 ? -1.0f : 1.0f;
        tangents.push_back({tangent.x, tangent.y, tangent.z, side});
    }
    return tangents;
}

}  // namespace bunshin::bake
