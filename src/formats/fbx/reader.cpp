#include "formats/fbx/reader.h"

#include <map>
#include <set>

#include "base/text.h"
#include "formats/fbx/meshes.h"
#include "scene/document.h"
#include "scene/steps.h"

namespace bunshin::fbx {
namespace {

/// What to call objects of this one's kind, if the scene has no place for them; else empty.
std::string_view unsupported_kind(const Object& object) {
    const std::string_view type = object.record.name(), subtype = object.subtype;
    if (type == "Constraint") return "constraints";
    if (type == "Cache" || subtype == "VertexCacheDeformer") return "vertex caches";
    if (type == "Audio") return "sounds";
    if (object.kind != Kind::model) return {};
    if (subtype.find("Nurb") != std::string_view::npos || subtype == "Patch") return "NURBS and patches";
    if (subtype == "Line") return "lines";
    if (subtype == "Light") return "lights (their nodes are kept)";
    // Some exporters add the editor's own views to every file.
    if (subtype == "Camera" && !object.stored_name.starts_with("Producer ")) return "cameras (their nodes are kept)";
    return {};
}

/// Names of what is left out, by kind.
class Omissions {
public:
    void add(std::string_view kind, std::string name) { names_[kind].insert(std::move(name)); }

    void report(scene::Warnings& warnings) const {
        for (const auto& [kind, names] : names_) {
            const std::vector<std::string_view> list(names.begin(), names.end());
            warnings.add(detail::concat("left out: ", kind, ": ", detail::quote_list(list)));
        }
    }

private:
    std::map<std::string_view, std::set<std::string>> names_;
};

bool moves_node(const PropertyMotion& motion) {
    return motion.object->kind == Kind::model && LocalChannels().find(motion.property) != nullptr;
}

bool sets_visibility(const PropertyMotion& motion) {
    return motion.object->kind == Kind::model && motion.property == "Visibility";
}

}  // namespace

bool recognises(std::span<const std::byte> bytes) {
    const std::string_view text = scene::Source{.bytes = bytes}.text();
    return looks_binary(text) || looks_ascii(scene::opening_text(bytes));
}

scene::Scene read(scene::Source& source) {
    File file(source);
    std::vector<StoredTake> takes = read_stacks(file);
    if (takes.empty() && file.document.version() < 7000) takes = read_legacy_takes(file);

    scene::Scene scene;
    const Hierarchy hierarchy(file, takes, scene);
    Shapes shapes(file, scene);
    read_meshes(file, hierarchy, shapes, scene);

    Omissions omissions;
    for (StoredTake& stored : takes) {
        stored.take.nodes = hierarchy.motions(stored);
        for (const PropertyMotion& motion : stored.motions) {
            if (sets_visibility(motion)) continue;
            if (moves_node(motion) || shapes.animate(motion, stored.take) || !motion.channel.signal) continue;
            // Blender repeats each shape's curve on a property of the mesh.
            if (motion.object->child(Kind::blend_shape)) continue;
            omissions.add("the animation of these properties", decode_text(motion.property, file.document));
        }
        scene::keep_steps(stored.take, source.options.limits);
        // Afterwards, so that its steps do not change how the motion is baked.
        for (const PropertyMotion& motion : stored.motions) {
            if (sets_visibility(motion)) hierarchy.key_visibility(motion, scene, stored.take);
        }
        scene.takes.push_back(std::move(stored.take));
    }
    for (const Object& object : file.objects.all()) {
        if (const std::string_view kind = unsupported_kind(object); !kind.empty()) omissions.add(kind, object.name());
    }
    omissions.report(source.warnings);
    return scene;
}

}  // namespace bunshin::fbx
