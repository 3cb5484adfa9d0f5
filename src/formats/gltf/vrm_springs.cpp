// VRM 0's secondaryAnimation, and VRM 1's VRMC_springBone with its extended colliders and limits.

#include <algorithm>
#include <cmath>
#include <set>

#include "base/model_parts.h"
#include "base/text.h"
#include "formats/gltf/vrm.h"

namespace bunshin::gltf {
namespace {

/// VRM 0 gives a chain's last joint a tail of this many metres.
constexpr float leaf_tail = 0.07f;

float setting_of(const Value& json, double fallback, double most = 1e5) {
    return static_cast<float>(std::clamp(json.number(fallback), 0.0, most));
}

SpringSettings settings_of(const Value& json, std::string_view stiffness, double usual_drag) {
    SpringSettings settings{.stiffness = setting_of(json[stiffness], 1),
                            .drag = setting_of(json["dragForce"], usual_drag, 1),
                            .radius = setting_of(json["hitRadius"], 0)};
    const scene::Vector down(0, -1, 0);
    const scene::Vector pull =
        scene::widen(vrm_vector(json["gravityDir"], {0, -1, 0})) * json["gravityPower"].number(0);
    const double strength = glm::length(pull);
    settings.gravity = static_cast<float>(std::min(strength, 1e5));
    if (settings.gravity > 0 && pull / strength != down) settings.gravity_direction = scene::narrow(pull / strength);
    return settings;
}

class SpringReader {
public:
    SpringReader(const Document& document, std::span<const NodeLink> links, const scene::Scene& scene)
        : document_(document), links_(links), scene_(scene), taken_(scene.nodes.size()) {}

    SpringsDef read_version_0(const Value& json) && {
        const Value groups = json["colliderGroups"];
        std::vector<bool> has_collider(groups.size());
        for (std::size_t group = 0; group < groups.size(); ++group) {
            if (groups.at(group)["node"].number(-1) < 0) continue;
            for (const Value& sphere : groups.at(group)["colliders"].items()) {
                has_collider[group] = true;
                springs_.colliders.push_back({.name = detail::concat("colliders ", group),
                                              .joint = reference(groups.at(group)["node"]),
                                              .position = vrm_vector(sphere["offset"], {}),
                                              .radius = setting_of(sphere["radius"], 0)});
            }
        }
        for (const Value& group : json["boneGroups"].items()) {
            SpringDef shared{.name = group["comment"].text(""),
                             .settings = {settings_of(group, "stiffiness", 0.4)},
                             .center = group["center"].number(-1) < 0 ? "" : reference(group["center"])};
            for (const Value& index : group["colliderGroups"].items()) {
                if (index.number() >= 0 && has_collider[index.index(groups.size())])
                    shared.colliders.push_back(detail::concat("colliders ", index.whole()));
            }
            for (const Value& root : group["bones"].items()) {
                if (root.number() >= 0) add_tree(root.index(links_.size()), shared);
            }
        }
        return std::move(springs_);
    }

    SpringsDef read_version_1(const Value& json) && {
        for (const Value& collider : json["colliders"].items()) add_collider(collider);
        for (const Value& spring : json["springs"].items()) {
            SpringDef chain{.name = spring["name"].text(""),
                            .center = spring["center"] ? reference(spring["center"]) : ""};
            std::set<std::uint32_t> colliders;
            for (const Value& group : spring["colliderGroups"].items()) {
                const Value members = json["colliderGroups"].item(group)["colliders"];
                document_.source.expand(members.size(), sizeof(std::string));
                for (const Value& member : members.items()) colliders.insert(member.index(springs_.colliders.size()));
            }
            for (const std::uint32_t collider : colliders) chain.colliders.push_back(springs_.colliders[collider].name);
            document_.read_or_warn("a spring", [&] { add_listed_chain(spring["joints"].items(), std::move(chain)); });
        }
        return std::move(springs_);
    }

private:
    std::uint32_t node_of(const Value& index) const { return links_[index.index(links_.size())].node; }
    std::string reference(const Value& index) const { return detail::joint_reference(node_of(index)); }

    /// Where a node is in the space of one above it; nothing if it is not below that.
    std::optional<Vec3> place_under(std::uint32_t node, std::uint32_t above) const {
        scene::Vector place(0);
        if (node == above) return std::nullopt;
        for (; node != above; node = scene_.nodes[node].parent) {
            if (node == no_index || node < above) return std::nullopt;
            place = scene::transform_point(scene::to_matrix(scene_.nodes[node].local), place);
        }
        return scene::narrow(place);
    }

    void add_chain(SpringDef chain) {
        if (chain.name.empty()) chain.name = scene_.nodes[detail::referenced_joint(chain.joints[0])].name;
        document_.source.expand(sizeof chain + chain.name.size() + chain.colliders.size() * sizeof(std::string));
        springs_.chains.push_back(std::move(chain));
    }

    /// Everything below a root swings, each joint towards its first child. Its other children start chains.
    void add_tree(std::uint32_t root, const SpringDef& shared) {
        for (std::vector<std::uint32_t> starts = {root}; !starts.empty();) {
            std::uint32_t index = starts.back();
            starts.pop_back();
            if (taken_[links_[index].node]) continue;
            SpringDef chain = shared;
            while (!taken_[links_[index].node]) {
                const std::uint32_t node = links_[index].node;
                taken_[node] = true;
                chain.joints.push_back(detail::joint_reference(node));
                const Value children = document_.root["nodes"].at(index)["children"];
                if (children.size() == 0) {
                    const Vec3 way = normalize(scene::narrow(scene_.nodes[node].local.translation));
                    chain.tip = (way == Vec3{} ? Vec3{0, -1, 0} : way) * leaf_tail;
                    break;
                }
                for (std::size_t child = children.size(); child-- > 1;)
                    starts.push_back(children.at(child).index(links_.size()));
                index = children.at(0).index(links_.size());
                chain.tip = place_under(links_[index].node, node);
            }
            add_chain(std::move(chain));
        }
    }

    /// The last joint is only the tip of the one before.
    void add_listed_chain(const std::vector<Value>& joints, SpringDef chain) {
        for (std::size_t index = 0; index + 1 < joints.size(); ++index) {
            const std::uint32_t node = node_of(joints[index]["node"]);
            chain.tip = place_under(node_of(joints[index + 1]["node"]), node);
            if (!chain.tip) joints[index + 1]["node"].fail("is not below the joint before it");
            if (taken_[node]) joints[index]["node"].fail("is in another spring");
            chain.joints.push_back(detail::joint_reference(node));
            chain.settings.push_back(settings_of(joints[index], "stiffness", 0.5));
            read_limit(joints[index].extension("VRMC_springBone_limit")["limit"], chain.settings.back());
        }
        for (const std::string& joint : chain.joints) taken_[detail::referenced_joint(joint)] = true;
        if (!chain.joints.empty()) add_chain(std::move(chain));
    }

    /// Ours is a cone about the pose, so any other limit becomes the narrowest such cone that holds it.
    void read_limit(const Value& limit, SpringSettings& settings) const {
        const Value shape = limit["cone"] ? limit["cone"] : limit["hinge"] ? limit["hinge"] : limit["spherical"];
        if (!shape) return;
        const double half_turn = SpringSettings{}.max_angle;
        double angle = setting_of(shape["angle"], half_turn, half_turn);
        if (limit["spherical"]) {
            const double pitch = setting_of(shape["pitch"], half_turn, half_turn);
            const double yaw = setting_of(shape["yaw"], half_turn / 2, half_turn / 2);
            angle = std::max(pitch, std::acos(std::cos(pitch) * std::cos(yaw)));
        }
        const std::vector<double> q = shape["rotation"].numbers({0, 0, 0, 1});
        const double tilt = 2 * std::atan2(std::hypot(q[0], q[2]), std::hypot(q[1], q[3]));  // of its y axis
        settings.max_angle = static_cast<float>(std::min(angle + tilt, half_turn));
        if (!limit["cone"] || tilt > 1e-4)
            document_.source.warnings.add("a spring's hinge, spherical or tilted limit becomes the cone around it");
    }

    void add_collider(const Value& json) {
        const Value extended = json.extension("VRMC_springBone_extended_collider")["shape"];
        const Value shapes = extended ? extended : json["shape"];
        const Value shape = shapes["capsule"] ? shapes["capsule"]
                            : shapes["plane"] ? shapes["plane"]
                                              : shapes["sphere"];
        if (!shape) shapes.fail("is not a sphere, a capsule or a plane");
        ColliderDef collider{.name = detail::concat("collider ", springs_.colliders.size()),
                             .joint = reference(json["node"]),
                             .position = vrm_vector(shape["offset"], {}),
                             .radius = setting_of(shape["radius"], 0),
                             .inside = shape["inside"].flag(false)};
        if (shapes["capsule"]) {
            collider.shape = ColliderShape::capsule;
            collider.end = vrm_vector(shape["tail"], {});
        } else if (shapes["plane"]) {
            collider.shape = ColliderShape::plane;
            const Vec3 normal = vrm_vector(shape["normal"], {0, 0, 1});
            if (length(normal) < 1e-6f) shape["normal"].fail("has no length");
            collider.normal = normalize(normal);
        }
        springs_.colliders.push_back(std::move(collider));
    }

    const Document& document_;
    std::span<const NodeLink> links_;
    const scene::Scene& scene_;
    std::vector<bool> taken_;  // for each node of the scene: whether a chain has it
    SpringsDef springs_;
};

}  // namespace

void read_vrm_springs(const Document& document, std::span<const NodeLink> links, scene::Scene& scene) {
    const Value extensions = document.root["extensions"], version_1 = extensions.member("VRMC_springBone");
    const Value json = version_1 ? version_1 : extensions.member("VRM").member("secondaryAnimation");
    const Value list = json.member(version_1 ? "springs" : "boneGroups");
    if (!document.source.options.bake.springs || !list.is_array() || list.size() == 0) return;
    document.read_or_warn("its spring motion", [&] {
        SpringReader reader(document, links, scene);
        scene.springs = version_1 ? std::move(reader).read_version_1(json) : std::move(reader).read_version_0(json);
    });
}

}  // namespace bunshin::gltf
