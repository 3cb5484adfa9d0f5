#include "pose/query.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/inline_math.h"
#include "pose/cursor.h"
#include "pose/inertia.h"

namespace bunshin::detail {
namespace {

/// Keyed rotations come out far longer than 1. Gives whether the lane is keyed.
inline bool read_rotation(const Binding& binding, const Cursor& cursor, std::uint32_t bone, float* q) {
    const std::uint32_t lane = binding.set->lanes[bone].rotation;
    const bool keyed = lane < binding.set->rotation_blocks.keyed * block_lanes;
    if (cursor.frame == nullptr) {
        decode_rotation(*binding.set, cursor, bone, q);
    } else if (keyed) {
        const std::size_t first = rotation_key_index(lane, 0), frame_size = binding.set->frame_size();
        const auto key = [&](std::uint32_t i) {
            return static_cast<float>(cursor.blend(first + rotation_key_index(0, i), frame_size));
        };
        const float keys[4] = {key(0), key(1), key(2), key(3)};
        std::copy_n(keys, 4, q);
    } else {
        for (std::uint32_t i = 0; i < 4; ++i) q[i] = cursor.constants[binding.set->held_rotation_index(lane, i)];
    }
    if (cursor.patched != nullptr) patch_rotations(cursor, lane, 1, q);
    return keyed;
}

Quat sample_rotation(const Binding& binding, const Cursor& cursor, std::uint32_t bone) {
    float q[4];
    const bool keyed = read_rotation(binding, cursor, bone, q);
    return keyed ? inlined::normalize(Quat{q[0], q[1], q[2], q[3]}) : Quat{q[0], q[1], q[2], q[3]};
}

Vec3 sample_vector(const Binding& binding, const Cursor& cursor, std::uint32_t bone, Channel channel) {
    const std::uint32_t first_lane = binding.set->lanes[bone].of(channel);
    float v[3] = {};
    if (cursor.frame == nullptr) decode_vector(*binding.set, cursor, bone, channel, v);
    for (std::uint32_t i = 0; cursor.frame != nullptr && i < 3; ++i) {
        const std::uint32_t lane = first_lane + i;
        v[i] = cursor.constants[lane];
        if (lane >= binding.set->scalar_blocks.keyed * block_lanes) continue;
        const auto key =
            static_cast<float>(cursor.blend(binding.set->first_scalar_key() + lane, binding.set->frame_size()));
        v[i] += cursor.constants[binding.set->first_step() + lane] * (key * (1.0f / whole_share));
    }
    if (cursor.patched != nullptr) patch_scalars(cursor, first_lane, 3, v);
    return {v[0], v[1], v[2]};
}

Transform blend(const Binding& binding, std::span<const Sample> samples, std::uint32_t bone) {
    if (samples.size() == 1) return sample_bone(binding, samples[0].clip, samples[0].time, bone);
    Transform sum{.rotation = {0, 0, 0, 0}, .scale = {}};
    for (const Sample& sample : samples) {
        const Transform next = sample_bone(binding, sample.clip, sample.time, bone);
        const Quat s = sum.rotation;
        const Quat q = next.rotation;
        const float w = s.x * q.x + s.y * q.y + s.z * q.z + s.w * q.w < 0 ? -sample.weight : sample.weight;
        sum.rotation = {s.x + q.x * w, s.y + q.y * w, s.z + q.z * w, s.w + q.w * w};
        sum.position = inlined::add(sum.position, inlined::scaled(next.position, sample.weight));
        sum.scale = inlined::add(sum.scale, inlined::scaled(next.scale, sample.weight));
    }
    // What no clip touches keeps its exact value, although the weights sum to 1 only nearly.
    const BoneLanes& lanes = binding.set->lanes[bone];
    const Transform& rest = binding.rig->bones[bone].rest;
    return {lanes.translation == no_index ? rest.position : sum.position, inlined::normalize(sum.rotation),
            lanes.scale == no_index ? rest.scale : sum.scale};
}

/// Of any length.
Quat sum_rotations(const Binding& binding, std::span<const Cursor> blend, std::uint32_t bone) {
    Quat sum{0, 0, 0, 0};
    for (const Cursor& cursor : blend) {
        float q[4];
        read_rotation(binding, cursor, bone, q);
        if (blend.size() == 1) return {q[0], q[1], q[2], q[3]};
        const float squared = (q[0] * q[0] + q[1] * q[1]) + (q[2] * q[2] + q[3] * q[3]);
        const float weight = squared > 0 ? cursor.weight / std::sqrt(squared) : 0;
        const float w = sum.x * q[0] + sum.y * q[1] + sum.z * q[2] + sum.w * q[3] < 0 ? -weight : weight;
        sum = {sum.x + q[0] * w, sum.y + q[1] * w, sum.z + q[2] * w, sum.w + q[3] * w};
    }
    return sum;
}

Vec3 sum_vectors(const Binding& binding, std::span<const Cursor> blend, std::uint32_t bone, Channel channel) {
    Vec3 sum;
    for (const Cursor& cursor : blend) {
        const Vec3 v = sample_vector(binding, cursor, bone, channel);
        sum = {sum.x + v.x * cursor.weight, sum.y + v.y * cursor.weight, sum.z + v.z * cursor.weight};
    }
    return sum;
}

Transform lay_over(const Binding& binding, const Transform& below, const PoseLayer& layer, std::uint32_t bone) {
    const float share = layer.mask != nullptr ? layer.weight * layer.mask->bones[bone] : layer.weight;
    if (share == 0) return below;
    const Transform above = blend(binding, layer.samples, bone);
    if (!layer.additive) {
        return {inlined::lerp(below.position, above.position, share),
                inlined::nlerp(below.rotation, above.rotation, share), inlined::lerp(below.scale, above.scale, share)};
    }
    const Transform reference = sample_bone(binding, layer.reference.clip, layer.reference.time, bone);
    return {below.position + (above.position - reference.position) * share,
            below.rotation * nlerp({}, conjugate(reference.rotation) * above.rotation, share),
            below.scale + (above.scale - reference.scale) * share};
}

float sample_morph(const ModelData& model, const Sample& sample, std::uint32_t morph) {
    for (const SparseTrack& track : model.binding.set->clips[sample.clip].sparse) {
        if (track.channel == Channel::morph && track.target == morph) return evaluate(track, sample.time)[0];
    }
    return model.morphs[morph].rest_weight;
}

float blend_morph(const ModelData& model, std::span<const Sample> samples, std::uint32_t morph) {
    float sum = 0;
    for (const Sample& sample : samples) sum += sample_morph(model, sample, morph) * sample.weight;
    return sum;
}

Vec3 times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

Vec3 divided(Vec3 a, Vec3 b) {
    const auto divide = [](float x, float y) { return y != 0 ? x / y : 0; };
    return {divide(a.x, b.x), divide(a.y, b.y), divide(a.z, b.z)};
}

}  // namespace

Transform sample_bone(const Binding& binding, std::uint32_t clip, float time, std::uint32_t bone) {
    Cursor cursor;
    locate(*binding.set, {clip, time}, cursor);
    const BoneLanes& lanes = binding.set->lanes[bone];
    Transform local = binding.rig->bones[bone].rest;
    if (lanes.rotation != no_index) local.rotation = sample_rotation(binding, cursor, bone);
    if (lanes.translation != no_index) local.position = sample_vector(binding, cursor, bone, Channel::translation);
    if (lanes.scale != no_index) local.scale = sample_vector(binding, cursor, bone, Channel::scale);
    return local;
}

Transform bone_local(const Binding& binding, const Recipe& recipe, std::uint32_t bone) {
    Transform local = blend(binding, recipe.base, bone);
    for (const PoseLayer& layer : recipe.layers) local = lay_over(binding, local, layer, bone);
    if (recipe.inertia != nullptr) local = recipe.inertia->settle(binding.set->lanes[bone], local);
    for (const BoneEdit& edit : recipe.edits) {
        if (edit.bone == bone) apply(edit, local);
    }
    return local;
}

Mat3x4 compose_blend(const Binding& binding, std::span<const Cursor> blend, std::uint32_t bone, const Mat3x4& parent) {
    const BoneLanes& lanes = binding.set->lanes[bone];
    const Transform& rest = binding.rig->bones[bone].rest;
    const auto [x, y, z, w] = lanes.rotation == no_index ? rest.rotation : sum_rotations(binding, blend, bone);
    const Vec3 p =
        lanes.translation == no_index ? rest.position : sum_vectors(binding, blend, bone, Channel::translation);
    const Vec3 s = lanes.scale == no_index ? rest.scale : sum_vectors(binding, blend, bone, Channel::scale);
    const float squared = (x * x + y * y) + (z * z + w * w);
    const float two = squared > 0 ? 2 / squared : 0;  // normalises, with no root
    const Mat3x4 local = {
        {{(1 - two * (y * y + z * z)) * s.x, two * (x * y - z * w) * s.y, two * (x * z + y * w) * s.z, p.x},
         {two * (x * y + z * w) * s.x, (1 - two * (x * x + z * z)) * s.y, two * (y * z - x * w) * s.z, p.y},
         {two * (x * z - y * w) * s.x, two * (y * z + x * w) * s.y, (1 - two * (x * x + y * y)) * s.z, p.z}}};
    return inlined::multiply(parent, local);
}

void morph_weights(const ModelData& model, const Recipe& recipe, std::span<float> out) {
    for (std::uint32_t morph = 0; morph < model.morphs.size(); ++morph) {
        float weight = blend_morph(model, recipe.base, morph);
        for (const PoseLayer& layer : recipe.layers) {
            const float masked = layer.mask == nullptr               ? 1
                                 : morph < layer.mask->morphs.size() ? layer.mask->morphs[morph]
                                                                     : 0;
            const float from = layer.additive ? sample_morph(model, layer.reference, morph) : weight;
            weight += (blend_morph(model, layer.samples, morph) - from) * (layer.weight * masked);
        }
        const Inertia* inertia = recipe.inertia;
        if (inertia != nullptr && morph < inertia->layout->morphs)
            weight += inertia->slide(inertia->layout->morph_slide() + morph);
        out[morph] = weight;
    }
}

Transform to_bone_local(const JointPlacement& placement, const Transform& joint_local) {
    const Transform& before = placement.before;
    return {before.position + rotate(before.rotation, times(joint_local.position, before.scale)),
            normalize(before.rotation * joint_local.rotation * placement.after),
            times(joint_local.scale, placement.scale_factor)};
}

Transform to_joint_local(const JointPlacement& placement, const Transform& bone_local) {
    const Transform& before = placement.before;
    return {divided(rotate(conjugate(before.rotation), bone_local.position - before.position), before.scale),
            normalize(conjugate(before.rotation) * bone_local.rotation * conjugate(placement.after)),
            divided(bone_local.scale, placement.scale_factor)};
}

}  // namespace bunshin::detail
