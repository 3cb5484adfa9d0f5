#include "model/driven_rig.h"

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "base/text.h"

namespace bunshin::detail {
namespace {

/// Radians that rounding in floats leaves of no rotation at all.
constexpr float no_turn = 4e-6f;

Vec3 product(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
Vec3 reciprocal(Vec3 v) { return {v.x != 0 ? 1 / v.x : 0, v.y != 0 ? 1 / v.y : 0, v.z != 0 ? 1 / v.z : 0}; }
Vec3 apply_to(const Transform& even, Vec3 point) { return even.position + rotate(even.rotation, point * even.scale.x); }

std::vector<bool> choose_bones(const ModelData& model, const Pairing& pairing) {
    std::vector<bool> is_bone(model.joints.size()), above_bone(model.joints.size());
    for (std::size_t joint = model.joints.size(); joint-- > 0;) {
        const auto& [name, parent, rest, extras] = model.joints[joint];
        is_bone[joint] = pairing.driver_of[joint] != no_index || model.placements[joint].movable ||
                         (above_bone[joint] && !is_even(rest.scale));
        if (parent != no_index && (is_bone[joint] || above_bone[joint])) above_bone[parent] = true;
    }
    return is_bone;
}

class BoneMaker {
public:
    BoneMaker(const ModelData& model, const Pairing& pairing)
        : model_(model), pairing_(pairing), joint_frames_(rest_frames(model.joints)) {
        rig_.driver_bones.assign(pairing.drivers.size(), no_index);
        rig_.driver_shifts.resize(pairing.drivers.size());
    }

    Result<DrivenRig> make() {
        const std::vector<bool> is_bone = choose_bones(model_, pairing_);
        for (std::uint32_t joint = 0; joint < model_.joints.size(); ++joint) {
            const auto& [name, parent, rest, extras] = model_.joints[joint];
            const JointPlacement above = parent == no_index ? JointPlacement{} : rig_.placements[parent];
            rig_.placements.push_back(is_bone[joint] ? add_joint(joint, above.bone)
                                                     : JointPlacement{above.bone, above.offset * to_matrix(rest)});
        }
        if (misplaced_.empty()) return std::move(rig_);
        return Error{ErrorCode::invalid_argument, concat("the model has other parents for ", quote_list(misplaced_))};
    }

private:
    Transform frame_of(std::uint32_t bone) const { return bone == no_index ? Transform{} : bone_frames_[bone]; }
    std::uint32_t bone_of(std::uint32_t driver) const {
        return driver == no_index ? no_index : rig_.driver_bones[driver];
    }

    std::uint32_t add_bone(std::uint32_t parent, const Transform& rest) {
        const Transform above = frame_of(parent);
        bone_frames_.push_back({apply_to(above, rest.position), normalize(above.rotation * rest.rotation)});
        rig_.skeleton.bones.push_back({parent, rest});
        return static_cast<std::uint32_t>(bone_frames_.size() - 1);
    }

    /// `parent`, or a constant bone below it, in the axes that the driver's keys are in.
    std::uint32_t lead_to(std::uint32_t driver, std::uint32_t parent) {
        const Transform top = frame_of(bone_of(pairing_.drivers[driver].parent)), own = frame_of(parent);
        const Quat axes = top.rotation * pairing_.drivers[driver].lead;
        rig_.driver_shifts[driver] = rotate(conjugate(axes), own.position - top.position);
        const Quat turn = normalize(conjugate(own.rotation) * axes);
        if (is_slight(turn, no_turn)) return parent;
        const auto known = leads_.find(parent);
        if (known != leads_.end() &&
            is_slight(conjugate(rig_.skeleton.bones[known->second].rest.rotation) * turn, no_turn))
            return known->second;
        return leads_[parent] = add_bone(parent, {.rotation = turn});
    }

    /// The drivers right above this one that the model lacks get bones too, so that their motion reaches it.
    std::uint32_t carry(std::uint32_t driver, std::uint32_t parent) {
        std::vector<std::uint32_t> lacking;
        std::uint32_t top = pairing_.drivers[driver].parent;
        for (; top != no_index && pairing_.drivers[top].joint == no_index; top = pairing_.drivers[top].parent)
            lacking.push_back(top);
        if (lacking.empty()) return parent;
        if (parent != bone_of(top)) misplaced_.push_back(pairing_.drivers[driver].name);
        for (std::size_t i = lacking.size(); i-- > 0;) {
            std::uint32_t& bone = rig_.driver_bones[lacking[i]];
            if (bone == no_index) bone = add_bone(lead_to(lacking[i], parent), pairing_.drivers[lacking[i]].rest);
            parent = bone;
        }
        return parent;
    }

    JointPlacement add_joint(std::uint32_t joint, std::uint32_t parent_bone) {
        const auto& [name, parent, rest, extras] = model_.joints[joint];
        const std::uint32_t driver = pairing_.driver_of[joint];
        if (driver != no_index) parent_bone = lead_to(driver, carry(driver, parent_bone));
        const Transform before =
            seen_from(frame_of(parent_bone), parent == no_index ? Transform{} : joint_frames_[parent]);
        const bool even = is_even(rest.scale);
        const Vec3 cancelled = even ? rest.scale : Vec3{1, 1, 1};
        const std::uint32_t bone =
            add_bone(parent_bone, {apply_to(before, rest.position), normalize(before.rotation * rest.rotation),
                                   even ? Vec3{1, 1, 1} : rest.scale});
        if (driver != no_index) rig_.driver_bones[driver] = bone;
        return {bone, to_matrix({.scale = cancelled * before.scale.x}), true, before, {}, reciprocal(cancelled)};
    }

    const ModelData& model_;
    const Pairing& pairing_;
    std::vector<Transform> joint_frames_, bone_frames_;  ///< In model space.
    std::map<std::uint32_t, std::uint32_t> leads_;       ///< The last constant bone below each.
    std::vector<std::string_view> misplaced_;
    DrivenRig rig_;
};

/// The old palette on the new bones, in the old order.
std::vector<PaletteEntry> move_palette(const ModelData& model, DrivenRig& rig) {
    const Skeleton& old = *model.binding.rig;
    std::vector<PaletteEntry> bones(old.bones.size());  // each old bone, as a constant on a new one
    const auto still = static_cast<std::uint32_t>(rig.skeleton.bones.size());
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        const std::uint32_t joint = model.bone_joints[bone], parent = old.bones[bone].parent;
        if (joint != no_index) {
            bones[bone] = {rig.placements[joint].bone,
                           rig.placements[joint].offset * inverse(model.placements[joint].offset)};
        } else {
            const PaletteEntry above = parent == no_index ? PaletteEntry{still} : bones[parent];
            bones[bone] = {above.bone, above.inverse_bind * to_matrix(old.bones[bone].rest)};
        }
    }
    std::vector<PaletteEntry> palette;
    palette.reserve(old.palette.size());
    for (const auto& [bone, inverse_bind] : old.palette)
        palette.push_back({bones[bone].bone, bones[bone].inverse_bind * inverse_bind});
    if (std::ranges::count(palette, still, &PaletteEntry::bone) > 0) rig.skeleton.bones.emplace_back();
    return palette;
}

/// A rigid mesh on a joint that the bake folded away gets an entry of its own, if a set moves that joint.
void free_rigid_meshes(const ModelData& model, const DrivenRig& rig, std::vector<PaletteEntry>& palette,
                       std::span<Mesh> meshes) {
    const Skeleton& old = *model.binding.rig;
    const std::vector<Mat3x4> rest = rest_matrices(rig.skeleton);
    const auto joint_above = [&](std::uint32_t bone) {
        while (bone != no_index && model.bone_joints[bone] == no_index) bone = old.bones[bone].parent;
        return bone;
    };
    for (Mesh& mesh : meshes) {
        if (mesh.entries.empty() || std::ranges::adjacent_find(mesh.entries, std::not_equal_to()) != mesh.entries.end())
            continue;
        const PaletteEntry entry = palette[mesh.entries[0]];
        const std::uint32_t bone = rig.placements[mesh.joint].bone;
        if (bone == no_index || bone == entry.bone ||
            joint_above(model.placements[mesh.joint].bone) != joint_above(old.palette[mesh.entries[0]].bone)) {
            continue;
        }
        std::ranges::fill(mesh.entries, static_cast<std::uint16_t>(palette.size()));
        palette.push_back({bone, inverse(rest[bone]) * rest[entry.bone] * entry.inverse_bind});
    }
}

/// From an old bone's local transform to the new one's.
struct BoneChange {
    std::uint32_t bone = no_index;
    Transform before;
    Quat after;
    Vec3 scale;

    Quat rotation(Quat q) const { return normalize(before.rotation * q * after); }
    Vec3 vector(Channel channel, Vec3 v) const {
        return channel == Channel::scale ? product(v, scale) : apply_to(before, v);
    }
};

BoneChange change_of(const ModelData& model, const DrivenRig& rig, std::uint32_t bone) {
    const std::uint32_t joint = model.bone_joints[bone];
    if (joint == no_index) return {};
    const JointPlacement &from = model.placements[joint], &to = rig.placements[joint];
    Transform before{{},
                     to.before.rotation * conjugate(from.before.rotation),
                     product(to.before.scale, reciprocal(from.before.scale))};
    before.position = to.before.position - apply_to(before, from.before.position);
    return {to.bone, before, conjugate(from.after), product(to.scale_factor, reciprocal(from.scale_factor))};
}

RotationTrack changed(const RotationTrack& track, const BoneChange& change) {
    std::vector<Quat> values;
    values.reserve(track.frames.size());
    for (const auto& [x, y, z, w] : track.frames)
        values.push_back(change.rotation({1.0f * x, 1.0f * y, 1.0f * z, 1.0f * w}));
    if (values.empty()) values.push_back(change.rotation(track.constant));
    if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) values.resize(1);
    return quantise(change.bone, values);
}

VectorTrack changed(const VectorTrack& track, Channel channel, const BoneChange& change) {
    std::vector<Vec3> values;
    values.reserve(track.frames.size());
    for (const auto& [x, y, z] : track.frames)
        values.push_back(change.vector(channel, track.offset + product(track.step, {1.0f * x, 1.0f * y, 1.0f * z})));
    if (values.empty()) values.push_back(change.vector(channel, track.offset));
    return quantise(change.bone, values);
}

SparseTrack changed(SparseTrack track, const BoneChange& change) {
    track.target = change.bone;
    for (std::size_t at = 0; at < track.values.size(); at += width(track.channel)) {
        float* key = &track.values[at];
        if (track.channel == Channel::rotation) {
            const Quat q = change.rotation({key[0], key[1], key[2], key[3]});
            key[0] = q.x, key[1] = q.y, key[2] = q.z, key[3] = q.w;
        } else {
            const Vec3 v = change.vector(track.channel, {key[0], key[1], key[2]});
            key[0] = v.x, key[1] = v.y, key[2] = v.z;
        }
    }
    return track;
}

}  // namespace

Result<DrivenRig> make_driven_rig(const ModelData& model, const Pairing& pairing, std::span<Mesh> meshes) {
    Result<DrivenRig> rig = BoneMaker(model, pairing).make();
    if (!rig) return rig;
    std::vector<PaletteEntry> palette = move_palette(model, *rig);
    free_rigid_meshes(model, *rig, palette, meshes);

    std::vector<std::pair<std::uint32_t, std::size_t>> order;
    order.reserve(palette.size());
    for (std::size_t entry = 0; entry < palette.size(); ++entry) order.emplace_back(palette[entry].bone, entry);
    std::sort(order.begin(), order.end());
    std::vector<std::uint16_t> places(palette.size());
    for (const auto& [bone, entry] : order) {
        places[entry] = static_cast<std::uint16_t>(rig->skeleton.palette.size());
        rig->skeleton.palette.push_back(palette[entry]);
    }
    for (Mesh& mesh : meshes) {
        for (std::uint16_t& entry : mesh.entries) entry = places[entry];
    }
    return rig;
}

ClipTracks on_driven_rig(const ModelData& model, const DrivenRig& rig, const ClipTracks& clip) {
    ClipTracks out{.duration = clip.duration, .rate = clip.rate, .frame_count = clip.frame_count};
    const auto has_joint = [&](std::uint32_t bone) { return model.bone_joints[bone] != no_index; };
    for (const RotationTrack& track : clip.rotations) {
        if (has_joint(track.bone)) out.rotations.push_back(changed(track, change_of(model, rig, track.bone)));
    }
    for (const Channel channel : {Channel::translation, Channel::scale}) {
        for (const VectorTrack& track : clip.vectors(channel)) {
            if (has_joint(track.bone))
                out.vectors(channel).push_back(changed(track, channel, change_of(model, rig, track.bone)));
        }
    }
    for (const SparseTrack& track : clip.sparse) {
        if (track.channel == Channel::morph) {
            out.sparse.push_back(track);
        } else if (has_joint(track.target)) {
            out.sparse.push_back(changed(track, change_of(model, rig, track.target)));
        }
    }
    return out;
}

}  // namespace bunshin::detail
