// A baked model in another convention. Axes are only swapped and negated, so keys keep every bit and the rig its
// kernel.

#include <algorithm>

#include "base/float_mode.h"
#include "clips/working_memory.h"
#include "model/model_data.h"

namespace bunshin {
namespace {

using namespace detail;

std::int16_t to_key(float value) { return static_cast<std::int16_t>(std::clamp(value, -32767.0f, 32767.0f)); }

template <class T>
void convert_all(std::vector<T>& values, const Conversion& conversion, T (Conversion::*convert)(T) const) {
    for (T& value : values) value = (conversion.*convert)(value);
}

void convert(Mesh& mesh, const Conversion& conversion) {
    convert_all(mesh.positions, conversion, &Conversion::point);
    convert_all(mesh.normals, conversion, &Conversion::direction);
    convert_all(mesh.tangents, conversion, &Conversion::tangent);
    conversion.triangles(mesh.indices);
    for (MorphTarget& target : mesh.morph_targets) {
        convert_all(target.positions, conversion, &Conversion::point);
        convert_all(target.normals, conversion, &Conversion::direction);
        convert_all(target.tangents, conversion, &Conversion::direction);
    }
}

void convert(RotationTrack& track, const Conversion& conversion) {
    track.constant = conversion.rotation(track.constant);
    for (auto& key : track.frames) {
        const Quat q = conversion.rotation(
            {static_cast<float>(key[0]), static_cast<float>(key[1]), static_cast<float>(key[2]), 0});
        key = {to_key(q.x), to_key(q.y), to_key(q.z), key[3]};
    }
}

/// The step takes the signs and the unit, and the keys just change places.
void convert(VectorTrack& track, const Conversion& conversion, Vec3 (Conversion::*value)(Vec3) const) {
    track.offset = (conversion.*value)(track.offset);
    track.step = (conversion.*value)(track.step);
    for (auto& key : track.frames) {
        const Vec3 v =
            conversion.scale({static_cast<float>(key[0]), static_cast<float>(key[1]), static_cast<float>(key[2])});
        key = {to_key(v.x), to_key(v.y), to_key(v.z)};
    }
}

void convert(SparseTrack& track, const Conversion& conversion) {
    if (track.channel == Channel::morph) return;
    for (std::size_t first = 0; first < track.values.size(); first += width(track.channel)) {
        float* key = &track.values[first];
        Vec3 v{key[0], key[1], key[2]};
        if (track.channel == Channel::rotation) {
            const Quat q = conversion.rotation({v.x, v.y, v.z, key[3]});
            v = {q.x, q.y, q.z};
        } else {
            v = track.channel == Channel::translation ? conversion.point(v) : conversion.scale(v);
        }
        key[0] = v.x;
        key[1] = v.y;
        key[2] = v.z;
    }
}

void convert(SpringsDef& springs, const Conversion& conversion) {
    const float unit = length(conversion.point({1, 0, 0}));
    for (ColliderDef& collider : springs.colliders) {
        collider.position = conversion.point(collider.position);
        collider.end = conversion.point(collider.end);
        collider.normal = conversion.direction(collider.normal);
        collider.radius *= unit;
    }
    for (SpringDef& chain : springs.chains) {
        if (chain.tip) chain.tip = conversion.point(*chain.tip);
        for (SpringSettings& settings : chain.settings) {
            settings.radius *= unit;
            if (settings.gravity_direction)
                settings.gravity_direction = conversion.direction(*settings.gravity_direction);
        }
    }
}

void convert(Gaze& gaze, const Conversion& conversion) {
    if (gaze.kind == GazeKind::none) return;
    gaze.origin = conversion.point(gaze.origin);
    for (Vec3* direction : {&gaze.front, &gaze.up, &gaze.left}) *direction = conversion.direction(*direction);
}

Result<ModelPtr> seal_converted(ModelData data, const Conversion& conversion) {
    const Binding& binding = data.binding;
    Skeleton skeleton = *binding.rig;
    for (Bone& bone : skeleton.bones) bone.rest = conversion.transform(bone.rest);
    for (PaletteEntry& entry : skeleton.palette) entry.inverse_bind = conversion.matrix(entry.inverse_bind);
    std::vector<ClipTracks> clips;
    for (std::uint32_t index = 0; index < binding.set->clips.size(); ++index) {
        ClipTracks& clip = clips.emplace_back(unpack(*binding.set, index));
        for (RotationTrack& track : clip.rotations) convert(track, conversion);
        for (VectorTrack& track : clip.translations) convert(track, conversion, &Conversion::point);
        for (VectorTrack& track : clip.scales) convert(track, conversion, &Conversion::scale);
        for (SparseTrack& track : clip.sparse) convert(track, conversion);
    }
    const WorkingMemory* working = binding.set->working.get();
    const Packing packing{.compact = working != nullptr, .working_bytes = working != nullptr ? working->limit : 0};
    return seal_model(std::move(data), std::move(skeleton), clips, packing);
}

}  // namespace

Result<ModelPtr> in_convention(const ModelPtr& model, const Convention& convention) {
    const DefaultFloats default_floats;
    if (!model) return Error{ErrorCode::invalid_argument, "there is no model to convert"};
    if (model->convention() == convention) return model;
    const Result<Conversion> conversion = Conversion::between(model->convention(), convention);
    if (!conversion) return conversion.error();

    ModelData data = model->data();
    data.convention = convention;
    for (Joint& joint : data.joints) joint.rest = conversion->transform(joint.rest);
    for (JointPlacement& placement : data.placements) {
        placement.offset = conversion->matrix(placement.offset);
        placement.before = conversion->transform(placement.before);
        placement.after = conversion->rotation(placement.after);
        placement.scale_factor = conversion->scale(placement.scale_factor);
    }
    for (Mesh& mesh : data.meshes) convert(mesh, *conversion);
    convert(data.springs, *conversion);
    convert(data.face.gaze, *conversion);
    return seal_converted(std::move(data), *conversion);
}

}  // namespace bunshin
