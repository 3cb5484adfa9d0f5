#include "scene/evaluate.h"

#include <algorithm>

namespace bunshin::scene {
namespace {

Pose stored_pose(const Scene& scene) {
    Pose pose;
    pose.locals.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) pose.locals.push_back(node.local);
    for (const Morph& morph : scene.morphs) pose.morph_weights.push_back(morph.rest_weight);
    return pose;
}

void compose(const Scene& scene, Pose& pose) {
    pose.worlds.resize(scene.nodes.size());
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const Matrix local = to_matrix(pose.locals[node]);
        const std::uint32_t parent = scene.nodes[node].parent;
        pose.worlds[node] = parent == no_index ? local : pose.worlds[parent] * local;
    }
}

struct Influences {
    std::span<const std::uint16_t> joints;
    std::span<const float> weights;
    double sum = 0;
};

/// Scales are averaged apart and applied first; rotations are flipped to the side of the heaviest.
Vector dual_quaternion_point(const Influences& influences, std::span<const Trs> parts, const Vector& point) {
    const auto heaviest = std::max_element(influences.weights.begin(), influences.weights.end());
    const Quaternion& pivot = parts[influences.joints[heaviest - influences.weights.begin()]].rotation;
    Quaternion real(0, 0, 0, 0);
    Quaternion dual(0, 0, 0, 0);
    Vector scale(0);
    for (std::size_t i = 0; i < influences.joints.size(); ++i) {
        if (influences.weights[i] == 0) continue;
        const Trs& part = parts[influences.joints[i]];
        const double weight = influences.weights[i] / influences.sum;
        const Quaternion rotation = part.rotation * (glm::dot(pivot, part.rotation) < 0 ? -weight : weight);
        real += rotation;
        dual += Quaternion(0, part.translation) * rotation;
        scale += part.scale * weight;
    }
    const Quaternion shift = dual * Quaternion(real.w, -real.x, -real.y, -real.z) / glm::dot(real, real);
    return glm::normalize(real) * (scale * point) + Vector(shift.x, shift.y, shift.z);
}

std::vector<Vector> morphed_vertices(const Geometry& geometry, const Instance& instance, const Pose& pose) {
    std::vector<Vector> vertices;
    vertices.reserve(geometry.positions.size());
    for (const Vec3 position : geometry.positions) vertices.push_back(widen(position));
    for (const MorphTarget& target : geometry.morph_targets) {
        const double share = target.share(static_cast<float>(pose.morph_weights[instance.morphs[target.morph]]));
        if (share == 0) continue;
        for (std::size_t i = 0; i < target.vertices.size(); ++i) {
            vertices[target.vertices[i]] += widen(target.positions[i]) * share;
        }
    }
    return vertices;
}

}  // namespace

Pose evaluate(const Scene& scene) {
    Pose pose = stored_pose(scene);
    compose(scene, pose);
    return pose;
}

Pose evaluate(const Scene& scene, const Take& take, double seconds) {
    const double time = take.start + std::clamp(seconds, 0.0, take.duration);
    Pose pose = stored_pose(scene);
    for (const NodeMotion& motion : take.nodes) pose.locals[motion.node] = motion.local->at(time);
    for (const MorphMotion& motion : take.morphs) pose.morph_weights[motion.morph] = motion.weight->at(time);
    compose(scene, pose);
    return pose;
}

std::vector<Vector> posed_vertices(const Scene& scene, const Instance& instance, const Pose& pose) {
    const Geometry& geometry = scene.geometries[instance.geometry];
    const Matrix rigid = pose.worlds[instance.node] * instance.offset;
    std::vector<Matrix> matrices;
    std::vector<Trs> parts;
    for (const SkinJoint& joint : instance.skin) {
        matrices.push_back(pose.worlds[joint.node] * joint.inverse_bind);
        if (!geometry.dual_quaternion.empty()) parts.push_back(decompose(matrices.back()));
    }

    const std::size_t count = instance.skin.empty() ? 0 : geometry.influences;
    std::vector<Vector> vertices = morphed_vertices(geometry, instance, pose);
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
        Influences influences{std::span(geometry.joints).subspan(vertex * count, count),
                              std::span(geometry.weights).subspan(vertex * count, count)};
        const Vector point = vertices[vertex];
        Vector linear(0);
        for (std::size_t i = 0; i < count; ++i) {
            const double weight = influences.weights[i];
            if (weight != 0) linear += transform_point(matrices[influences.joints[i]], point) * weight;
            influences.sum += weight;
        }
        if (!(influences.sum > 0)) {
            vertices[vertex] = transform_point(rigid, point);
            continue;
        }
        vertices[vertex] = linear / influences.sum;
        const double dual = parts.empty() ? 0 : geometry.dual_quaternion[vertex];
        if (dual != 0) vertices[vertex] += (dual_quaternion_point(influences, parts, point) - vertices[vertex]) * dual;
    }
    return vertices;
}

}  // namespace bunshin::scene
