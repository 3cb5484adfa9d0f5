#include "formats/maya/hierarchy.h"

#include <algorithm>

#include "base/text.h"
#include "formats/maya/rig.h"
#include "formats/maya/transforms.h"
#include "scene/visibility.h"

namespace bunshin::maya {
namespace {

using detail::concat;

bool is_transform(const Node& node) {
    constexpr std::string_view types[] = {"transform", "joint", "ikHandle", "ikEffector", "lodGroup", "place3dTexture"};
    return std::find(std::begin(types), std::end(types), node.type) != std::end(types) ||
           (!node.children.empty() && node.type != "mesh" && node.type != "camera");
}

bool is_default_camera(const Node& node) {
    const auto is_camera = [](const Node* child) { return child->type == "camera"; };
    return (node.name == "persp" || node.name == "top" || node.name == "front" || node.name == "side") &&
           std::any_of(node.children.begin(), node.children.end(), is_camera);
}

/// Takes nodes off the top until none is left, which only a loop of parents prevents.
void check_for_cycles(const Graph& graph, const scene::Document& document) {
    std::map<const Node*, std::size_t> parents_left;
    std::vector<const Node*> free;
    for (const Node& node : graph.nodes) {
        if (node.parents.empty()) free.push_back(&node);
        if (!node.parents.empty()) parents_left[&node] = node.parents.size();
    }
    while (!free.empty()) {
        const Node* node = free.back();
        free.pop_back();
        for (const Node* child : node->children) {
            if (--parents_left[child] == 0) free.push_back(child);
        }
    }
    for (const Node& node : graph.nodes) {
        if (parents_left[&node] > 0)
            document.fail(node.place, concat("the parents of ", detail::quote(node.name), " form a cycle"));
    }
}

class HierarchyReader {
public:
    HierarchyReader(const Graph& graph, scene::Source& source, scene::Scene& scene)
        : graph_(graph),
          source_(source),
          scene_(scene),
          drivers_(graph, source.warnings),
          transforms_(graph, drivers_) {
        take_.name = source.name;
        take_.start = drivers_.range().start;
        take_.duration = drivers_.range().stop - take_.start;
        take_.frame_rate = frame_rate(graph.units.time);
    }

    Hierarchy read() {
        for (auto node = graph_.nodes.rbegin(); node != graph_.nodes.rend(); ++node) {
            if (node->parents.empty() && !is_default_camera(*node)) pending_.push_back({&*node});
        }
        while (!pending_.empty()) {
            const Visit next = pending_.back();
            pending_.pop_back();
            visit(next);
        }
        drivers_.report();
        warn_of(surfaces_, "only polygons are read, so these surfaces are left out: ", "; convert them in Maya");
        if (!drivers_.range().empty) scene_.takes.push_back(std::move(take_));
        scene_.rig = std::move(rig_);
        return std::move(hierarchy_);
    }

private:
    struct Visit {
        const Node* node = nullptr;
        std::uint32_t parent = no_index;
        std::size_t depth = 1;
        bool visible = true;
    };

    void warn_of(const std::vector<std::string_view>& names, std::string_view before, std::string_view after) {
        if (!names.empty()) source_.warnings.add(concat(before, detail::quote_list(names), after));
    }

    /// A node's own visibility. Its curve is null unless that changes something.
    Driver visibility_of(const Node& node) {
        const Node* layer = node.source("do");
        if (layer != nullptr && layer->number("v", 1) == 0) return {.value = 0};
        Driver driver = drivers_.find(node, {"v"}, 1);
        driver.value = driver.value.value_or(1);
        if (driver.curve && !scene::changes_visibility(*driver.curve, *driver.value != 0, take_))
            driver.curve = nullptr;
        return driver;
    }

    void place_mesh(const Visit& at) {
        const Driver own = visibility_of(*at.node);
        const bool shown = *own.value != 0;
        Placement placement{at.node, at.parent, instances_[at.node]++, at.visible && shown, !shown && !own.curve};
        if (own.curve) {
            placement.visibility_morphs = {scene::add_visibility_morph(scene_, at.node->name, shown)};
            take_.morphs.push_back({placement.visibility_morphs[0], scene::visibility_weight(own.curve)});
        }
        hierarchy_.meshes.push_back(std::move(placement));
    }

    void visit(const Visit& at) {
        const Node& node = *at.node;
        source_.expand(1, sizeof(scene::Instance));
        if (is_transform(node)) {
            source_.check_nesting(at.depth);
            const std::uint32_t index = add_transform(node, at.parent);
            const Driver own = visibility_of(node);
            scene_.nodes[index].hidden = *own.value == 0;
            scene_.nodes[index].extras = added_attributes(node);
            source_.expand(scene_.nodes[index].extras.size());
            scene::key_visibility(scene_, index, own.curve, take_);
            const bool visible = at.visible && !scene_.nodes[index].hidden;
            for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
                pending_.push_back({*child, index, at.depth + 1, visible});
            }
        } else if (at.parent != no_index && node.number("io", 0) == 0) {
            if (node.type == "mesh") place_mesh(at);
            if (node.type == "nurbsSurface" || node.type == "subdiv") surfaces_.push_back(node.name);
        }
    }

    std::uint32_t add_transform(const Node& node, std::uint32_t parent) {
        source_.expand(2, sizeof(Rig::Part) + node.name.size());
        Rig::Part part{{}, transforms_.read(node), compensates_parent(node) ? parent : no_index};
        scene::Helpers helpers;
        helpers.allow_for(part.transform, drivers_.range());
        const bool inherits = node.number("it", 1) != 0;
        part.place = scene::add_authored_node(scene_, node.name, inherits ? parent : no_index, part.transform, helpers);
        source_.check_nodes(scene_.nodes.size());
        if (part.transform.driven()) scene::add_motion(part.place, part.transform, take_.nodes);
        const std::uint32_t index = part.place.node;
        hierarchy_.nodes.emplace(&node, index);
        rig_->add(std::move(part));
        return index;
    }

    const Graph& graph_;
    scene::Source& source_;
    scene::Scene& scene_;
    Drivers drivers_;
    Transforms transforms_;
    std::shared_ptr<Rig> rig_ = std::make_shared<Rig>();
    scene::Take take_;
    Hierarchy hierarchy_;
    std::vector<Visit> pending_;
    std::map<const Node*, std::uint32_t> instances_;
    std::vector<std::string_view> surfaces_;
};

}  // namespace

Hierarchy read_hierarchy(const Graph& graph, scene::Source& source, scene::Scene& scene) {
    check_for_cycles(graph, *graph.document);
    return HierarchyReader(graph, source, scene).read();
}

}  // namespace bunshin::maya
