#include "formats/gltf/notes.h"

#include <algorithm>

#include "base/text.h"

namespace bunshin::gltf {
namespace {

std::string text_if_any(const Value& value) { return value.is_text() ? value.text() : ""; }

/// VRM states who made a character, and its licence, in place of a copyright line.
std::string vrm_copyright(const Value& meta) {
    if (!meta.is_object()) return {};
    if (std::string stated = text_if_any(meta["copyrightInformation"]); !stated.empty()) return stated;
    std::vector<Value> parts = meta["authors"].is_array() ? meta["authors"].items() : std::vector{meta["author"]};
    parts.push_back(meta["licenseName"] ? meta["licenseName"] : meta["licenseUrl"]);
    std::string line;
    for (const Value& part : parts) {
        if (!text_if_any(part).empty()) line += (line.empty() ? "" : ", ") + part.text();
    }
    return line;
}

bool any_has_extras(const Value& list, std::string_view apart_from = {}) {
    return list.is_array() && std::ranges::any_of(list.items(), [&](const Value& item) {
               if (!item.is_object()) return false;
               const std::string text = item["extras"].dump(apart_from);
               return !text.empty() && text != "{}";
           });
}

void warn_of_lost_extras(const Value& root, scene::Warnings& warnings) {
    std::vector<std::string_view> owners;
    for (const std::string_view list : {"skins", "textures", "images", "samplers", "accessors"}) {
        if (any_has_extras(root[list])) owners.push_back(list);
    }
    const auto on_primitives = [](const Value& mesh) {
        return mesh.is_object() && any_has_extras(mesh["primitives"], "targetNames");
    };
    if (root["meshes"].is_array() && std::ranges::any_of(root["meshes"].items(), on_primitives))
        owners.emplace_back("primitives");
    if (!owners.empty()) warnings.add("the extras of " + detail::quote_list(owners) + " are left out");
}

}  // namespace

void read_notes(const Document& document, scene::Scene& scene) {
    const Value root = document.root, asset = root["asset"], scenes = root["scenes"];
    const Value first_vrm = root["extensions"].member("VRM");
    const Value meta = (first_vrm ? first_vrm : root["extensions"].member("VRMC_vrm")).member("meta");
    scene.copyright = text_if_any(asset["copyright"]);
    if (scene.copyright.empty()) scene.copyright = vrm_copyright(meta);

    const Value shown = scenes.size() == 0 ? scenes : scenes.at(root["scene"].whole(0));
    const std::pair<std::string_view, Value> parts[] = {
        {"asset", asset["extras"]}, {"file", root["extras"]}, {"scene", shown.member("extras")}, {"vrm", meta}};
    for (const auto& [name, value] : parts) {
        if (value) scene.extras += detail::concat(scene.extras.empty() ? "{\"" : ",\"", name, "\":", value.dump());
    }
    if (!scene.extras.empty()) scene.extras += '}';
    warn_of_lost_extras(root, document.source.warnings);
}

}  // namespace bunshin::gltf
