#include "library/unbake.h"

#include <algorithm>
#include <map>

#include "base/model_parts.h"
#include "model/model_data.h"
#include "pose/joint_local.h"
#include "scene/keys.h"

namespace bunshin::library {
namespace {

using detail::ModelData;
using detail::SparseTrack;

/// A movable joint in one clip, sampled as the runtime does.
class JointSignal final : public scene::Signal<scene::Trs> {
public:
    JointSignal(ModelPtr model, std::uint32_t clip, std::uint32_t joint, std::vector<const SparseTrack*> sparse)
        : model_(std::move(model)), clip_(clip), joint_(joint), sparse_(std::move(sparse)) {}

    scene::Trs at(double seconds) const override {
        const auto time = static_cast<float>(std::clamp<double>(seconds, 0, packed().duration));
        return scene::widen(sample_joint(model_->data(), clip_, time, joint_));
    }

    void list_keys(double start, double stop, scene::KeyTimes& out) const override {
        const auto add = [&](std::vector<double>& list, double time) {
            if (time >= start && time <= stop) list.push_back(time);
        };
        const bool has_frames = packed().rate > 0 && model_->data().binding.set->frame_size() > 0;
        for (std::uint32_t frame = 0; has_frames && frame < packed().frame_count; ++frame) {
            add(out.keys, frame / double{packed().rate});
        }
        for (const SparseTrack* track : sparse_) {
            for (std::size_t key = 0; key < track->times.size(); ++key) {
                add(out.keys, track->times[key]);
                if (key > 0 && track->times[key] == track->times[key - 1]) add(out.jumps, track->times[key]);
            }
        }
    }

private:
    const detail::PackedClip& packed() const { return model_->data().binding.set->clips[clip_]; }

    ModelPtr model_;
    std::uint32_t clip_, joint_;
    std::vector<const SparseTrack*> sparse_;
};

scene::Take make_take(const ModelPtr& model, std::uint32_t index) {
    const ModelData& data = model->data();
    const Clip& clip = data.clips[index];
    scene::Take take{
        .name = clip.name, .duration = clip.duration, .frame_rate = clip.frame_rate, .extras = clip.extras};
    std::map<std::uint32_t, std::vector<const SparseTrack*>> sparse;
    for (const SparseTrack& track : data.binding.set->clips[index].sparse) {
        if (track.channel != detail::Channel::morph) {
            sparse[track.target].push_back(&track);
            continue;
        }
        take.morphs.push_back(
            {track.target, scene::make_signal<double>({.times = {track.times.begin(), track.times.end()},
                                                       .values = {track.values.begin(), track.values.end()}})});
    }
    for (std::uint32_t joint = 0; joint < data.joints.size(); ++joint) {
        const detail::JointPlacement& placement = data.placements[joint];
        if (!placement.movable) continue;
        take.nodes.push_back({joint, std::make_shared<JointSignal>(model, index, joint, sparse[placement.bone])});
    }
    return take;
}

/// The node and the bind matrix that each palette entry stands for.
std::vector<scene::SkinJoint> palette_joints(const ModelData& data, scene::Scene& scene) {
    const detail::Skeleton& skeleton = *data.binding.rig;
    std::vector<scene::SkinJoint> joints;
    std::uint32_t origin = no_index;
    for (const detail::PaletteEntry& entry : skeleton.palette) {
        scene::Matrix bind = scene::widen(entry.inverse_bind);
        std::uint32_t bone = entry.bone;
        for (; bone != no_index && data.bone_joints[bone] == no_index; bone = skeleton.bones[bone].parent) {
            bind = scene::to_matrix(scene::widen(skeleton.bones[bone].rest)) * bind;
        }
        if (bone != no_index) {
            const std::uint32_t joint = data.bone_joints[bone];
            joints.push_back({joint, glm::inverse(scene::widen(data.placements[joint].offset)) * bind});
            continue;
        }
        if (origin == no_index) origin = scene.add_node({.name = "(origin)", .helper = true});
        joints.push_back({origin, bind});
    }
    return joints;
}

/// The place of `value` in `values`, where it is added if it is new.
std::uint32_t place_in(std::map<std::uint32_t, std::uint32_t>& places, std::vector<std::uint32_t>& values,
                       std::uint32_t value) {
    const auto [known, is_new] = places.try_emplace(value, static_cast<std::uint32_t>(values.size()));
    if (is_new) values.push_back(value);
    return known->second;
}

void add_mesh(const Mesh& mesh, std::span<const scene::SkinJoint> palette, scene::Scene& scene) {
    scene::Instance instance{.name = mesh.name,
                             .node = mesh.joint,
                             .geometry = static_cast<std::uint32_t>(scene.geometries.size()),
                             .visible = mesh.visible,
                             .extras = mesh.extras,
                             .hidden_itself = !detail::shown_by_default(mesh),
                             .visibility_morphs = mesh.visibility_morphs};
    scene::Geometry geometry{.positions = mesh.positions,
                             .normals = mesh.normals,
                             .tangents = mesh.tangents,
                             .uv_sets = mesh.uv_sets,
                             .colors = mesh.colors,
                             .indices = mesh.indices,
                             .parts = mesh.parts,
                             .influences = mesh.influences,
                             .joints = mesh.entries,
                             .weights = mesh.weights,
                             .dual_quaternion = mesh.dual_quaternion,
                             .morph_targets = mesh.morph_targets,
                             .attributes = mesh.attributes};
    std::map<std::uint32_t, std::uint32_t> entry_places, material_places, morph_places;
    std::vector<std::uint32_t> entries;
    for (std::uint16_t& joint : geometry.joints)
        joint = static_cast<std::uint16_t>(place_in(entry_places, entries, joint));
    for (const std::uint32_t entry : entries) instance.skin.push_back(palette[entry]);
    for (MeshPart& part : geometry.parts) part.material = place_in(material_places, instance.surfaces, part.material);
    for (MorphTarget& target : geometry.morph_targets)
        target.morph = place_in(morph_places, instance.morphs, target.morph);
    scene.geometries.push_back(std::move(geometry));
    scene.instances.push_back(std::move(instance));
}

void add_surfaces(std::span<const Material> materials, scene::Scene& scene) {
    std::map<const Texture*, std::uint32_t> images;
    const auto take_image = [&](TexturePtr& texture) {
        if (!texture) return no_index;
        const auto [known, is_new] = images.try_emplace(texture.get(), static_cast<std::uint32_t>(scene.images.size()));
        if (is_new) scene.images.push_back({.name = texture->name, .texture = texture});
        texture = nullptr;
        return known->second;
    };
    for (const Material& material : materials) {
        scene::Surface& surface = scene.surfaces.emplace_back(scene::Surface{material});
        for (std::size_t slot = 0; slot < texture_slots; ++slot) {
            surface.*scene::surface_images[slot] = take_image(surface.material.*detail::material_textures[slot]);
        }
    }
}

}  // namespace

scene::Scene unbake(const ModelPtr& model) {
    const ModelData& data = model->data();
    scene::Scene scene;
    for (const Joint& joint : data.joints)
        scene.add_node({joint.name, joint.parent, scene::widen(joint.rest), false, joint.extras});
    scene.copyright = data.copyright;
    scene.extras = data.extras;
    scene.springs = data.springs;
    scene.face = data.face;
    scene.morphs = data.morphs;
    for (const detail::JointRole& stated : data.roles) {
        if (const std::optional<anatomy::Role> role = anatomy::find_role(stated.role))
            scene.roles.push_back({*role, stated.joint});
    }
    add_surfaces(data.materials, scene);
    if (!data.meshes.empty()) {
        const std::vector<scene::SkinJoint> palette = palette_joints(data, scene);
        for (const Mesh& mesh : data.meshes) add_mesh(mesh, palette, scene);
    }
    for (std::uint32_t clip = 0; clip < data.clips.size(); ++clip) scene.takes.push_back(make_take(model, clip));
    return scene;
}

}  // namespace bunshin::library
