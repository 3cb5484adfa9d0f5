#include "bunshin/pose.h"

#include <algorithm>
#include <cmath>

#include "base/float_mode.h"
#include "base/text.h"
#include "pose/joint_local.h"

namespace bunshin {
namespace {

using detail::concat;
using detail::quote;

Status check_size(const Model& model, std::size_t given, std::size_t wanted, std::string_view what) {
    if (given >= wanted) return {};
    return Error{ErrorCode::invalid_argument,
                 concat(quote(model.name()), " needs ", wanted, " ", what, ", not ", given)};
}

/// A bone that is no joint's own never moves, so it is found from the nearest one above that is.
Mat3x4 bone_from_joints(const detail::ModelData& model, std::span<const Mat3x4> joints, std::uint32_t bone) {
    const std::vector<detail::Bone>& bones = model.binding.rig->bones;
    Mat3x4 below;
    for (; bone != no_index && model.bone_joints[bone] == no_index; bone = bones[bone].parent) {
        below = to_matrix(bones[bone].rest) * below;
    }
    if (bone == no_index) return below;
    const std::uint32_t joint = model.bone_joints[bone];
    return joints[joint] * inverse(model.placements[joint].offset) * below;
}

}  // namespace

Status sample(const Model& model, std::uint32_t clip, float seconds, std::span<Transform> locals) {
    const detail::DefaultFloats default_floats;
    const detail::ModelData& data = model.data();
    if (clip >= data.clips.size()) {
        return Error{ErrorCode::not_found,
                     concat("no clip ", clip, " in ", quote(data.name), "; it has ", data.clips.size())};
    }
    if (std::isnan(seconds)) return Error{ErrorCode::invalid_argument, "the time is not a number"};
    if (Status fits = check_size(model, locals.size(), data.joints.size(), "transforms"); !fits) return fits;

    const float time = std::clamp(seconds, 0.0f, data.clips[clip].duration);
    for (std::uint32_t joint = 0; joint < data.joints.size(); ++joint) {
        locals[joint] =
            data.placements[joint].movable ? sample_joint(data, clip, time, joint) : data.joints[joint].rest;
    }
    return {};
}

Status to_model_space(const Model& model, std::span<const Transform> locals, std::span<Mat3x4> matrices) {
    const detail::DefaultFloats default_floats;
    const std::span<const Joint> joints = model.joints();
    if (Status fits = check_size(model, locals.size(), joints.size(), "transforms"); !fits) return fits;
    if (Status fits = check_size(model, matrices.size(), joints.size(), "matrices"); !fits) return fits;
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        const Mat3x4 local = to_matrix(locals[joint]);
        matrices[joint] = joints[joint].parent == no_index ? local : matrices[joints[joint].parent] * local;
    }
    return {};
}

Status to_palette(const Model& model, std::span<const Mat3x4> matrices, std::span<Mat3x4> palette) {
    const detail::DefaultFloats default_floats;
    if (Status fits = check_size(model, matrices.size(), model.joints().size(), "matrices"); !fits) return fits;
    if (Status fits = check_size(model, palette.size(), model.palette_size(), "palette entries"); !fits) return fits;
    auto out = palette.begin();
    for (const detail::PaletteEntry& entry : model.data().binding.rig->palette) {
        *out++ = bone_from_joints(model.data(), matrices, entry.bone) * entry.inverse_bind;
    }
    return {};
}

}  // namespace bunshin
