#include "formats/gltf/write/reshape.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "scene/source.h"
#include "scene/visibility.h"

namespace bunshin::gltf {
namespace {

using scene::Geometry;
using scene::Instance;
using scene::Scene;

std::vector<std::uint32_t> unweighted_vertices(const Geometry& geometry) {
    std::vector<std::uint32_t> vertices;
    for (std::uint32_t vertex = 0; vertex < geometry.positions.size(); ++vertex) {
        const auto weights = std::span(geometry.weights).subspan(vertex * geometry.influences, geometry.influences);
        if (std::ranges::none_of(weights, [](float weight) { return weight > 0; })) vertices.push_back(vertex);
    }
    return vertices;
}

/// Vertices without weights follow the instance's node, so that becomes the skin's last joint.
void weight_every_vertex(Scene& scene) {
    std::map<std::pair<std::uint32_t, std::size_t>, std::uint32_t> weighted;  // by geometry and the skin's size
    for (Instance& instance : scene.instances) {
        if (scene.geometries[instance.geometry].influences == 0) instance.skin.clear();
        if (instance.skin.empty()) continue;
        const auto [known, is_new] = weighted.try_emplace({instance.geometry, instance.skin.size()}, instance.geometry);
        const auto loose =
            is_new ? unweighted_vertices(scene.geometries[instance.geometry]) : std::vector<std::uint32_t>{};
        if (!loose.empty()) {
            if (instance.skin.size() > 0xFFFF) throw scene::ImportError("a skin has too many joints for glTF");
            Geometry geometry = scene.geometries[instance.geometry];
            for (const std::size_t vertex : loose) {
                geometry.joints[vertex * geometry.influences] = static_cast<std::uint16_t>(instance.skin.size());
                geometry.weights[vertex * geometry.influences] = 1;
            }
            known->second = static_cast<std::uint32_t>(scene.geometries.size());
            scene.geometries.push_back(std::move(geometry));
        }
        if (known->second != instance.geometry) instance.skin.push_back({instance.node, instance.offset});
        instance.geometry = known->second;
        instance.offset = scene::Matrix(1);
    }
}

void separate_joints(Scene& scene, Instance& instance) {
    std::set<std::uint32_t> seen;
    for (scene::SkinJoint& joint : instance.skin) {
        if (seen.insert(joint.node).second) continue;
        joint.node = scene.add_node({scene.nodes[joint.node].name + " (bind)", joint.node, {}, true});
    }
}

void separate_instances(Scene& scene) {
    std::vector<bool> taken(scene.nodes.size()), is_parent(scene.nodes.size());
    for (const scene::Node& node : scene.nodes) {
        if (node.parent != no_index) is_parent[node.parent] = true;
    }
    for (const Instance& instance : scene.instances) {
        if (taken[instance.node]) is_parent[instance.node] = true;
        taken[instance.node] = true;
    }
    taken.assign(taken.size(), false);
    for (Instance& instance : scene.instances) {
        const std::string& node_name = scene.nodes[instance.node].name;
        const bool fits = !taken[instance.node] && instance.offset == scene::Matrix(1) &&
                          ((instance.visible && instance.visibility_morphs.empty()) || !is_parent[instance.node]);
        if (fits) {
            taken[instance.node] = true;
            continue;
        }
        const bool name_is_free = !instance.name.empty() && instance.name != node_name;
        instance.node =
            scene.add_node(name_is_free ? instance.name : node_name + " (mesh)", instance.node, instance.offset);
        instance.offset = scene::Matrix(1);
    }
}

bool has_skin_with_several_roots(const Scene& scene) {
    std::vector<std::uint32_t> roots;
    roots.reserve(scene.nodes.size());
    for (const scene::Node& node : scene.nodes) {
        roots.push_back(node.parent == no_index ? static_cast<std::uint32_t>(roots.size()) : roots[node.parent]);
    }
    return std::ranges::any_of(scene.instances, [&](const Instance& instance) {
        return std::ranges::any_of(instance.skin, [&](const scene::SkinJoint& joint) {
            return roots[joint.node] != roots[instance.skin[0].node];
        });
    });
}

void add_common_root(Scene& scene) {
    for (scene::Node& node : scene.nodes) node.parent = node.parent == no_index ? 0 : node.parent + 1;
    scene.nodes.insert(scene.nodes.begin(), {"(root)", no_index, {}, true});
    for (Instance& instance : scene.instances) {
        ++instance.node;
        for (scene::SkinJoint& joint : instance.skin) ++joint.node;
    }
    std::vector<std::uint32_t> numbers(scene.nodes.size());
    std::iota(numbers.begin(), numbers.end(), 1u);
    scene.renumber_springs_and_gaze(numbers);
    for (scene::Take& take : scene.takes) {
        for (scene::NodeMotion& motion : take.nodes) ++motion.node;
    }
}

}  // namespace

void reshape(Scene& scene) {
    std::erase_if(scene.instances,
                  [&](const Instance& instance) { return scene.geometries[instance.geometry].indices.empty(); });
    for (Instance& instance : scene.instances) instance.visibility_morphs = visibility_morphs_of(scene, instance);
    weight_every_vertex(scene);
    for (Instance& instance : scene.instances) separate_joints(scene, instance);
    separate_instances(scene);
    if (scene.nodes.empty() || has_skin_with_several_roots(scene)) add_common_root(scene);
}

}  // namespace bunshin::gltf
