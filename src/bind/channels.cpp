#include "bind/channels.h"

#include <cmath>

#include "scene/authored.h"
#include "scene/evaluate.h"

namespace bunshin::scene {
namespace {

struct Reading {
    bool stored_is_orient = false;
    bool root_converts_units = false;
};

AuthoredTransform transform_of(const Trs& stored, const NodeChannels& channels, double parent_scale, Reading reading) {
    AuthoredTransform transform{
        {stored.translation, channels.translation}, {Vector(0), channels.rotation}, {stored.scale, channels.scale}};
    (reading.stored_is_orient ? transform.orient : transform.rotate).value = to_euler(stored.rotation, EulerOrder::xyz);
    if (reading.root_converts_units && parent_scale > 0) {
        for (SignalPtr<double>& curve : transform.translate.curves) {
            if (curve) curve = map_signal(curve, [parent_scale](double metres) { return metres / parent_scale; });
        }
    }
    return transform;
}

}  // namespace

std::vector<NodeMotion> animate_without_rig(const Scene& character, std::span<const NodeChannels> channels,
                                            double start) {
    const Pose stored = evaluate(character);
    const auto animate = [&](Reading reading) {
        std::vector<NodeMotion> motions;
        for (const NodeChannels& each : channels) {
            const Node& node = character.nodes[each.node];
            const double parent_scale =
                node.parent == no_index ? 1 : glm::length(Vector(stored.worlds[node.parent][0]));
            add_motion({each.node}, transform_of(node.local, each, parent_scale, reading), motions);
        }
        return motions;
    };

    // Above zero where the second reading is the nearer.
    double turn_vote = 0, shift_vote = 0;
    const std::vector<NodeMotion> first = animate({false, false}), second = animate({true, true});
    for (std::size_t index = 0; index < first.size(); ++index) {
        const Trs& rest = stored.locals[first[index].node];
        const Trs a = first[index].local->at(start), b = second[index].local->at(start);
        turn_vote += std::abs(glm::dot(b.rotation, rest.rotation)) - std::abs(glm::dot(a.rotation, rest.rotation));
        shift_vote += glm::distance(a.translation, rest.translation) - glm::distance(b.translation, rest.translation);
    }
    return animate({turn_vote > 0, shift_vote > 0});
}

}  // namespace bunshin::scene
