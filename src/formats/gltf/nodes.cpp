#include "formats/gltf/nodes.h"

#include <algorithm>

#include "base/text.h"
#include "formats/gltf/transforms.h"

namespace bunshin::gltf {
namespace {

std::vector<std::uint32_t> find_parents(const Value& nodes) {
    std::vector<std::uint32_t> parents(nodes.size(), no_index);
    for (std::uint32_t index = 0; index < nodes.size(); ++index) {
        for (const Value& reference : nodes.at(index)["children"].items()) {
            std::uint32_t& parent = parents[reference.index(nodes.size())];
            if (parent != no_index && parent != index) {
                reference.fail(detail::concat("is already a child of node ", parent,
                                              "; a hierarchy can have no shared node and no cycle"));
            }
            parent = index;
        }
    }
    return parents;
}

/// The nodes that the default scene lists; with no scenes, all.
std::vector<bool> find_listed(const Value& root) {
    const Value scenes = root["scenes"];
    std::vector<bool> listed(root["nodes"].size(), scenes.size() == 0);
    if (scenes.size() == 0) return listed;
    const Value chosen = root["scene"] ? scenes.item(root["scene"]) : scenes.at(0);
    for (const Value& reference : chosen["nodes"].items()) listed[reference.index(listed.size())] = true;
    return listed;
}

std::uint32_t add_node(const Value& json, std::uint32_t parent, scene::Scene& scene) {
    std::string name = json["name"].text("");
    if (json["matrix"] && !json["translation"] && !json["rotation"] && !json["scale"]) {
        const std::vector<double> numbers = json["matrix"].numbers(std::vector<double>(16));
        return scene.add_node(std::move(name), parent, affine_matrix(numbers.data()));
    }
    return scene.add_node(
        {std::move(name), parent,
         make_trs(json["translation"].numbers({0, 0, 0}).data(), json["rotation"].numbers({0, 0, 0, 1}).data(),
                  json["scale"].numbers({1, 1, 1}).data())});
}

}  // namespace

std::vector<NodeLink> read_nodes(Document& document, scene::Scene& scene) {
    const Value nodes = document.root["nodes"];
    document.source.check_nodes(nodes.size());
    const std::vector<std::uint32_t> parents = find_parents(nodes);
    const std::vector<bool> listed = find_listed(document.root);

    struct Visit {
        std::uint32_t index, depth;
    };
    std::vector<Visit> stack;
    for (const bool in_scene : {false, true}) {
        for (auto index = static_cast<std::uint32_t>(nodes.size()); index-- > 0;) {
            if (parents[index] == no_index && listed[index] == in_scene) stack.push_back({index, 1});
        }
    }
    std::vector<NodeLink> links(nodes.size());
    while (!stack.empty()) {
        const Visit visit = stack.back();
        stack.pop_back();
        if (links[visit.index].node != no_index) continue;  // its parent lists it twice
        document.source.check_nesting(visit.depth);
        const Value json = nodes.at(visit.index);
        const NodeLink parent = parents[visit.index] != no_index ? links[parents[visit.index]] : NodeLink{};
        const std::uint32_t node = add_node(json, parent.node, scene);
        scene.nodes[node].extras = json["extras"].dump();
        scene.nodes[node].hidden = !json.extension("KHR_node_visibility")["visible"].flag(true);
        links[visit.index] = {.node = node,
                              .in_scene = parent.in_scene || listed[visit.index],
                              .visible = parent.visible && !scene.nodes[node].hidden};
        for (std::size_t child = json["children"].size(); child-- > 0;) {
            stack.push_back({json["children"].at(child).index(nodes.size()), visit.depth + 1});
        }
    }
    const auto unreached = std::ranges::find(links, no_index, &NodeLink::node);
    if (unreached != links.end()) nodes.at(unreached - links.begin()).fail("has no root: its ancestors form a cycle");
    return links;
}

}  // namespace bunshin::gltf
