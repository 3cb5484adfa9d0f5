// Blends and interpolation only ever average translations and scales, and no rotation changes a length. So the lengths
// along a chain of bones, at their largest over the keys, bound where its end can be in any pose.

#include <algorithm>
#include <cmath>

#include "play/hits/hits_data.h"
#include "pose/query.h"

namespace bunshin::detail {
namespace {

/// Covers rounding, and the gap at which sweeps touch.
constexpr float slack = 0.001f;

struct NodeLimits {
    Mat3x4 rest{};              ///< In model space.
    bool turns = false;         ///< Whether any clip turns or scales it or an ancestor.
    float stretch = 1;          ///< The most that it and its ancestors scale by.
    float length = 0;           ///< From its parent at rest, after their stretch.
    float longest_slide = 0;    ///< The most of `slides`.
    std::vector<float> slides;  ///< How far each clip moves it from its rest position, after that stretch.
};

float largest(Vec3 scale) { return std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)}); }

/// Calls `visit` with each translation or scale among the bone's keys.
template <class Visit>
void for_each_key(const ClipTracks& clip, Channel channel, std::uint32_t bone, const Visit& visit) {
    for (const VectorTrack& track : channel == Channel::scale ? clip.scales : clip.translations) {
        if (track.bone != bone) continue;
        if (track.frames.empty()) visit(track.offset);
        for (const auto& [x, y, z] : track.frames) {
            visit(track.offset + Vec3{track.step.x * x, track.step.y * y, track.step.z * z});
        }
    }
    for (const SparseTrack& track : clip.sparse) {
        if (track.channel != channel || track.target != bone) continue;
        for (std::size_t at = 0; at < track.values.size(); at += 3) {
            visit(Vec3{track.values[at], track.values[at + 1], track.values[at + 2]});
        }
    }
}

std::vector<NodeLimits> limits_of(const HitRigData& rig) {
    const Binding& binding = rig.model->data().binding;
    std::vector<NodeLimits> limits(rig.nodes.size());
    for (std::size_t node = 0; node < limits.size(); ++node) {
        limits[node].stretch = largest(binding.rig->bones[rig.nodes[node].bone].rest.scale);
    }
    for (std::uint32_t clip = 0; clip < binding.set->clips.size(); ++clip) {
        const ClipTracks tracks = unpack(*binding.set, clip);
        for (std::size_t node = 0; node < limits.size(); ++node) {
            float& stretch = limits[node].stretch;
            float& slide = limits[node].slides.emplace_back();
            for_each_key(tracks, Channel::scale, rig.nodes[node].bone,
                         [&](Vec3 scale) { stretch = std::max(stretch, largest(scale)); });
            for_each_key(tracks, Channel::translation, rig.nodes[node].bone,
                         [&](Vec3 at) { slide = std::max(slide, length(at - rig.nodes[node].rest_position)); });
        }
    }
    const NodeLimits top;
    for (std::size_t index = 0; index < limits.size(); ++index) {
        const RigNode& node = rig.nodes[index];
        const NodeLimits& parent = node.parent != no_index ? limits[node.parent] : top;
        NodeLimits& own = limits[index];
        const BoneLanes& lanes = binding.set->lanes[node.bone];
        own.rest = parent.rest * to_matrix(binding.rig->bones[node.bone].rest);
        own.turns = parent.turns || lanes.rotation != no_index || lanes.scale != no_index;
        own.stretch *= parent.stretch;
        own.length = length(node.rest_position) * parent.stretch;
        for (float& slide : own.slides) own.longest_slide = std::max(own.longest_slide, slide *= parent.stretch);
    }
    return limits;
}

class Surveyor {
public:
    Surveyor(const HitRigData& rig, float margin) : rig_(rig), limits_(limits_of(rig)), margin_(margin + slack) {}

    std::vector<Leash> leashes(const RigVolume& volume) const {
        std::vector<Leash> shared;
        const std::vector<Leash> other = leashes(volume.to);
        for (Leash leash : leashes(volume.from)) {
            const auto same =
                std::find_if(other.begin(), other.end(), [&](auto& each) { return each.node == leash.node; });
            if (same == other.end() || !limits_[leash.node].turns) continue;
            leash.radius = std::max(leash.radius, same->radius) + volume.radius + margin_;
            shared.insert(shared.begin(), leash);
        }
        return shared;
    }

    Territory territory(VolumeKind kind) const {
        Territory territory{.travel = std::vector<float>(rig_.model->data().binding.set->clips.size())};
        std::vector<Sphere> spheres;
        for (const RigVolume& volume : rig_.volumes) {
            if (volume.kind != kind) continue;
            for (const RigPoint& end : {volume.from, volume.to}) {
                spheres.push_back(survey(end, territory));
                spheres.back().radius += volume.radius + margin_;
            }
        }
        if (spheres.empty()) return territory;
        Bounds box{spheres[0].centre, spheres[0].centre};
        for (const Sphere& each : spheres) box = merge(box, bounds_of(each));
        Sphere& all = territory.sphere = {(box.min + box.max) * 0.5f, 0};
        for (const Sphere& each : spheres)
            all.radius = std::max(all.radius, length(each.centre - all.centre) + each.radius);
        return territory;
    }

private:
    float offset_length(const RigPoint& point) const {
        return length(point.offset) * (point.node != no_index ? limits_[point.node].stretch : 1);
    }

    /// From the point's node up.
    std::vector<Leash> leashes(const RigPoint& point) const {
        std::vector<Leash> chain;
        float radius = offset_length(point);
        for (std::uint32_t node = point.node; node != no_index; node = rig_.nodes[node].parent) {
            chain.push_back({node, radius});
            radius += limits_[node].length + limits_[node].longest_slide;
        }
        return chain;
    }

    /// The sphere that a point keeps to around the first bone that turns. It widens the territory's other limits.
    Sphere survey(const RigPoint& point, Territory& territory) const {
        if (point.node == no_index) return {point.offset, 0};
        Sphere sphere{transform_point(limits_[point.node].rest, point.offset), 0};
        float below = offset_length(point);
        std::vector<float> travel(territory.travel.size());
        for (std::uint32_t node = point.node; node != no_index; node = rig_.nodes[node].parent) {
            if (limits_[node].turns) sphere = {position_of(limits_[node].rest), below};
            below += limits_[node].length;
            for (std::size_t clip = 0; clip < travel.size(); ++clip) travel[clip] += limits_[node].slides[clip];
        }
        territory.constrained = std::max(territory.constrained, 2 * (below - sphere.radius));
        for (std::size_t clip = 0; clip < travel.size(); ++clip) {
            territory.travel[clip] = std::max(territory.travel[clip], travel[clip]);
        }
        return sphere;
    }

    const HitRigData& rig_;
    std::vector<NodeLimits> limits_;
    float margin_;
};

}  // namespace

void measure_reach(HitRigData& rig, float margin) {
    const Surveyor surveyor(rig, margin);
    for (RigVolume& volume : rig.volumes) volume.leashes = surveyor.leashes(volume);
    for (const VolumeKind kind : {VolumeKind::attack, VolumeKind::hurt, VolumeKind::push}) {
        rig.territories[static_cast<std::size_t>(kind)] = surveyor.territory(kind);
    }
}

}  // namespace bunshin::detail
