#include "formats/x/writer.h"

#include <algorithm>

#include "base/text.h"
#include "formats/x/write_parts.h"

namespace bunshin::x {
namespace {

using detail::concat;
using detail::quote;

/// The header, and the templates that were added after the format's first version, which not every reader has built in.
constexpr std::string_view preamble = R"(xof 0303txt 0032
template XSkinMeshHeader {
 <3cf169ce-ff7c-44ab-93c0-f78f62d172e2>
 WORD nMaxSkinWeightsPerVertex;
 WORD nMaxSkinWeightsPerFace;
 WORD nBones;
}
template SkinWeights {
 <6f0d123b-bad2-4167-a0d0-80224f25fabb>
 STRING transformNodeName;
 DWORD nWeights;
 array DWORD vertexIndices[nWeights];
 array FLOAT weights[nWeights];
 Matrix4x4 matrixOffset;
}
template VertexElement {
 <f752461c-1e23-48f6-b9f8-8350850f336f>
 DWORD Type;
 DWORD Method;
 DWORD Usage;
 DWORD UsageIndex;
}
template DeclData {
 <bf22e553-292c-4781-9fea-62bd554bdd93>
 DWORD nElements;
 array VertexElement Elements[nElements];
 DWORD nDWords;
 array DWORD data[nDWords];
}
template AnimTicksPerSecond {
 <9e415a43-7ba6-4a73-8743-b73d47e88476>
 DWORD AnimTicksPerSecond;
})";

void warn_of_lost_settings(const scene::Surface& surface, scene::Warnings& warnings) {
    const Material& material = surface.material;
    const TextureSampling sampling = material.sampling(TextureSlot::diffuse);
    const std::pair<bool, std::string_view> settings[] = {
        {surface.normal_image != no_index, "normal textures"},
        {surface.emissive_image != no_index, "emissive textures"},
        {material.ambient != Material{}.ambient, "ambient colours"},
        {sampling.wrap_u != TextureWrap::repeat || sampling.wrap_v != TextureWrap::repeat, "texture wrap modes"},
        {!sampling.smooth || sampling.min_filter != MinFilter::automatic, "texture filters"},
        {sampling.transform != UvTransform{}, "texture transforms"},
        {material.metallic != 0 || material.roughness.value_or(1) != 1, "metal and roughness; they become a highlight"},
        {surface.metallic_roughness_image != no_index, "metal and roughness textures"},
        {surface.occlusion_image != no_index, "occlusion textures"},
        {material.alpha_mode == AlphaMode::mask && !surface.alpha_from_image, "alpha cutoffs"},
        {material.double_sided, "double-sided materials"},
        {material.unlit, "unlit materials"},
    };
    for (const auto& [used, what] : settings) {
        if (used) warnings.add(concat("a .x file cannot hold ", what));
    }
}

void warn_of_lost_data(const scene::Scene& scene, scene::Warnings& warnings) {
    using std::ranges::any_of;
    const auto has_extras = [](const auto& item) { return !item.extras.empty(); };
    const bool extras = has_extras(scene) || any_of(scene.nodes, has_extras) || any_of(scene.instances, has_extras) ||
                        any_of(scene.takes, has_extras) ||
                        any_of(scene.surfaces, has_extras, &scene::Surface::material);
    const std::pair<bool, std::string_view> data[] = {
        {extras, "extras and user properties"},
        {!scene.copyright.empty(), "the copyright line"},
        {any_of(scene.geometries, [](const scene::Geometry& each) { return !each.attributes.empty(); }),
         "further vertex colours and custom attributes"},
        {any_of(scene.morphs, &Morph::visibility), "keyed visibility"},
        {!scene.springs.chains.empty(), "springs"},
        {!scene.face.expressions.empty() || scene.face.gaze.kind != GazeKind::none, "expressions and gaze"},
        {!scene.roles.empty(), "a humanoid's roles"},
    };
    for (const auto& [used, what] : data) {
        if (used) warnings.add(concat("a .x file cannot hold ", what));
    }
}

std::string_view texture_path(Writing& writing, const scene::Surface& surface) {
    if (surface.image == no_index) return {};
    const scene::Image& image = writing.scene.images[surface.image];
    const auto unspellable = [](char letter) { return letter == '"' || static_cast<unsigned char>(letter) < ' '; };
    if (!image.path.empty() && std::none_of(image.path.begin(), image.path.end(), unspellable)) return image.path;
    writing.warnings.add(
        concat("the image ", quote(image.name), " has no path that a .x file can hold; it is left out"));
    return {};
}

void write_materials(Writing& writing) {
    for (const scene::Surface& surface : writing.scene.surfaces) {
        Material material = surface.material;
        // Readers blend wherever the alpha is under 1.
        if (material.alpha_mode == AlphaMode::opaque && !surface.alpha_from_image) material.diffuse.a = 1;
        // Without its texture, the factor would light up the whole surface.
        if (surface.emissive_image != no_index) material.emissive = Material{}.emissive;
        writing.material_names.push_back(writing.names.spell(material.name));
        write_material(writing.out, writing.material_names.back(), material, texture_path(writing, surface));
        warn_of_lost_settings(surface, writing.warnings);
    }
}

void write_frames(Writing& writing) {
    const scene::Scene& scene = writing.scene;
    std::vector<std::vector<std::uint32_t>> children(scene.nodes.size());
    std::vector<std::uint32_t> pending;  // nodes to open, the next one last; `no_index` closes a frame
    for (auto node = static_cast<std::uint32_t>(scene.nodes.size()); node-- > 0;) {
        const std::uint32_t parent = scene.nodes[node].parent;
        (parent == no_index ? pending : children[parent]).push_back(node);
    }
    std::vector<std::vector<const scene::Instance*>> instances(scene.nodes.size());
    for (const scene::Instance& instance : scene.instances) instances[instance.node].push_back(&instance);

    while (!pending.empty()) {
        const std::uint32_t node = pending.back();
        pending.pop_back();
        if (node == no_index) {
            writing.out.close();
            continue;
        }
        writing.out.open("Frame", writing.frame_names[node]);
        writing.out.open("FrameTransformMatrix");
        writing.out.line(spell(scene::to_matrix(scene.nodes[node].local)) + ';');
        writing.out.close();
        for (const scene::Instance* instance : instances[node]) write_mesh(writing, *instance);
        pending.push_back(no_index);
        pending.insert(pending.end(), children[node].begin(), children[node].end());
    }
}

}  // namespace

void write_material(Output& out, std::string_view name, const Material& material, std::string_view texture) {
    out.open("Material", name);
    out.line(spell(material.diffuse, true) + ';');
    out.line(members({material.shininess}));
    out.line(spell(material.specular, false) + ';');
    out.line(spell(material.emissive, false) + ';');
    if (!texture.empty()) {
        std::string path(texture);
        std::replace(path.begin(), path.end(), '\\', '/');
        out.open("TextureFilename");
        out.line(concat('"', path, "\";"));
        out.close();
    }
    out.close();
}

std::string write(const scene::Scene& scene, scene::Warnings& warnings) {
    Writing writing{scene, warnings};
    // Frames choose first, since clips in other files find them by name.
    for (const scene::Node& node : scene.nodes) writing.frame_names.push_back(writing.names.spell(node.name));
    writing.out.line(preamble);
    warn_of_lost_data(scene, warnings);
    write_materials(writing);
    write_frames(writing);
    if (scene.nodes.empty()) {
        writing.out.open("Frame");
        writing.out.close();
    }
    write_animations(writing);
    return writing.out.take();
}

}  // namespace bunshin::x
