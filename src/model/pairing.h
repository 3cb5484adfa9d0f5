#pragma once

// The joints that some sets of clips move, and which of a model's joints they are.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/model_data.h"

namespace bunshin::detail {

/// A joint that at least one of the sets moves.
struct Driver {
    std::string_view name;
    std::uint32_t parent = no_index;  ///< The nearest driver above.
    std::uint32_t joint = no_index;   ///< The model's, unless it lacks it.
    /// Its rest pose in the first set that has it. `lead` turns from the parent's axes to those that its keys are in,
    /// and `rest` is in those.
    Quat lead{};
    Transform rest{};
};

/// How one set sees a driver: a translation `t` of its keys lies at `origin + unit * t` from the driver's parent.
struct SetJoint {
    std::uint32_t joint = no_index;  ///< Unless the set lacks it.
    Vec3 origin{};
    float unit = 1;
    bool travels = false;  ///< Whether it is the hips, or above them.
};

struct PairedSet {
    std::vector<SetJoint> joints;  ///< For each driver.
    float stride = 1;              ///< The model's size over the set's.
};

struct Pairing {
    std::vector<Driver> drivers;           ///< Set by set, in the order of their bones.
    std::vector<std::uint32_t> driver_of;  ///< For each of the model's joints, or `no_index`.
    std::vector<PairedSet> sets;
};

/// Whether its clips are compact, and their tracks are the joints' own local transforms.
bool is_clip_set(const ModelData& model);

/// Errors and warnings are about the last set, as the others have been paired with this model before.
Result<Pairing> pair_joints(const ModelData& model, std::span<const ModelPtr> sets);

/// For each of `from`'s joints, the one of `to` that has its name without any namespace, or `no_index`.
std::vector<std::uint32_t> pair_by_name(const ModelData& from, const ModelData& to);
/// Likewise for morphs, by their whole names.
std::vector<std::uint32_t> pair_morphs(const ModelData& from, const ModelData& to);
/// Whether two models' offsets of one joint from its parent differ by more than builds do.
bool points_elsewhere(Vec3 a, Vec3 b);

/// Whether a scale is the same on all axes, so that it can move into the lengths below it.
bool is_even(Vec3 scale);
/// Each joint's rest pose in model space, leaving out the scales that are not even.
std::vector<Transform> rest_frames(std::span<const Joint> joints);
/// `frame` in the axes of `from`, whose scale is ignored.
Transform seen_from(const Transform& from, const Transform& frame);
/// Whether a rotation is of at most about that many radians.
bool is_slight(Quat rotation, float radians);

}  // namespace bunshin::detail
