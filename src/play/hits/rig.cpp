#include "play/hits/rig.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/finite.h"
#include "base/float_mode.h"
#include "base/text.h"
#include "pose/chain.h"

namespace bunshin {
namespace {

using namespace detail;

std::uint32_t node_of(HitRigData& rig, std::uint32_t bone) {
    const Binding& binding = rig.model->data().binding;
    std::vector<std::uint32_t> chain;
    for (; bone != no_index; bone = binding.rig->bones[bone].parent) chain.push_back(bone);
    std::uint32_t node = no_index;
    for (; !chain.empty() && rig.nodes.size() <= max_rig_nodes; chain.pop_back()) {
        bone = chain.back();
        const auto found =
            std::find_if(rig.nodes.begin(), rig.nodes.end(), [&](auto& each) { return each.bone == bone; });
        const std::uint32_t parent = std::exchange(node, static_cast<std::uint32_t>(found - rig.nodes.begin()));
        if (found != rig.nodes.end()) continue;
        rig.nodes.push_back(
            {bone, parent, binding.set->lanes[bone].translation != no_index, binding.rig->bones[bone].rest.position});
    }
    return node;
}

Result<RigPoint> bind_point(HitRigData& rig, const std::string& joint_name, Vec3 offset) {
    if (joint_name.empty()) return RigPoint{no_index, offset};
    const Result<std::uint32_t> joint = rig.model->find_joint(joint_name);
    if (!joint) return joint.error();
    const ModelData& model = rig.model->data();
    const Sample rest{model.binding.set->rest_clip()};
    const Vec3 scale = to_transform(joint_matrix(model, {.base = {&rest, 1}}, *joint)).scale;
    const auto unscaled = [](float metres, float by) { return std::isnormal(by) ? metres / std::abs(by) : metres; };
    const Vec3 local{unscaled(offset.x, scale.x), unscaled(offset.y, scale.y), unscaled(offset.z, scale.z)};
    const JointPlacement& placement = model.placements[*joint];
    return RigPoint{node_of(rig, placement.bone), transform_point(placement.offset, local)};
}

Result<RigVolume> bind_volume(HitRigData& rig, const VolumeDef& def) {
    const auto invalid = [](const char* message) { return Error{ErrorCode::invalid_argument, message}; };
    if (def.kind > VolumeKind::push) return invalid("it has no such kind");
    if (!is_finite(def.radius) || def.radius < 0) return invalid("the radius must be finite and not negative");
    if (!is_finite(def.offset) || !is_finite(def.end_offset.value_or(Vec3{}))) return invalid("offsets must be finite");
    if (def.group >= 32) return invalid("the group must be below 32");

    const Result<RigPoint> from = bind_point(rig, def.joint, def.offset);
    if (!from) return from.error();
    const Result<RigPoint> to = def.end_joint.empty() ? bind_point(rig, def.joint, def.end_offset.value_or(def.offset))
                                                      : bind_point(rig, def.end_joint, def.end_offset.value_or(Vec3{}));
    if (!to) return to.error();
    RigVolume volume{*from, *to, def.radius, def.kind, def.group};
    for (const ActiveRange& range : def.active) {
        const Result<std::uint32_t> clip = rig.model->find_clip(range.clip);
        if (!clip) return clip.error();
        if (!(range.start >= 0 && range.start <= range.stop && std::isfinite(range.stop))) {
            return invalid("an active range needs 0 <= start <= end");
        }
        volume.ranges.push_back({*clip, range.start, range.stop});
    }
    return volume;
}

}  // namespace

float detail::largest_scale(const Mat3x4& matrix) {
    float most = 0;
    for (int i = 0; i < 3; ++i) {
        const float x = matrix.m[0][i], y = matrix.m[1][i], z = matrix.m[2][i];
        most = std::max(most, x * x + y * y + z * z);
    }
    return std::sqrt(most);
}

HitRig::HitRig(std::unique_ptr<const HitRigData> data) : data_(std::move(data)) {}
HitRig::~HitRig() = default;

const ModelPtr& HitRig::model() const { return data_->model; }
std::span<const VolumeDef> HitRig::volumes() const { return data_->defs; }

Result<std::uint32_t> HitRig::find_volume(std::string_view name) const {
    for (std::uint32_t index = 0; index < data_->defs.size(); ++index) {
        if (data_->defs[index].name == name) return index;
    }
    std::vector<std::string_view> names;
    for (const VolumeDef& def : data_->defs) names.push_back(def.name);
    return unknown_name("volume", name, "the hit rig", names);
}

Result<HitRigPtr> make_hit_rig(ModelPtr model, const HitRigDef& def) {
    const DefaultFloats default_floats;
    if (!model) return Error{ErrorCode::invalid_argument, "a hit rig needs a model"};
    if (def.volumes.size() > max_volumes) {
        return Error{ErrorCode::limit_exceeded, concat("a hit rig has at most ", max_volumes, " volumes")};
    }
    if (!is_finite(def.margin) || def.margin < 0) {
        return Error{ErrorCode::invalid_argument, "a hit rig's margin must be finite and not negative"};
    }
    auto rig =
        std::make_unique<HitRigData>(HitRigData{.model = std::move(model), .defs = def.volumes, .layer = def.layer});
    for (const VolumeDef& each : def.volumes) {
        Result<RigVolume> volume = bind_volume(*rig, each);
        if (!volume)
            return Error{volume.error().code, concat("volume ", quote(each.name), ": ", volume.error().message)};
        const std::uint64_t bit = std::uint64_t{1} << rig->volumes.size();
        rig->of_kind[static_cast<std::size_t>(each.kind)] |= bit;
        rig->enabled |= each.enabled ? bit : 0;
        rig->volumes.push_back(*std::move(volume));
    }
    if (rig->nodes.size() > max_rig_nodes) {
        return Error{ErrorCode::limit_exceeded,
                     concat("a hit rig depends on at most ", max_rig_nodes, " moving joints")};
    }
    measure_reach(*rig, def.margin);
    return HitRigPtr(std::make_shared<HitRig>(std::move(rig)));
}

}  // namespace bunshin
