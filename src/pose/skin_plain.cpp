#include <array>

#include "pose/skin_job.h"

namespace bunshin::detail {
namespace {

float dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
Quat add_scaled(Quat sum, Quat q, float w) {
    return {sum.x + q.x * w, sum.y + q.y * w, sum.z + q.z * w, sum.w + q.w * w};
}

void add_scaled(Mat3x4& sum, const Mat3x4& matrix, float weight) {
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) sum.m[row][column] += matrix.m[row][column] * weight;
    }
}

/// Palette matrices as dual quaternions and scales. Neighbouring vertices use the same few, so a small cache does.
class DualPalette {
public:
    struct Dual {
        std::uint32_t entry = no_index;
        Quat real, twice_dual;
        Vec3 scale;
    };

    explicit DualPalette(const Mat3x4* palette) : palette_(palette) {}

    Dual at(std::uint32_t entry) {
        Dual& dual = cache_[entry % cache_.size()];
        if (dual.entry != entry) {
            const auto [position, rotation, scale] = to_transform(palette_[entry]);
            dual = {entry, rotation, Quat{position.x, position.y, position.z, 0} * rotation, scale};
        }
        return dual;
    }

private:
    const Mat3x4* palette_;
    std::array<Dual, 64> cache_{};
};

/// Scales are averaged apart and applied first; rotations are flipped to the side of the first, which is the heaviest.
Mat3x4 dual_quaternion_matrix(const Mesh& mesh, std::size_t first, DualPalette& palette) {
    const Quat pivot = palette.at(mesh.entries[first]).real;
    Quat real{0, 0, 0, 0};
    Quat twice_dual{0, 0, 0, 0};
    Vec3 scale;
    for (std::size_t i = first; i < first + mesh.influences; ++i) {
        if (mesh.weights[i] == 0) continue;
        const DualPalette::Dual dual = palette.at(mesh.entries[i]);
        const float weight = dot(pivot, dual.real) < 0 ? -mesh.weights[i] : mesh.weights[i];
        real = add_scaled(real, dual.real, weight);
        twice_dual = add_scaled(twice_dual, dual.twice_dual, weight);
        scale = scale + dual.scale * mesh.weights[i];
    }
    const Quat shift = twice_dual * conjugate(real);
    return to_matrix({Vec3{shift.x, shift.y, shift.z} * (1 / dot(real, real)), normalize(real), scale});
}

/// By the cofactors, which unlike the inverse exist for every matrix.
Vec3 exact_normal(const Mat3x4& matrix, Vec3 normal, float mirror) {
    const auto row = [&](int i) { return Vec3{matrix.m[i][0], matrix.m[i][1], matrix.m[i][2]}; };
    const auto along = [&](int i, int j) { return dot(cross(row(i), row(j)), normal) * mirror; };
    return normalize(Vec3{along(1, 2), along(2, 0), along(0, 1)});
}

void transform_vertex(const SkinJob& job, const Mat3x4& matrix, std::size_t vertex) {
    const Mesh& mesh = *job.mesh;
    const SkinOutput& out = job.output;
    const float mirror = job.exact_normals && determinant(matrix) < 0 ? -1.0f : 1.0f;
    if (!out.positions.empty()) {
        out.positions[vertex] = transform_point(matrix, job.in_place ? out.positions[vertex] : mesh.positions[vertex]);
    }
    if (!out.normals.empty()) {
        const Vec3 normal = job.in_place ? out.normals[vertex] : mesh.normals[vertex];
        out.normals[vertex] =
            job.exact_normals ? exact_normal(matrix, normal, mirror) : transform_vector(matrix, normal);
    }
    if (!out.tangents.empty()) {
        const Vec4 tangent = job.in_place ? out.tangents[vertex] : mesh.tangents[vertex];
        Vec3 turned = transform_vector(matrix, {tangent.x, tangent.y, tangent.z});
        if (job.exact_normals) turned = normalize(turned);
        out.tangents[vertex] = {turned.x, turned.y, turned.z, tangent.w * mirror};
    }
}

}  // namespace

void skin_plainly(const SkinJob& job) {
    const Mesh& mesh = *job.mesh;
    DualPalette duals(job.palette);
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        const std::size_t first = vertex * mesh.influences;
        const float dual_share = mesh.dual_quaternion.empty() ? 0 : mesh.dual_quaternion[vertex];
        Mat3x4 matrix{{}};
        for (std::size_t i = first; i < first + mesh.influences; ++i) {
            if (mesh.weights[i] != 0)
                add_scaled(matrix, job.palette[mesh.entries[i]], mesh.weights[i] * (1 - dual_share));
        }
        if (dual_share != 0) add_scaled(matrix, dual_quaternion_matrix(mesh, first, duals), dual_share);
        transform_vertex(job, matrix, vertex);
    }
}

}  // namespace bunshin::detail
