#include "bake/levers.h"

#include <algorithm>

#include "bake/props.h"

namespace bunshin::bake {
namespace {

/// The largest values that a node takes in any pose.
struct Extent {
    double translation = 0, scale = 0;
    double reach = 0;  ///< To what hangs on it, in its own space.

    void cover(const Trs& local) {
        const Vector sizes = glm::abs(local.scale);
        translation = std::max(translation, glm::length(local.translation));
        scale = std::max({scale, sizes.x, sizes.y, sizes.z});
    }
    double reach_from_parent() const { return translation + scale * reach; }
};

void cover_motion(const MotionSamples& motion, const Trs& stored, Extent& extent, PerChannel& change) {
    const Quaternion rotation = glm::normalize(stored.rotation);
    for (const Trs& value : motion.values) {
        extent.cover(value);
        change.rotation = std::max(change.rotation, distance(value.rotation, rotation));
        change.translation = std::max(change.translation, distance(value.translation, stored.translation));
        change.scale = std::max(change.scale, distance(value.scale, stored.scale));
    }
}

}  // namespace

std::vector<NodeLevers> find_levers(const Job& job, std::span<const Skin> skins, std::span<const TakeSamples> takes,
                                    const Gauge& gauge) {
    const scene::Scene& scene = job.scene;
    const std::size_t count = scene.nodes.size();
    std::vector<NodeLevers> levers(count);
    std::vector<Extent> extents(count);
    const std::vector<double> props = prop_reaches(job, gauge);
    for (std::size_t node = 0; node < count; ++node) {
        extents[node].cover(scene.nodes[node].local);
        extents[node].reach = levers[node].prop_reach = props[node];
    }
    for (const TakeSamples& take : takes) {
        for (const MotionSamples& motion : take.motions) {
            cover_motion(motion, scene.nodes[motion.node].local, extents[motion.node], levers[motion.node].change);
        }
    }
    for (const Skin& skin : skins) {
        for (const Slot& slot : skin.slots) {
            double& reach = extents[slot.node].reach;
            if (!slot.box.empty()) reach = std::max(reach, farthest(slot.to_node, slot.box));
        }
    }
    for (std::size_t node = count; node-- > 0;) {
        const std::uint32_t parent = scene.nodes[node].parent;
        if (parent != no_index)
            extents[parent].reach = std::max(extents[parent].reach, extents[node].reach_from_parent());
    }

    std::vector<double> units(count);  // the most that a length of 1 in each node's space can be, in model sizes
    for (std::size_t node = 0; node < count; ++node) {
        const std::uint32_t parent = scene.nodes[node].parent;
        const Extent& extent = extents[node];
        const double above = parent == no_index ? 1 / gauge.rest_size() : units[parent];
        units[node] = above * extent.scale;
        const double turning = std::max(units[node] * extent.reach, shortest_lever);
        levers[node].lever = {turning, above, extent.scale > 0 ? turning / extent.scale : turning};
        levers[node].parent_lever = std::max(above * extent.reach_from_parent(), shortest_lever);
    }
    return levers;
}

}  // namespace bunshin::bake
