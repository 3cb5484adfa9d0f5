#include "formats/bvh/reader.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/bvh/syntax.h"
#include "scene/document.h"
#include "scene/keys.h"

namespace bunshin::bvh {
namespace {

using scene::Trs;

/// Positions replace the offset. Rotations multiply in the order listed, so the last one acts first.
Trs local_at(const Joint& joint, const double* row, double metres_per_unit) {
    Trs local{joint.offset};
    for (const Channel& channel : joint.channels) {
        const double value = row[channel.column];
        if (channel.kind == Channel::Kind::position) {
            local.translation[channel.axis] = value;
        } else if (channel.kind == Channel::Kind::scale) {
            local.scale[channel.axis] = value;
        } else {
            const double half = value * scene::radians_per_degree / 2;
            scene::Vector axis(0);
            axis[channel.axis] = std::sin(half);
            local.rotation *= scene::Quaternion(std::cos(half), axis);
        }
    }
    local.translation *= metres_per_unit;
    return local;
}

/// One part of a joint's frames, or null if it has no channel of that kind.
template <class T>
scene::SignalPtr<T> part_of(const std::vector<Trs>& frames, T Trs::*part, const Joint& joint, Channel::Kind kind,
                            double frame_time) {
    const auto is_kind = [kind](const Channel& channel) { return channel.kind == kind; };
    if (std::none_of(joint.channels.begin(), joint.channels.end(), is_kind)) return nullptr;
    scene::Keys<T> keys;
    keys.times.reserve(frames.size());
    keys.values.reserve(frames.size());
    for (const Trs& frame : frames) {
        keys.times.push_back(static_cast<double>(keys.times.size()) * frame_time);
        keys.values.push_back(frame.*part);
    }
    return scene::make_signal(std::move(keys));
}

scene::Take read_take(const File& file, const scene::Scene& scene, scene::Source& source) {
    scene::Take take;
    take.name = source.name;
    take.baked = true;
    if (file.frames > 1) {
        take.duration = static_cast<double>(file.frames - 1) * file.frame_time;
        take.frame_rate = 1 / file.frame_time;
    }
    std::vector<Trs> frames(file.frames);
    for (std::uint32_t node = 0; node < file.joints.size(); ++node) {
        const Joint& joint = file.joints[node];
        if (joint.channels.empty()) continue;
        source.expand(file.frames, sizeof(Trs));
        for (std::size_t frame = 0; frame < file.frames; ++frame) {
            frames[frame] = local_at(joint, &file.values[frame * file.columns], source.options.scale);
        }
        take.nodes.push_back(
            {node, scene::combine(scene.nodes[node].local,
                                  part_of(frames, &Trs::translation, joint, Channel::Kind::position, file.frame_time),
                                  part_of(frames, &Trs::rotation, joint, Channel::Kind::rotation, file.frame_time),
                                  part_of(frames, &Trs::scale, joint, Channel::Kind::scale, file.frame_time))});
    }
    return take;
}

}  // namespace

bool recognises(std::span<const std::byte> bytes) {
    return detail::equal_ignoring_case(scene::opening_text(bytes).substr(0, 9), "HIERARCHY");
}

scene::Scene read(scene::Source& source) {
    const File file = parse(source);
    scene::Scene scene;
    for (const Joint& joint : file.joints) {
        scene.add_node({joint.name, joint.parent, {joint.offset * source.options.scale}});
    }
    if (file.frames > 0) scene.takes.push_back(read_take(file, scene, source));
    return scene;
}

}  // namespace bunshin::bvh
