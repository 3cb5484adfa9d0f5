#include "formats/gltf/reader.h"

#include <algorithm>

#include "base/text.h"
#include "formats/gltf/animations.h"
#include "formats/gltf/container.h"
#include "formats/gltf/instances.h"
#include "formats/gltf/notes.h"
#include "formats/gltf/vrm.h"
#include "scene/document.h"

namespace bunshin::gltf {
namespace {

using scene::ImportError;

constexpr std::string_view known_extensions[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
};

bool is_known(std::string_view extension) {
    return std::ranges::find(known_extensions, extension) != std::end(known_extensions);
}

/// These change how a model is lit, never its shape, so it can be read without them even where they are required.
bool is_about_lighting(std::string_view extension) {
    return extension.starts_with("KHR_materials_") || extension == "KHR_lights_punctual";
}

void check_version(const Value& root) {
    const Value asset = root["asset"];
    if (!asset.is_object() || !asset["version"]) {
        throw ImportError("it is JSON, but not glTF: it has no asset.version", ErrorCode::unsupported);
    }
    const std::string version =
        asset["version"].is_text() ? asset["version"].text() : detail::concat(asset["version"].number());
    const std::string needed = asset["minVersion"].text("2.0");
    if ((version == "2" || version.starts_with("2.")) && needed == "2.0") return;
    throw ImportError("glTF version " + detail::quote(needed == "2.0" ? version : needed) + " is not supported; 2.0 is",
                      ErrorCode::unsupported);
}

void check_extensions(const Value& root, scene::Warnings& warnings) {
    for (const Value& name : root["extensionsRequired"].items()) {
        if (is_known(name.text()) || is_about_lighting(name.text()) || is_vrm_extension(name.text())) continue;
        throw ImportError("it requires the extension " + detail::quote(name.text()) + ", which is not supported",
                          ErrorCode::unsupported);
    }
    for (const Value& name : root["extensionsUsed"].items()) {
        if (is_known(name.text()) || is_vrm_extension(name.text())) continue;
        warnings.add(detail::concat("the extension ", detail::quote(name.text()), " is left out"));
    }
    if (root["cameras"].size() > 0) warnings.add("cameras are left out; their nodes stay");
}

}  // namespace

bool recognises(std::span<const std::byte> bytes) {
    if (is_glb(bytes)) return true;
    const std::string text = scene::opening_text(bytes);
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos || text[first] != '{') return false;
    const std::size_t second = text.find_first_not_of(" \t\r\n", first + 1);
    return second == std::string_view::npos || text[second] == '"' || text[second] == '}';
}

scene::Scene read(scene::Source& source) {
    const Container container = is_glb(source.bytes) ? split_glb(source.bytes) : Container{source.text(), {}};
    const Json json(container.json, source);
    check_version(json.root());
    check_extensions(json.root(), source.warnings);

    Document document(json.root(), container.binary, source);
    scene::Scene scene;
    std::vector<NodeLink> links = read_nodes(document, scene);
    read_instances(document, read_materials(document, scene), links, scene);
    read_animations(document, links, scene);
    read_vrm_roles(document, links, scene);
    read_vrm_springs(document, links, scene);
    read_vrm_face(document, links, scene);
    read_notes(document, scene);
    return scene;
}

}  // namespace bunshin::gltf
