#include "bind/helpers.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bunshin::scene {
namespace {

/// A rig that was made before its scene's nodes were renumbered.
class RenumberedRig final : public Rig {
public:
    RenumberedRig(std::shared_ptr<const Rig> rig, std::vector<std::uint32_t> numbers)
        : rig_(std::move(rig)), numbers_(std::move(numbers)) {}

    std::vector<NodeMotion> animate(std::span<const NodeChannels> channels) const override {
        std::vector<NodeChannels> before(channels.begin(), channels.end());
        for (NodeChannels& each : before) {
            each.node = static_cast<std::uint32_t>(std::lower_bound(numbers_.begin(), numbers_.end(), each.node) -
                                                   numbers_.begin());
        }
        std::vector<NodeMotion> motions = rig_->animate(before);
        for (NodeMotion& motion : motions) motion.node = numbers_[motion.node];
        return motions;
    }

private:
    std::shared_ptr<const Rig> rig_;
    std::vector<std::uint32_t> numbers_;  ///< The new index of each node; they rise.
};

void renumber(Scene& scene, std::vector<std::uint32_t> numbers) {
    for (Instance& instance : scene.instances) {
        instance.node = numbers[instance.node];
        for (SkinJoint& joint : instance.skin) joint.node = numbers[joint.node];
    }
    for (Take& take : scene.takes) {
        for (NodeMotion& motion : take.nodes) motion.node = numbers[motion.node];
        for (NodeChannels& channels : take.channels) channels.node = numbers[channels.node];
    }
    for (anatomy::StatedRole& stated : scene.roles) {
        if (stated.node != no_index) stated.node = numbers[stated.node];
    }
    scene.renumber_springs_and_gaze(numbers);
    if (scene.rig) scene.rig = std::make_shared<RenumberedRig>(std::move(scene.rig), std::move(numbers));
}

/// The helpers that no node of the character stands for, that stretch at some time, and that carry a single node.
std::vector<bool> missing_helpers(const Scene& clips, const Partners& partners) {
    std::vector<bool> missing(clips.nodes.size());
    std::vector<std::uint32_t> children(clips.nodes.size());
    for (std::size_t node = 0; node < clips.nodes.size(); ++node) {
        missing[node] = stretches(clips.nodes[node].local);
        if (clips.nodes[node].parent != no_index) ++children[clips.nodes[node].parent];
    }
    for (const Take& take : clips.takes) {
        for (const NodeMotion& motion : take.nodes) {
            if (!clips.nodes[motion.node].helper || missing[motion.node]) continue;
            KeyTimes times{.keys = {take.start, take.start + take.duration}};
            motion.local->list_keys(take.start, take.start + take.duration, times);
            missing[motion.node] = std::any_of(times.keys.begin(), times.keys.end(),
                                               [&](double time) { return stretches(motion.local->at(time)); });
        }
    }
    for (std::size_t node = 0; node < missing.size(); ++node)
        missing[node] = missing[node] && clips.nodes[node].helper && children[node] == 1;
    for (const std::uint32_t partner : partners) {
        if (partner != no_index) missing[partner] = false;
    }
    return missing;
}

}  // namespace

bool stretches(const Trs& local) {
    const Vector size = glm::abs(local.scale);
    return std::max(std::abs(size.x - size.y), std::abs(size.x - size.z)) > 1e-5 * size.x;
}

void add_missing_helpers(Scene& character, const Scene& clips, Partners& partners) {
    const std::vector<bool> missing = missing_helpers(clips, partners);
    if (std::find(missing.begin(), missing.end(), true) == missing.end()) return;

    std::vector<Node> nodes = std::exchange(character.nodes, {});
    const Partners old_partners = std::exchange(partners, {});
    std::vector<std::uint32_t> numbers;
    numbers.reserve(nodes.size());
    for (Node& node : nodes) {
        const std::uint32_t partner = old_partners[numbers.size()];
        const std::uint32_t above = partner == no_index ? no_index : clips.nodes[partner].parent;
        if (node.parent != no_index) node.parent = numbers[node.parent];
        if (above != no_index && missing[above]) {
            node.parent = character.add_node({.name = clips.nodes[above].name, .parent = node.parent, .helper = true});
            partners.push_back(above);
        }
        numbers.push_back(character.add_node(std::move(node)));
        partners.push_back(partner);
    }
    renumber(character, std::move(numbers));
}

}  // namespace bunshin::scene
