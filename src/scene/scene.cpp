#include "scene/scene.h"

#include <utility>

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

}  // namespace bunshin::scene
