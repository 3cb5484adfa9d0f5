#include "formats/maya/rig.h"

#include <map>

namespace bunshin::maya {

void Rig::add(Part part) {
    for (const auto triple : scene::AuthoredTransform::triples()) (part.transform.*triple).curves = {};
    parts_.push_back(std::move(part));
}

std::vector<scene::NodeMotion> Rig::animate(std::span<const scene::NodeChannels> channels) const {
    std::map<std::uint32_t, const scene::NodeChannels*> by_node;
    for (const scene::NodeChannels& each : channels) by_node[each.node] = &each;

    std::vector<scene::NodeMotion> motions;
    for (const Part& part : parts_) {
        scene::AuthoredTransform transform = part.transform;
        if (const auto own = by_node.find(part.place.node); own != by_node.end()) {
            transform.translate.curves = own->second->translation;
            transform.rotate.curves = own->second->rotation;
            transform.scale.curves = own->second->scale;
        }
        if (const auto parent = by_node.find(part.compensated); parent != by_node.end()) {
            transform.cancelled_scale.curves = parent->second->scale;
        }
        if (transform.driven()) scene::add_motion(part.place, transform, motions);
    }
    return motions;
}

}  // namespace bunshin::maya
