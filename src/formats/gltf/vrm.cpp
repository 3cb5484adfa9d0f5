#include "formats/gltf/vrm.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"

namespace bunshin::gltf {
namespace {

using anatomy::Part;

constexpr std::string_view first_vrm = "VRM";
constexpr std::array<std::string_view, 3> vrm_extensions = {"VRMC_vrm", "VRMC_vrm_animation", first_vrm};

/// VRM 0 counts the thumb's joints as it does a finger's.
std::string vrm_bone_name(anatomy::Role role, bool version_0) {
    constexpr std::string_view parts[] = {"",     "hips",     "spine",    "chest",    "upperChest", "neck",
                                          "head", "jaw",      "Eye",      "Shoulder", "UpperArm",   "LowerArm",
                                          "Hand", "UpperLeg", "LowerLeg", "Foot",     "Toes"};
    constexpr std::string_view fingers[] = {"Thumb", "Index", "Middle", "Ring", "Little"};
    constexpr std::string_view of_finger[] = {"Proximal", "Intermediate", "Distal"};
    constexpr std::string_view of_thumb[] = {"Metacarpal", "Proximal", "Distal"};
    const std::string_view side = role < anatomy::first_sided_role          ? ""
                                  : anatomy::side_of(role) == anatomy::left ? "left"
                                                                            : "right";
    const int part = static_cast<int>(anatomy::part_of(role)), digit = part - static_cast<int>(Part::thumb);
    if (digit < 0) return detail::concat(side, parts[part]);
    const int finger = digit / anatomy::finger_parts;
    return detail::concat(side, fingers[finger],
                          (finger == 0 && !version_0 ? of_thumb : of_finger)[digit % anatomy::finger_parts]);
}

/// VRM 0 has a list, where -1 stands for no node, and VRM 1 an object.
std::uint32_t node_of_bone(const Value& bones, const std::string& name, std::span<const NodeLink> links) {
    const auto node_of = [&](const Value& bone) {
        return bone["node"].number(-1) < 0 ? no_index : links[bone["node"].index(links.size())].node;
    };
    if (!bones.is_array()) return node_of(bones[name]);
    for (const Value& bone : bones.items()) {
        if (bone["bone"].text("") == name) return node_of(bone);
    }
    return no_index;
}

}  // namespace

bool is_vrm_extension(std::string_view name) {
    return std::ranges::find(vrm_extensions, name) != vrm_extensions.end() || name == "VRMC_springBone" ||
           name == "VRMC_springBone_extended_collider" || name == "VRMC_springBone_limit";
}

Vec3 vrm_vector(const Value& json, Vec3 fallback) {
    const std::vector<double> xyz = json.is_object()
                                        ? std::vector{json["x"].number(0), json["y"].number(0), 0 - json["z"].number(0)}
                                        : json.numbers({fallback.x, fallback.y, fallback.z});
    if (std::ranges::any_of(xyz, [](double part) { return std::abs(part) > 1e9; })) json.fail("is too large");
    return scene::narrow(scene::Vector(xyz[0], xyz[1], xyz[2]));
}

void read_vrm_roles(const Document& document, std::span<const NodeLink> links, scene::Scene& scene) try {
    for (const std::string_view extension : vrm_extensions) {
        const Value bones = document.root.extension(extension)["humanoid"]["humanBones"];
        if (!bones || (bones.is_array() && bones.size() == 0)) continue;
        for (anatomy::Role role = anatomy::role_of(Part::hips); role < anatomy::role_count; ++role) {
            scene.roles.push_back({role, node_of_bone(bones, vrm_bone_name(role, extension == first_vrm), links)});
        }
        return;
    }
} catch (const scene::ImportError& error) {
    scene.roles.clear();
    document.source.warnings.add(detail::concat("its VRM humanoid is left out: ", error.what()));
}

}  // namespace bunshin::gltf
