#include "scene/scene.h"

#include <utility>

#include "base/model_parts.h"

namespace bunshin::scene {

std::uint32_t Scene::add_node(Node node) {
    nodes.push_back(std::move(node));
    return static_cast<std::uint32_t>(nodes.size()) - 1;
}

std::uint32_t Scene::add_node(std::string name, std::uint32_t parent, const Matrix& local) {
    const ShearedTrs parts = decompose_exactly(local);
    if (!parts.sheared) return add_node({std::move(name), parent, parts.outer});
    const std::uint32_t helper = add_node({name + " (shear)", parent, parts.outer, true});
    return add_node({std::move(name), helper, {.rotation = parts.inner}});
}

void Scene::renumber_springs_and_gaze(const std::vector<std::uint32_t>& numbers) {
    const auto renumber = [&](std::string& joint) {
        if (!joint.empty()) joint = detail::joint_reference(numbers[detail::referenced_joint(joint)]);
    };
    for (ColliderDef& collider : springs.colliders) renumber(collider.joint);
    for (SpringDef& chain : springs.chains) {
        for (std::string& joint : chain.joints) renumber(joint);
        renumber(chain.center);
    }
    for (std::uint32_t* node : {&face.gaze.head, &face.gaze.left_eye, &face.gaze.right_eye}) {
        if (*node != no_index) *node = numbers[*node];
    }
}

}  // namespace bunshin::scene
