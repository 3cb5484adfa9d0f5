#include "formats/fbx/skeleton.h"

#include <algorithm>
#include <utility>

namespace bunshin::fbx {
namespace {

/// Curves hold floats and properties doubles, so a curve that holds the stored value differs from it by rounding.
bool differs(const Channel& channel, const Channel& stored, double floor) {
    return channel.signal || glm::distance(channel.value, stored.value) > 1e-6 * glm::length(stored.value) + floor;
}

}  // namespace

void inherit_scale(Placement& child, Inherit inherit, const Placement& parent) {
    if (child.mount == Mount::plain) return;
    child.parent_scale = parent.inherited.times(parent.channels.scale);
    child.inherited = inherit == Inherit::along_own_axes ? child.parent_scale : parent.inherited;
}

Skeleton::Skeleton(std::vector<Bone> bones, double metres) : bones_(std::move(bones)), metres_(metres) {}

std::vector<scene::NodeMotion> Skeleton::motions(const Changes& changes, scene::Source* source) const {
    constexpr double still_metres = 1e-8, still_degrees = 2e-5;
    struct Moved {
        Placement placement;
        bool rescaled = false;  ///< Whether s differs from the stored pose's.
    };
    std::map<std::uint32_t, Moved> moved;
    for (const auto& [index, channels] : changes) {
        const Placement& stored = bones_[index].stored;
        const bool rescaled = differs(channels.scale, stored.channels.scale, 0);
        if (rescaled || differs(channels.translation, stored.channels.translation, still_metres / metres_) ||
            differs(channels.rotation, stored.channels.rotation, still_degrees)) {
            moved.try_emplace(moved.end(), index, Moved{stored, rescaled})->second.placement.channels = channels;
        }
    }

    // Children come after their parents, so the loop goes on to those that it adds.
    std::vector<scene::NodeMotion> motions;
    for (const auto& [index, each] : moved) {
        const Bone& bone = bones_[index];
        const std::size_t factors = each.placement.parent_scale.factors.size();
        if (source) source->expand(sizeof(Placement) + 2 * factors * sizeof(scene::SignalPtr<scene::Vector>));
        if (source) source->check_nesting(factors);
        if (bone.helper != no_index) motions.push_back({bone.helper, make_signal(each.placement, Part::helper)});
        motions.push_back({bone.node, make_signal(each.placement, Part::own)});
        if (bone.unscaled != no_index) motions.push_back({bone.unscaled, make_signal(each.placement, Part::unscaled)});
        if (!each.rescaled) continue;
        for (const std::uint32_t child : bone.dependants) {
            Moved& below = moved.try_emplace(child, Moved{bones_[child].stored}).first->second;
            const Scale before = below.placement.inherited;
            inherit_scale(below.placement, bones_[child].inherit, each.placement);
            const Scale& after = below.placement.inherited;
            below.rescaled = below.rescaled || !after.factors.empty() || after.constant != before.constant;
        }
    }
    return motions;
}

std::vector<scene::NodeMotion> Skeleton::animate(std::span<const scene::NodeChannels> channels) const {
    const auto convert = [](Channel& channel, std::array<scene::SignalPtr<double>, 3> parts, double unit) {
        for (scene::SignalPtr<double>& part : parts) {
            if (part) part = scene::map_signal(part, [unit](double value) { return value / unit; });
        }
        channel = Channel::from_parts(channel.value, parts);
    };
    Changes changes;
    for (const scene::NodeChannels& each : channels) {
        const auto bone = std::partition_point(bones_.begin(), bones_.end(),
                                               [&](const Bone& other) { return other.node < each.node; });
        if (bone == bones_.end() || bone->node != each.node) continue;
        LocalChannels& local = changes[static_cast<std::uint32_t>(bone - bones_.begin())] = bone->stored.channels;
        convert(local.translation, each.translation, metres_);
        convert(local.rotation, each.rotation, scene::radians_per_degree);
        convert(local.scale, each.scale, 1);
    }
    return motions(changes, nullptr);
}

}  // namespace bunshin::fbx
