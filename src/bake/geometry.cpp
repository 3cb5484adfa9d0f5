#include "bake/geometry.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace bunshin::bake {

Box transformed(const Matrix& matrix, const Box& box) {
    if (box.empty()) return box;
    Vector margin(0);
    for (int axis = 0; axis < 3; ++axis) margin += glm::abs(Vector(matrix[axis])) * box.half()[axis];
    Box out;
    out.add(scene::transform_point(matrix, box.centre()), margin);
    return out;
}

double farthest(const Matrix& matrix, const Box& box) {
    const Vector low = Vector(matrix[3]) + Vector(matrix[0]) * box.low.x + Vector(matrix[1]) * box.low.y +
                       Vector(matrix[2]) * box.low.z;
    const Vector x = Vector(matrix[0]) * (box.high.x - box.low.x);
    const Vector y = Vector(matrix[1]) * (box.high.y - box.low.y);
    const Vector z = Vector(matrix[2]) * (box.high.z - box.low.z);
    const auto edge = [&](const Vector& end) { return std::max(glm::dot(end, end), glm::dot(end + z, end + z)); };
    return std::sqrt(std::max(std::max(edge(low), edge(low + x)), std::max(edge(low + y), edge(low + x + y))));
}

double farthest(const Matrix& matrix, double radius) {
    // No eigenvalue of the axes' products with each other is above the sum of a row.
    double most = 0;
    for (int i = 0; i < 3; ++i) {
        double sum = 0;
        for (int j = 0; j < 3; ++j) sum += std::abs(glm::dot(Vector(matrix[i]), Vector(matrix[j])));
        most = std::max(most, sum);
    }
    return glm::length(Vector(matrix[3])) + radius * std::sqrt(most);
}

double stretch(const Matrix& matrix) {
    const auto square = [&](int axis) { return glm::dot(Vector(matrix[axis]), Vector(matrix[axis])); };
    return std::sqrt(std::max({square(0), square(1), square(2)}));
}

Matrix compose(const Matrix& a, const Matrix& b) {
    const auto column = [&](int i) { return a[0] * b[i].x + a[1] * b[i].y + a[2] * b[i].z; };
    return {column(0), column(1), column(2), column(3) + a[3]};
}

Similarity nearest_similarity(const Matrix& matrix) {
    const glm::dmat3 axes(matrix);
    const double scale = std::cbrt(glm::determinant(axes));
    if (!(std::abs(scale) > 1e-15 && std::abs(scale) < 1e15)) return {};
    const Quaternion rotation = glm::normalize(glm::quat_cast(axes / scale));
    return {{Vector(matrix[3]), rotation, Vector(scale)}, stretch(Matrix(axes / scale - glm::mat3_cast(rotation)))};
}

double distance(const Vector& a, const Vector& b) { return glm::length(a - b); }

double distance(const Quaternion& a, const Quaternion& b) {
    return 2 * glm::length(glm::dot(a, b) < 0 ? a + b : a - b);
}

}  // namespace bunshin::bake
