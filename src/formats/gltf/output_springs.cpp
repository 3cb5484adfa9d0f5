#include "base/model_parts.h"
#include "formats/gltf/output.h"

namespace bunshin::gltf {
namespace {

Output::Tree triple(Vec3 v) { return {Output::number(v.x), Output::number(v.y), Output::number(v.z)}; }

/// A reader that lacks the extension gets a sphere that touches nothing.
Output::Tree describe_collider(Output& out, const ColliderDef& collider) {
    Output::Tree shape = {{"offset", triple(collider.position)}};
    const bool plane = collider.shape == ColliderShape::plane, capsule = collider.shape == ColliderShape::capsule;
    if (plane) shape["normal"] = triple(collider.normal);
    if (!plane) shape["radius"] = Output::number(collider.radius);
    if (capsule) shape["tail"] = triple(collider.end);
    if (!plane && collider.inside) shape["inside"] = true;
    Output::Tree shapes = {{plane ? "plane" : capsule ? "capsule" : "sphere", std::move(shape)}};
    Output::Tree item = {{"node", detail::referenced_joint(collider.joint)}};
    if (plane || collider.inside) {
        out.extend(item, "VRMC_springBone_extended_collider", {{"specVersion", "1.0"}, {"shape", std::move(shapes)}});
        shapes = {{"sphere", {{"offset", triple({0, -1e4f, 0})}, {"radius", 0}}}};
    }
    item["shape"] = std::move(shapes);
    return item;
}

Output::Tree describe_joint(Output& out, std::uint32_t node, const SpringSettings& settings) {
    Output::Tree item = {{"node", node},
                         {"stiffness", Output::number(settings.stiffness)},
                         {"dragForce", Output::number(settings.drag)},
                         {"gravityPower", Output::number(settings.gravity)},
                         {"gravityDir", triple(settings.gravity_direction.value_or(Vec3{0, -1, 0}))},
                         {"hitRadius", Output::number(settings.radius)}};
    if (settings.max_angle < SpringSettings{}.max_angle) {
        Output::Tree limit;
        limit["cone"]["angle"] = Output::number(settings.max_angle);
        out.extend(item, "VRMC_springBone_limit", {{"specVersion", "1.0"}, {"limit", std::move(limit)}});
    }
    return item;
}

/// VRM 1 ends a chain with a node at its tip, which is added unless the last joint has a child there.
std::size_t tip_node(Output& out, const SpringDef& chain) {
    const std::uint32_t last = detail::referenced_joint(chain.joints.back());
    const scene::Node& node = out.scene.nodes[last];
    for (const Output::Tree& child : out.root["nodes"][last]["children"]) {
        const auto index = child.get<std::size_t>();
        if (!chain.tip || scene::narrow(out.scene.nodes[index].local.translation) == *chain.tip) return index;
    }
    const Vec3 onward = rotate(conjugate(scene::narrow(node.local.rotation)), scene::narrow(node.local.translation));
    const std::size_t added =
        out.add("nodes", {{"name", node.name + " (tip)"}, {"translation", triple(chain.tip.value_or(onward))}});
    out.root["nodes"][last]["children"].push_back(added);
    return added;
}

}  // namespace

void write_springs(Output& out) {
    const SpringsDef& springs = out.scene.springs;
    if (springs.chains.empty()) return;
    Output::Tree all = {{"specVersion", "1.0"}};
    std::map<std::string_view, std::size_t> groups;  // one for each name
    for (const ColliderDef& collider : springs.colliders) {
        if (collider.joint.empty()) {
            out.warnings.add("a collider that is on no joint is left out");
            continue;
        }
        const std::size_t group = groups.try_emplace(collider.name, groups.size()).first->second;
        all["colliderGroups"][group]["name"] = collider.name;
        all["colliders"].push_back(describe_collider(out, collider));
        const std::size_t index = all["colliders"].size() - 1;
        all["colliderGroups"][group]["colliders"].push_back(index);
    }
    for (const SpringDef& chain : springs.chains) {
        Output::Tree item = Output::named(chain.name);
        for (std::size_t index = 0; index < chain.joints.size(); ++index) {
            const SpringSettings settings =
                chain.settings.empty() ? SpringSettings{} : chain.settings[chain.settings.size() > 1 ? index : 0];
            item["joints"].push_back(describe_joint(out, detail::referenced_joint(chain.joints[index]), settings));
        }
        item["joints"].push_back({{"node", tip_node(out, chain)}});
        for (const std::string& name : chain.colliders) {
            if (groups.contains(name)) item["colliderGroups"].push_back(groups[name]);
        }
        if (!chain.center.empty()) item["center"] = detail::referenced_joint(chain.center);
        all["springs"].push_back(std::move(item));
    }
    out.extend(out.root, "VRMC_springBone", std::move(all));
}

}  // namespace bunshin::gltf
