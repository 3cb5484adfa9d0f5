#include "formats/x/facing.h"

#include <algorithm>
#include <utility>

namespace bunshin::x {

bool is_mirrored(const scene::Scene& scene, const scene::Instance& instance, const scene::Pose& pose) {
    const scene::Geometry& geometry = scene.geometries[instance.geometry];
    scene::Matrix matrix = pose.worlds[instance.node] * instance.offset;
    if (!instance.skin.empty() && !geometry.weights.empty()) {
        const auto weights = std::span(geometry.weights).first(geometry.influences);
        const auto heaviest = std::ranges::max_element(weights);
        if (*heaviest > 0) {
            const scene::SkinJoint& joint = instance.skin[geometry.joints[heaviest - weights.begin()]];
            matrix = pose.worlds[joint.node] * joint.inverse_bind;
        }
    }
    return glm::determinant(glm::dmat3(matrix)) < 0;
}

void turn_mirrored_faces(scene::Scene& scene) {
    const scene::Pose stored = scene::evaluate(scene);
    std::vector<bool> judged(scene.geometries.size());
    for (const scene::Instance& instance : scene.instances) {
        if (judged[instance.geometry]) continue;
        judged[instance.geometry] = true;
        if (!is_mirrored(scene, instance, stored)) continue;
        std::vector<std::uint32_t>& indices = scene.geometries[instance.geometry].indices;
        for (std::size_t first = 0; first < indices.size(); first += 3)
            std::swap(indices[first + 1], indices[first + 2]);
    }
}

}  // namespace bunshin::x
