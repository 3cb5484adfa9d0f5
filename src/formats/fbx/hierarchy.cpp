#include "formats/fbx/hierarchy.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "formats/fbx/mounts.h"
#include "scene/visibility.h"

namespace bunshin::fbx {
namespace {

const Object* parent_of(const Object& model) {
    const Object* parent = nullptr;
    for (const Link& link : model.parents) {
        if (link.object->kind != Kind::model || !link.property.empty() || link.object == parent) continue;
        if (parent) {
            model.record.warn(
                detail::concat(detail::quote(model.name()), " has several parents; only the first counts"));
            break;
        }
        parent = link.object;
    }
    return parent;
}

Bone read_bone(const Properties& properties, std::uint32_t parent, const Settings& settings) {
    Bone bone{.parent = parent};
    const std::int64_t type = properties.integer("InheritType", 1);
    if (type == 0 || type == 2) bone.inherit = static_cast<Inherit>(type);
    bone.stored.pivots = Pivots(properties, settings.metres);
    bone.stored.channels = read_channels(properties);
    bone.stored.turned = parent == no_index && (settings.turn != bone.stored.turn || settings.mirror < 0);
    bone.stored.turn = settings.turn;
    bone.stored.mirror = settings.mirror;
    return bone;
}

}  // namespace

Hierarchy::Hierarchy(File& file, std::span<const StoredTake> takes, scene::Scene& scene)
    : file_(file), bone_of_(file.objects.all().size(), no_index) {
    std::vector<Bone> bones = read_bones();
    read_visibility(bones);
    choose_mounts(bones, bone_of_, takes);
    add_nodes(bones, scene);
    skeleton_ = std::make_shared<Skeleton>(std::move(bones), file.settings.metres);
    scene.rig = skeleton_;
}

std::vector<Bone> Hierarchy::read_bones() {
    const std::span<const Object> objects = file_.objects.all();
    const auto is_model = [](const Object& object) { return object.kind == Kind::model; };
    const auto count = static_cast<std::size_t>(std::count_if(objects.begin(), objects.end(), is_model));
    file_.source.check_nodes(count);
    std::vector<Bone> bones;
    bones.reserve(count);
    std::vector<std::uint32_t> depths;

    struct Waiting {
        const Object* model;
        const Object* parent;
    };
    std::vector<Waiting> line;  // A Model, and its ancestors that have no bone yet.
    for (const Object& object : objects) {
        for (const Object* model = is_model(object) ? &object : nullptr; model && bone_of_[model->index] == no_index;) {
            if (line.size() == count) model->record.fail(detail::quote(model->name()) + " is its own ancestor");
            line.push_back({model, parent_of(*model)});
            model = line.back().parent;
        }
        for (; !line.empty(); line.pop_back()) {
            const auto [model, parent] = line.back();
            bone_of_[model->index] = static_cast<std::uint32_t>(bones.size());
            models_.push_back(model);
            depths.push_back(parent ? depths[bone_of_[parent->index]] + 1 : 1);
            file_.source.check_nesting(depths.back());
            bones.push_back(read_bone(file_.objects.properties(*model), parent ? bone_of_[parent->index] : no_index,
                                      file_.settings));
        }
    }
    return bones;
}

void Hierarchy::read_visibility(const std::vector<Bone>& bones) {
    std::vector<bool> has_child(bones.size());
    for (std::size_t index = 0; index < bones.size(); ++index) {
        const Properties& properties = file_.objects.properties(*models_[index]);
        Showing own{.by_value = properties.number("Visibility", 1) > 0, .allowed = properties.flag("Show", true)};
        if (const std::uint32_t parent = bones[index].parent; parent != no_index) {
            // The children of a LOD group stand in for each other, the most detailed first.
            if (models_[parent]->subtype == "LodGroup" && has_child[parent]) own.allowed = false;
            // Hiding the bones of a character is not meant to hide the props that they carry.
            own.inherits =
                !models_[parent]->subtype.starts_with("Limb") && properties.flag("Visibility Inheritance", true);
            own.visible = !own.inherits || showing_[parent].visible;
            has_child[parent] = true;
        }
        own.visible = own.visible && own.by_value && own.allowed;
        showing_.push_back(own);
    }
}

void Hierarchy::add_nodes(std::vector<Bone>& bones, scene::Scene& scene) const {
    for (std::size_t index = 0; index < bones.size(); ++index) {
        Bone& bone = bones[index];
        const std::string name = models_[index]->name();
        std::uint32_t parent = no_index;
        if (bone.parent != no_index) {
            parent = bone.stored.mount == Mount::unscaled ? bones[bone.parent].unscaled : bones[bone.parent].node;
        }
        if (bone.stored.mount == Mount::helper) {
            parent = bone.helper =
                scene.add_node({name + " (compensation)", parent, bone.stored.at(Part::helper, 0), true});
        }
        bone.node = scene.add_node({name, parent, bone.stored.at(Part::own, 0)});
        const auto needs_unscaled = [&](std::uint32_t child) { return bones[child].stored.mount == Mount::unscaled; };
        if (std::any_of(bone.dependants.begin(), bone.dependants.end(), needs_unscaled)) {
            bone.unscaled = scene.add_node({name + " (unscaled)", parent, bone.stored.at(Part::unscaled, 0), true});
        }
        scene.nodes[bone.node].extras = file_.objects.properties(*models_[index]).user_properties();
        for (const std::uint32_t node : {bone.node, bone.unscaled}) {
            if (node == no_index) continue;
            scene.nodes[node].hidden = !showing_[index].by_value || !showing_[index].allowed;
            scene.nodes[node].inherits_visibility = showing_[index].inherits;
        }
    }
    file_.source.check_nodes(scene.nodes.size());
}

std::vector<scene::NodeMotion> Hierarchy::motions(const StoredTake& take) const {
    Skeleton::Changes changes;
    for (const PropertyMotion& motion : take.motions) {
        const std::uint32_t bone = bone_of_[motion.object->index];
        if (bone == no_index) continue;
        LocalChannels& channels = changes.try_emplace(bone, skeleton_->bone(bone).stored.channels).first->second;
        if (Channel* const channel = channels.find(motion.property)) *channel = motion.channel;
    }
    return skeleton_->motions(changes, &file_.source);
}

void Hierarchy::key_visibility(const PropertyMotion& motion, scene::Scene& scene, scene::Take& take) const {
    const std::uint32_t index = bone_of_[motion.object->index];
    // A constant that is partly see-through shows, as it does in the stored pose.
    const scene::SignalPtr<double> curve =
        motion.channel.signal
            ? scene::map_signal(motion.channel.signal, [](const scene::Vector& value) { return value.x; })
            : scene::make_signal<double>({.times = {take.start}, .values = {motion.channel.value.x > 0 ? 1.0 : 0.0}});
    const Bone& bone = skeleton_->bone(index);
    if (showing_[index].allowed) scene::key_visibility(scene, bone.node, curve, take);
    if (bone.unscaled != no_index)
        scene.nodes[bone.unscaled].visibility_morph = scene.nodes[bone.node].visibility_morph;
}

}  // namespace bunshin::fbx
