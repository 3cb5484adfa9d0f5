#include "formats/fbx/mounts.h"

#include <algorithm>
#include <cmath>

namespace bunshin::fbx {
namespace {

using scene::Vector;

/// The bounds of all the values that a scale takes.
struct ScaleRange {
    Vector low{1}, high{1};
    bool uniform = true;

    static bool is_uniform(const Vector& scale) {
        constexpr double exporter_noise = 2e-5;
        return std::max(std::abs(scale.x - scale.y), std::abs(scale.x - scale.z)) <= exporter_noise * std::abs(scale.x);
    }

    void add(const Vector& scale) {
        low = glm::min(low, scale);
        high = glm::max(high, scale);
        uniform = uniform && is_uniform(scale);
    }

    /// Whether it comes so near zero that its reciprocal would not survive baking.
    bool nears_zero() const {
        for (int axis = 0; axis < 3; ++axis) {
            const double least = std::min(std::abs(low[axis]), std::abs(high[axis]));
            if (low[axis] * high[axis] <= 0 || least < 1e-6 || high[axis] - low[axis] > 100 * least) return true;
        }
        return false;
    }
};

/// What holds for a product of scales at all times.
struct ScaleKind {
    bool uniform = true, nears_zero = false;
};

void add_channel(ScaleRange& range, const Channel& channel, const scene::Take& take) {
    if (!channel.signal) return range.add(channel.value);
    scene::KeyTimes times{.keys = {take.start, take.start + take.duration}};
    channel.list_keys(take.start, take.start + take.duration, times);
    std::sort(times.keys.begin(), times.keys.end());
    times.keys.erase(std::unique(times.keys.begin(), times.keys.end()), times.keys.end());
    for (std::size_t i = 0; i < times.keys.size(); ++i) {
        range.add(channel.at(times.keys[i]));
        if (i == 0 || take.baked) continue;
        for (const double share : {1.0 / 3, 2.0 / 3})
            range.add(channel.at(std::lerp(times.keys[i - 1], times.keys[i], share)));
    }
}

struct Survey {
    ScaleRange scale;
    bool scale_matters = false;
    bool rotates = false;
};

std::vector<Survey> survey(const std::vector<Bone>& bones, std::span<const std::uint32_t> bone_of,
                           std::span<const StoredTake> takes) {
    std::vector<Survey> surveys;
    surveys.reserve(bones.size());
    for (const Bone& bone : bones) {
        const Vector& scale = bone.stored.channels.scale.value;
        const scene::Quaternion rotation = bone.stored.at(Part::own, 0).rotation;
        surveys.push_back({{scale, scale, ScaleRange::is_uniform(scale)}});
        surveys.back().rotates = glm::length(Vector(rotation.x, rotation.y, rotation.z)) > 1e-9;
        if (bone.parent != no_index && bone.inherit != Inherit::plain) surveys[bone.parent].scale_matters = true;
    }
    for (const StoredTake& take : takes) {
        for (const PropertyMotion& motion : take.motions) {
            const std::uint32_t index = bone_of[motion.object->index];
            if (index == no_index) continue;
            Survey& each = surveys[index];
            if (each.scale_matters && motion.property == "Lcl Scaling")
                add_channel(each.scale, motion.channel, take.take);
            if (!each.rotates && motion.property == "Lcl Rotation") {
                each.rotates =
                    motion.channel.signal || motion.channel.value != bones[index].stored.channels.rotation.value;
            }
        }
    }
    return surveys;
}

Mount simplest_mount(Inherit inherit, ScaleKind parent, bool rotates) {
    if (inherit == Inherit::plain || (inherit == Inherit::along_own_axes && parent.uniform)) return Mount::plain;
    if (parent.nears_zero) return Mount::unscaled;
    return parent.uniform || !rotates ? Mount::direct : Mount::helper;
}

}  // namespace

void choose_mounts(std::vector<Bone>& bones, std::span<const std::uint32_t> bone_of,
                   std::span<const StoredTake> takes) {
    const std::vector<Survey> surveys = survey(bones, bone_of, takes);
    std::vector<ScaleKind> inherited(bones.size());
    for (std::uint32_t index = 0; index < bones.size(); ++index) {
        Bone& bone = bones[index];
        if (bone.parent == no_index) continue;
        const ScaleRange& own = surveys[bone.parent].scale;
        const ScaleKind above = inherited[bone.parent];
        const ScaleKind whole{own.uniform && above.uniform, own.nears_zero() || above.nears_zero};
        bone.stored.mount = simplest_mount(bone.inherit, whole, surveys[index].rotates);
        if (bone.stored.mount == Mount::plain) continue;
        inherited[index] = bone.inherit == Inherit::along_own_axes ? whole : above;
        inherit_scale(bone.stored, bone.inherit, bones[bone.parent].stored);
        bones[bone.parent].dependants.push_back(index);
    }
}

}  // namespace bunshin::fbx
